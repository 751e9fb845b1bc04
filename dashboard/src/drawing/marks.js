// The marks, names and key of a drawing.

import { keyOf } from "../ui/names.js";
import { html } from "../ui/preact.js";

const LINE = 14;

/**
 * @typedef {object} Painting
 * @property {Schemas["Drawing"]} drawing
 * @property {string[][] | null} lit the combinations that stand out, if any do
 * @property {(items: string[]) => void} onSelect
 */

/** @param {Painting} props */
export function Marks({ drawing, lit, onSelect }) {
  const [sets, items] = [new Set(lit?.map((items) => keyOf(items.toSorted()))), new Set(lit?.flat())];
  /** @param {Schemas["Mark"]} mark */
  function paint({ shape, path, items: own }) {
    const isLit = !lit || (shape === "point" ? items.has(own[0]) : sets.has(keyOf(own.toSorted())));
    return html`
      <g class=${isLit ? "" : "faded"} onClick=${() => onSelect(own)}>
        <title>${own.join(" + ")}</title>
        ${shape === "line" && html`<path class="reach" d=${path} />`}<path class=${shape} d=${path} />
      </g>
    `;
  }
  return html`<g class="marks" style=${{ "--hull": drawing.hull_opacity }}>${drawing.marks.map(paint)}</g>`;
}

/** @param {Painting & { anchor: Schemas["Anchor"] }} props */
export function Labels({ drawing, lit, onSelect, anchor }) {
  const items = new Set(lit?.flat());
  /** @param {Schemas["Label"]} label */
  const paint = ({ items: own, lines, x, y }) => html`
    <text
      class="${anchor} ${lit && !own.every((item) => items.has(item)) ? "faded" : ""}"
      transform=${anchor === "upright" ? `rotate(-90 ${x} ${y})` : undefined}
      onClick=${() => onSelect(own)}
      >${lines.map((line, at) => html`<tspan x=${x} y=${y + LINE * at}>${line}</tspan>`)}</text
    >
  `;
  return drawing.labels.filter((label) => label.anchor === anchor).map(paint);
}

/** @param {{ drawing: Schemas["Drawing"] }} props */
export const Key = ({ drawing }) =>
  drawing.key.map(
    ({ shape, path, meaning }) => html`
      <span>
        <svg class="marks" width="28" height="20" style=${{ "--hull": drawing.hull_opacity }} aria-hidden="true">
          <path class=${shape} d=${path} />
        </svg>
        ${meaning}
      </span>
    `,
  );
