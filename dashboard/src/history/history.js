// What has happened, newest first: by experiment, by round, or as the log.

import { useLive, useSession } from "../session/current.js";
import { Correct, placeOf } from "../session/experiment.js";
import { Choice, Field, Table, usePages } from "../ui/controls.js";
import { moment, number } from "../ui/format.js";
import { useSettled } from "../ui/hooks.js";
import { AnswerBadge, Mixture } from "../ui/labels.js";
import { html, useEffect, useState } from "../ui/preact.js";
import { Empty, Loaded } from "../ui/states.js";
import { describeEvent } from "./events.js";

const PAGE = 25;
const VIEWS = [
  ["queries", "Experiments"],
  ["rounds", "Rounds"],
  ["log", "Log"],
];

export function History() {
  const [view, setView] = useState("queries");
  const [typed, setTyped] = useState("");
  const from = useSettled(/^\d{1,9}$/.test(typed) ? Number(typed) : 0);
  return html`
    <div class="row between">
      <${Choice} label="View" options=${VIEWS} value=${view} onValue=${setView} />
      ${view === "queries" && html`<div class="inline"><${Field} label="Go to experiment" type="number" min="1" value=${typed} onValue=${setTyped} /></div>`}
    </div>
    <div class="card flush"><${Page} key=${view} view=${view} from=${view === "queries" ? from : 0} /></div>
  `;
}

/** @param {{ view: keyof typeof TABLES, from: number }} props `from` is the newest number to show, or 0 for all */
function Page({ view, from }) {
  const { after = from ? from + 1 : undefined, reset, buttons } = usePages();
  const { columns, list, Row } = TABLES[view];
  useEffect(reset, [from]);
  /** @param {Record<string, object[]> & { next: number | null }} page */
  const table = (page) =>
    page[list].length
      ? html`
          <${Table} columns=${columns}
            >${page[list].map((entry) => html`<${Row} key=${Object.values(entry)[0]} entry=${entry} />`)}<//
          >
          ${buttons(page.next)}
        `
      : html`<${Empty} title="Nothing has happened yet" />`;
  return html`<${Loaded} from=${useLive(`/${view}`, { order: "newest", after, limit: PAGE })}>${table}<//>`;
}

/** @param {{ entry: Query }} props */
function QueryRow({ entry: query }) {
  const notes = [
    (query.purpose === "control" || query.purpose === "retest") && query.purpose,
    query.raw && `read ${query.raw}`,
    query.corrected && "corrected",
    query.overturned_by && `overturned by #${query.overturned_by}`,
  ];
  return html`
    <tr>
      <td><strong>#${query.id}</strong><small>${placeOf(query)}</small></td>
      <td class="wide"><${Mixture} items=${query.items} most=${8} /></td>
      <td><${AnswerBadge} ...${query} /><small>${notes.filter(Boolean).join(", ")}</small></td>
      <td><${Correct} query=${query} /></td>
    </tr>
  `;
}

/** @param {{ entry: Round }} props */
const RoundRow = ({ entry: round }) => html`
  <tr>
    <td class="wide">
      <a href="#/sessions/${useSession().session.id}/bench/${round.round}">Round ${round.round}</a>
      ${round.held && html`<small>Held back: ${round.held}</small>`}
    </td>
    ${[round.queries, round.answered, round.pending].map((amount) => html`<td class="number">${number(amount)}</td>`)}
  </tr>
`;

/** @param {{ entry: Schemas["LogEntry"] }} props */
const LogRow = ({ entry: { at, by, event } }) => html`
  <tr>
    <td class="muted">${moment(at)}</td>
    <td>${by?.name ?? html`<span class="muted">Planner</span>`}</td>
    <td class="wide">${describeEvent(event)}</td>
  </tr>
`;

const TABLES = {
  queries: { columns: ["Experiment", "Mixture", "Answer", "Correction"], list: "queries", Row: QueryRow },
  rounds: { columns: ["Round", "#Experiments", "#Answered", "#Waiting"], list: "rounds", Row: RoundRow },
  log: { columns: ["When", "Who", "What"], list: "entries", Row: LogRow },
};
