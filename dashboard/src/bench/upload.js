// A results file, previewed by a dry run before anything is recorded.

import { Refusal, send, url } from "../api/client.js";
import { useSession } from "../session/current.js";
import { Card, Check, Field, Form, Table } from "../ui/controls.js";
import { capital, count } from "../ui/format.js";
import { useAction, useLoad, useSettled } from "../ui/hooks.js";
import { AnswerBadge, Tally } from "../ui/labels.js";
import { html, useMemo, useState } from "../ui/preact.js";
import { Failure, Notice, Waiting } from "../ui/states.js";
import { useRole } from "../ui/user.js";
import { HeatMap } from "./heat-map.js";
import { Threshold, suggestThreshold } from "./threshold.js";

const MARKS = [
  ["", "Choose…"],
  ["point", "Point: 1.234 is about 1"],
  ["comma", "Comma: 1,234 is about 1"],
];

/** @typedef {{ round: Round, file: File, onClose: (receipt: string) => void }} Props */

/** @param {Props} props */
export function Upload(props) {
  const [decimal, setDecimal] = useState("");
  /** @type {import("../ui/hooks.js").Load<Schemas["ImportedPlate"]>} */
  const { data, error } = useLoad(() => send("POST", url("imports/plate", { decimal }), props.file), [decimal]);
  if (data) return html`<${Preview} ...${props} grids=${data.grids} decimal=${decimal} />`;
  if (!error) return html`<${Waiting}>Reading ${props.file.name}…<//>`;
  return html`
    <${Card} title="${props.file.name} cannot be read" kind="alone">
      <${Failure} error=${error} />
      ${
        (decimal || error.message.includes("decimal")) &&
        html`<${Field} label="Decimal mark" options=${MARKS} value=${decimal} onValue=${setDecimal} />`
      }
      <div><button onClick=${() => props.onClose("")}>Back to the round</button></div>
    <//>
  `;
}

