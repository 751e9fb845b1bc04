// Paints the server's drawing of the result, which is also the exported figure.

import { get } from "../api/client.js";
import { useSession } from "../session/current.js";
import { number } from "../ui/format.js";
import { useLoad, useSize } from "../ui/hooks.js";
import { html, useLayoutEffect, useMemo, useState } from "../ui/preact.js";
import { Loaded } from "../ui/states.js";
import { Key, Labels, Marks } from "./marks.js";

const ZOOMS = [0.25, 0.5, 1, 1.6, 2.5];
/** Below this scale names cannot be read, so the drawing scrolls instead. */
const LEAST_FIT = 0.8;
/** A smaller change of size keeps the layout. */
const STEP = 40;

/** @typedef {{ view: string, width: number, height: number }} Frame */
/** @typedef {Omit<import("./marks.js").Painting, "drawing">} Handlers */

/**
 * @param {Handlers & { edges: number, version: string, view: string,
 *   onDrawn: (frame: Frame) => void }} props `version` changes with the edges
 */
export function Picture({ edges, version, view, onDrawn, ...handlers }) {
  const { path } = useSession();
  const { ref, ...room } = useSize();
  const [width, height] = [room.width, room.height].map((side) => side && STEP * Math.max(3, Math.floor(side / STEP)));
  const load = useLoad(async () => {
    if (!width) return undefined;
    /** @type {Schemas["Drawing"]} */
    const drawing = await get(`${path}/drawing`, { view, width, height });
    onDrawn({ view: drawing.view, width, height });
    return drawing;
  }, [edges, version, view, width, height]);
  const [level, setLevel] = useState(ZOOMS.indexOf(1));
  const drawing = load.data;
  const scale = ZOOMS[level] * Math.max(LEAST_FIT, Math.min(1, room.width / (drawing?.width ?? 1)));

  useLayoutEffect(() => {
    const [box, lit] = [ref.current, ref.current?.querySelector(".marks :not(.faded) > path")];
    if (!box || !lit || !handlers.lit) return;
    const [inner, outer] = [lit.getBoundingClientRect(), box.getBoundingClientRect()];
    const isSeen =
      inner.top >= outer.top && inner.bottom <= outer.bottom && inner.left >= outer.left && inner.right <= outer.right;
    if (!isSeen) box.scrollBy(inner.x - outer.x - outer.width / 2, inner.y - outer.y - outer.height / 2);
  }, [drawing, handlers.lit, level]);

  const picture = useMemo(
    () =>
      drawing &&
      html`<${drawing.view === "matrix" ? Matrix : Network}
        drawing=${drawing}
        scale=${scale}
        room=${room.width}
        ...${handlers}
      />`,
    [drawing, scale, handlers.lit],
  );
  const notes = drawing && [
    drawing.edges < edges && `${number(drawing.edges)} of ${number(edges)} are drawn`,
    view === "network" && drawing.view !== view && "Too large for a network",
    (drawing.height * scale > room.height || drawing.width * scale > room.width + 1) && "Scroll for more",
  ];
  const note = load.fresh && notes?.find(Boolean);
  return html`
    <div class="drawing ${drawing?.view}" ref=${ref} tabindex="0" role="group" aria-label="Drawing">
      <${Loaded} from=${load}>${() => picture}<//>
    </div>
    <footer class="legend">
      ${drawing && html`<${Key} drawing=${drawing} />`}
      <span class="grow caption">${note}</span>
      <span class="zoom"
        ><button aria-label="Zoom out" disabled=${level === 0} onClick=${() => setLevel(level - 1)}>−</button>
        <button aria-label="Zoom in" disabled=${level === ZOOMS.length - 1} onClick=${() => setLevel(level + 1)}>
          +
        </button></span
      >
    </footer>
  `;
}

/**
 * A part of the drawing.
 * @param {{ box: number[], scale: number, children: Children }} props
 */
const Window = ({ box, scale, ...rest }) =>
  html`<svg viewBox=${box.join(" ")} width=${box[2] * scale} height=${box[3] * scale} ...${rest} />`;

/** @param {import("./marks.js").Painting & { scale: number }} props */
const Network = ({ scale, ...painting }) => html`
  <${Window}
    box=${[0, 0, painting.drawing.width, painting.drawing.height]}
    scale=${scale}
    role="img"
    aria-label="The combinations as a network. The list beside it names each one."
  >
    <${Marks} ...${painting} /><${Labels} ...${painting} anchor="middle" />
  <//>
`;

/**
 * The names stay in view, unless they would leave no room for the cells.
 * @param {import("./marks.js").Painting & { scale: number, room: number }} props
 */
function Matrix({ scale, room, ...painting }) {
  const { left, top, width, height, grid } = painting.drawing;
  const [across, down] = [width - left, height - top];
  return html`
    <div
      class=${Math.max(left, top) * scale < 0.4 * room ? "pinned" : ""}
      role="img"
      aria-label="The combinations as a matrix. The list beside it names each one."
    >
      <span class="corner" />
      <${Window} class="columns" box=${[left, 0, across, top]} scale=${scale}
        ><${Labels} ...${painting} anchor="upright"
      /><//>
      <${Window} class="rows" box=${[0, top, left, down]} scale=${scale}><${Labels} ...${painting} anchor="end" /><//>
      <${Window} box=${[left, top, across, down]} scale=${scale}
        ><path class="grid" d=${grid} /><${Marks} ...${painting}
      /><//>
    </div>
  `;
}
