// One mixture, with the buttons that report on it.

import { useSession } from "../session/current.js";
import { Correct } from "../session/experiment.js";
import { Card } from "../ui/controls.js";
import { capital, count } from "../ui/format.js";
import { useAction, useSettled } from "../ui/hooks.js";
import { AnswerBadge, Mixture } from "../ui/labels.js";
import { html, useLayoutEffect, useState } from "../ui/preact.js";
import { Failure, Notice } from "../ui/states.js";
import { useRole } from "../ui/user.js";

const ANSWERS = [
  { answer: "yes", key: "y", meaning: "It reacted" },
  { answer: "no", key: "n", meaning: "No reaction" },
  { answer: "failed", key: "f", meaning: "No result" },
];
/** A double click must not answer for a mixture that nobody has seen. */
const GUARD_MS = 300;
const ITEMS_SHOWN = 200;

/** @type {Partial<Record<Schemas["Purpose"], string>>} */
const PURPOSES = {
  control: "This one is a spot check on the assay. Report what you see.",
  retest: "This one repeats an earlier experiment.",
};

/** @param {{ query: Query, displaced: number, onAnswered: (query: Query) => void }} props */
export function AnswerCard({ query, displaced, onAnswered }) {
  const mayAnswer = useRole("station");
  const { id, well, items, answer, raw, purpose } = query;
  const warning = `This is a different mixture: #${displaced} was answered elsewhere or withdrawn.`;
  return html`
    <${Card}
      title=${well ? `Well ${well}` : `Experiment #${id}`}
      kind="next"
      tools=${html`<small>${well && `#${id} · `}${count(items.length, "reagent")}</small>`}
    >
      ${mayAnswer && displaced > 0 && html`<${Notice} tone="warning"><p>${warning}</p><//>`}
      <div aria-live="polite"><${Mixture} key=${id} items=${items} most=${ITEMS_SHOWN} /></div>
      ${PURPOSES[purpose] && html`<small>${PURPOSES[purpose]}</small>`}
      ${
        answer === null && mayAnswer
          ? html`<${Buttons} query=${query} onAnswered=${onAnswered} />`
          : html`<div class="row">
              <${AnswerBadge} ...${query} /><span class="grow muted">${raw}</span><${Correct} query=${query} />
            </div>`
      }
    <//>
  `;
}

/** @param {Parameters<typeof AnswerCard>[0]} props */
function Buttons({ query, onAnswered }) {
  const { change } = useSession();
  const { run, busy, error } = useAction();
  const [sent, setSent] = useState(0);
  const isReady = useSettled(query.id, GUARD_MS) === query.id && sent !== query.id && !busy;

  /** @param {string} answer */
  function report(answer) {
    if (!isReady) return;
    run(async () => {
      await change("POST", "/answer", { query_id: query.id, answer });
      setSent(query.id);
      onAnswered(query);
    });
  }

  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    function press(event) {
      const isElsewhere = document.querySelector("dialog[open], :is(input, textarea, select):focus");
      if (isElsewhere || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      const chosen = ANSWERS.find(({ key }) => key === event.key.toLowerCase());
      if (chosen) report(chosen.answer);
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });

  // A disabled button would lose the keyboard's focus between mixtures.
  return html`
    <div class="answers">
      ${ANSWERS.map(
        ({ answer, key, meaning }) => html`
          <button class=${answer} aria-disabled=${!isReady} aria-keyshortcuts=${key} onClick=${() => report(answer)}>
            <strong>${capital(answer)}</strong><span>${meaning}</span><kbd aria-hidden="true">${key.toUpperCase()}</kbd>
          </button>
        `,
      )}
    </div>
    <${Failure} error=${error} />
  `;
}

/** @param {{ well: string, control: ReturnType<typeof import("./round-map.js").controlAt> }} props */
export const ControlCard = ({ well, control }) => html`
  <${Card} title="Well ${well}" kind="next" tools=${html`<small>${control?.name}</small>`}>
    ${control?.items ? html`<${Mixture} items=${control.items} />` : html`<p class="muted">This well stays empty.</p>`}
  <//>
`;
