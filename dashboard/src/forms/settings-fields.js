// The fields of a session's settings, for a new session and for a change.

import { Card, Field } from "../ui/controls.js";
import { capital, setsOf } from "../ui/format.js";
import { html } from "../ui/preact.js";
import { isNoisy } from "./draft.js";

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
const RATE = { type: "number", min: 0, max: 49.9, step: "any", placeholder: "0" };

/** @typedef {import("./draft.js").Draft} Draft */

/** @param {{ draft: Draft, onDraft: (draft: Draft) => void }} props */
export function SettingsFields({ draft, onDraft }) {
  /**
   * @param {keyof Draft} name
   * @param {string} label
   * @param {object} [rest]
   */
  const field = (name, label, rest) => {
    const onValue = (/** @type {string} */ value) => onDraft({ ...draft, [name]: value });
    return html`<${Field} key=${name} label=${label} value=${draft[name]} onValue=${onValue} ...${rest} />`;
  };
  const plateFields = () => [
    field("volume", "Volume of each reagent (nL)", {
      type: "number",
      min: 0,
      step: "any",
      placeholder: "The robot's default",
    }),
    field("blanks", "Blank wells", { placeholder: "None", hint: "Such as H11, H12. They must read no." }),
    field("positives", "Positive control wells", {
      placeholder: "None",
      hint: "They get a known reaction, once there is one.",
    }),
  ];
  return html`
    <${Card} title="Study">
      <div class="fields">
        ${field("name", "Name", { placeholder: "Optional" })}
        ${field("depth", "Search up to", { options: DEPTHS, hint: "The largest combination to look for." })}
        ${field("budget", "Budget", { ...WHOLE, placeholder: "None", hint: "Small combinations are settled first." })}
        ${field("budgetUnit", "Counted in", { options: UNITS })}
      </div>
    <//>
    <${Card} title="Bench">
      <div class="fields">
        ${field("wells", "Plate", { options: PLATES })}
        ${field("cap", "Most reagents in a mixture", { ...WHOLE, placeholder: "No limit" })}
        ${
          draft.wells
            ? plateFields()
            : field("batch", "Experiments at a time", {
                ...WHOLE,
                required: true,
                hint: "More at a time takes fewer rounds.",
              })
        }
      </div>
    <//>
    <${Card} title="Assay errors">
      <div class="fields">
        ${field("falseYes", "False yes (%)", { ...RATE, hint: "How often an inert mixture reads yes." })}
        ${field("falseNo", "False no (%)", { ...RATE, hint: "How often a reacting mixture reads no." })}
        ${
          isNoisy(draft) &&
          field("confidence", "Confidence (%)", {
            type: "number",
            step: "any",
            required: true,
            hint: "The chance that the whole result is right.",
          })
        }
      </div>
    <//>
  `;
}
