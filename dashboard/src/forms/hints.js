// What the lab knows beforehand. It steers the search, and is never evidence.

import { send, url } from "../api/client.js";
import { Check, Field, FileDrop } from "../ui/controls.js";
import { capital, count, some } from "../ui/format.js";
import { useLoad, useSettled } from "../ui/hooks.js";
import { bytesOf, keepFile, useKept } from "../ui/kept.js";
import { html, useMemo } from "../ui/preact.js";
import { Failure } from "../ui/states.js";
import { explain, reword } from "../ui/wording.js";
import { SessionPicker } from "./session-picker.js";

const NO_SCORES = {
  file: /** @type {import("../ui/kept.js").KeptFile | null} */ (null),
  column: "",
  names: "",
  sheet: "",
  decimal: "",
};
const OPTIONS = {
  column: "Column of scores",
  names: "Columns of names",
  sheet: "Sheet",
  decimal: "Decimal mark: point or comma",
};

/**
 * @param {string} name of the draft
 * @param {ReturnType<typeof import("./reagents.js").useReagents>} reagents
 * @param {import("./session-picker.js").Chosen[]} related the sessions that are chosen at first
 */
export function useHints(name, reagents, related) {
  const [source, setSource] = useKept(`${name} scores`, NO_SCORES);
  const [sessions, setSessions] = useKept(`${name} sessions`, related);
  const settled = useSettled(source);
  const { file, ...options } = settled;
  /** @type {import("../ui/hooks.js").Load<Schemas["ImportedScores"] | null>} */
  const read = useLoad(async () => file && send("POST", url("imports/scores", options), bytesOf(file)), [settled]);
  const scores = settled === source && read.fresh && !read.error ? read.data?.scores : undefined;
  const traits = reagents.read.data?.traits ?? undefined;
  const hints = useMemo(
    () =>
      scores || traits || sessions.length > 0
        ? { traits, scores: scores && { [file?.name ?? ""]: scores }, sessions: sessions.map(({ id }) => id) }
        : undefined,
    [scores, traits, sessions],
  );
  return {
    source,
    setSource,
    read,
    scores,
    sessions,
    setSessions,
    reagents,
    hints,
    isReady: !source.file || Boolean(scores),
  };
}

/** @param {ReturnType<typeof useHints> & { children?: Children }} props the children stand under the choice of traits */
export function HintFields(props) {
  const { reagents, sessions, setSessions, children } = props;
  const { source, setSource, read } = reagents;
  const traits = Object.keys(read.data?.traits ?? {});
  return html`
    <p class="muted">
      Optional. Hints steer the search, and the answers decide how far each is trusted. A wrong one cannot change the
      result.
    </p>
    <${Check}
      label="Take a list's other columns as traits, such as a class or a pKa"
      checked=${source.traits}
      onValue=${(/** @type {boolean} */ traits) => setSource({ ...source, traits })}
    />
    ${children}
    ${source.traits && read.fresh && read.data && html`<small>${traits.length ? `Traits: ${some(traits)}` : "The list has no other columns."}</small>`}
    <${Scores} ...${props} />
    <h3>Related studies</h3>
    <${SessionPicker} chosen=${sessions} onChosen=${setSessions} />
  `;
}

/** @param {ReturnType<typeof useHints>} props */
function Scores({ source, setSource, read, scores }) {
  const choose = async (/** @type {File} */ file) => setSource({ ...NO_SCORES, file: await keepFile(file) });
  const asked = explain(read.error?.message ?? "").field;
  /** @param {[string, string]} entry */
  function option([name, label]) {
    const value = Reflect.get(source, name);
    const onValue = (/** @type {string} */ value) => setSource({ ...source, [name]: value });
    return (asked === name || value) && html`<${Field} key=${name} label=${label} value=${value} onValue=${onValue} />`;
  }
  const remove = html`<button type="button" class="link" onClick=${() => setSource(NO_SCORES)}>Remove</button>`;
  // The reagent list has a `column` too, which holds something else.
  const error = read.error && new Error(read.error.message.replace(/^(column|names): /, ""));
  return html`
    <h3>Predictions: names and a score in each row, or a matrix of pairs</h3>
    <${FileDrop} label="Choose predictions" onFile=${choose}>
      ${source.file && html`<p class="row"><strong>${source.file.name}</strong>${remove}</p>`}
    <//>
    <${Failure} error=${error} live />${Object.entries(OPTIONS).map(option)}
    ${scores && [`${count(scores.length, "score")} read`, ...(read.data?.notes ?? [])].map((note) => html`<small>${capital(reword(note))}</small>`)}
  `;
}
