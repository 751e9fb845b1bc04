// The round at the bench: what to mix, and the ways to report on it.

import { get } from "../api/client.js";
import { useSession } from "../session/current.js";
import { Downloads } from "../session/downloads.js";
import { Experiment } from "../session/experiment.js";
import { Card, Confirm, FileDrop } from "../ui/controls.js";
import { count, number } from "../ui/format.js";
import { useLoad } from "../ui/hooks.js";
import { html, useState } from "../ui/preact.js";
import { Empty, Loaded, Notice, Waiting } from "../ui/states.js";
import { useRole } from "../ui/user.js";
import { AnswerCard, ControlCard } from "./answer.js";
import { RoundMap, controlAt, isPending } from "./round-map.js";
import { useTrail } from "./trail.js";
import { Upload } from "./upload.js";

/** @typedef {{ round: Round, queries: Query[], waiting: number[] }} Work `waiting` is the rounds that are not all in */

/**
 * The wanted round, or else the oldest that waits for answers.
 * @param {string} path
 * @param {string} [wanted]
 * @returns {Promise<Work | null>}
 */
async function loadWork(path, wanted) {
  /** @type {Session} */
  const { queries: pending = [] } = await get(path);
  const waiting = [...new Set(pending.map((query) => query.round))];
  if (!wanted && waiting.length === 0) return null;
  /** @type {Round} */
  const round = await get(`${path}/rounds/${wanted ?? waiting[0]}`);
  const queries = /** @type {Query[]} */ ([]);
  while (queries.length < round.queries) {
    const page = {
      after: round.first_query + queries.length - 1,
      limit: Math.min(1000, round.queries - queries.length),
    };
    queries.push(...(await get(`${path}/queries`, page)).queries);
  }
  return { round, queries, waiting };
}

/** @param {{ detail?: string }} props `detail` is the number of a round */
export function Bench({ detail }) {
  const { session, path } = useSession();
  const work = useLoad(() => loadWork(path, detail), [session.version]);
  const trail = useTrail();
  const [receipt, setReceipt] = useState("");
  const last = trail.answered > 0 && html`<${Card} title="Your last answer"><${Experiment} id=${trail.answered} /><//>`;
  /** @param {Work | null} work */
  const show = (work) =>
    work
      ? html`<${RoundView} ...${work} last=${last} trail=${trail} onReceipt=${setReceipt} />`
      : html`<div class="alone stack">
          <div class="card"><${Idle} /></div>
          ${last}
        </div>`;
  return html`
    ${receipt && html`<${Notice} tone="good"><p>${receipt}</p><//>`}
    <${Loaded} from=${work}>${show}<//>
  `;
}

function Idle() {
  const { id, status, progress } = useSession().session;
  if (status === "planning" || status === "running") return html`<${Waiting}>Planning the next round…<//>`;
  const titles = {
    complete: "The study is complete",
    cancelled: "The study was cancelled",
    blocked: "Nothing to test for now",
  };
  return html`
    <${Empty} title=${titles[status]}>
      <p>${count(progress.edges, "reacting combination")} confirmed in ${count(progress.answered, "experiment")}.</p>
      <a class="button primary" href="#/sessions/${id}">See the result</a>
    <//>
  `;
}

