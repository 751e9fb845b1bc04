// Combinations found against experiments spent.

import { useLive } from "../session/current.js";
import { Card } from "../ui/controls.js";
import { count, number } from "../ui/format.js";
import { useSize } from "../ui/hooks.js";
import { html } from "../ui/preact.js";
import { Loaded } from "../ui/states.js";

const MARGIN = { left: 40, right: 20, top: 10, bottom: 24 };
const TICKS = 5;

/** Round numbers from 0 to at least `most`. */
function ticks(/** @type {number} */ most) {
  const rough = Math.max(1, most / TICKS);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= rough) ?? 10);
  return Array.from({ length: Math.ceil(Math.max(most, TICKS) / step) + 1 }, (_, at) => at * step);
}

export function Curve() {
  const { ref, width, height } = useSize();
  /** @param {Schemas["Curve"]} curve */
  const plot = (curve) => width > 0 && html`<${Plot} ...${curve} width=${width} height=${height} />`;
  return html`
    <${Card} title="Found against experiments">
      <div class="curve" ref=${ref}><${Loaded} from=${useLive("/curve")}>${plot}<//></div>
    <//>
  `;
}

/** @param {Schemas["Curve"] & { width: number, height: number }} props */
function Plot({ answers, confirmed_after: steps, width, height }) {
  const [across, up] = [ticks(answers), ticks(steps.length)];
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const x = (/** @type {number} */ spent) => MARGIN.left + ((right - MARGIN.left) * spent) / Math.max(...across);
  const y = (/** @type {number} */ found) => bottom - ((bottom - MARGIN.top) * found) / Math.max(...up);
  const line = `M${x(0)} ${y(0)}${steps.map((spent, at) => `H${x(spent)}V${y(at + 1)}`).join("")}H${x(answers)}`;
  return html`
    <svg
      width=${width}
      height=${height}
      role="img"
      aria-label="${count(steps.length, "combination")} after ${count(answers, "experiment")}"
    >
      ${up.map(
        (tick) => html`
          <path class="grid" d="M${MARGIN.left} ${y(tick)}H${right}" />
          <text x=${MARGIN.left - 8} y=${y(tick) + 4} text-anchor="end">${number(tick)}</text>
        `,
      )}
      ${across.map((tick) => html`<text x=${x(tick)} y=${height - 4} text-anchor="middle">${number(tick)}</text>`)}
      <path class="area" d="${line}V${y(0)}z" />
      <path class="line" d=${line} />
      <circle cx=${x(answers)} cy=${y(steps.length)} r="4" />
    </svg>
  `;
}
