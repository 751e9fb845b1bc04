// The fields of a session's settings, for a new session and for a change.

import { Card, Check, Field } from "../ui/controls.js";
import { capital, number, roughly, setsOf } from "../ui/format.js";
import { html } from "../ui/preact.js";
import { labelOf } from "../ui/wording.js";
import { isExact } from "./draft.js";

const MAX_DEPTH = 16;
const DEPTHS = [
  ...Array.from({ length: MAX_DEPTH }, (_, at) => [String(at + 1), capital(setsOf(at + 1))]),
  ["any", "Any size"],
];
const PLATES = [["", "No plate"], ...["96", "384", "1536"].map((wells) => [wells, `${wells} wells`])];
const UNITS = [
  ["experiments", "Experiments"],
  ["rounds", "Rounds or plates"],
];
const WHOLE = { type: "number", min: 1 };
const RATE = { type: "number", min: 0, max: 99.9, step: "any", placeholder: "Not known" };

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {{ draft: Draft, onEdit: (change: Partial<Draft>) => void }} Props */

/** Says a percentage again as odds, so that a share typed in its place stands out. */
const odds = (/** @type {number} */ percent) =>
  percent > 0 && percent < 50 ? ` That is 1 in ${number(roughly(100 / percent))}.` : "";

/**
 * Makes the fields for parts of the draft. `setting` is the API's name, which gives the label.
 * @param {Props} props
 * @returns {(part: keyof Draft, setting: string, rest?: object) => Children}
 */
const fieldsOf =
  ({ draft, onEdit }) =>
  (part, setting, rest) => {
    const onValue = (/** @type {string} */ value) => onEdit({ [part]: value });
    return html`<${Field}
      key=${part}
      name=${setting}
      label=${labelOf(setting)}
      value=${draft[part]}
      onValue=${onValue}
      ...${rest}
    />`;
  };

/** @param {Props} props */
export const SettingsFields = (props) => [Study, Bench, Assay].map((Part) => html`<${Part} ...${props} />`);

/** @param {Props} props */
function Study(props) {
  const field = fieldsOf(props);
  return html`
    <${Card} title="Study">
      <div class="fields">
        ${field("name", "name", { placeholder: "Optional" })}
        ${field("depth", "max_edge_size", { options: DEPTHS, hint: "The largest combination to look for." })}
        ${field("budget", "budget", { ...WHOLE, placeholder: "None", hint: "Small combinations are settled first." })}
        ${field("budgetUnit", "counted_in", { options: UNITS })}
      </div>
    <//>
  `;
}

/** @param {Props} props */
function Bench(props) {
  const [field, { draft, onEdit }] = [fieldsOf(props), props];
  const plate = [
    field("volume", "plate.volume_nl", { type: "number", min: 0, step: "any", placeholder: "The robot's default" }),
    field("stock", "plate.source_volume_nl", {
      type: "number",
      min: 0,
      step: "any",
      placeholder: "The robot's default",
    }),
    field("blanks", "plate.blanks", { placeholder: "None", hint: "Such as H11, H12. They must read no." }),
    field("positives", "plate.positives", {
      placeholder: "None",
      hint: "They get a known reaction, once there is one.",
    }),
  ];
  const cap = field("cap", "max_pool_size", {
    ...WHOLE,
    required: !draft.uncapped,
    value: draft.uncapped ? "" : draft.cap,
    onValue: (/** @type {string} */ cap) => onEdit({ cap, uncapped: false }),
    hint: "How many can one well take, and still show a reaction?",
  });
  const batch = field("batch", "batch_size", { ...WHOLE, required: true, hint: "More at a time takes fewer rounds." });
  return html`
    <${Card} title="Bench">
      <div class="fields">
        <div class="stack tight">
          ${cap}
          <${Check}
            label="No limit"
            checked=${draft.uncapped}
            onValue=${(/** @type {boolean} */ uncapped) => onEdit({ uncapped })}
          />
        </div>
        ${field("wells", "plate.wells", { options: PLATES })} ${draft.wells ? plate : batch}
        ${field("always", "always", { placeholder: "Nothing", hint: "Such as a catalyst, with semicolons between names." })}
      </div>
    <//>
  `;
}

/** @param {Props} props */
function Assay(props) {
  const [field, { draft, onEdit }] = [fieldsOf(props), props];
  const rate = { ...RATE, required: Boolean(draft.falseYes || draft.falseNo) };
  const confidence = field("confidence", "confidence", {
    type: "number",
    step: "any",
    min: 50,
    max: 99.9999,
    required: true,
    hint: "The chance that the whole result is right, such as 95 or 99.",
  });
  return html`
    <${Card} title="Assay errors">
      <p class="muted">
        The session learns how often your assay errs, and checks its result. Rates that you know give it a start. Two
        zeros, with no spot checks, suit only software and simulations.
      </p>
      <div class="fields">
        ${field("falseYes", "error_rates.false_positive", { ...rate, hint: `How often an inert mixture reads yes.${odds(Number(draft.falseYes))}` })}
        ${field("falseNo", "error_rates.false_negative", { ...rate, hint: `How often a reacting mixture reads no.${odds(Number(draft.falseNo))}` })}
        ${!isExact(draft) && confidence}
      </div>
      <${Check}
        label="Spot checks, for reagents that hide a reaction and for dilution"
        checked=${draft.spotChecks}
        onValue=${(/** @type {boolean} */ spotChecks) => onEdit({ spotChecks })}
      />
    <//>
  `;
}
