// Fits the parts of a drawing onto the page, and finds room for their names.

import { shorten } from "../ui/format.js";

const LETTER = 6.6;
const LINE = 14;
const LONGEST_NAME = 24;
/** Edge lengths to try, in pixels. */
const UNITS = [170, 150, 130, 115, 100, 90, 80, 70, 60, 50, 42];
/** Names run across the page, so the drawing is stretched that way. */
const STRETCH = 1.35;
/** Between a point and its name. */
const CLEARANCE = 10;
const MARGIN = CLEARANCE + LINE + 12;

/** @typedef {import("./stress.js").Part} Part */

/** @param {string} item */
const widthOf = (item) => LETTER * shorten(item, LONGEST_NAME).length;

/**
 * The largest drawing that fits. If none does, it runs on below.
 * @param {Part[]} parts
 * @param {number} width
 * @param {number} height
 */
export function arrange(parts, width, height) {
  const fitting = UNITS.find((unit) => shelve(parts, unit, width, height).height <= height);
  const { shelves, height: used } = shelve(parts, fitting ?? Math.min(...UNITS), width, height);
  const points = /** @type {Part} */ (new Map());
  const spare = Math.max(0, height - used) / (shelves.length + 1);
  let top = spare;
  for (const shelf of shelves) {
    const gap = (width - shelf.width) / (shelf.boxes.length + 1);
    let left = gap;
    for (const box of shelf.boxes) {
      const [x0, y0] = [left + box.side, top + MARGIN + (shelf.height - box.height) / 2];
      for (const [item, [x, y]] of box.part) points.set(item, [x0 + x * box.scaleX, y0 + y * box.scaleY]);
      left += box.width + gap;
    }
    top += shelf.height + spare;
  }
  return { points, height: Math.max(used, height) };
}

/**
 * Puts the parts in rows.
 * @param {Part[]} parts
 * @param {number} unit
 * @param {number} width
 * @param {number} height
 */
function shelve(parts, unit, width, height) {
  /** @type {{ boxes: ReturnType<typeof measure>[], width: number, height: number }[]} */
  const shelves = [];
  // A large part leaves a row for the others, or nobody would know to scroll.
  const tallest = parts.length > 1 ? height - 3 * MARGIN : height;
  for (const box of parts.map((part) => measure(part, unit, width, tallest))) {
    let shelf = shelves.at(-1);
    if (!shelf || shelf.width + box.width > width) shelves.push((shelf = { boxes: [], width: 0, height: 0 }));
    shelf.boxes.push(box);
    shelf.width += box.width;
    shelf.height = Math.max(shelf.height, box.height);
  }
  return { shelves, height: shelves.reduce((sum, shelf) => sum + shelf.height, 0) };
}

/**
 * @param {Part} part
 * @param {number} unit
 * @param {number} width
 * @param {number} height
 */
function measure(part, unit, width, height) {
  const [across, down] = [0, 1].map((axis) => Math.max(...[...part.values()].map((point) => point[axis])));
  const side = Math.max(...[...part.keys()].map(widthOf)) / 2 + 10;
  // A crowded part needs longer edges than a lone pair does, and is not shrunk to make room for others.
  const length = unit * Math.max(0.55, Math.sqrt(part.size) / 2.5);
  const scaleX = Math.min(length * STRETCH, (width - 2 * side) / across);
  const scaleY = Math.min(length, (height - 2 * MARGIN) / down);
  return { part, side, scaleX, scaleY, width: across * scaleX + 2 * side, height: down * scaleY + 2 * MARGIN };
}

/**
 * Gives each name a free place near its point, in the order given. A name that finds none is left out.
 * @param {string[]} items
 * @param {Part} points
 * @param {Map<string, Set<string>>} near
 * @param {number} width
 */
export function placeNames(items, points, near, width) {
  const taken = [...points.values()].map(([x, y]) => ({ x, y, half: 4 }));
  return items.flatMap((item) => {
    const [x, y] = points.get(item) ?? [0, 0];
    const half = widthOf(item) / 2;
    const [rise, reach] = [CLEARANCE + LINE / 2, CLEARANCE + half];
    const places = [
      [0, -rise],
      [0, rise],
      [reach, 0],
      [-reach, 0],
    ].map(([dx, dy]) => ({ x: x + dx, y: y + dy, half }));
    const others = [...(near.get(item) ?? [])]
      .filter((other) => other !== item)
      .map((other) => points.get(other) ?? [x, y]);
    /** How nearly one of the item's own edges runs through the place. */
    const crossing = (/** @type {typeof taken[0]} */ place) => {
      const direction = Math.atan2(place.y - y, place.x - x);
      const sideways = place.y === y ? 0.4 : 0;
      return sideways + Math.max(-1, ...others.map(([ox, oy]) => Math.cos(Math.atan2(oy - y, ox - x) - direction)));
    };
    const isFree = (/** @type {typeof taken[0]} */ place) =>
      place.x >= half &&
      place.x <= width - half &&
      taken.every(
        (other) => Math.abs(other.y - place.y) >= LINE || Math.abs(other.x - place.x) >= other.half + half + 2,
      );
    const place = places.sort((one, other) => crossing(one) - crossing(other)).find(isFree);
    if (!place) return [];
    taken.push(place);
    return [{ item, text: shorten(item, LONGEST_NAME), x: place.x, y: place.y }];
  });
}

/**
 * The convex hull of some points, as a path.
 * @param {Point[]} points
 */
export function outline(points) {
  const sorted = points.toSorted((one, other) => one[0] - other[0] || one[1] - other[1]);
  const half = (/** @type {Point[]} */ run) => {
    const chain = /** @type {Point[]} */ ([]);
    for (const [x, y] of run) {
      while (chain.length > 1) {
        const [[ax, ay], [bx, by]] = chain.slice(-2);
        if ((bx - ax) * (y - ay) > (by - ay) * (x - ax)) break;
        chain.pop();
      }
      chain.push([x, y]);
    }
    return chain;
  };
  return `M${[...half(sorted), ...half(sorted.toReversed())].join("L")}z`;
}
