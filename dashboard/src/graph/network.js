// The hypergraph as points, with a ring for a single, a line for a pair and a hull for more.

import { useSize } from "../ui/hooks.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../ui/preact.js";
import { arrange, outline, placeNames } from "./arrange.js";
import { amongBusiest, degrees, holds, keyOf, neighbours, omission } from "./sets.js";
import { placeParts } from "./stress.js";

const MOST_ITEMS = 300;
const MOST_SETS = 2000;
const ZOOMS = [1, 1.6, 2.5, 4];

/** @param {{ sets: string[][], selected: string[] | null, onSelect: (items: string[] | null) => void }} props */
export function Network({ sets, selected, onSelect }) {
  const { ref, width, height } = useSize();
  const [level, setLevel] = useState(0);
  const zoom = ZOOMS[level];
  const drawn = useMemo(() => amongBusiest(sets, MOST_ITEMS).slice(0, MOST_SETS), [sets]);
  const parts = useMemo(() => placeParts(drawn), [drawn]);
  const layout = useMemo(() => arrange(parts, width * zoom, height * zoom), [parts, width, height, zoom]);
  const picture = useMemo(
    () =>
      html`<${Picture} sets=${drawn} ...${layout} width=${width * zoom} selected=${selected} onSelect=${onSelect} />`,
    [layout, selected],
  );

  const lastZoom = useRef(zoom);
  useLayoutEffect(() => {
    const [view, growth] = [ref.current, zoom / lastZoom.current];
    view?.scrollTo(
      (view.scrollLeft + width / 2) * growth - width / 2,
      (view.scrollTop + height / 2) * growth - height / 2,
    );
    lastZoom.current = zoom;
  }, [zoom]);

  return html`
    <div class=${level ? "network zoomed" : "network"} ref=${ref} tabindex="0" role="group" aria-label="Network">
      ${width > 0 && picture}
    </div>
    <footer class="legend">
      <span><i class="key ring" />Reacts alone</span>
      <span><i class="key line" />Pair</span>
      <span><i class="key hull" />Three or more</span>
      <span class="grow">${omission(drawn.length, sets.length, layout.height > height)}</span>
      <button aria-label="Zoom out" disabled=${level === 0} onClick=${() => setLevel(level - 1)}>−</button>
      <button aria-label="Zoom in" disabled=${level === ZOOMS.length - 1} onClick=${() => setLevel(level + 1)}>
        +
      </button>
    </footer>
  `;
}

/** @param {Parameters<typeof Network>[0] & ReturnType<typeof arrange> & { width: number }} props */
function Picture({ sets, points, width, height, selected, onSelect }) {
  const busy = degrees(sets);
  const lit = new Set(sets.filter((items) => !selected || holds(items, selected)));
  const litItems = new Set([...lit].flat());
  const byImportance = [...litItems].sort((one, other) => (busy.get(other) ?? 0) - (busy.get(one) ?? 0));
  const names = placeNames(byImportance, points, neighbours([...lit]), width);
  const at = (/** @type {string} */ item) => points.get(item) ?? /** @type {Point} */ ([0, 0]);
  const select = (/** @type {string[]} */ items) => (/** @type {Event} */ event) => {
    event.stopPropagation();
    onSelect(items);
  };

  /** @param {string[]} items */
  function edge(items) {
    const [[x, y], path] = [at(items[0]), outline(items.map(at))];
    const shapes = [
      html`<circle class="ring" cx=${x} cy=${y} r="9" />`,
      html`<path class="reach" d=${path} /><path class="line" d=${path} />`,
    ];
    return html`
      <g key=${keyOf(items)} class="edge" onClick=${select(items)}>
        <title>${items.join(" + ")}</title>
        ${shapes[items.length - 1] ?? html`<path class="hull" d=${path} />`}
      </g>
    `;
  }

  /** @param {[string, Point]} entry */
  const point = ([item, [x, y]]) => html`
    <circle
      key=${item}
      class=${litItems.has(item) ? "point" : "point faded"}
      cx=${x}
      cy=${y}
      r="5"
      onClick=${select([item])}
    >
      <title>${item}</title>
    </circle>
  `;

  // The more there is, the lighter each is drawn, so that overlaps stay visible.
  const hulls = [...lit].filter((items) => items.length > 2);
  const weights = {
    "--hull": Math.min(0.4, 1.2 / Math.sqrt(hulls.length + 1)),
    "--line": lit.size > 100 ? "1px" : "2px",
  };
  return html`
    <svg
      width=${width}
      height=${height}
      style=${weights}
      role="img"
      onClick=${() => onSelect(null)}
      aria-label="The combinations as a network. The list beside it names each one."
    >
      <g class="faded">${sets.filter((items) => !lit.has(items)).map(edge)}</g>
      <g class="hulls">${hulls.toReversed().map(edge)}</g>
      <g>${[...lit].filter((items) => items.length <= 2).map(edge)}</g>
      <g>${[...points].map(point)}</g>
      <g>
        ${names.map(({ item, text, x, y }) => html`<text key=${item} x=${x} y=${y} onClick=${select([item])}>${text}</text>`)}
      </g>
    </svg>
  `;
}
