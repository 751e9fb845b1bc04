// What stands in for content that is loading, missing or refused.

import { capital } from "./format.js";
import { html } from "./preact.js";

/** What the forms call the fields that the server names in a refusal. */
const LABELS = new Map([
  ["items", "Reagents"],
  ["max_edge_size", "Search up to"],
  ["max_pool_size", "Most reagents in a mixture"],
  ["batch_size", "Experiments at a time"],
  ["confidence", "Confidence"],
  ["plate.blanks", "Blank wells"],
  ["plate.positives", "Positive control wells"],
  ["plate.volume_nl", "Volume of each reagent"],
  ["expected_edges", "Combinations that you expect"],
  ["threshold", "Threshold"],
]);

/** @param {{ children?: Children }} props */
export const Waiting = ({ children = "Loading…" }) =>
  html`<p class="waiting" role="status"><span class="spinner" />${children}</p>`;

/** @param {{ title: string, children?: Children }} props */
export const Empty = ({ title, children }) => html`<div class="empty"><strong>${title}</strong>${children}</div>`;

/** @param {{ tone?: "info" | "good" | "warning" | "error", title?: string, children?: Children }} props */
export const Notice = ({ tone = "info", title, children }) => html`
  <div class="notice ${tone}" role=${tone === "error" ? "alert" : "status"}>
    <span class="sign" aria-hidden="true">${{ info: "i", good: "✓", warning: "!", error: "!" }[tone]}</span>
    <div>${title && html`<strong>${title}</strong>`}${children}</div>
  </div>
`;

/** @param {{ error?: Error, children?: Children }} props */
export function Failure({ error, children }) {
  if (!error) return null;
  const [, field] = error.message.match(/^(\S+):/) ?? [];
  // A field that has no label keeps its spelling.
  const text = field ? error.message.replace(field, LABELS.get(field) ?? "$&") : capital(error.message);
  return html`<${Notice} tone="error"
    ><p>${text}</p>
    ${children}<//
  >`;
}

/**
 * @template T
 * @param {{ from: import("./hooks.js").Load<T>, children: (data: T) => Children }} props
 */
export function Loaded({ from, children }) {
  if (from.data !== undefined) return children(from.data);
  if (!from.error) return html`<${Waiting} />`;
  return html`<${Failure} error=${from.error}><button type="button" onClick=${from.reload}>Try again</button><//>`;
}
