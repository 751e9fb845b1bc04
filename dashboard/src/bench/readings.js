// A file's readings, on the plate or as a list, with the answers that they would become.

import { Check, Table, toggled } from "../ui/controls.js";
import { digits } from "../ui/format.js";
import { AnswerBadge } from "../ui/labels.js";
import { html, useState } from "../ui/preact.js";
import { Legend, Plate } from "./plate.js";
import { controlAt, lookOf } from "./round-map.js";

/**
 * @typedef {object} Props
 * @property {Round} round
 * @property {Schemas["ImportedGrid"]} [grid]
 * @property {Schemas["UploadReport"]} [report]
 * @property {string[]} leftOut
 * @property {(change: { leftOut: string[] }) => void} onChange
 */

const WORDS = new Map([
  ["over", "overflow"],
  ["none", "no amplification"],
]);

/**
 * The values by well or experiment. The report has the means of replicates, and the numbers of a list without wells.
 * @param {Props["grid"]} grid
 * @param {Props["report"]} report
 */
function valuesOf(grid, report) {
  const values = new Map(Object.entries(grid?.wells ?? {}));
  for (const { well, query_id: id, reading } of report?.answers ?? [])
    if (reading !== null) values.set(well ?? String(id), reading);
  return values;
}

/** @type {(grid: Props["grid"], report: Props["report"]) => number[]} in rising order */
export const numbersOf = (grid, report) =>
  [...valuesOf(grid, report).values()].filter((value) => typeof value === "number").sort((one, other) => one - other);

/** @param {Props} props */
export function Readings(props) {
  const { round, grid, report } = props;
  if (round.plate && Object.keys(grid?.wells ?? {}).length > 0) return html`<${HeatMap} ...${props} />`;
  return report ? html`<${List} ...${props} />` : html`<p class="muted">Nothing to show yet.</p>`;
}

/** @param {Props & { place: string, label: string }} props */
const LeaveOut = ({ place, label, leftOut, onChange }) =>
  html`<${Check}
    label=${label}
    checked=${leftOut.includes(place)}
    onValue=${() => onChange({ leftOut: toggled(leftOut, place) })}
  />`;

/** @param {Props} props */
function HeatMap(props) {
  const { round, grid, report, leftOut } = props;
  const [selected, setSelected] = useState("A1");
  const [values, sorted] = [valuesOf(grid, report), numbersOf(grid, report)];
  const [low, high] = [sorted[0], sorted[sorted.length - 1]];
  const answers = new Map(report?.answers.map((read) => [read.well, read]));

  /** @param {string} well */
  function look(well) {
    const [value = null, read, control] = [values.get(well), answers.get(well), controlAt(round, well)];
    const verdict = read && lookOf(read.answer);
    const reading = typeof value === "number" ? digits(value) : value === null ? "no value" : WORDS.get(String(value));
    const why = read?.left_out ? "left out" : read?.near && "to be tested again";
    const label = [grid?.unreadable[well] ?? reading, verdict?.label ?? control?.name, why].filter(Boolean).join(", ");
    const sign = verdict?.sign ?? control?.sign;
    const heat = value === "over" ? 1 : typeof value === "number" ? (value - low) / (high - low || 1) : undefined;
    if (heat === undefined || why) return { kind: verdict?.kind ?? "unused", label, sign };
    return { kind: heat > 0.55 ? "heat hot" : "heat", label, sign, heat };
  }

  const signs = [lookOf(true), lookOf(false), lookOf("failed")].map((look) => ({ ...look, kind: "plain" }));
  const label = `Leave ${selected} out, and record it as failed`;
  return html`
    <${Plate} size=${round.plate?.wells} look=${look} selected=${selected} onSelect=${setSelected} />
    <${Legend} looks=${signs}
      >${high > low && html`<span>${digits(low)}<i class="key scale" />${digits(high)}</span>`}<//
    >
    <div class="row between">
      <strong>${selected}: ${look(selected).label}</strong>
      ${(answers.has(selected) || leftOut.includes(selected)) && html`<${LeaveOut} ...${props} place=${selected} label=${label} />`}
    </div>
  `;
}

/** @param {Props} props */
const List = (props) => html`
  <div class="queue scroll" tabindex="0">
    <${Table} columns=${["Experiment", "In the file", "Answer", "Doubtful"]}>
      ${props.report?.answers.map(
        ({ query_id: id, raw, answer }) =>
          html`<tr>
            <td>#${id}</td>
            <td>${raw}</td>
            <td><${AnswerBadge} answer=${answer} /></td>
            <td><${LeaveOut} ...${props} place=${String(id)} label="Leave #${id} out" /></td>
          </tr>`,
      )}
    <//>
  </div>
`;
