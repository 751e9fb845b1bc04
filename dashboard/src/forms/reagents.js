// A reagent list, pasted or from a file. The server reads it either way.

import { send, url } from "../api/client.js";
import { Card, Field, FileDrop, withValue } from "../ui/controls.js";
import { capital, count } from "../ui/format.js";
import { useLoad, useSettled } from "../ui/hooks.js";
import { bytesOf, keepFile, useKept } from "../ui/kept.js";
import { Mixture } from "../ui/labels.js";
import { html } from "../ui/preact.js";
import { Failure } from "../ui/states.js";

/** @typedef {string | import("../ui/kept.js").KeptFile} List */

const EARLIER = "These are the earlier study's. A list above takes their place.";
const BLANK = { list: /** @type {List} */ (""), column: "", sheet: "" };

/**
 * @param {string} name of the draft
 * @param {Schemas["Reagent"][]} [earlier] stand in until there is a list
 */
export function useReagents(name, earlier) {
  const [source, setSource] = useKept(name, BLANK);
  const settled = useSettled(source);
  const { list, ...options } = settled;
  /** @type {import("../ui/hooks.js").Load<Schemas["ImportedItems"] | null>} */
  const read = useLoad(async () => {
    if (typeof list === "string" && !list.trim()) return earlier ? { items: earlier, notes: [EARLIER] } : null;
    return send("POST", url("imports/items", options), typeof list === "string" ? new Blob([list]) : bytesOf(list));
  }, [settled]);
  const isCurrent = settled === source && read.fresh && !read.error;
  return { source, setSource, read, items: isCurrent ? read.data?.items : undefined };
}

/** @param {ReturnType<typeof useReagents>} props */
export function Reagents({ source, setSource, read }) {
  const { list, column, sheet } = source;
  const setList = (/** @type {List} */ list) => setSource({ ...BLANK, list });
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
      <${FileDrop}
        label="Choose a CSV or Excel file"
        onFile=${(/** @type {File} */ file) => keepFile(file).then(setList)}
      >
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
      <${Failure} error=${read.error} live />
      ${(read.error || column || sheet) && html`<div class="fields">${option("column")}${typeof list !== "string" && option("sheet")}</div>`}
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