/** @param {Work & { last: Children, trail: ReturnType<typeof useTrail>, onReceipt: (text: string) => void }} props */
function RoundView({ round, queries, waiting, last, trail, onReceipt }) {
  // Both belong to one round, and lapse with it.
  const [pick, setPick] = useState({ round: 0, place: /** @type {string | number} */ (0), onward: false });
  const [upload, setUpload] = useState(/** @type {{ round: Round, file: File } | null} */ (null));

  const picked = pick.round === round.round ? pick.place : 0;
  const at = queries.findIndex((query) => (query.well ?? query.id) === picked);
  const next = [...queries.slice(at + 1), ...queries].find(isPending) ?? queries[Math.max(at, 0)];
  const query = !picked || (pick.onward && !isPending(queries[at])) ? next : queries[at];
  const place = query ? (query.well ?? query.id) : picked;

  /** @param {Query} answered */
  function moveOn(answered) {
    setPick({ round: round.round, place: answered.well ?? answered.id, onward: true });
    trail.setAnswered(answered.id);
  }
  /** @param {string | number} place */
  function select(place) {
    trail.leave();
    setPick({ round: round.round, place, onward: false });
  }
  /** @param {File} file */
  function preview(file) {
    trail.leave();
    onReceipt("");
    setUpload({ round, file });
  }
  /** @param {string} receipt */
  function closeUpload(receipt) {
    onReceipt(receipt);
    setUpload(null);
  }

  if (upload) return html`<${Upload} ...${upload} onClose=${closeUpload} />`;
  const mixture = query
    ? html`<${AnswerCard} query=${query} displaced=${trail.show(query.id)} onAnswered=${moveOn} />`
    : html`<${ControlCard} well=${place} control=${controlAt(round, String(place))} />`;
  const others = html`<${OtherRounds} rounds=${waiting.filter((other) => other !== round.round)} />`;
  if (queries.length === 1 && !round.plate) return html`<div class="alone stack">${others}${mixture}${last}</div>`;

  const tally = `${number(round.answered)} of ${number(round.queries)} answered`;
  const tools = html`<small>${tally}</small><${Withdraw} round=${round} />`;
  return html`
    ${others}
    <div class="split round">
      <${Card} title="${round.plate ? "Plate" : "Round"} ${round.round}" tools=${tools}>
        <${RoundMap} round=${round} queries=${queries} selected=${place} onSelect=${select} />
      <//>
      <div class="stack">${mixture}${last}</div>
      <${RoundFiles} round=${round} onFile=${preview} />
    </div>
  `;
}

/** @param {{ rounds: number[] }} props */
function OtherRounds({ rounds }) {
  const { id } = useSession().session;
  const links = rounds.map((round) => html`<a href="#/sessions/${id}/bench/${round}">Round ${round}</a>`);
  return links.length > 0 && html`<p class="row">Waiting for answers: ${links}</p>`;
}

/** @param {{ round: Round, onFile: (file: File) => void }} props */
function RoundFiles({ round, onFile }) {
  const results = html`
    <${Card} title="Results">
      <p class="muted">A reader's export or a filled-in worklist, with a preview before anything is recorded.</p>
      <${FileDrop} label="Choose a results file" onFile=${onFile} />
    <//>
  `;
  return html`
    <div class="cards">
      <${Card} title="Worklists">
        <p class="muted">What to pipette, for a person or a robot.</p>
        <${Downloads} files=${worklists(round)} />
      <//>
      ${useRole("station") && results}
    </div>
  `;
}

/** @param {Round} round */
function worklists({ round, plate }) {
  const sheets = [
    ["Bench sheet", "html", "html"],
    ["CSV", "csv", "csv"],
    ["Excel", "xlsx", "xlsx"],
  ];
  const robots = [
    ["Echo", "echo", "csv"],
    ["Tecan", "tecan", "gwl"],
    ["Opentrons", "opentrons", "csv"],
  ];
  return [...sheets, ...(plate ? robots : [])].map(([label, format, extension]) => [
    label,
    `/rounds/${round}/worklist?format=${format}`,
    `round-${round}.${extension}`,
  ]);
}

/** @param {{ round: Round }} props */
function Withdraw({ round: { round, pending } }) {
  const { change } = useSession();
  const mayWithdraw = useRole("operator");
  return (
    mayWithdraw &&
    pending > 0 &&
    html`
      <${Confirm}
        key=${round}
        label="Withdraw"
        title="Withdraw round ${round}?"
        verb="Withdraw and plan again"
        danger
        action=${() => change("POST", `/rounds/${round}/withdraw`, {})}
      >
        <p>This gives up ${count(pending, "unanswered experiment")}. A result that comes in later still counts.</p>
      <//>
    `
  );
}
