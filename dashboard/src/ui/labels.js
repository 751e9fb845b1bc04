// Small marks for statuses, answers and mixtures. Each has a word or a shape, and never a colour alone.

import { capital, number, wordFor } from "./format.js";
import { html, useState } from "./preact.js";

const MORE = 2000;

export const SIGNS = { yes: "+", no: "−", failed: "×" };

/** @param {{ status: Schemas["Status"] }} props */
export const Status = ({ status }) => html`<span class="badge ${status}">${capital(status)}</span>`;

/** @param {{ answer: Answer | null, withdrawn?: boolean }} props */
export function AnswerBadge({ answer, withdrawn }) {
  if (answer === null) return html`<span class="badge">${withdrawn ? "Withdrawn" : "Waiting"}</span>`;
  const word = wordFor(answer);
  return html`<span class="badge ${word}"><span aria-hidden="true">${SIGNS[word]}</span>${capital(word)}</span>`;
}

/** @param {{ items: string[], marked?: string[], most?: number }} props the marked items come first */
export function Mixture({ items, marked = [], most = 12 }) {
  const [limit, setLimit] = useState(most);
  if (items.length === 0) return html`<span class="muted">No reagent (a blank)</span>`;
  const isMarked = new Set(marked);
  const sorted = items.toSorted((one, other) => Number(isMarked.has(other)) - Number(isMarked.has(one)));
  const shown = items.length <= limit + 1 ? sorted : sorted.slice(0, limit);
  const hidden = items.length - shown.length;
  return html`
    <ul class="mixture">
      ${shown.map((item) => html`<li class=${isMarked.has(item) ? "chip marked" : "chip"}>${item}</li>`)}
      ${
        hidden > 0 &&
        html`<li>
          <button type="button" class="link" onClick=${() => setLimit(limit + MORE)}>${number(hidden)} more</button>
        </li>`
      }
    </ul>
  `;
}

/** @param {{ items: string[] }} props */
export const Combination = ({ items }) =>
  html`<span class="combination">
    ${items.length === 0 && "The blank itself"}
    ${items.map((item, at) => html`${at > 0 && html`<span class="plus"> + </span>`}<bdi>${item}</bdi>`)}
  </span>`;

/** @param {{ share: number }} props */
export const Bar = ({ share }) =>
  html`<span class="bar" aria-hidden="true"><span style=${{ width: `${100 * share}%` }} /></span>`;

/** @param {{ answers: { answer: Answer }[] }} props */
export function Tally({ answers }) {
  /** @param {"yes" | "no" | "failed"} word */
  const tally = (word) => {
    const amount = answers.filter(({ answer }) => wordFor(answer) === word).length;
    return html`<span class="row tight"><strong>${number(amount)}</strong><${AnswerBadge} answer=${word} /></span>`;
  };
  return html`<p class="row tally" role="status">${tally("yes")}${tally("no")}${tally("failed")}</p>`;
}
