// One experiment, cited by its number, and the correction of its answer.

import { Choice, Field } from "../ui/controls.js";
import { Dialog, useDialog } from "../ui/dialog.js";
import { wordFor } from "../ui/format.js";
import { AnswerBadge, Mixture } from "../ui/labels.js";
import { html, useState } from "../ui/preact.js";
import { Loaded } from "../ui/states.js";
import { useRole } from "../ui/user.js";
import { useLive, useSession } from "./current.js";

const ANSWERS = [
  ["yes", "Yes"],
  ["no", "No"],
  ["failed", "Failed"],
];

/** @param {Query} query */
export const placeOf = ({ round, well }) =>
  round === null ? "earlier experiment" : `round ${round}${well ? `, well ${well}` : ""}`;

/** @param {{ id: number, marked?: string[] }} props */
export function Experiment({ id, marked }) {
  /** @param {Query} query */
  const show = (query) => html`
    <div class="row">
      <${AnswerBadge} ...${query} />
      <span class="grow"><strong>#${query.id}</strong> <span class="muted">${placeOf(query)}</span></span>
      <${Correct} query=${query} />
    </div>
    <${Mixture} items=${query.items} marked=${marked} most=${6} />
  `;
  return html`<div class="experiment"><${Loaded} from=${useLive(`/queries/${id}`)}>${show}<//></div>`;
}

/** @param {{ query: Query }} props */
export function Correct({ query }) {
  const ask = useDialog();
  const mayCorrect = useRole("operator");
  if (!mayCorrect || query.answer === null) return null;
  const open = () => ask(html`<${Correction} query=${query} />`);
  return html`<button class="link" aria-label="Amend #${query.id}" onClick=${open}>Amend</button>`;
}

/** @param {{ query: Query & { answer: Answer } }} props */
function Correction({ query }) {
  const { change } = useSession();
  const [answer, setAnswer] = useState(wordFor(query.answer) === "yes" ? "no" : "yes");
  const [reason, setReason] = useState("");
  const save = () => change("PUT", `/queries/${query.id}/answer`, { answer, reason: reason.trim() || null });
  return html`
    <${Dialog} title="Correct experiment #${query.id}" verb="Save correction" action=${save}>
      <${Mixture} items=${query.items} />
      <p>It was recorded as <${AnswerBadge} answer=${query.answer} />, which stays in the log. The right answer is:</p>
      <${Choice} label="The right answer" options=${ANSWERS} value=${answer} onValue=${setAnswer} />
      <${Field} label="Reason" name="reason" placeholder="Optional" value=${reason} onValue=${setReason} />
    <//>
  `;
}
