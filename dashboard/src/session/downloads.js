// Buttons that save one of the session's files.

import { download } from "../api/client.js";
import { useAction } from "../ui/hooks.js";
import { html } from "../ui/preact.js";
import { Failure } from "../ui/states.js";
import { useSession } from "./current.js";

/** @typedef {[label: string, route: string]} Download */

/** @param {{ files: Download[] }} props */
export function Downloads({ files }) {
  const { path } = useSession();
  const { run, busy, error } = useAction();
  /** @param {Download} file */
  const button = ([label, route]) =>
    html`<button type="button" class="download" onClick=${() => run(() => download(path + route))}>${label}</button>`;
  return html`<div class="row tight" aria-busy=${busy}>${files.map(button)}</div>
    <${Failure} error=${error} />`;
}
