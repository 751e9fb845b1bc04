// What has happened, newest first: by experiment, by round, or as the log.

import { useLive, useSession } from "../session/current.js";
import { Correct, placeOf } from "../session/experiment.js";
import { Choice, Table, usePages } from "../ui/controls.js";
import { moment, number } from "../ui/format.js";
import { AnswerBadge, Mixture } from "../ui/labels.js";
import { html } from "../ui/preact.js";
import { useChoices } from "../ui/route.js";
import { Empty, Failure, Loaded } from "../ui/states.js";
import { reword } from "../ui/wording.js";
import { describeEvent } from "./events.js";
import { Filters, useFilters } from "./filters.js";

const PAGE = 25;
const VIEWS = [
  ["queries", "Experiments"],
  ["rounds", "Rounds"],
  ["log", "Log"],
];
/** @type {Partial<Record<Schemas["Purpose"], string>>} */
const PURPOSES = { control: "spot check", retest: "second look" };

export function History() {
  const { get, go } = useChoices();
  const [view] = VIEWS.find(([name]) => name === get("view")) ?? VIEWS[0];
  const filters = useFilters();
  return html`
    <${Choice}
      label="View"
      options=${VIEWS}
      value=${view}
      onValue=${(/** @type {string} */ view) => go({ view, after: null })}
    />
    ${view === "queries" && html`<${Filters} />`}
    <${Page} key=${view} view=${view} filters=${view === "queries" ? filters : {}} />
  `;
}

/** @param {{ view: keyof typeof TABLES, filters: import("../api/client.js").Search }} props */
function Page({ view, filters }) {
  const { after = filters.after, buttons } = usePages();
  const { columns, list, Row } = TABLES[view];
  const page = useLive(`/${view}`, { ...filters, order: "newest", after, limit: PAGE });
  /** @param {Record<string, object[]> & { next: number | null }} page */
  const table = (page) =>
    page[list].length
      ? html`
          <${Table} columns=${columns}
            >${page[list].map((entry) => html`<${Row} key=${Object.values(entry)[0]} entry=${entry} />`)}<//
          >
          ${buttons(page.next)}
        `
      : html`<${Empty}
          title=${Object.values(filters).some(Boolean) ? "No experiment matches" : "Nothing has happened yet"}
        />`;
  if (page.error) return html`<${Failure} error=${page.error} live />`;
  return html`<div class="card flush"><${Loaded} from=${page}>${table}<//></div>`;
}

/** @param {{ entry: Query }} props */
function QueryRow({ entry: query }) {
  const marked = useChoices().all("reagent");
  const notes = [
    PURPOSES[query.purpose],
    (query.raw ?? query.reading ?? "") !== "" && `read ${query.raw ?? query.reading}`,
    query.planned_by && `planned by ${query.planned_by}`,
    query.corrected && "corrected",
    query.overturned_by && `overturned by #${query.overturned_by}`,
  ];
  return html`
    <tr>
      <td><strong>#${query.id}</strong><small>${placeOf(query)}</small></td>
      <td class="wide"><${Mixture} items=${query.items} marked=${marked} most=${8} /></td>
      <td><${AnswerBadge} ...${query} /><small>${notes.filter(Boolean).join(", ")}</small></td>
      <td><${Correct} query=${query} /></td>
    </tr>
  `;
}

/** @param {{ entry: Schemas["RoundRecord"] }} props */
const RoundRow = ({ entry: round }) => html`
  <tr>
    <td class="wide">
      <a href="#/sessions/${useSession().session.id}/bench/${round.round}">Round ${round.round}</a>
      ${round.held && html`<small>Held back: ${reword(round.held)}</small>`}
    </td>
    ${Object.entries({ Experiments: round.queries, Answered: round.answered, Waiting: round.pending }).map(
      ([name, amount]) => html`<td class="number" data-name=${name}>${number(amount)}</td>`,
    )}
  </tr>
`;

/** @param {{ entry: Schemas["LogEntry"] }} props */
const LogRow = ({ entry: { at, by, event, replaced } }) => html`
  <tr>
    <td class="muted">${moment(at)}</td>
    <td>${by?.name ?? html`<span class="muted">Planner</span>`}</td>
    <td class="wide">${describeEvent(event, useSession().session.settings.items, replaced)}</td>
  </tr>
`;

const TABLES = {
  queries: { columns: ["Experiment", "Mixture", "Answer", "Correction"], list: "queries", Row: QueryRow },
  rounds: { columns: ["Round", "#Experiments", "#Answered", "#Waiting"], list: "rounds", Row: RoundRow },
  log: { columns: ["When", "Who", "What"], list: "entries", Row: LogRow },
};
