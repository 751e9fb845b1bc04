// One mixture, with the buttons and keys that report on it.

import { useSession } from "../session/current.js";
import { Correct } from "../session/experiment.js";
import { Card } from "../ui/controls.js";
import { capital, count } from "../ui/format.js";
import { AnswerBadge, Mixture } from "../ui/labels.js";
import { reagentsOf } from "../ui/names.js";
import { html, useLayoutEffect } from "../ui/preact.js";
import { Notice } from "../ui/states.js";
import { useRole } from "../ui/user.js";

/** @typedef {import("./cursor.js").Cursor} Cursor */

const ANSWERS = /** @type {const} */ ([
  { answer: "yes", key: "y", meaning: "It reacted" },
  { answer: "no", key: "n", meaning: "No reaction" },
  { answer: "failed", key: "f", meaning: "No result" },
]);
const ITEMS_SHOWN = 200;

/** @type {Partial<Record<Schemas["Purpose"], string>>} */
const PURPOSES = {
  control: "This one is a spot check on the assay. Report what you see.",
  retest: "This one takes a second look at an earlier result. Report what you see.",
};

/**
 * Listens even while no mixture is on show, so that a press is never passed over in silence.
 * @param {{ cursor: Cursor }} props
 */
export function Keys({ cursor }) {
  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    function press(event) {
      const isElsewhere = document.querySelector("dialog[open], :is(input:not([type=file]), textarea, select):focus");
      if (isElsewhere || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      const key = event.key.toLowerCase();
      const chosen = ANSWERS.find((answer) => answer.key === key);
      if (chosen) cursor.press(chosen.answer, event.timeStamp);
      if (key === "c" && cursor.halt) cursor.proceed();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
  return null;
}

/** @param {{ query: Query, cursor: Cursor }} props */
export function AnswerCard({ query, cursor }) {
  const mayAnswer = useRole("station");
  const { id, well, items, answer, raw, purpose, withdrawn } = query;
  return html`
    <${Card}
      title=${well ? `Well ${well}` : `Experiment #${id}`}
      kind="next"
      tools=${html`<small>${well && `#${id} · `}${count(items.length, "reagent")}</small>`}
    >
      ${mayAnswer && (cursor.waited || answer === null) && html`<${Buttons} cursor=${cursor} />`}
      <${Halt} cursor=${cursor} />
      <div aria-live="polite"><${Mixture} key=${id} items=${items} most=${ITEMS_SHOWN} /></div>
      <${Always} />
      ${PURPOSES[purpose] && html`<small>${PURPOSES[purpose]}</small>`}
      ${
        (!mayAnswer || withdrawn || (answer !== null && !cursor.waited)) &&
        html`<div class="row">
          <${AnswerBadge} ...${query} /><span class="grow muted">${raw}</span><${Correct} query=${query} />
        </div>`
      }
    <//>
  `;
}

function Always() {
  const names = reagentsOf(useSession().session.settings.always).map(({ name }) => name);
  return names.length > 0 && html`<p>Also, as in every well: <strong>${names.join("; ")}</strong></p>`;
}

/** @param {{ cursor: Cursor }} props */
export const Halt = ({ cursor: { halt, isSaved, proceed } }) =>
  halt &&
  html`
    <${Notice} tone="warning">
      <p>${halt}</p>
      <button class="primary" aria-keyshortcuts="c" disabled=${!isSaved} onClick=${proceed}>
        Continue<kbd aria-hidden="true">C</kbd>
      </button>
    <//>
  `;

/**
 * A disabled button would lose the keyboard's focus between mixtures, and could not say why it took no answer.
 * @param {{ cursor: Cursor }} props
 */
const Buttons = ({ cursor: { isReady, press } }) => html`
  <div class="answers">
    ${ANSWERS.map(
      ({ answer, key, meaning }) => html`
        <button
          class=${answer}
          aria-disabled=${!isReady}
          aria-keyshortcuts=${key}
          onClick=${(/** @type {Event} */ event) => press(answer, event.timeStamp)}
        >
          <strong>${capital(answer)}</strong><span>${meaning}</span><kbd aria-hidden="true">${key.toUpperCase()}</kbd>
        </button>
      `,
    )}
  </div>
`;

/** @param {{ well: string, control: ReturnType<typeof import("./round-map.js").controlAt> }} props */
export const ControlCard = ({ well, control }) => html`
  <${Card} title="Well ${well}" kind="next" tools=${html`<small>${control?.name}</small>`}>
    ${control?.items ? html`<${Mixture} items=${control.items} /><${Always} />` : html`<p class="muted">This well stays empty.</p>`}
  <//>
`;
