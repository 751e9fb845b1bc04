// A simulated lab.

export const SHELF = ["acetone", "bleach", "ethanol", "glycerol", "HCl", "sodium", "urea", "water"];
export const REACTIONS = [
  ["bleach", "HCl"],
  ["sodium", "water"],
];

const IDEAL = { error_rates: { false_positive: 0, false_negative: 0 }, spot_checks: false };

/** @type {(pool: string[], edges?: string[][]) => boolean} */
export const reacts = (pool, edges = REACTIONS) => edges.some((edge) => edge.every((item) => pool.includes(item)));

/** @type {(edges: string[][]) => string[]} */
export const spelt = (edges) => edges.map((edge) => edge.join(" + ")).sort();

/**
 * Starts a session, in the ideal lab unless the settings say otherwise, and gives its path.
 * @type {(server: import("./server.js").Server, settings?: object) => Promise<string>}
 */
export async function create(server, settings) {
  const { id } = await server.call("sessions?view=summary", {
    items: SHELF,
    max_edge_size: 2,
    seed: 1,
    ...IDEAL,
    ...settings,
  });
  return `sessions/${id}`;
}

/**
 * Answers as another client, until the session stops or `isEnough` says so.
 * @param {import("./server.js").Server} server
 * @param {string} path
 * @param {{ edges?: string[][], isEnough?: (progress: { answered: number, edges: number }, state: object) => boolean }} [options]
 */
export async function play(server, path, { edges, isEnough } = {}) {
  let state = await server.call(path);
  while (state.status === "planning" || (state.status === "running" && !isEnough?.(state.progress, state))) {
    const answers = state.queries.map(({ id, items }) => ({ query_id: id, answer: reacts(items, edges) }));
    state = await server.call(`${path}/answer`, answers.length ? { answers } : {});
  }
  return state;
}

/**
 * The experiments that prove each edge.
 * @param {string[][]} edges
 */
export const proofsOf = (edges) =>
  edges.flatMap((items) => [
    { items, answer: true },
    ...items.map((left) => ({ items: items.filter((item) => item !== left), answer: false })),
  ]);

/**
 * A reader's export of a 96-well plate.
 * @param {(well: string) => string | number} read
 */
export function readerExport(read) {
  const columns = Array.from({ length: 12 }, (_, at) => at + 1);
  const rows = [..."ABCDEFGH"].map((row) => [row, ...columns.map((column) => read(row + column))]);
  return [["Absorbance 450"], ["", ...columns], ...rows].map((cells) => cells.join(",")).join("\n");
}

/**
 * The settings of a session that has many answers, and the same ten edges whatever its size.
 * @param {number} items
 * @param {number} answers
 */
export function sized(items, answers) {
  const edges = Array.from({ length: 10 }, (_, at) => [String(2 * at + 1), String(2 * at + 2)]);
  const observations = proofsOf(edges);
  for (let at = 0; observations.length < answers; at++) {
    const stride = 1 + Math.floor((20 * at) / items);
    const pool = [
      ...new Set(Array.from({ length: 20 }, (_, place) => String(1 + ((20 * at + place * stride) % items)))),
    ];
    observations.push({ items: pool, answer: reacts(pool, edges) });
  }
  return { items, observations };
}

/**
 * What is stored for each of the first queries.
 * @type {(server: import("./server.js").Server, path: string, limit: number) => Promise<unknown[]>}
 */
export const answersOf = async (server, path, limit) =>
  (await server.call(`${path}/queries?limit=${limit}`)).queries.map((query) => query.answer);
