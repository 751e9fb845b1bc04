// Forbidden mixtures. A new one is made in a dialog, so that no other button can pass it over.

import { Card } from "../ui/controls.js";
import { Confirm, Dialog, useDialog } from "../ui/dialog.js";
import { number } from "../ui/format.js";
import { Combination } from "../ui/labels.js";
import { keyOf } from "../ui/names.js";
import { Picker } from "../ui/picker.js";
import { html, useState } from "../ui/preact.js";

const SHOWN = 200;

/** @typedef {(mixture: string[]) => unknown} Action */

/** @param {{ items: string[], forbidden: string[][], onForbid: Action, onAllow: Action }} props */
export function Bans({ items, forbidden, onForbid, onAllow }) {
  const ask = useDialog();
  /** @param {string[]} mixture */
  const ban = (mixture) => html`
    <li class="row" key=${keyOf(mixture)}>
      <span class="grow"><${Combination} items=${mixture} /></span>
      <${Confirm}
        label="Allow"
        title="Allow this mixture again?"
        verb="Allow it"
        danger
        action=${() => onAllow(mixture)}
      >
        <p>The bench may then be asked to mix <${Combination} items=${mixture} />.</p>
      <//>
    </li>
  `;
  const add = () => ask(html`<${NewBan} items=${items} onForbid=${onForbid} />`);
  return html`
    <${Card} title="Forbidden mixtures">
      <p class="muted">No experiment ever holds the whole of one. Forbid a single reagent if it has run out.</p>
      ${
        forbidden.length > 0 &&
        html`<ul class="stack tight">
          ${forbidden.slice(-SHOWN).map(ban)}
        </ul>`
      }
      ${forbidden.length > SHOWN && html`<small>These are the newest of ${number(forbidden.length)}.</small>`}
      <div><button type="button" disabled=${items.length === 0} onClick=${add}>Forbid a mixture</button></div>
    <//>
  `;
}

/** @param {{ items: string[], onForbid: Action }} props */
function NewBan({ items, onForbid }) {
  const [picked, setPicked] = useState(/** @type {string[]} */ ([]));
  const effect = picked.length === 1 ? "will be left out of every mixture." : "will never all be in one mixture.";
  return html`
    <${Dialog} title="Forbid a mixture" verb="Forbid" disabled=${picked.length === 0} action=${() => onForbid(picked)}>
      <${Picker} label="Reagents never to mix" items=${items} picked=${picked} onPicked=${setPicked} />
      <p role="status">${picked.length > 0 && html`<strong><${Combination} items=${picked} /></strong> ${effect}`}</p>
    <//>
  `;
}
