// Which mixture is on the bench. Only the person's own hand moves it, so an answer lands on what she saw or nowhere.
// Whenever she may have lost her place, the bench halts until she says that she has found it.

import { useSession } from "../session/current.js";
import { capital, wordFor } from "../ui/format.js";
import { useEffect, useLayoutEffect, useMemo, useState } from "../ui/preact.js";
import { useRole } from "../ui/user.js";
import { apart, following, isPending, placeOf, spell } from "./order.js";
import { acknowledge, givenHere, miss, report, useOutbox } from "./outbox.js";

/** A double press must not answer for a mixture that nobody has seen. */
const GUARD_MS = 250;

/**
 * @typedef {object} Spot
 * @property {string | number} place a well, or the number of an experiment
 * @property {boolean} waited whether it had no answer when she came to it
 * @property {number} since
 * @property {string} [halt] why the bench waits for her
 * @property {boolean} [isLast] she has answered all that was left of the round
 */

/** @type {(query: Query, since?: number) => Spot} */
const spotOf = (query, since = performance.now()) => ({ place: placeOf(query), waited: isPending(query), since });

/**
 * @param {import("./bench.js").Work | null | undefined} work
 * @param {() => void} leave goes on to the next round
 */
export function useCursor(work, leave) {
  const { path, reload } = useSession();
  const { unsent, isInDoubt } = useOutbox();
  const mayAnswer = useRole("station");
  const queries = (work?.queries ?? []).map((query) => ({
    ...query,
    answer: query.answer ?? givenHere(path, query.id) ?? null,
  }));
  const first = queries.find(isPending) ?? queries.at(0);
  // Someone who only watches is taken along.
  const opening = useMemo(() => first && spotOf(first), [work?.visit, work?.round.round, mayAnswer || first?.id]);
  const [moved, setMoved] = useState({ opening, spot: opening });
  const spot = moved.opening === opening ? moved.spot : opening;
  const move = (/** @type {Spot} */ spot) => setMoved({ opening, spot });
  const [answered, setAnswered] = useState(0);

  const query = queries.find((query) => placeOf(query) === spot?.place);
  const isTaken = Boolean(query && spot?.waited && !isPending(query) && !givenHere(path, query.id));
  const isSaved = unsent.length === 0;
  const halt = (isTaken && query && describeTaken(query)) || (isInDoubt && describeDoubt(isSaved)) || spot?.halt;
  // An answer to a withdrawn experiment still counts, and she may just have run it.
  const isOpen = query?.answer === null && !isInDoubt && !spot?.halt;

  useEffect(() => void (isSaved && answered && reload()), [isSaved]);
  useLayoutEffect(() => void (spot?.isLast && isSaved && !halt && leave()), [spot, isSaved]);

  /**
   * @param {import("./outbox.js").Word} answer
   * @param {number} time of the press, however long the page took to hear of it
   */
  function press(answer, time) {
    if (!work || !spot || !query) return miss(answer, "No mixture was waiting for an answer.");
    const place = spell(spot.place);
    if (!isOpen) return miss(answer, halt ? `The bench had halted at ${place}.` : `${capital(place)} had its answer.`);
    if (time - spot.since < GUARD_MS) {
      miss(answer, `It came too soon for ${place} to have been seen.`);
      if (queries.length > 1) move({ ...spot, halt: `A press came too soon. The next answer is for ${place}.` });
      return;
    }
    report({ path, id: query.id, place, answer });
    setAnswered(query.id);
    const { next, isAdjacent } = following(work.round, queries, query) ?? {};
    if (!next)
      return move({ ...spot, isLast: true, halt: queries.length > 1 ? "That was the last of this round." : "" });
    move({ ...spotOf(next, time), halt: isAdjacent ? "" : `The next to answer is ${spell(placeOf(next))}.` });
  }

  function proceed() {
    if (!isSaved) return;
    acknowledge();
    const next = query && isPending(query) ? query : isTaken ? apart(queries) : queries.find(isPending);
    if (next) move(spotOf(next));
    else leave();
  }

  /** @param {string | number} place */
  function select(place) {
    move({ place, waited: queries.some((query) => placeOf(query) === place && isPending(query)), since: -Infinity });
  }

  const isReady = useHasElapsed((spot?.since ?? 0) + GUARD_MS) && isOpen;
  return {
    queries,
    place: spot?.place,
    query,
    waited: spot?.waited,
    halt: mayAnswer && halt,
    isSaved,
    isReady,
    answered,
    press,
    proceed,
    select,
  };
}

/** @typedef {ReturnType<typeof useCursor>} Cursor */

/** @param {Query} query */
const describeTaken = (query) =>
  `${capital(spell(placeOf(query)))} was ${query.answer === null ? "withdrawn. If you have run it, its answer still counts" : `answered elsewhere, as ${wordFor(query.answer)}`}.`;

/** @param {boolean} isSaved */
const describeDoubt = (isSaved) =>
  isSaved
    ? "Saving was interrupted or refused. Check your last answer before you go on."
    : "Waiting until your answers are saved.";

/** @param {number} time */
function useHasElapsed(time) {
  const [passed, setPassed] = useState(-Infinity);
  useEffect(() => {
    const timer = setTimeout(() => setPassed(time), Math.max(0, time - performance.now()) + 1);
    return () => clearTimeout(timer);
  }, [time]);
  return passed >= time;
}
