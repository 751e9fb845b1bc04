// A reagent list, pasted or from a file. The server reads it either way.

import { send, url } from "../api/client.js";
import { Field, FileDrop, withValue } from "../ui/controls.js";
import { capital, count } from "../ui/format.js";
import { useLoad, useSettled } from "../ui/hooks.js";
import { bytesOf, keepFile, useKept } from "../ui/kept.js";
import { Mixture } from "../ui/labels.js";
import { html } from "../ui/preact.js";
import { Failure } from "../ui/states.js";
import { labelOf, reword } from "../ui/wording.js";

/** @typedef {string | import("../ui/kept.js").KeptFile} List */

const EARLIER = "These are the earlier study's. A list above takes their place.";
const UNCHOSEN = ["", "Found by itself"];
const FORMATS = [UNCHOSEN, ["lines", "Lines: one name each"], ["table", "Table"], ["fasta", "FASTA"]];
/** @type {(word: string) => string[]} */
const numbered = (word) => Array.from({ length: 30 }, (_, at) => `${word} ${at + 1}`);
const BLANK = {
  list: /** @type {List} */ (""),
  format: "",
  header: "",
  column: "",
  wells: "",
  side: "",
  sheet: "",
  traits: false,
};

/**
 * @param {string} name of the draft
 * @param {Schemas["Reagent"][]} [earlier] stand in until there is a list
 */
export function useReagents(name, earlier) {
  const [source, setSource] = useKept(name, BLANK);
  const settled = useSettled(source);
  const { list, ...options } = settled;
  /** @type {import("../ui/hooks.js").Load<(Schemas["ImportedItems"] & { list?: List }) | null>} */
  const read = useLoad(async () => {
    if (typeof list === "string" && !list.trim())
      return earlier ? { items: earlier, columns: [], notes: [EARLIER] } : null;
    const file = typeof list === "string" ? new Blob([list]) : bytesOf(list);
    return { ...(await send("POST", url("imports/items", options), file)), list };
  }, [settled]);
  const isCurrent = settled === source && read.fresh && !read.error;
  const { items, sides } = (isCurrent && read.data) || {};
  return { source, setSource, read, items, sides };
}

/** @typedef {Pick<ReturnType<typeof useReagents>, "source" | "setSource" | "read"> & { takesSides?: boolean }} Props */

/** @param {Props} props */
export function ReagentList(props) {
  const { source, setSource, read } = props;
  const { list } = source;
  const setList = (/** @type {List} */ list) => setSource({ ...BLANK, traits: source.traits, list });
  return html`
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
    <${Reading} ...${props} />
    ${!read.error && read.data && html`<${Summary} ...${read.data} />`}
  `;
}

/**
 * The choices of how to read the list, once there is something to choose.
 * @param {Props} props
 */
function Reading({ source, setSource, read, takesSides }) {
  const { list, column, wells, side, header, format, sheet } = source;
  const chosen = { column, wells, side, header, format, sheet };
  const { columns = [], notes = [] } = read.data?.list === list ? read.data : {};
  if (!read.error && columns.length < 2 && notes.length === 0 && !Object.values(chosen).some(Boolean)) return null;
  /** @type {(name: keyof typeof chosen, options?: string[][]) => Children} */
  const option = (name, options) => {
    const onValue = (/** @type {string} */ value) => setSource({ ...source, [name]: value });
    return html`<${Field}
      name=${name}
      label=${labelOf(name)}
      options=${options}
      value=${source[name]}
      onValue=${onValue}
    />`;
  };
  const byNumber = (/** @type {string[]} */ labels) => labels.map((label, at) => [String(at + 1), label || "Unnamed"]);
  const named = byNumber(columns.length ? columns : numbered("Column"));
  return html`
    <div class="fields">
      ${option("column", [UNCHOSEN, ...named])} ${option("wells", [UNCHOSEN, ["none", "None"], ...named])}
      ${takesSides && option("side", [["", "None"], ...named])}
      ${option("header", [UNCHOSEN, ["none", "None"], ...byNumber(numbered("Line"))])} ${option("format", FORMATS)}
      ${typeof list !== "string" && /\.(xls|ods)/i.test(list.name) && option("sheet")}
    </div>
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
    ${notes.map((note) => html`<small>${capital(reword(note))}</small>`)}
  `;
}
