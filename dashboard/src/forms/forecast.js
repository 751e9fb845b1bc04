// What a session would cost, beside testing every combination.

import { send } from "../api/client.js";
import { Card, Field } from "../ui/controls.js";
import { count, number, roughly } from "../ui/format.js";
import { useLoad, useSettled } from "../ui/hooks.js";
import { Bar } from "../ui/labels.js";
import { html, useState } from "../ui/preact.js";
import { Failure, Notice } from "../ui/states.js";
import { toSettings } from "./draft.js";

/** @typedef {import("./draft.js").Draft} Draft */

/** @param {{ items?: number, draft: Draft }} props */
export function Forecast({ items, draft }) {
  const [typed, setTyped] = useState("");
  const usual = Math.ceil((items ?? 0) / 10);
  const guess = typed === "" ? usual : Number(typed);
  // With no depth to go by, the guess is taken to be of pairs.
  const size = Math.min(Number(draft.depth) || 2, items ?? 1);
  const body = items && {
    ...toSettings(draft),
    name: null,
    items,
    expected_edges: size === items ? { 1: guess } : { [size]: guess },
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
        hint="A guess, for this forecast alone."
        value=${typed}
        onValue=${setTyped}
      />
      <${Failure} error=${error} live />
      ${!error && (data ? html`<${Costs} estimate=${data} draft=${draft} />` : html`<p class="muted">Add reagents to see the cost.</p>`)}
    <//>
  `;
}

/** @param {{ estimate: Schemas["Estimate"], draft: Draft }} props */
function Costs({ estimate: { guided, exhaustive }, draft }) {
  const [ours, theirs] = [guided.experiments ?? Infinity, exhaustive.experiments ?? Infinity];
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
    </div>
    ${
      draft.budget &&
      Number(draft.budget) < needed &&
      html`<${Notice} tone="warning"><p>The budget is below the forecast, so expect a partial result.</p><//>`
    }
  `;
}
