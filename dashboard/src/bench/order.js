// The order in which a person works through a round.

/** @param {Query} query */
export const isPending = (query) => query.answer === null && !query.withdrawn;

/** @param {Query} query */
export const placeOf = (query) => query.well ?? query.id;

/** @param {string | number} place */
export const spell = (place) => (typeof place === "number" ? `#${place}` : `well ${place}`);

/** A to Z, then AA to AF. */
const rowName = (/** @type {number} */ row) => (row < 26 ? "" : "A") + String.fromCharCode(65 + (row % 26));

/** Every plate has three columns to two rows. */
export function gridOf(/** @type {number} */ wells) {
  const rows = Array.from({ length: Math.sqrt((wells * 2) / 3) }, (_, row) => rowName(row));
  return { rows, columns: Array.from({ length: wells / rows.length }, (_, column) => column + 1) };
}

/**
 * The next query that waits, and whether it comes straight after, as someone who types without looking expects.
 * @param {Round} round
 * @param {Query[]} queries
 * @param {Query} last
 */
export function following({ plate }, queries, last) {
  const at = queries.indexOf(last);
  const next = [...queries.slice(at + 1), ...queries.slice(0, at)].find(isPending);
  const { rows, columns } = gridOf(plate?.wells ?? 0);
  const places = plate ? rows.flatMap((row) => columns.map((column) => row + column)) : queries.map(placeOf);
  return next && { next, isAdjacent: places[places.indexOf(placeOf(last)) + 1] === placeOf(next) };
}

/** Somewhere that a colleague will not soon reach: halfway down the longest waiting run, and at a row's start if it can. */
export function apart(/** @type {Query[]} */ queries) {
  const runs = /** @type {Query[][]} */ ([[]]);
  for (const query of queries) {
    if (isPending(query)) runs[runs.length - 1].push(query);
    else runs.push([]);
  }
  const longest = runs.reduce((best, run) => (run.length > best.length ? run : best));
  const half = longest.slice(longest.length >> 1);
  return half.find(({ well }) => /\D1$/.test(well ?? "")) ?? half.at(0);
}
