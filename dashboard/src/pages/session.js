// The frame around one session, which keeps it up to date.

import { Refusal, get, impatient } from "../api/client.js";
import { follow } from "../api/events.js";
import { Bench } from "../bench/bench.js";
import { useOutbox } from "../bench/outbox.js";
import { History } from "../history/history.js";
import { Overview } from "../overview/overview.js";
import { Current } from "../session/current.js";
import { Notices } from "../session/notices.js";
import { Reagents } from "../settings/reagents.js";
import { Settings } from "../settings/settings.js";
import { Dialogs } from "../ui/dialog.js";
import { capital, count, number, setsOf, titleOf } from "../ui/format.js";
import { useLoad } from "../ui/hooks.js";
import { Status } from "../ui/labels.js";
import { html, useEffect, useState } from "../ui/preact.js";
import { useTitle } from "../ui/route.js";
import { Empty, Loaded } from "../ui/states.js";
import { useRole } from "../ui/user.js";

const TABS = { overview: Overview, bench: Bench, history: History, reagents: Reagents, settings: Settings };

/** @param {{ id: string, route: string[] }} props */
export function SessionPage({ id, route }) {
  const path = `sessions/${id}`;
  /** @type {import("../ui/hooks.js").Load<Session>} */
  const load = useLoad(() => get(path, { view: "summary" }, impatient()), []);
  const { data: session, error, reload } = load;
  const [live, setLive] = useState(true);
  const { isStalled } = useOutbox();
  useEffect(() => follow(`${path}/events`, { onChange: reload, onConnection: setLive }), []);
  useTitle(session ? titleOf(session) : "Session");

  if (error instanceof Refusal && error.status === 404) {
    return html`<${Empty} title="This session was deleted, or is another team's"
      ><a href="#/">Back to the sessions</a><//
    >`;
  }
  const frame = () =>
    html`<${Dialogs}><${Frame} session=${session} live=${live && !error && !isStalled} route=${route} /><//>`;
  return html`<${Current.Provider} value=${{ session, path, reload }}><${Loaded} from=${load}>${frame}<//><//>`;
}

/** @param {{ session: Session, live: boolean, route: string[] }} props */
function Frame({ session, live, route: [wanted, detail] }) {
  const mayChange = useRole("operator");
  const tabs = Object.entries(TABS).filter(([name]) => mayChange || name !== "settings");
  const [current, Tab] = tabs.find(([name]) => name === wanted) ?? tabs[0];
  const isChecking = session.phase === "checking" && ["running", "planning"].includes(session.status);
  const { pending } = session.progress;
  /** @param {string} name */
  const link = (name) => html`
    <a href="#/sessions/${session.id}/${name}" aria-current=${name === current ? "page" : undefined}>
      ${capital(name)}${name === "bench" && pending > 0 && html`<span class="pill">${number(pending)}</span>`}
    </a>
  `;
  return html`
    <header class="heading">
      <div>
        <div class="row">
          <h1>${titleOf(session)}</h1>
          <${Status} status=${session.status} />
          ${isChecking && html`<span class="badge running">Checking</span>`}
        </div>
        <p class="muted">${describe(session.settings)}</p>
        ${isChecking && html`<p class="muted">The search is done. The experiments now make sure that its result holds.</p>`}
      </div>
      <span class=${live ? "connection" : "connection lost"} role="status">${live ? "Live" : "Reconnecting…"}</span>
    </header>
    <nav class="tabs" aria-label="Session">${tabs.map(([name]) => link(name))}</nav>
    <${Notices} />
    <${Tab} detail=${detail} />
  `;
}

/** @param {Session["settings"]} settings */
function describe(settings) {
  const {
    items,
    sides,
    max_edge_size: depth,
    plate,
    max_pool_size: cap,
    budget,
    error_rates: rates,
    strategy,
  } = settings;
  const parts = [
    count(items.length, "reagent"),
    sides?.length && count(sides.length, "side"),
    depth === "any" ? "combinations of any size" : `up to ${setsOf(depth)}`,
    plate && `${plate.wells}-well plates`,
    cap && `at most ${cap} in a mixture`,
    budget &&
      `budget of ${budget.rounds ? count(budget.rounds, "round") : count(budget.experiments ?? 0, "experiment")}`,
    rates && !rates.false_positive && !rates.false_negative && "answers taken as exact",
    strategy !== "guided" && strategy,
  ];
  return parts.filter(Boolean).join(" · ");
}
