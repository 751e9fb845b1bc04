// The search through a session's experiments, which is part of the address.

import { useSession } from "../session/current.js";
import { Field } from "../ui/controls.js";
import { useSettled } from "../ui/hooks.js";
import { Picker } from "../ui/picker.js";
import { html } from "../ui/preact.js";
import { useChoices } from "../ui/route.js";

const ANSWERS = [
  ["", "Any"],
  ["yes", "Yes"],
  ["no", "No"],
  ["failed", "Failed"],
  ["none", "None yet"],
  ["unexplained", "Yes, and unexplained"],
];
const WHOLE = { type: "number", min: 1 };

/** @returns {import("../api/client.js").Search} */
export function useFilters() {
  const { get } = useChoices();
  const [well, round, from] = [useSettled(get("well").trim()), useSettled(get("round")), useSettled(get("from"))];
  const answer = get("answer") === "unexplained" ? { unexplained: true } : { answer: get("answer") };
  return { item: get("reagent"), well, round, ...answer, after: /^\d{1,9}$/.test(from) ? Number(from) + 1 : undefined };
}

export function Filters() {
  const { items } = useSession().session.settings;
  const { get, all, note } = useChoices();
  /** @type {(name: string, label: string, rest?: object) => Children} */
  const field = (name, label, rest) => {
    const onValue = (/** @type {string} */ value) => note({ [name]: value, after: null });
    return html`<${Field} name=${name} label=${label} value=${get(name)} onValue=${onValue} ...${rest} />`;
  };
  const pick = (/** @type {string[]} */ picked) => note({ reagent: picked.slice(-1), after: null });
  return html`
    <search class="filters">
      <${Picker} label="Reagent" items=${items} picked=${all("reagent")} onPicked=${pick} />
      ${field("answer", "Answer", { options: ANSWERS })} ${field("round", "Round", WHOLE)}
      ${field("well", "Well", { placeholder: "Such as B7" })} ${field("from", "Go to experiment", WHOLE)}
    </search>
  `;
}
