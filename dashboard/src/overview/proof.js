// The list of combinations, and the experiments behind one of them.

import { Experiment } from "../session/experiment.js";
import { Card, Field } from "../ui/controls.js";
import { digits, number, percent } from "../ui/format.js";
import { Combination } from "../ui/labels.js";
import { keyOf } from "../ui/names.js";
import { html, useLayoutEffect, useRef, useState } from "../ui/preact.js";
import { useChoices } from "../ui/route.js";

const LISTED = 100;
const ORDERS = [
  ["", "Smallest first"],
  ["highest", "Highest reading first"],
  ["lowest", "Lowest reading first"],
];

/** What the edge's own test read. An overflow lies above every number. */
const strengthOf = (/** @type {Edge} */ { reading, raw }) =>
  reading ?? (/^(ov|#?sat|>)/i.test(raw ?? "") ? Number.MAX_VALUE : undefined);

/**
 * Those without a reading come last.
 * @type {(edges: Edge[], order: string) => Edge[]}
 */
function ranked(edges, order) {
  if (!order) return edges;
  const rank = (/** @type {Edge} */ edge) => (order === "lowest" ? 1 : -1) * (strengthOf(edge) ?? NaN);
  const [measured, others] = [false, true].map((lacks) => edges.filter((edge) => isNaN(rank(edge)) === lacks));
  return [...measured.sort((one, other) => rank(one) - rank(other)), ...others];
}

/** @param {Edge} edge */
const spellReading = (edge) =>
  strengthOf(edge) === undefined ? "" : edge.reading === undefined ? edge.raw : digits(edge.reading);

/** Moves the keyboard's focus to an element as it appears, if the element that had it is gone. */
function useFocusOnMount() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (document.activeElement === document.body) ref.current?.focus();
  }, []);
  return ref;
}

/**
 * @param {{ edges: Edge[], scope?: string, focused: string, onSelect: (items: string[]) => void,
 *   onWiden: () => void }} props `scope` says how the list is narrowed
 */
export function List({ edges, scope, focused, onSelect, onWiden }) {
  const [most, setMost] = useState(LISTED);
  const ref = useFocusOnMount();
  const { get, note } = useChoices();
  const reorder = (/** @type {string} */ order) => note({ order });
  /** @param {Edge} edge */
  const line = (edge) => html`
    <li key=${keyOf(edge.items)}>
      <button ref=${keyOf(edge.items) === focused ? ref : undefined} onClick=${() => onSelect(edge.items)}>
        <span class="grow"><${Combination} items=${edge.items} /></span>
        <span class="muted">${spellReading(edge)}</span>
        ${!edge.checked && html`<span class="badge failed">Not checked</span>`}
      </button>
    </li>
  `;
  const tools = scope
    ? html`<button class="link" onClick=${onWiden}>Show all</button>`
    : html`<small>Choose one for its proof</small>`;
  const more = html`<li>
    <button class="link" onClick=${() => setMost(4 * most)}>${number(edges.length - most)} more</button>
  </li>`;
  return html`
    <${Card} title="Found" tools=${tools}>
      ${scope && html`<p class="scope" role="status">${scope}</p>`}
      ${edges.some(spellReading) && html`<${Field} label="Order" options=${ORDERS} value=${get("order")} onValue=${reorder} />`}
      <ul class="edges scroll">
        ${ranked(edges, get("order")).slice(0, most).map(line)}${edges.length > most && more}
      </ul>
    <//>
  `;
}

/** @param {{ edge: Edge, onClose: () => void }} props */
export function Proof({ edge, onClose }) {
  const { items, evidence, probability, checked } = edge;
  const cite = (/** @type {number} */ id) => html`<${Experiment} key=${id} id=${id} marked=${items} />`;
  const back = html`<button class="link" ref=${useFocusOnMount()} onClick=${onClose}>Back to the list</button>`;
  return html`
    <${Card} title="Proof" tools=${back}>
      <div class="stack tight scroll" tabindex="0">
        <p class="proved"><${Combination} items=${items} /></p>
        ${probability !== undefined && html`<p>${percent(probability)} certain, given the assay's errors.</p>`}
        ${!checked && html`<p>It still needs second looks, and may yet be taken off the list.</p>`}
        <h3>It reacts on its own${spellReading(edge) && `, reading ${spellReading(edge)}`}</h3>
        ${cite(evidence.yes)} ${evidence.no.length > 0 && html`<h3>Without any one of its reagents, it does not</h3>`}
        ${evidence.no.map(cite)}
      </div>
    <//>
  `;
}
