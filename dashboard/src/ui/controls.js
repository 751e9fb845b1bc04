// Cards, fields and other parts that several pages share.

import { html, useId, useState } from "./preact.js";
import { useChoices } from "./route.js";

/** @typedef {[value: string, label: string][]} Options */

/** @param {(value: string) => void} use */
export const withValue = (use) => (/** @type {{ currentTarget: { value: string } }} */ event) =>
  use(event.currentTarget.value);

/** @param {{ title: string, kind?: string, tools?: Children, children: Children }} props */
export const Card = ({ title, kind = "", tools, children }) => html`
  <section class="card ${kind}" aria-label=${title}>
    <header>
      <h2>${title}</h2>
      ${tools}
    </header>
    ${children}
  </section>
`;

/**
 * A labelled input, or a menu if it has options. Other properties go to the input.
 * @param {{ label: string, hint?: string, options?: Options, onValue: (value: string) => void }} props
 */
export function Field({ label, hint, options, onValue, ...rest }) {
  const id = useId();
  const shared = { id, "aria-describedby": hint && `${id}-hint`, onInput: withValue(onValue), ...rest };
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      ${
        options
          ? html`<select ...${shared}>
              ${options.map(([value, text]) => html`<option value=${value}>${text}</option>`)}
            </select>`
          : html`<input autocomplete="off" ...${shared} />`
      }
      ${hint && html`<small id="${id}-hint">${hint}</small>`}
    </div>
  `;
}

/** @param {{ label: string, value: string, onValue: (value: string) => void }} props */
export const Search = ({ label, value, onValue }) =>
  html`<input type="search" aria-label=${label} placeholder=${label} value=${value} onInput=${withValue(onValue)} />`;

/** @param {{ label: string, checked: boolean, onValue: (checked: boolean) => void }} props */
export const Check = ({ label, checked, onValue }) =>
  html`<label class="check"
    ><input type="checkbox" checked=${checked} onChange=${() => onValue(!checked)} />${label}</label
  >`;

/** @param {{ label: string, options: Options, value: string, onValue: (value: string) => void }} props */
export function Choice({ label, options, value, onValue }) {
  const name = useId();
  const option = (/** @type {Options[0]} */ [own, text]) =>
    html`<label
      ><input type="radio" name=${name} checked=${own === value} onChange=${() => onValue(own)} />${text}</label
    >`;
  return html`<div class="choice" role="radiogroup" aria-label=${label}>${options.map(option)}</div>`;
}

/** @param {{ label: string, onFile: (file: File) => void, children?: Children }} props */
export function FileDrop({ label, onFile, children }) {
  const [over, setOver] = useState(false);

  /** @param {DragEvent} event */
  function drag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") onFile(event.dataTransfer.files[0]);
  }

  /** @param {{ currentTarget: HTMLInputElement }} event */
  function choose({ currentTarget: input }) {
    if (input.files?.length) onFile(input.files[0]);
    // Or the same file could not be chosen again.
    input.value = "";
  }

  return html`
    <div class=${over ? "drop over" : "drop"} onDragOver=${drag} onDragLeave=${drag} onDrop=${drag}>
      ${children}
      <p>
        <label class="button">${label}<input type="file" onChange=${choose} /></label> or drop it here
      </p>
    </div>
  `;
}

/**
 * A form that only its button sends: Enter in a field means that the value is finished, and no more.
 * @param {{ class?: string, onSubmit: (event: Event) => void, children: Children }} props
 */
export function Form(props) {
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const isField = event.target instanceof HTMLInputElement && event.target.type !== "file";
    if (event.key === "Enter" && (isField || event.target instanceof HTMLSelectElement)) event.preventDefault();
  }
  return html`<form ...${props} onKeyDown=${onKeyDown} />`;
}

/** The cursors of the pages that were turned, for lists that the server pages. A change of filter removes `after`. */
export function usePages() {
  const { all, go } = useChoices();
  const cursors = all("after");
  return {
    after: cursors.at(-1),
    /** @param {string | number | null} next */
    buttons: (next) =>
      (next !== null || cursors.length > 0) &&
      html`<div class="row end pages">
        <button disabled=${cursors.length === 0} onClick=${() => go({ after: cursors.slice(0, -1) })}>Newer</button>
        <button
          disabled=${next === null || String(next) === cursors.at(-1)}
          onClick=${() => go({ after: [...cursors, String(next)] })}
        >
          Older
        </button>
      </div>`,
  };
}

/** @param {{ columns: string[], kind?: string, children: Children }} props a heading after # is of a column of numbers */
export const Table = ({ columns, kind = "", children }) => html`
  <table class="table ${kind}">
    <thead>
      <tr>
        ${columns.map((name) => html`<th class=${name.startsWith("#") ? "number" : ""}>${name.replace("#", "")}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${children}
    </tbody>
  </table>
`;

/**
 * The list with the value, or without it if it had it.
 * @template T
 * @param {T[]} list
 * @param {T} value
 */
export const toggled = (list, value) =>
  list.includes(value) ? list.filter((other) => other !== value) : [...list, value];
