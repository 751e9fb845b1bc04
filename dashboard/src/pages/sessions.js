// The list of sessions.

import { get } from "../api/client.js";
import { Choice, Search, Table, usePages } from "../ui/controls.js";
import { capital, count, moment, number, setsOf, titleOf } from "../ui/format.js";
import { useLoad, useSettled } from "../ui/hooks.js";
import { Status } from "../ui/labels.js";
import { html, useEffect } from "../ui/preact.js";
import { useChoices, useTitle } from "../ui/route.js";
import { Empty, Failure, Loaded } from "../ui/states.js";
import { useRole } from "../ui/user.js";
import { Import, Merge } from "./transfers.js";

const PAGE = 25;
const REFRESH_MS = 5000;
const STATUSES = [["", "All"], ...["running", "blocked", "complete", "cancelled"].map((name) => [name, capital(name)])];
const COLUMNS = ["Session", "Status", "#Experiments", "#Found", "Complete up to", "Last change"];

export function Sessions() {
  const { get: chosen, note } = useChoices();
  const [typed, status] = [chosen("search"), chosen("status")];
  const search = useSettled(typed.trim());
  const { after, buttons } = usePages();
  /** @type {import("../ui/hooks.js").Load<Schemas["SessionPage"]>} */
  const page = useLoad(() => get("sessions", { search, status, after, limit: PAGE }), [search, status, after]);
  const filter = (/** @type {string} */ name) => (/** @type {string} */ value) => note({ [name]: value, after: null });
  const create =
    useRole("operator") &&
    html`<div class="row tight"><${Import} /><${Merge} /><a class="button primary" href="#/new">New session</a></div>`;
  useTitle("Sessions");
  useEffect(() => {
    const timer = setInterval(() => document.hidden || page.reload(), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);

  /** @param {Schemas["SessionPage"]} page */
  function list({ sessions, next }) {
    if (sessions.length)
      return html`<${Table} columns=${COLUMNS} kind="sessions">${sessions.map(row)}<//>${buttons(next)}`;
    if (search || status) return html`<${Empty} title="No session matches">Try another name or status.<//>`;
    return html`
      <${Empty} title="No sessions yet">
        A session takes a list of reagents, tells you which mixtures to test, and ends with every combination that
        reacts.
      <//>
    `;
  }

  return html`
    <header class="heading">
      <h1>Sessions</h1>
      ${create}
    </header>
    <div class="row">
      <${Search} label="Search by name" value=${typed} onValue=${filter("search")} />
      <${Choice} label="Status" options=${STATUSES} value=${status} onValue=${filter("status")} />
    </div>
    ${page.data && html`<${Failure} error=${page.error} />`}
    <div class="card flush"><${Loaded} from=${page}>${list}<//></div>
  `;
}

/** @param {Schemas["Listing"]} session */
function row(session) {
  const { answered, pending, edges, complete_up_to: depth } = session.progress;
  return html`
    <tr key=${session.id}>
      <td class="wide">
        <a class="name" href="#/sessions/${session.id}">${titleOf(session)}</a>
        <small>${count(session.items, "reagent")}${session.team !== "default" && ` · ${session.team}`}</small>
      </td>
      <td><${Status} status=${session.status} /></td>
      <td class="number" data-name="Experiments">
        ${number(answered)}${pending > 0 && html`<small>${number(pending)} waiting</small>`}
      </td>
      <td class="number" data-name="Found">${number(edges)}</td>
      <td data-name="Complete up to">${depth ? capital(setsOf(depth)) : html`<span class="muted">Not yet</span>`}</td>
      <td class="muted">${moment(session.updated_at)}</td>
    </tr>
  `;
}
