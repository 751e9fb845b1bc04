// What needs a person's attention, each with its remedy.

import { Confirm } from "../ui/dialog.js";
import { count } from "../ui/format.js";
import { Combination } from "../ui/labels.js";
import { html } from "../ui/preact.js";
import { Notice } from "../ui/states.js";
import { useRole } from "../ui/user.js";
import { sentence } from "../ui/wording.js";
import { useSession } from "./current.js";
import { Experiment } from "./experiment.js";

const CLASHES_SHOWN = 2;
const SETS_SHOWN = 10;

/**
 * A title and advice. The server's own advice names API calls, where this page has buttons.
 * @type {Record<Schemas["BlockReason"], string[]>}
 */
const BLOCKS = {
  budget: ["The budget is spent", "Raise it to go on, or take the result as it stands."],
  contradiction: ["The session waits, because answers disagree"],
  not_monotone: ["Several reagents hide reactions", "So a no from a large mixture proves little."],
  failed_pools: ["Experiments keep failing", "Check the assay and try again, or amend them if you have a result."],
  strategy: ["The strategy cannot go on"],
};

/** @type {Partial<Record<Schemas["WarningCode"], string>>} */
const WARNINGS = {
  larger_edges: "Something reacts beyond this search",
  masking: "A reagent hides a reaction",
  source_runs_dry: "A source well would run dry",
  pool_limit: "Mixtures are now kept smaller",
  more_errors_than_declared: "The assay errs more than was declared",
};

export function Notices() {
  const { blocked, contradictions, warnings } = useSession().session;
  return html`
    ${blocked && html`<${Blocked} ...${blocked} />`}
    ${contradictions.length > 0 && html`<${Contradictions} clashes=${contradictions} />`}
    ${warnings.map((warning) => html`<${Warning} ...${warning} />`)}
  `;
}

/** @param {Schemas["Warning"]} props */
function Warning({ code, message }) {
  const { session, link } = useSession();
  const isRemedied = useRole("operator") && ["larger_edges", "budget_too_small"].includes(code);
  return html`
    <${Notice} tone="warning" title=${WARNINGS[code]}>
      <p>${sentence(message, session.settings.items)}</p>
      ${isRemedied && html`<div><a class="button" href=${link("settings")}>Change the settings</a></div>`}
    <//>
  `;
}

/** @param {Schemas["Blocked"]} props */
function Blocked({ reason, detail, untestable }) {
  const { session, change } = useSession();
  /** @param {Schemas["Patch"]} patch */
  const patching = (patch) => () => change("PATCH", "", patch);
  const settings = (/** @type {string} */ label) =>
    html`<a class="button" href="#/sessions/${session.id}/settings">${label}</a>`;
  const oneByOne = html`
    <${Confirm}
      label="Test each combination on its own"
      title="Test each combination on its own?"
      verb="Switch"
      action=${patching({ strategy: "levelwise", assume_monotone: false })}
    >
      <p>No reagent can then hide another's reaction, but it takes many more experiments. Every answer is kept.</p>
    <//>
  `;
  const retry = html`
    <${Confirm}
      label="Try again"
      title="Go on with the search?"
      verb="Go on"
      action=${patching({ reason: "the assay was checked" })}
    >
      <p>Check the assay first. What failed will be asked for again.</p>
    <//>
  `;
  const skip = html`
    <${Confirm}
      label="Finish without them"
      title="Leave ${count(untestable.length, "combination")} untested?"
      verb="Forbid them"
      action=${patching({ forbid: untestable })}
    >
      <ul>
        ${untestable.slice(0, SETS_SHOWN).map((items) => html`<li><${Combination} items=${items} /></li>`)}
      </ul>
      <p>They become forbidden mixtures, and the result says that they were not tested.</p>
    <//>
  `;
  const remedies = {
    budget: settings("Change the budget"),
    contradiction: [settings("Declare error rates"), oneByOne],
    not_monotone: oneByOne,
    failed_pools: [retry, untestable.length > 0 && skip],
    strategy: html`
      <${Confirm}
        label="Use the guided strategy"
        title="Use the guided strategy?"
        verb="Switch"
        action=${patching({ strategy: "guided" })}
      >
        <p>Every answer is kept.</p>
      <//>
    `,
  };
  const [title, advice = sentence(detail, session.settings.items)] = BLOCKS[reason];
  return html`
    <${Notice} tone="warning" title=${title}>
      <p>${advice}</p>
      ${useRole("operator") && html`<div class="row">${remedies[reason]}</div>`}
    <//>
  `;
}

/** @param {{ clashes: Schemas["Contradiction"][] }} props */
function Contradictions({ clashes }) {
  const { status } = useSession().session;
  return html`
    <${Notice} tone="warning" title=${count(clashes.length, "contradiction")}>
      <p>
        A mixture reacted, and another that holds all of it did not. If one answer was entered wrongly, amend it.
        ${status === "running" && " Otherwise carry on: the bench takes second looks, to find the cause."}
      </p>
      ${clashes
        .slice(0, CLASHES_SHOWN)
        .map(
          ({ yes, no }) =>
            html`<div class="fields" key="${yes} ${no}"><${Experiment} id=${yes} /><${Experiment} id=${no} /></div>`,
        )}
    <//>
  `;
}
