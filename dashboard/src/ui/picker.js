// Picks reagents by name, from a list that may be too long for a menu.

import { withValue } from "./controls.js";
import { matches } from "./format.js";
import { html, useId, useState } from "./preact.js";

const SUGGESTIONS = 6;

/** @param {{ label: string, items: string[], picked: string[], onPicked: (items: string[]) => void }} props */
export function Picker({ label, items, picked, onPicked }) {
  const id = useId();
  const [search, setSearch] = useState("");
  const found = search ? items.filter((item) => matches(item, search) && !picked.includes(item)) : [];
  // The shortest match is the exact one, if there is one.
  const suggested = found.sort((one, other) => one.length - other.length).slice(0, SUGGESTIONS);

  /** @param {string[]} next */
  function change(next) {
    onPicked(next);
    setSearch("");
    document.getElementById(id)?.focus();
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key !== "Enter" || !search) return;
    event.preventDefault();
    if (suggested.length) change([...picked, suggested[0]]);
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
      ${search && suggested.length === 0 && html`<small role="status">No other reagent has such a name.</small>`}
    </div>
  `;
}
