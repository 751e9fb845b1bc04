// A table of earlier experiments, and what the server read in it.

import { send, url } from "../api/client.js";
import { Field, FileDrop } from "../ui/controls.js";
import { capital, count, number } from "../ui/format.js";
import { useLoad, useSettled } from "../ui/hooks.js";
import { bytesOf, keepFile, useKept } from "../ui/kept.js";
import { AnswerBadge, Combination, Tally } from "../ui/labels.js";
import { html } from "../ui/preact.js";
import { Failure } from "../ui/states.js";
import { labelOf, reword } from "../ui/wording.js";

const SHOWN = 50;
const BLANK = {
  file: /** @type {import("../ui/kept.js").KeptFile | null} */ (null),
  sheet: "",
  separator: "",
  ignore: "",
};
const OPTIONS = /** @type {const} */ (["sheet", "separator", "ignore"]);

/**
 * @param {string} name of the draft
 * @param {{ session: string } | { items?: Schemas["ImportedItem"][] }} known where the reagents' names come from
 */
export function useExperiments(name, known) {
  const [source, setSource] = useKept(name, BLANK);
  const settled = useSettled(source);
  /** @type {import("../ui/hooks.js").Load<Schemas["ImportedObservations"] | null>} */
  const read = useLoad(async () => {
    const { file, ...options } = settled;
    if (!file) return null;
    if ("session" in known) return send("POST", url("imports/observations", { ...options, ...known }), bytesOf(file));
    return known.items
      ? send("POST", url("imports/observations/with-items", options), { ...known, file: file.base64 })
      : null;
  }, [settled, ...Object.values(known)]);
  const isCurrent = settled === source && read.fresh && !read.error;
  return {
    source,
    setSource,
    read,
    clear: () => setSource(BLANK),
    observations: isCurrent ? read.data?.observations : undefined,
  };
}

/** @param {ReturnType<typeof useExperiments>} props */
export const TableDrop = ({ source: { file }, setSource, clear }) => html`
  <p class="muted">A table with a row each: a column “answer”, and the reagents by name or as columns of 0 and 1.</p>
  <${FileDrop}
    label="Choose a table"
    onFile=${async (/** @type {File} */ file) => setSource({ ...BLANK, file: await keepFile(file) })}
  >
    ${file && html`<p class="row"><strong>${file.name}</strong><button type="button" class="link" onClick=${clear}>Remove</button></p>`}
  <//>
`;

/** @param {ReturnType<typeof useExperiments>} props */
export function Experiments({ source, setSource, read, observations }) {
  if (!source.file) return null;
  const option = (/** @type {(typeof OPTIONS)[number]} */ name) => {
    const onValue = (/** @type {string} */ value) => setSource({ ...source, [name]: value });
    return html`<${Field}
      name=${name}
      label=${labelOf(name)}
      placeholder="Found by itself"
      value=${source[name]}
      onValue=${onValue}
    />`;
  };
  /** @param {Schemas["Experiment"]} experiment */
  const line = ({ items, answer }) =>
    html`<li class="row">
      <span class="grow"><${Combination} items=${items} /></span><${AnswerBadge} answer=${answer} />
    </li>`;
  return html`
    ${(read.error || OPTIONS.some((name) => source[name])) && html`<div class="fields">${OPTIONS.map(option)}</div>`}
    <${Failure} error=${read.error} live />
    ${read.fresh && read.data === null && html`<small>It is read once there are reagents.</small>`}
    ${
      observations &&
      html`
        <strong>${count(observations.length, "experiment")} read</strong>
        <${Tally} answers=${observations} />
        <ul class="stack tight scroll short" tabindex="0" aria-label="Experiments that were read">
          ${observations.slice(0, SHOWN).map(line)}
        </ul>
        ${observations.length > SHOWN && html`<small>These are the first ${number(SHOWN)}.</small>`}
        ${read.data?.notes.map((note) => html`<small>${capital(reword(note))}</small>`)}
      `
    }
  `;
}
