// Picks reagents by name, from a list that may be too long for a menu.

import { withValue } from "./controls.js";
import { containing, meant } from "./names.js";
import { html, useId, useLayoutEffect, useRef, useState } from "./preact.js";

const SUGGESTIONS = 6;

/** @param {{ label: string, items: string[], picked: string[], onPicked: (items: string[]) => void }} props */
export function Picker({ label, items, picked, onPicked }) {
  const id = useId();
  const [search, setSearch] = useState("");
  const likely = search.trim() ? meant(items, search) : [];
  const found = search.trim() ? new Set([...likely, ...containing(items, search)]) : [];
  const suggested = [...found].filter((item) => !picked.includes(item)).slice(0, SUGGESTIONS);
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  // A form must not go without a reagent that was half typed.
  useLayoutEffect(() => input.current?.setCustomValidity(search.trim() && "Choose this reagent, or clear the field."));

  /** @param {string[]} next */
  function change(next) {
    onPicked(next);
    setSearch("");
    input.current?.focus();
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (likely.length === 1) change([...new Set([...picked, ...likely])]);
  }

  /** @param {string} item */
  const removable = (item) => html`
    <li>
      <button
        type="button"
        class="chip marked"
        aria-label="Remove ${item}"
        onClick=${() => change(picked.filter((other) => other !== item))}
      >
        ${item} ×
      </button>
    </li>
  `;
  /** @param {string} item */
  const addable = (item) =>
    html`<li><button type="button" class="chip" onClick=${() => change([...picked, item])}>${item}</button></li>`;

  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      ${
        picked.length > 0 &&
        html`<ul class="mixture">
          ${picked.map(removable)}
        </ul>`
      }
      <input
        id=${id}
        ref=${input}
        autocomplete="off"
        placeholder="Type a name, then Enter"
        value=${search}
        onInput=${withValue(setSearch)}
        onKeyDown=${onKeyDown}
      />
      ${
        suggested.length > 0 &&
        html`<ul class="mixture" aria-label="Matches">
          ${suggested.map(addable)}
        </ul>`
      }
      ${likely.length > 1 && html`<small role="status">Several reagents match. Choose one, or type its whole name.</small>`}
      ${search && suggested.length === 0 && html`<small role="status">No other reagent has such a name.</small>`}
    </div>
  `;
}
