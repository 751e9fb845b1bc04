// Places each connected part of a hypergraph so that distances on the page follow distances in the graph.

import { neighbours } from "./sets.js";

const SWEEPS = 40;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** @typedef {Map<string, Point>} Part positions, in edge lengths from the part's top left */

/**
 * The parts, largest first. The same sets always give the same picture.
 * @param {string[][]} sets
 * @returns {Part[]}
 */
export function placeParts(sets) {
  const near = neighbours(sets);
  const waiting = new Set(near.keys());
  const parts = [];
  for (const first of waiting) {
    const items = [...hopsFrom(first, near).keys()];
    items.forEach((item) => waiting.delete(item));
    const points = upright(relax(items, near));
    parts.push(new Map(items.map((item, at) => [item, points[at]])));
  }
  return parts.sort((one, other) => other.size - one.size);
}

/**
 * @param {string} start
 * @param {Map<string, Set<string>>} near
 */
function hopsFrom(start, near) {
  const hops = new Map([[start, 0]]);
  for (const [item, distance] of hops) {
    for (const other of near.get(item) ?? []) if (!hops.has(other)) hops.set(other, distance + 1);
  }
  return hops;
}

/**
 * Moves each pair of points towards its distance in turn, by ever smaller steps.
 * @param {string[]} items
 * @param {Map<string, Set<string>>} near
 */
function relax(items, near) {
  const points = items.map((_, at) => rotate([Math.sqrt(at), 0], at * GOLDEN_ANGLE));
  const pairs = items.flatMap((item, one) => {
    const hops = hopsFrom(item, near);
    return items
      .slice(0, one)
      .map((other, at) => ({ from: points[one], to: points[at], wanted: hops.get(other) ?? 1 }));
  });
  // A fixed scramble: in their own order, the pairs would drag the points to one side.
  const scrambled = pairs.map((pair, at) => ({ ...pair, rank: (Math.sin(at) * 1e4) % 1 }));
  scrambled.sort((one, other) => one.rank - other.rank);
  const widest = pairs.reduce((most, pair) => Math.max(most, pair.wanted), 1);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const step = widest ** 2 * (0.01 / widest ** 2) ** (sweep / (SWEEPS - 1));
    for (const { from, to, wanted } of scrambled) {
      const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
      const length = Math.sqrt(dx * dx + dy * dy) || 1;
      const pull = (Math.min(1, step / wanted ** 2) * (length - wanted)) / (2 * length);
      from[0] += pull * dx;
      from[1] += pull * dy;
      to[0] -= pull * dx;
      to[1] -= pull * dy;
    }
  }
  return points;
}

/**
 * @param {Point} point
 * @param {number} angle
 * @returns {Point}
 */
const rotate = ([x, y], angle) => [
  x * Math.cos(angle) - y * Math.sin(angle),
  x * Math.sin(angle) + y * Math.cos(angle),
];

/**
 * Lays the long axis across the page. A lone pair or triple stands up, which leaves room for names.
 * @param {Point[]} points
 * @returns {Point[]}
 */
function upright(points) {
  const mean = (/** @type {(point: Point) => number} */ of) =>
    points.reduce((sum, point) => sum + of(point), 0) / points.length;
  const [midX, midY] = [mean(([x]) => x), mean(([, y]) => y)];
  const spread = mean(([x, y]) => (x - midX) ** 2 - (y - midY) ** 2);
  const longAxis = Math.atan2(2 * mean(([x, y]) => (x - midX) * (y - midY)), spread) / 2;
  const toFirst = Math.atan2(points[0][1] - midY, points[0][0] - midX);
  const turned = points.map((point) => rotate(point, points.length <= 3 ? -Math.PI / 2 - toFirst : -longAxis));
  const [left, top] = [0, 1].map((axis) => Math.min(...turned.map((point) => point[axis])));
  return turned.map(([x, y]) => [x - left, y - top]);
}
