// What stands in for content that is loading, missing or refused.

import { html, useLayoutEffect } from "./preact.js";
import { explain } from "./wording.js";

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

/**
 * Marks the field that the error names. The keyboard goes there too, unless the error came while typing.
 * @param {{ error?: Error | false, live?: boolean, children?: Children }} props
 */
export function Failure({ error, live, children }) {
  const { field, text } = explain(error ? error.message : "");
  useLayoutEffect(() => {
    const input = field && (document.querySelector("dialog[open]") ?? document).querySelector(`[name="${field}"]`);
    if (!(input instanceof HTMLElement)) return;
    input.ariaInvalid = "true";
    if (!live) input.focus();
    return () => (input.ariaInvalid = null);
  }, [error]);
  return (
    error &&
    html`<${Notice} tone="error"
      ><p>${text}</p>
      ${children}<//
    >`
  );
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
