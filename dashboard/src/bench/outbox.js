// Answers on their way to the server. Each is bound to its experiment, and is sent until it is stored or refused.
// That is safe, since the same answer twice changes nothing.

import { impatient, isPassing, send } from "../api/client.js";
import { pause } from "../ui/hooks.js";
import { useLayoutEffect, useState } from "../ui/preact.js";
import { explain } from "../ui/wording.js";

const KEY = `hyperprobe outbox ${location.pathname}`;
const RETRY_MS = 1500;
/** The server replies within about two seconds, even if it is still planning. */
const SLOW_MS = 4000;

/** @typedef {"yes" | "no" | "failed"} Word */
/** @typedef {{ path: string, id: number, place: string, answer: Word }} Report */
/** @typedef {{ presses: string[], why: string }} Miss */

const kept = /** @type {{ unsent?: Report[], misses?: Miss[] }} */ (JSON.parse(sessionStorage.getItem(KEY) ?? "{}"));
let state = {
  unsent: kept.unsent ?? [],
  /** What was pressed and not stored. It stays until it is dismissed. */
  misses: kept.misses ?? [],
  /** The oldest unsent answer is overdue. */
  isStalled: false,
  /** Something went wrong since the person last said that she knows where she is. */
  isInDoubt: Boolean(kept.unsent?.length),
};
const given = new Map(state.unsent.map(({ path, id, answer }) => [`${path} ${id}`, answer]));
const changes = new EventTarget();
let isSending = false;

/** @param {Partial<typeof state>} change */
function update(change) {
  state = { ...state, ...change };
  const { unsent, misses } = state;
  if (unsent.length + misses.length) sessionStorage.setItem(KEY, JSON.stringify({ unsent, misses }));
  else sessionStorage.removeItem(KEY);
  changes.dispatchEvent(new Event("change"));
}

/** @param {Report} report */
export function report(report) {
  given.set(`${report.path} ${report.id}`, report.answer);
  update({ unsent: [...state.unsent, report] });
  flush();
}

/**
 * The answer that was given here, which the page may not have read back yet.
 * @type {(path: string, id: number) => Word | undefined}
 */
export const givenHere = (path, id) => given.get(`${path} ${id}`);

/** @type {(press: string, why: string) => void} */
export function miss(press, why) {
  const last = state.misses.at(-1);
  const [others, presses] = last?.why === why ? [state.misses.slice(0, -1), last.presses] : [state.misses, []];
  update({ misses: [...others, { presses: [...presses, press], why }] });
}

export const dismiss = () => update({ misses: [] });
export const acknowledge = () => update({ isInDoubt: false });

async function flush() {
  if (isSending) return;
  isSending = true;
  while (state.unsent.length > 0 && (await deliver(state.unsent[0])));
  isSending = false;
}

/**
 * One try. False if the rest must wait for a new sign-in.
 * @param {Report} report
 */
async function deliver({ path, id, place, answer }) {
  const stall = () => update({ isStalled: true, isInDoubt: true });
  const slow = setTimeout(stall, SLOW_MS);
  const sent = send("POST", `${path}/answer?view=summary`, { query_id: id, answer }, { signal: impatient() });
  const error = await sent.then(() => null).catch((error) => /** @type {import("../api/client.js").Refusal} */ (error));
  clearTimeout(slow);
  if (error && (isPassing(error) || error.status === 401)) {
    stall();
    return error.status !== 401 && pause(RETRY_MS).then(() => true);
  }
  if (error) {
    given.delete(`${path} ${id}`);
    miss(`${answer} for ${place}`, `${explain(error.message.replace(/^answer: /, "")).text}.`);
  }
  update({ unsent: state.unsent.slice(1), isStalled: false, isInDoubt: state.isInDoubt || Boolean(error) });
  return true;
}

export function useOutbox() {
  const [, setSeen] = useState(state);
  useLayoutEffect(() => {
    const see = () => setSeen(state);
    changes.addEventListener("change", see);
    flush();
    return () => changes.removeEventListener("change", see);
  }, []);
  return state;
}

addEventListener("beforeunload", (event) => state.unsent.length > 0 && event.preventDefault());
