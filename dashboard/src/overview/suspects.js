// The planner's guesses. They never appear in the drawing or among the confirmed.

import { Card } from "../ui/controls.js";
import { percent } from "../ui/format.js";
import { Combination } from "../ui/labels.js";
import { keyOf } from "../ui/names.js";
import { html } from "../ui/preact.js";
import { Loaded } from "../ui/states.js";

const SHOWN = 100;

/** @param {Schemas["Suspect"]} suspect */
const line = ({ items, probability }) =>
  html`<li class="row">
    <span class="grow"><${Combination} items=${items} /></span>${percent(probability)}
  </li>`;

/** @param {{ outlook: import("../ui/hooks.js").Load<Hypergraph>, confirmed: Edge[] }} props */
export function Suspects({ outlook, confirmed }) {
  /** @param {Hypergraph} result */
  function list({ suspects = [] }) {
    // The guesses may be older than the last proof.
    const known = new Set(confirmed.map(({ items }) => keyOf(items)));
    const open = suspects.filter(({ items }) => !known.has(keyOf(items)));
    if (open.length === 0) return html`<p class="muted">No combination stands out at the moment.</p>`;
    const likeliest = open.sort((one, other) => other.probability - one.probability).slice(0, SHOWN);
    return html`<ul class="stack tight scroll" tabindex="0">
      ${likeliest.map(line)}
    </ul>`;
  }
  return html`
    <${Card} title="Suspects" kind="suspects" tools=${html`<span class="badge failed">Not confirmed</span>`}>
      <${Loaded} from=${outlook}>${list}<//>
    <//>
  `;
}

/**
 * What a study that ran out of budget has to show, such as one of a single round.
 * @param {{ outlook: Hypergraph }} props
 */
export function Identified({ outlook: { suspects = [], to_prove: tests = [] } }) {
  const likely = suspects
    .filter(({ probability }) => probability > 0.5)
    .sort((one, other) => other.probability - one.probability);
  if (likely.length === 0) return null;
  /** @param {string[]} items */
  const test = (items) => html`<li><${Combination} items=${items} /></li>`;
  return html`
    <div class="cards">
      <${Card} title="Identified" kind="suspects" tools=${html`<span class="badge failed">Likely, not proved</span>`}>
        <ul class="stack tight scroll" tabindex="0">
          ${likely.map(line)}
        </ul>
      <//>
      <${Card} title="Tests that would prove them">
        <ul class="stack tight scroll short" tabindex="0">
          ${tests.map(test)}
        </ul>
        <small>Raise the budget, or run them and add them under Settings as earlier experiments.</small>
      <//>
    </div>
  `;
}
