// A grid of wells, which the arrow keys move through.

import { html, useLayoutEffect, useRef } from "../ui/preact.js";

/** @typedef {{ kind: string, label: string, sign?: string, heat?: number }} Look `heat` runs from 0 to 1 */

/** @type {Record<string, Point | undefined>} */
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** A to Z, then AA to AF. */
const rowName = (/** @type {number} */ row) => (row < 26 ? "" : "A") + String.fromCharCode(65 + (row % 26));

/** @param {{ size: number, look: (well: string) => Look, selected: string, onSelect: (well: string) => void }} props */
export function Plate({ size, look, selected, onSelect }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  // Every plate has three columns to two rows.
  const rows = Array.from({ length: Math.sqrt((size * 2) / 3) }, (_, row) => rowName(row));
  const columns = Array.from({ length: size / rows.length }, (_, column) => column + 1);

  useLayoutEffect(() => {
    const cell = ref.current?.querySelector("[aria-selected=true]");
    if (cell instanceof HTMLElement && ref.current?.contains(document.activeElement)) cell.focus();
  }, [selected]);

  /**
   * @param {number} row
   * @param {number} column
   */
  function cell(row, column) {
    const well = rows[row] + columns[column];
    const { kind, label, sign, heat } = look(well);
    /** @param {KeyboardEvent} event */
    function move(event) {
      const [across, down] = MOVES[event.key] ?? [0, 0];
      if (!across && !down) return;
      event.preventDefault();
      if (rows[row + down] && columns[column + across]) onSelect(rows[row + down] + columns[column + across]);
    }
    return html`
      <td
        tabindex=${well === selected ? 0 : -1}
        aria-selected=${well === selected}
        aria-label="${well}: ${label}"
        title="${well}: ${label}"
        onClick=${() => onSelect(well)}
        onKeyDown=${move}
      >
        <span class="well ${kind}" style=${{ "--heat": heat }} data-sign=${sign} />
      </td>
    `;
  }

  return html`
    <table class="plate wells-${size}" role="grid" aria-label="Plate map" ref=${ref}>
      <tr>
        <td />
        ${columns.map((column) => html`<th scope="col">${column}</th>`)}
      </tr>
      ${rows.map(
        (name, row) =>
          html`<tr>
            <th scope="row">${name}</th>
            ${columns.map((_, column) => cell(row, column))}
          </tr>`,
      )}
    </table>
  `;
}

/** @param {{ looks: Look[], children?: Children }} props */
export const Legend = ({ looks, children }) => html`
  <footer class="legend">
    ${looks.map(({ kind, label, sign }) => html`<span><i class="well ${kind}" data-sign=${sign} aria-hidden="true" />${label}</span>`)}
    ${children}
  </footer>
`;
