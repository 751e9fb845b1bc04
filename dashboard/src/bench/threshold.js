// The choice of a threshold, over a histogram of the readings.

import { Choice, Field, withValue } from "../ui/controls.js";
import { digits } from "../ui/format.js";
import { html } from "../ui/preact.js";

const BINS = 40;
const SIDES = [
  ["above", "Above it"],
  ["below", "Below it"],
];

/**
 * @param {{ sorted: number[], threshold: string | null, yes: string, report?: Schemas["UploadReport"], last?: number,
 *   onChange: (change: { threshold?: string | null, yes?: string }) => void }} props
 *   `threshold` is null while the server's suggestion holds, and `last` is that of the last plate
 */
export function Threshold({ sorted, report, last, onChange, ...chosen }) {
  const threshold = chosen.threshold ?? String(report?.threshold?.value ?? "");
  const yes = chosen.yes || (report?.threshold?.yes ?? "");
  const setThreshold = (/** @type {string | null} */ threshold) => onChange({ threshold, yes });
  /** @type {(label: string, value: string | null) => Children} */
  const offer = (label, value) =>
    html`<button type="button" class="link" onClick=${() => setThreshold(value)}>${label}</button>`;
  const [low, high] = [sorted[0], sorted[sorted.length - 1]];
  const slide = (/** @type {string} */ value) => setThreshold(String(Number(Number(value).toPrecision(4))));
  return html`
    ${
      high > low &&
      html`
        <div class="histogram">
          <${Histogram} sorted=${sorted} threshold=${threshold} />
          <input
            type="range"
            aria-label="Move the threshold"
            min=${low}
            max=${high}
            step=${(high - low) / 200}
            value=${threshold}
            onInput=${withValue(slide)}
          />
          <small>${digits(low)}</small><small>${digits(high)}</small>
        </div>
      `
    }
    <div class="fields">
      <${Field}
        name="threshold"
        label="Threshold"
        placeholder="As suggested"
        type="number"
        step="any"
        value=${threshold}
        onValue=${setThreshold}
      />
      <div class="field">
        <span>A reaction reads</span>
        <${Choice}
          label="A reaction reads"
          options=${SIDES}
          value=${yes}
          onValue=${(/** @type {string} */ yes) => onChange({ yes })}
        />
      </div>
    </div>
    <div class="row">
      ${chosen.threshold !== null && offer("Use the suggested threshold", null)}
      ${last !== undefined && String(last) !== threshold && offer(`Use the last plate's, ${last}`, String(last))}
    </div>
  `;
}

/** @param {{ sorted: number[], threshold: string }} props */
function Histogram({ sorted, threshold }) {
  const place = (/** @type {number} */ value) => (BINS * (value - sorted[0])) / (sorted[sorted.length - 1] - sorted[0]);
  const bins = Array(BINS).fill(0);
  for (const value of sorted) bins[Math.min(BINS - 1, Math.floor(place(value)))]++;
  // Square roots keep a few hits visible beside a plate of misses.
  const heights = bins.map((wells) => Math.sqrt(wells / Math.max(...bins)));
  return html`
    <svg viewBox="0 0 ${BINS} 1" preserveAspectRatio="none" role="img" aria-label="Histogram of the readings">
      ${heights.map((height, at) => html`<rect x=${at + 0.08} y=${1 - height} width="0.84" height=${height} />`)}
      ${threshold && html`<path d="M${place(Number(threshold))} 0v1" />`}
    </svg>
  `;
}