/** @param {Props & { grids: Schemas["ImportedGrid"][], decimal: string }} props */
function Preview({ round, file, grids, decimal, onClose }) {
  const { path, reload } = useSession();
  // One plate's readings can mislead, as when nothing on it reacts, so the last plate's threshold comes first.
  const memory = `hyperprobe threshold ${path}`;
  const [choice, setChoice] = useState(() => ({
    grid: grids.length === 1 ? "1" : "",
    threshold: /** @type {string | undefined} */ (undefined),
    yes: "",
    replace: false,
    force: false,
    .../** @type {object} */ (JSON.parse(localStorage.getItem(memory) ?? "{}")),
  }));
  const choose = (/** @type {Partial<typeof choice>} */ change) => setChoice({ ...choice, ...change });
  const [reason, setReason] = useState("");
  const { onSubmit, busy, error } = useAction();

  const grid = choice.grid ? grids[Number(choice.grid) - 1] : undefined;
  const sorted = useMemo(
    () =>
      Object.values(grid?.wells ?? {})
        .filter((value) => typeof value === "number")
        .sort((one, other) => one - other),
    [grid],
  );
  const isMeasured =
    sorted.some((value) => value !== 0 && value !== 1) || Object.values(grid?.wells ?? {}).includes("over");
  // A list without wells keeps its numbers to itself, so a threshold is offered and not required.
  const offersThreshold = isMeasured || !round.plate;
  const threshold = choice.threshold ?? (isMeasured ? suggestThreshold(sorted) : "");
  const rule = offersThreshold && threshold && choice.yes ? { threshold, yes: choice.yes } : null;
  const missing = !grid
    ? "Choose which grid of the file to read."
    : isMeasured && !rule && "Set the threshold, and say on which side of it a reaction reads.";

  const options = { grid: choice.grid, decimal, replace: choice.replace, force: choice.force, ...rule };
  const address = missing ? "" : url(`${path}/rounds/${round.round}/results`, options);
  const settled = useSettled(address);
  /** @type {import("../ui/hooks.js").Load<Schemas["StateAfterUpload"] | null>} */
  const trial = useLoad(async () => (settled ? send("POST", `${settled}&dry_run=true`, file) : null), [settled]);
  const report = trial.error || missing ? undefined : trial.data?.upload;
  const isReady = report && !report.held_back && trial.fresh && settled === address;
  const isDisputed = report?.held_back || (trial.error instanceof Refusal && trial.error.status === 409);
  const overrides = choice.replace || choice.force;

  async function record() {
    /** @type {Schemas["StateAfterUpload"]} */
    const { upload } = await send("POST", overrides ? `${address}&${new URLSearchParams({ reason })}` : address, file);
    if (rule) localStorage.setItem(memory, JSON.stringify(rule));
    reload();
    onClose(`Recorded ${count(upload.answers.length, "answer")} for round ${round.round} from ${file.name}.`);
  }

  const gridOptions = [["", "Choose…"], ...grids.map(({ label }, at) => [String(at + 1), label])];
  const setter = (/** @type {keyof typeof choice} */ name) => (/** @type {unknown} */ value) =>
    choose({ [name]: value });
  const hasWells = round.plate && grid && Object.keys(grid.wells).length > 0;
  return html`
    <div class="split">
      <${Card} title="Preview of round ${round.round}" tools=${html`<small>${file.name}</small>`}>
        ${
          hasWells
            ? html`<${HeatMap}
                round=${round}
                size=${round.plate?.wells}
                grid=${grid}
                sorted=${sorted}
                report=${report}
              />`
            : report
              ? html`<${Readings} ...${report} />`
              : html`<p class="muted">Nothing to show yet.</p>`
        }
      <//>
      <${Form} onSubmit=${onSubmit(record)}>
        <${Card} title="From readings to answers">
          ${grids.length > 1 && html`<${Field} label="Grid" options=${gridOptions} value=${choice.grid} onValue=${setter("grid")} />`}
          ${offersThreshold && html`<${Threshold} sorted=${sorted} threshold=${threshold} yes=${choice.yes} onChange=${choose} />`}
          ${missing && html`<${Notice}><p>${missing}</p><//>`} ${report && html`<${Outcome} ...${report} />`}
          <${Failure} error=${error ?? trial.error} />
          ${
            useRole("operator") &&
            (isDisputed || overrides) &&
            html`
              <${Check}
                label="Replace earlier answers that differ"
                checked=${choice.replace}
                onValue=${setter("replace")}
              />
              <${Check}
                label="Record in spite of a failed control or another plate's name"
                checked=${choice.force}
                onValue=${setter("force")}
              />
            `
          }
          ${overrides && html`<${Field} label="Reason" required value=${reason} onValue=${setReason} />`}
          <div class="row end">
            <button type="button" onClick=${() => onClose("")}>Discard</button>
            <button class="primary" disabled=${busy || !isReady}>
              Record ${report ? count(report.answers.length, "answer") : "answers"}
            </button>
          </div>
        <//>
      <//>
    </div>
  `;
}

/** @param {Schemas["UploadReport"]} props */
function Outcome({ answers, unanswered, controls, held_back: doubt }) {
  return html`
    <${Tally} answers=${answers} />
    ${unanswered.length > 0 && html`<small>No value for ${count(unanswered.length, "experiment")}, which will go on waiting.</small>`}
    ${controls.length > 0 && controls.every(({ passed }) => passed) && html`<small>${count(controls.length, "control well")} passed.</small>`}
    ${doubt && html`<${Notice} tone="warning" title="A control failed"><p>${capital(doubt)}. Check the threshold, or repeat the plate.</p><//>`}
  `;
}

/** @param {Schemas["UploadReport"]} props */
const Readings = ({ answers }) => html`
  <div class="queue scroll" tabindex="0">
    <${Table} columns=${["Experiment", "In the file", "Answer"]}>
      ${answers.map(
        ({ query_id: id, raw, answer }) =>
          html`<tr>
            <td>#${id}</td>
            <td>${raw}</td>
            <td><${AnswerBadge} answer=${answer} /></td>
          </tr>`,
      )}
    <//>
  </div>
`;
