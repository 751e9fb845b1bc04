// Sessions that start from others: one from another server's file, or several merged.

import { newKey, send } from "../api/client.js";
import { SessionPicker } from "../forms/session-picker.js";
import { Field, FileDrop } from "../ui/controls.js";
import { Dialog, useDialog } from "../ui/dialog.js";
import { html, useMemo, useState } from "../ui/preact.js";

/** @param {{ id: string }} session */
const open = ({ id }) => (location.hash = `#/sessions/${id}`);

export function Import() {
  const ask = useDialog();
  return html`<button onClick=${() => ask(html`<${Importing} />`)}>Import</button>`;
}

export function Merge() {
  const ask = useDialog();
  return html`<button onClick=${() => ask(html`<${Merging} />`)}>Merge</button>`;
}

function Importing() {
  const [file, setFile] = useState(/** @type {File | null} */ (null));
  const headers = useMemo(newKey, [file]);
  const action = () => file && send("POST", "sessions/import", file, { headers }).then(open);
  return html`
    <${Dialog} title="Import a session" verb="Import it" disabled=${!file} action=${action}>
      <p>Take the file that “Whole session” saves on a study's overview. The study carries on where it was.</p>
      <${FileDrop} label="Choose a session's file" onFile=${setFile}>${file && html`<strong>${file.name}</strong>`}<//>
    <//>
  `;
}

function Merging() {
  const [chosen, setChosen] = useState(/** @type {import("../forms/session-picker.js").Chosen[]} */ ([]));
  const [name, setName] = useState("");
  const headers = useMemo(newKey, [chosen, name]);
  const body = { sessions: chosen.map(({ id }) => id), name: name.trim() || null };
  const action = () => send("POST", "sessions/merge?view=summary", body, { headers }).then(open);
  return html`
    <${Dialog} title="Merge sessions" verb="Merge them" disabled=${chosen.length < 2} action=${action}>
      <p>
        A new session starts with all their answers, matching reagents by name. It keeps every ban and the lowest limit
        on a mixture, and has no plate or budget. They stay as they are.
      </p>
      <${SessionPicker} chosen=${chosen} onChosen=${setChosen} />
      <${Field} name="name" label="Name of the new session" placeholder="Optional" value=${name} onValue=${setName} />
    <//>
  `;
}
