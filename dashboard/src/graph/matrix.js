// The hypergraph as a table of reagents against reagents, which stays readable when it is dense.

import { count, shorten } from "../ui/format.js";
import { useSize } from "../ui/hooks.js";
import { html, useMemo, useState } from "../ui/preact.js";
import { amongBusiest, neighbours, omission } from "./sets.js";

const MOST_ITEMS = 200;
const LONGEST_NAME = 22;
const LETTER = 6.2;
const CELL = { least: 11, most: 28 };

/** @typedef {{ row: number, column: number, exact: boolean, sets: number }} Cell */

/** Chains each item to the one whose neighbours are most like its own, so that families form blocks. */
function order(/** @type {string[][]} */ sets) {
  const waiting = new Set([...neighbours(sets)].sort(([, one], [, other]) => other.size - one.size));
  const items = [];
  for (let [next] = waiting; next;) {
    const [item, near] = next;
    items.push(item);
    waiting.delete(next);
    let best = -1;
    [next] = waiting;
    for (const entry of waiting) {
      const shared = [...entry[1]].filter((other) => near.has(other)).length;
      const likeness = shared / (near.size + entry[1].size - shared);
      if (likeness > best) [best, next] = [likeness, entry];
    }
  }
  return items;
}

/** @param {string[][]} all */
function tabulate(all) {
  const sets = amongBusiest(all, MOST_ITEMS);
  const items = order(sets);
  const places = new Map(items.map((item, at) => [item, at]));
  const cells = /** @type {Map<number, Cell>} */ (new Map());
  for (const set of sets) {
    const members = set.map((item) => places.get(item) ?? 0);
    for (const row of members) {
      for (const column of members.filter((column) => column !== row || set.length === 1)) {
        const key = row * items.length + column;
        cells.set(key, { row, column, exact: set.length <= 2, sets: (cells.get(key)?.sets ?? 0) + 1 });
      }
    }
  }
  return { items, cells, drawn: sets.length };
}

/** @param {{ sets: string[][], selected: string[] | null, onSelect: (items: string[] | null) => void }} props */
export function Matrix({ sets, selected, onSelect }) {
  const { ref, width, height } = useSize();
  const { items, cells, drawn } = useMemo(() => tabulate(sets), [sets]);
  const [pointedKey, setPointedKey] = useState(-1);
  const margin = 14 + LETTER * Math.max(0, ...items.map((item) => shorten(item, LONGEST_NAME).length));
  const room = Math.floor((Math.min(width, height) - margin) / items.length);
  const size = Math.max(CELL.least, Math.min(CELL.most, room));
  const side = size * items.length;
  const marks = useMemo(() => html`<${Marks} cells=${[...cells.values()]} size=${size} side=${side} />`, [cells, size]);

  const keyAt = (/** @type {MouseEvent} */ { offsetX, offsetY }) =>
    Math.floor(offsetY / size) * items.length + Math.floor(offsetX / size);
  const itemsOf = (/** @type {Cell} */ { row, column }) => [...new Set([items[row], items[column]])];
  /** @param {MouseEvent} event */
  function choose(event) {
    const cell = cells.get(keyAt(event));
    onSelect(cell ? itemsOf(cell) : null);
  }

  const pointed = cells.get(pointedKey);
  const lit = pointed ? itemsOf(pointed) : (selected ?? []);
  const bands = lit.filter((item) => items.includes(item)).map((item) => size * items.indexOf(item));
  const names = (/** @type {(middle: number) => object} */ place) =>
    items.map(
      (item, at) => html`
        <text
          key=${item}
          class=${lit.includes(item) ? "lit" : ""}
          ...${place(size * (at + 0.5))}
          onClick=${() => onSelect([item])}
        >
          <title>${item}</title>${shorten(item, LONGEST_NAME)}
        </text>
      `,
    );
  const caption = pointed
    ? `${itemsOf(pointed).join(" + ")}${pointed.exact ? "" : `: in ${count(pointed.sets, "combination")}`}`
    : omission(drawn, sets.length, room < size);
  return html`
    <div class="matrix" ref=${ref} tabindex="0" role="group" aria-label="Matrix">
      <div role="img" aria-label="The combinations as a matrix. The list beside it names each one.">
        <span class="corner" />
        <svg class="columns" width=${side} height=${margin}>
          ${names((middle) => ({ transform: `translate(${middle} ${margin - 6}) rotate(-90)` }))}
        </svg>
        <svg class="rows" width=${margin} height=${side}>${names((middle) => ({ x: margin - 6, y: middle }))}</svg>
        <svg
          class="cells"
          width=${side}
          height=${side}
          onClick=${choose}
          onMouseMove=${(/** @type {MouseEvent} */ event) => setPointedKey(keyAt(event))}
          onMouseLeave=${() => setPointedKey(-1)}
        >
          <path
            class="band"
            d=${bands.map((at) => `M0 ${at}h${side}v${size}H0zM${at} 0h${size}v${side}h${-size}z`).join("")}
          />
          ${marks}
        </svg>
      </div>
    </div>
    <footer class="legend">
      <span><i class="key square" />Reacts as a pair (alone, on the diagonal)</span>
      <span><i class="key dot" />Part of larger ones</span>
      <span class="grow caption">${caption}</span>
    </footer>
  `;
}

/**
 * Three paths, however many cells there are.
 * @param {{ cells: Cell[], size: number, side: number }} props
 */
function Marks({ cells, size, side }) {
  const most = cells.reduce((most, cell) => Math.max(most, cell.sets), 2);
  const square = (/** @type {Cell} */ { row, column }) =>
    `M${column * size + 1.5} ${row * size + 1.5}h${size - 2}v${size - 2}h${2 - size}z`;
  /** @param {Cell} cell */
  function dot({ row, column, sets }) {
    const radius = size * (0.14 + 0.26 * Math.sqrt(sets / most));
    const arc = `a${radius} ${radius} 0 1 0`;
    return `M${(column + 0.5) * size + 0.5 - radius} ${(row + 0.5) * size + 0.5}${arc} ${2 * radius} 0${arc} ${-2 * radius} 0`;
  }
  const rules = Array.from({ length: side / size + 1 }, (_, at) => Math.min(at * size + 0.5, side - 0.5));
  return html`
    <path class="grid" d=${rules.map((at) => `M0 ${at}H${side}M${at} 0V${side}`).join("")} />
    <path
      class="squares"
      d=${cells
        .filter((cell) => cell.exact)
        .map(square)
        .join("")}
    />
    <path
      class="dots"
      d=${cells
        .filter((cell) => !cell.exact)
        .map(dot)
        .join("")}
    />
  `;
}
