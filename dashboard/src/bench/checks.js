// What an upload comes to, and each doubt about it, which an operator can override on its own.

import { Check, toggled } from "../ui/controls.js";
import { capital, count, some, wordFor } from "../ui/format.js";
import { Tally } from "../ui/labels.js";
import { html } from "../ui/preact.js";
import { Notice } from "../ui/states.js";
import { useRole } from "../ui/user.js";
import { reword } from "../ui/wording.js";

/**
 * The title of each doubt, and the words that override it.
 * @type {Record<Schemas["UploadCheck"] | "replace", string[]>}
 */
const DOUBTS = {
  label: ["This seems to be another plate's file", "It is this plate's all the same"],
  repeat: ["These values were recorded before", "They are this plate's all the same"],
  empty_wells: ["Empty wells show a signal", "Record in spite of the empty wells"],
  unreadable: ["Most wells have no result", "Record them as failed"],
  signal: ["The plate has no clear signal", "Use the suggested threshold all the same"],
  direction: ["The side seems wrong", "Record with this side all the same"],
  controls: ["A control failed", "Record in spite of the control"],
  replace: ["Some answers would change", "Replace the earlier answers"],
};

/** @param {{ report: Schemas["UploadReport"], overrides: string[], onChange: (change: object) => void }} props */
export function Outcome({ report, overrides, onChange }) {
  const { answers, unanswered, controls, checks, changed, notes } = report;
  const mayOverride = useRole("operator");
  const changes = changed.map(
    ({ query_id: id, well, from, to }) => `${well ?? `#${id}`} from ${wordFor(from)} to ${wordFor(to)}`,
  );
  const verdicts = [
    ...checks,
    { check: /** @type {const} */ ("replace"), passed: changed.length === 0, detail: some(changes, 96) },
  ];
  /** @param {(typeof verdicts)[number]} verdict */
  function doubt({ check, passed, detail }) {
    // One that was ticked stays, so that it can be unticked.
    if (passed && !overrides.includes(check)) return null;
    const [title, override] = DOUBTS[check];
    const onValue = () => onChange({ overrides: toggled(overrides, check) });
    const tick = html`<${Check} label=${override} checked=${overrides.includes(check)} onValue=${onValue} />`;
    if (passed) return tick;
    return html`
      <${Notice} key=${check} tone="warning" title=${title}>
        <p>${capital(reword(detail ?? ""))}.</p>
        ${mayOverride ? tick : html`<p>Only an operator can record it as it is.</p>`}
      <//>
    `;
  }
  const remarks = [
    unanswered.length > 0 && `no value for ${count(unanswered.length, "experiment")}`,
    controls.length > 0 && controls.every(({ passed }) => passed) && `${count(controls.length, "control well")} passed`,
    ...notes,
  ];
  return html`
    <${Tally} answers=${answers} />
    ${remarks.map((remark) => remark && html`<small>${capital(reword(remark))}.</small>`)} ${verdicts.map(doubt)}
  `;
}
