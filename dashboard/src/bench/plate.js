// A grid of wells, which the arrow keys move through.

import { html, useLayoutEffect, useRef } from "../ui/preact.js";
import { gridOf } from "./order.js";

/** @typedef {{ kind: string, label: string, sign?: string, heat?: number }} Look `heat` runs from 0 to 1 */

/** @type {Record<string, Point | undefined>} */
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {{ size: number, look: (well: string) => Look, selected: string, onSelect: (well: string) => void }} props */
export function Plate({ size, look, selected, onSelect }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const { rows, columns } = gridOf(size);

  useLayoutEffect(() => {
    const cell = ref.current?.querySelector("[aria-selected=true]");
    if (!(cell instanceof HTMLElement)) return;
    if (ref.current?.contains(document.activeElement)) cell.focus();
    // On a narrow screen the plate scrolls sideways.
    else ref.current?.parentElement?.scrollTo({ left: cell.offsetLeft - ref.current.parentElement.clientWidth / 2 });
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
    ${size > 96 && html`<small class="on-phone">Swipe sideways for the other columns.</small>`}
    <div class="sideways">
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
    </div>
  `;
}

/** @param {{ looks: Look[], children?: Children }} props */
export const Legend = ({ looks, children }) => html`
  <footer class="legend">
    ${looks.map(({ kind, label, sign }) => html`<span><i class="well ${kind}" data-sign=${sign} aria-hidden="true" />${label}</span>`)}
    ${children}
  </footer>
`;
