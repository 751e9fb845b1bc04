// What a session would cost, beside testing every combination.

import { send } from "../api/client.js";
import { Card, Field } from "../ui/controls.js";
import { count, number, roughly } from "../ui/format.js";
import { useLoad, useSettled } from "../ui/hooks.js";
import { Bar } from "../ui/labels.js";
import { html } from "../ui/preact.js";
import { Failure, Notice } from "../ui/states.js";
import { toSettings } from "./draft.js";

/** @typedef {import("./draft.js").Draft} Draft */

/**
 * The guess as the API takes it. With no depth to go by, it is taken to be of pairs.
 * @type {(guess: number, items: number, draft: Draft) => Record<number, number>}
 */
export function expectation(guess, items, draft) {
  const size = Math.min(Number(draft.depth) || 2, items);
  return { [size === items ? 1 : size]: guess };
}

/**
 * The reagents as an estimate takes them. Only sides need their names.
 * @type {(names: string[], sides?: string[][]) => object}
 */
export const shelfOf = (names, sides) => (sides?.length ? { items: names, sides } : { items: names.length });

/** @param {{ names: string[], sides: string[][], draft: Draft, typed: string, onTyped: (guess: string) => void }} props */
export function Forecast({ names, sides, draft, typed, onTyped }) {
  const items = names.length || undefined;
  const usual = Math.ceil(names.length / 10);
  const guess = typed === "" ? usual : Number(typed);
  const body = items && {
    ...toSettings(draft),
    name: null,
    always: null,
    ...shelfOf(names, sides),
    expected_edges: expectation(guess, items, draft),
  };
  const question = useSettled(JSON.stringify(body));
  /** @type {import("../ui/hooks.js").Load<Schemas["Estimate"] | null>} */
  const { data, error } = useLoad(
    async () => (question ? send("POST", "estimates", JSON.parse(question)) : null),
    [question],
  );
  return html`
    <${Card} title="Forecast">
      <${Field}
        label="Reacting combinations that you expect"
        name="expected_edges"
        type="number"
        min="0"
        placeholder=${items && usual}
        hint="A guess. It sizes the first round, and never ends the search."
        value=${typed}
        onValue=${onTyped}
      />
      <${Failure} error=${error} live />
      ${!error && (data ? html`<${Costs} estimate=${data} draft=${draft} />` : html`<p class="muted">Add reagents to see the cost.</p>`)}
    <//>
  `;
}

/** @param {{ estimate: Schemas["Estimate"], draft: Draft }} props */
function Costs({ estimate: { guided, exhaustive, one_round: once }, draft }) {
  const [ours, theirs] = [guided.experiments ?? Infinity, exhaustive.experiments ?? Infinity];
  const isOneRound = draft.budgetUnit === "rounds" && Number(draft.budget) === 1;
  const design = `One round of ${count(once.wells, "well")}, with ${count(once.pool_size, "reagent")} in each, identifies them 19 times in 20, without proof.`;
  const needed = (draft.budgetUnit === "rounds" ? guided.rounds : guided.experiments) ?? Infinity;
  /**
   * @param {string} label
   * @param {Schemas["Cost"]} cost
   */
  const line = (label, { experiments, rounds }) => html`
    <div class=${experiments === ours ? "cost ours" : "cost"}>
      <span>${label}</span>
      <strong>${count(experiments, "experiment")}</strong>
      <${Bar} share=${(experiments ?? Infinity) / Math.max(ours, theirs)} />
      ${(draft.wells || Number(draft.batch) > 1) && html`<small>${count(rounds, draft.wells ? "plate" : "round")}</small>`}
    </div>
  `;
  return html`
    <div class="stack" role="status">
      ${line("With hyperprobe, about", guided)} ${line("Testing every combination", exhaustive)}
      ${theirs >= 2 * ours && html`<p>About <strong>${number(roughly(theirs / ours))} times fewer</strong> experiments.</p>`}
      ${isOneRound && html`<p>${design}</p>`}
    </div>
    ${
      !isOneRound &&
      draft.budget &&
      Number(draft.budget) < needed &&
      html`<${Notice} tone="warning"><p>The budget is below the forecast, so expect a partial result.</p><//>`
    }
  `;
}
