// Combinations as plain lists of names.

import { number } from "../ui/format.js";

/** @param {string[]} items */
export const keyOf = (items) => JSON.stringify(items);

/**
 * @param {string[]} items
 * @param {string[]} part
 */
export const holds = (items, part) => part.every((item) => items.includes(item));

/** How many of the sets each item is in. */
export function degrees(/** @type {string[][]} */ sets) {
  const counts = /** @type {Map<string, number>} */ (new Map());
  for (const item of sets.flat()) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** For each item, the items that share a set with it, itself included. */
export function neighbours(/** @type {string[][]} */ sets) {
  const near = /** @type {Map<string, Set<string>>} */ (new Map());
  for (const items of sets) {
    for (const item of items)
      near.set(
        item,
        items.reduce((all, other) => all.add(other), near.get(item) ?? new Set()),
      );
  }
  return near;
}

/**
 * The sets that lie within the busiest items, for a drawing that has room for only so many.
 * @param {string[][]} sets
 * @param {number} most
 */
export function amongBusiest(sets, most) {
  const ranked = [...degrees(sets)].sort(([, one], [, other]) => other - one);
  const kept = new Set(ranked.slice(0, most).map(([item]) => item));
  return sets.filter((items) => items.every((item) => kept.has(item)));
}

/**
 * Tells the reader that a drawing does not show everything.
 * @param {number} drawn
 * @param {number} all
 * @param {boolean} overflows
 */
export const omission = (drawn, all, overflows) =>
  drawn < all ? `${number(drawn)} of ${number(all)} are drawn` : overflows && "Scroll for more";
