// Answers that are late or were not stored. They show on every page, whatever becomes of the study.

import { some } from "../ui/format.js";
import { html } from "../ui/preact.js";
import { Notice } from "../ui/states.js";
import { dismiss, useOutbox } from "./outbox.js";

export function Unsaved() {
  const { unsent, misses, isStalled } = useOutbox();
  const late = html`
    <${Notice} tone="error" title="Not saved yet: ${some(unsent.map(({ answer, place }) => `${answer} for ${place}`))}">
      <p>The server does not reply. This page keeps trying, so do not answer again.</p>
    <//>
  `;
  /** @param {import("./outbox.js").Miss} miss */
  const line = ({ presses, why }) => html`<p><strong>Not stored: ${some(presses, 100)}.</strong> ${why}</p>`;
  const missed = html`<${Notice} tone="error">${misses.map(line)}<button onClick=${dismiss}>Dismiss</button><//>`;
  return html`<div class="unsaved stack tight">${isStalled && late}${misses.length > 0 && missed}</div>`;
}
