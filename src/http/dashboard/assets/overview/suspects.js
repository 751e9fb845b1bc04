// The planner's guesses. They never appear in the drawing or among the confirmed.

import { Card } from "../ui/controls.js";
import { percent } from "../ui/format.js";
import { Combination } from "../ui/labels.js";
import { html } from "../ui/preact.js";

const SHOWN = 100;

/** @param {{ suspects: Schemas["Suspect"][] }} props */
export function Suspects({ suspects }) {
  const likeliest = suspects.toSorted((one, other) => other.probability - one.probability).slice(0, SHOWN);
  /** @param {Schemas["Suspect"]} suspect */
  const line = ({ items, probability }) =>
    html`<li class="row">
      <span class="grow"><${Combination} items=${items} /></span>${percent(probability)}
    </li>`;
  return html`
    <${Card} title="Suspects" kind="suspects" tools=${html`<span class="badge failed">Not confirmed</span>`}>
      ${
        likeliest.length
          ? html`<ul class="stack tight scroll" tabindex="0">
              ${likeliest.map(line)}
            </ul>`
          : html`<p class="muted">No combination stands out at the moment.</p>`
      }
    <//>
  `;
}
