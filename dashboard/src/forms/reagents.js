// A reagent list, pasted or from a file. The server reads it either way.

import { send, url } from "../api/client.js";
import { Card, Field, FileDrop, withValue } from "../ui/controls.js";
import { capital, count } from "../ui/format.js";
import { useLoad, useSettled } from "../ui/hooks.js";
import { Mixture } from "../ui/labels.js";
import { html, useState } from "../ui/preact.js";
import { Failure } from "../ui/states.js";

export function useReagents() {
  const [source, setSource] = useState({ list: /** @type {string | File} */ (""), column: "", sheet: "" });
  const settled = useSettled(source);
  const { list, ...options } = settled;
  /** @type {import("../ui/hooks.js").Load<Schemas["ImportedItems"] | null>} */
  const read = useLoad(async () => {
    const isEmpty = typeof list === "string" && !list.trim();
    return isEmpty ? null : send("POST", url("imports/items", options), new Blob([list]));
  }, [settled]);
  const isCurrent = settled === source && read.fresh && !read.error;
  return { source, setSource, read, items: isCurrent ? read.data?.items : undefined };
}

/** @param {ReturnType<typeof useReagents>} props */
export function Reagents({ source, setSource, read }) {
  const { list, column, sheet } = source;
  const setList = (/** @type {string | File} */ list) => setSource({ list, column: "", sheet: "" });
  /** @param {"column" | "sheet"} name */
  const option = (name) => {
    const onValue = (/** @type {string} */ value) => setSource({ ...source, [name]: value });
    return html`<${Field}
      label=${capital(name)}
      placeholder="Found by itself"
      value=${source[name]}
      onValue=${onValue}
    />`;
  };
  return html`
    <${Card} title="Reagents">
      <${FileDrop} label="Choose a CSV or Excel file" onFile=${setList}>
        ${
          typeof list === "string"
            ? html`<textarea
                aria-label="Reagent list"
                rows="6"
                spellcheck=${false}
                value=${list}
                onInput=${withValue(setList)}
                placeholder="Paste one name a line, or columns of names and source wells"
              />`
            : html`<p class="row">
                <strong>${list.name}</strong>
                <button type="button" class="link" onClick=${() => setList("")}>Remove</button>
              </p>`
        }
      <//>
      <${Failure} error=${read.error} />
      ${(read.error || column || sheet) && html`<div class="fields">${option("column")}${list instanceof File && option("sheet")}</div>`}
      ${!read.error && read.data && html`<${Summary} ...${read.data} />`}
    <//>
  `;
}

/** @param {Schemas["ImportedItems"]} props */
function Summary({ items, notes }) {
  const wells = items.filter((item) => item.well).length;
  return html`
    <p role="status">
      <strong>${count(items.length, "reagent")}</strong>${wells > 0 && `, ${count(wells, "source well")}`}
    </p>
    <${Mixture} items=${items.map((item) => item.name)} />
    ${notes.map((note) => html`<small>${capital(note)}</small>`)}
  `;
}
