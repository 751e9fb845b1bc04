// A results file, previewed by a dry run before anything is recorded.

import { Refusal, send, url } from "../api/client.js";
import { useSession } from "../session/current.js";
import { Card, Check, Field, Form, toggled } from "../ui/controls.js";
import { count } from "../ui/format.js";
import { useAction, useLoad, useSettled } from "../ui/hooks.js";
import { html, useState } from "../ui/preact.js";
import { Failure, Notice, Waiting } from "../ui/states.js";
import { explain } from "../ui/wording.js";
import { Outcome } from "./checks.js";
import { Readings, numbersOf } from "./readings.js";
import { Threshold } from "./threshold.js";

const MARKS = [
  ["", "Choose…"],
  ["point", "Point: 1.234 is about 1"],
  ["comma", "Comma: 1,234 is about 1"],
];

/** @typedef {{ round: Round, file: File, onClose: (receipt: string) => void }} Props */
/** @typedef {Schemas["UploadReport"]} Report */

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
        (decimal || explain(error.message).field === "decimal") &&
        html`<${Field} name="decimal" label="Decimal mark" options=${MARKS} value=${decimal} onValue=${setDecimal} />`
      }
      <div><button onClick=${() => props.onClose("")}>Back to the round</button></div>
    <//>
  `;
}

/**
 * What the file would record. One that a check refuses has a report too.
 * @param {string} address empty until there is enough to try
 * @param {File} file
 */
function useTrial(address, file) {
  const settled = useSettled(address);
  const trial = useLoad(async () => {
    if (!settled) return null;
    try {
      const report = /** @type {Report} */ ((await send("POST", `${settled}&dry_run=true`, file)).upload);
      return { report, passes: !report.held_back };
    } catch (error) {
      if (!(error instanceof Refusal && error.problem.upload)) throw error;
      return { report: /** @type {Report} */ (error.problem.upload), passes: false };
    }
  }, [settled, useSession().session.version]);
  const { report, passes } = (address && !trial.error && trial.data) || {};
  return { report, error: trial.error, isReady: passes && trial.fresh && settled === address };
}

/** @param {Props & { grids: Schemas["ImportedGrid"][], decimal: string }} props */
function Preview({ round, file, grids, decimal, onClose }) {
  const { path, reload } = useSession();
  // Only the side carries over. A threshold is offered, since the next file may be on another scale.
  const memory = `hyperprobe threshold ${path}`;
  const [last] = useState(
    () => /** @type {Partial<Schemas["Threshold"]>} */ (JSON.parse(localStorage.getItem(memory) ?? "{}")),
  );
  const [choice, setChoice] = useState({
    grids: grids.length === 1 ? [1] : [],
    threshold: /** @type {string | null} */ (null),
    yes: grids.some(({ cycles }) => cycles) ? "" : (last.yes ?? ""),
    leftOut: /** @type {string[]} */ ([]),
    overrides: /** @type {string[]} */ ([]),
  });
  const choose = (/** @type {Partial<typeof choice>} */ change) => setChoice({ ...choice, ...change });
  const [reason, setReason] = useState("");
  const { onSubmit, busy, error } = useAction();

  const options = {
    grid: choice.grids.join(),
    decimal,
    filename: file.name,
    threshold: choice.threshold || "auto",
    yes: choice.yes,
    leave_out: choice.leftOut.join(),
    replace: choice.overrides.includes("replace"),
    override: choice.overrides.filter((check) => check !== "replace").join(),
  };
  const route = `${path}/rounds/${round.round}/results`;
  const trial = useTrial(options.grid && url(route, options), file);
  const { report } = trial;
  const lacksSide = explain(trial.error?.message ?? "").field === "yes";
  const isMeasured = Boolean(
    report?.threshold || choice.threshold !== null || /^(yes|threshold):/.test(trial.error?.message ?? ""),
  );
  const grid = grids[choice.grids[0] - 1];

  async function record() {
    /** @type {Schemas["StateAfterUpload"]} */
    const { upload } = await send(
      "POST",
      url(route, { ...options, reason: choice.overrides.length ? reason : "" }),
      file,
    );
    if (upload.threshold) localStorage.setItem(memory, JSON.stringify(upload.threshold));
    reload();
    onClose(`Recorded ${count(upload.answers.length, "answer")} for round ${round.round} from ${file.name}.`);
  }

  return html`
    <div class="split">
      <${Card} title="Preview of round ${round.round}" tools=${html`<small>${file.name}</small>`}>
        ${round.plate && html`<p class="muted">This should be the plate labelled <code>${round.label}</code></p>`}
        <${Readings} round=${round} grid=${grid} report=${report} leftOut=${choice.leftOut} onChange=${choose} />
      <//>
      <${Form} onSubmit=${onSubmit(record)}>
        <${Card} title="From readings to answers">
          ${grids.length > 1 && html`<${Grids} grids=${grids} chosen=${choice.grids} onChange=${choose} />`}
          ${isMeasured && html`<${Threshold} sorted=${numbersOf(grid, report)} ...${choice} report=${report} last=${last.value} onChange=${choose} />`}
          ${lacksSide && html`<${Notice}><p>Say on which side of the threshold a reaction reads.</p><//>`}
          ${report && html`<${Outcome} report=${report} overrides=${choice.overrides} onChange=${choose} />`}
          <${Failure} error=${error ?? (!lacksSide && trial.error)} live=${!error} />
          ${choice.overrides.length > 0 && html`<${Field} name="reason" label="Reason" required value=${reason} onValue=${setReason} />`}
          <div class="row end">
            <button type="button" onClick=${() => onClose("")}>Discard</button>
            <button class="primary" disabled=${busy || !trial.isReady}>
              Record ${report ? count(report.answers.length, "answer") : "answers"}
            </button>
          </div>
        <//>
      <//>
    </div>
  `;
}

/** @param {{ grids: Schemas["ImportedGrid"][], chosen: number[], onChange: (change: object) => void }} props */
function Grids({ grids, chosen, onChange }) {
  /** @type {(grid: Schemas["ImportedGrid"], at: number) => Children} */
  const option = ({ label }, at) => {
    // Another grid may be on another scale.
    const onValue = () => onChange({ grids: toggled(chosen, at + 1), threshold: null });
    return html`<${Check} label=${label} checked=${chosen.includes(at + 1)} onValue=${onValue} />`;
  };
  return html`
    <div class="field" role="group" aria-label="Grid">
      <span>Which grid holds the results?</span>
      <div class="stack tight scroll short">${grids.map(option)}</div>
      <small>Several count as replicates of this one plate.</small>
    </div>
  `;
}
