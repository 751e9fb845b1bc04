// The choice of a threshold, over a histogram of the readings.

import { Choice, Field, withValue } from "../ui/controls.js";
import { html } from "../ui/preact.js";

const BINS = 40;
const SIDES = [
  ["above", "Above it"],
  ["below", "Below it"],
];

/**
 * A round number in the gap that best parts the readings into two groups (Otsu's method).
 * @param {number[]} sorted
 */
export function suggestThreshold(sorted) {
  const total = sorted.reduce((sum, value) => sum + value, 0);
  let [below, best, cut] = [0, 0, 0];
  for (let size = 1; size < sorted.length; size++) {
    below += sorted[size - 1];
    const rest = sorted.length - size;
    const parting = size * rest * (below / size - (total - below) / rest) ** 2;
    if (sorted[size] > sorted[size - 1] && parting > best) [best, cut] = [parting, size];
  }
  if (!cut) return "";
  const [low, high] = [sorted[cut - 1], sorted[cut]];
  const roundings = [1, 2, 3, 4, 5, 6].map((digits) => Number(((low + high) / 2).toPrecision(digits)));
  return String(roundings.find((value) => Math.abs(value - (low + high) / 2) < (high - low) / 4) ?? (low + high) / 2);
}

/**
 * @param {{ sorted: number[], threshold: string, yes: string,
 *   onChange: (change: { threshold?: string, yes?: string }) => void }} props
 */
export function Threshold({ sorted, threshold, yes, onChange }) {
  const setThreshold = (/** @type {string} */ threshold) => onChange({ threshold });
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
          <small>${low}</small><small>${high}</small>
        </div>
      `
    }
    <div class="fields">
      <${Field} label="Threshold" type="number" step="any" value=${threshold} onValue=${setThreshold} />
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
