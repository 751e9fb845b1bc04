// The round at the bench: what to mix, and the ways to report on it.

import { get, impatient } from "../api/client.js";
import { useSession } from "../session/current.js";
import { Experiment } from "../session/experiment.js";
import { Card } from "../ui/controls.js";
import { count, number } from "../ui/format.js";
import { useLoad } from "../ui/hooks.js";
import { html, useMemo, useState } from "../ui/preact.js";
import { Empty, Failure, Loaded, Notice, Waiting } from "../ui/states.js";
import { useRole } from "../ui/user.js";
import { AnswerCard, ControlCard, Halt, Keys } from "./answer.js";
import { useCursor } from "./cursor.js";
import { isPending } from "./order.js";
import { RoundMap, controlAt } from "./round-map.js";
import { RoundFiles, Rounds, Withdraw } from "./round-tools.js";
import { Upload } from "./upload.js";

/** @typedef {{ round?: number }} Visit a stay at one round, which is the oldest that waits unless it is named */
/** @typedef {{ round: Round, queries: Query[], visit: Visit }} Work */

/**
 * @param {string} path
 * @param {Visit} visit
 * @param {boolean} stays whether the visit keeps to the round that it finds
 * @returns {Promise<Work | null>}
 */
async function loadWork(path, visit, stays) {
  const wanted = visit.round ?? (await get(path, {}, impatient())).queries[0]?.round;
  if (!wanted) return null;
  /** @type {Round} */
  const round = await get(`${path}/rounds/${wanted}`, {}, impatient());
  const queries = /** @type {Query[]} */ ([]);
  while (queries.length < round.queries) {
    const page = {
      after: round.first_query + queries.length - 1,
      limit: Math.min(1000, round.queries - queries.length),
    };
    queries.push(...(await get(`${path}/queries`, page, impatient())).queries);
  }
  // Others may have finished the round while it loaded.
  if (stays && queries.some(isPending)) visit.round = wanted;
  return { round, queries, visit };
}

/** @param {{ detail?: string }} props `detail` is the number of a round */
export function Bench({ detail }) {
  const { session, path, link } = useSession();
  const mayAnswer = useRole("station");
  const [visits, setVisits] = useState(0);
  const visit = useMemo(() => ({ round: Number(detail) || undefined }), [detail, visits]);
  const work = useLoad(() => loadWork(path, visit, mayAnswer), [session.version, visit]);
  const [receipt, setReceipt] = useState("");
  const [upload, setUpload] = useState(/** @type {{ round: Round, file: File, visit: Visit } | null} */ (null));
  const cursor = useCursor(work.data, leave);

  function leave(receipt = "") {
    setReceipt(receipt);
    if (detail) location.hash = link("bench");
    else setVisits((visits) => visits + 1);
  }

  /** @param {string} receipt empty if nothing was recorded */
  function closeUpload(receipt) {
    setUpload(null);
    if (receipt) leave(receipt);
  }

  if (upload?.visit === visit) return html`<${Upload} ...${upload} onClose=${closeUpload} />`;
  /** @param {Work | null} shown */
  function show(shown) {
    if (!shown)
      return html`<div class="alone stack">
        <div class="card"><${Idle} /><${Halt} cursor=${cursor} /></div>
        <${Last} cursor=${cursor} />
      </div>`;
    const onFile = (/** @type {File} */ file) => setUpload({ round: shown.round, file, visit });
    return html`<${RoundView} round=${shown.round} cursor=${cursor} onFile=${onFile} onLeave=${leave} />`;
  }
  // The round that she has left must not be taken for one that others have answered.
  const isLeft = work.data && work.data.visit !== visit && work.data.queries.length > 1;
  return html`
    ${mayAnswer && html`<${Keys} cursor=${cursor} />`} ${receipt && html`<${Notice} tone="good"><p>${receipt}</p><//>`}
    <${Rounds} shown=${work.data?.round.round} />
    <${Loaded} from=${isLeft ? { ...work, data: undefined } : work}>${show}<//>
    ${!isLeft && work.data !== undefined && html`<${Failure} error=${work.error} />`}
  `;
}

function Idle() {
  const { session, link } = useSession();
  const { status, progress } = session;
  if (status === "planning" || status === "running") return html`<${Waiting}>Planning the next round…<//>`;
  const titles = {
    complete: "The study is complete",
    cancelled: "The study was cancelled",
    blocked: "Nothing to test for now",
  };
  return html`
    <${Empty} title=${titles[status]}>
      <p>${count(progress.edges, "reacting combination")} found in ${count(progress.answered, "experiment")}.</p>
      <a class="button primary" href=${link("overview")}>See the result</a>
    <//>
  `;
}

/** @param {{ cursor: import("./cursor.js").Cursor }} props */
const Last = ({ cursor: { answered, isSaved } }) =>
  answered > 0 &&
  html`<${Card} title="Your last answer" tools=${html`<small>${isSaved ? "" : "Saving…"}</small>`}>
    <${Experiment} id=${answered} />
  <//>`;

/**
 * @param {{ round: Round, cursor: import("./cursor.js").Cursor, onFile: (file: File) => void,
 *   onLeave: (receipt: string) => void }} props
 */
function RoundView({ round, cursor, onFile, onLeave }) {
  const { queries, query, place, select } = cursor;
  const mixture = query
    ? html`<${AnswerCard} query=${query} cursor=${cursor} />`
    : html`<${ControlCard} well=${place} control=${controlAt(round, String(place))} />`;
  const last = html`<${Last} cursor=${cursor} />`;
  if (queries.length === 1 && !round.plate) return html`<div class="alone stack">${mixture}${last}</div>`;

  const tally = `${number(round.answered)} of ${number(round.queries)} answered`;
  const tools = html`<small>${tally}</small><${Withdraw} round=${round} onDone=${onLeave} />`;
  return html`
    <div class="split round">
      <${Card} title="${round.plate ? "Plate" : "Round"} ${round.round}" tools=${tools}>
        ${round.plate && html`<p class="muted">Its label is <code>${round.label}</code></p>`}
        <${RoundMap} round=${round} queries=${queries} selected=${place} onSelect=${select} />
      <//>
      <div class="stack">${mixture}${last}</div>
      <${RoundFiles} round=${round} onFile=${onFile} onUndone=${onLeave} />
    </div>
  `;
}
