// The difference between two sets of settings, in the words of the form.

import { some } from "../ui/format.js";
import { keyOf } from "../ui/names.js";
import { labelOf } from "../ui/wording.js";

const SHARES = ["confidence", "error_rates.false_positive", "error_rates.false_negative"];
/** Settings whose own fields each have a label. */
const GROUPS = ["plate", "error_rates"];

/**
 * @param {unknown} value
 * @returns {string}
 */
function spell(value) {
  if (value === null || value === undefined) return "none";
  if (typeof value === "boolean") return value ? "on" : "off";
  if (Array.isArray(value)) return some(value.map(spell)) || "none";
  if (typeof value !== "object") return String(value);
  return some(Object.entries(value).map(([name, part]) => `${name} ${spell(part)}`));
}

/**
 * Each field that the form would show.
 * @param {Schemas["Settings"]} settings
 */
function flatten(settings) {
  const fields = /** @type {Map<string, unknown>} */ (new Map());
  for (const [name, value] of Object.entries(settings)) {
    if (!GROUPS.includes(name)) fields.set(name, value);
    else for (const [part, own] of Object.entries(value ?? {})) fields.set(`${name}.${part}`, own);
  }
  for (const name of SHARES.filter((name) => fields.has(name)))
    fields.set(name, Number((100 * Number(fields.get(name))).toPrecision(12)));
  for (const [item, source] of Object.entries(settings.plate?.sources ?? {}))
    fields.set(`plate.sources ${item}`, source);
  for (const name of ["forbidden", "plate.sources", "sides"]) fields.delete(name);
  return fields;
}

/** @type {(sets: string[][], others: string[][]) => string} */
function beyond(sets, others) {
  const known = new Set(others.map(keyOf));
  return some(sets.filter((items) => !known.has(keyOf(items))).map((items) => items.join(" + ")));
}

/**
 * Who joined and who left each side, since a side may be too long to spell twice.
 * @type {(before?: string[][], after?: string[][]) => string[]}
 */
const sideChanges = (before = [], after = []) =>
  Array.from({ length: Math.max(before.length, after.length) }, (_, at) => {
    const [old, now] = [new Set(before[at]), new Set(after[at])];
    const [joined, left] = [
      some([...now].filter((name) => !old.has(name))),
      some([...old].filter((name) => !now.has(name))),
    ];
    const moves = [joined && `adding ${joined}`, left && `removing ${left}`].filter(Boolean);
    return moves.length > 0 ? `side ${at + 1}, ${moves.join(" and ")}` : "";
  });

/** @type {(before: Schemas["Settings"], after: Schemas["Settings"]) => string} */
export function describeChanges(before, after) {
  const [old, now] = [flatten(before), flatten(after)];
  const changed = [...new Set([...old.keys(), ...now.keys()])].filter(
    (name) => JSON.stringify(old.get(name)) !== JSON.stringify(now.get(name)),
  );
  const label = (/** @type {string} */ name) =>
    name.replace(/^(\S+)(.*)/s, (_, field, item) => `“${labelOf(field)}”${item && ` of${item}`}`);
  const [banned, lifted] = [beyond(after.forbidden, before.forbidden), beyond(before.forbidden, after.forbidden)];
  const parts = [
    ...changed.map((name) => `${label(name)} from ${spell(old.get(name))} to ${spell(now.get(name))}`),
    ...sideChanges(before.sides, after.sides),
    banned && `the bans, forbidding ${banned}`,
    lifted && `the bans, allowing ${lifted}`,
  ];
  return some(parts.filter(Boolean), 30, "; ");
}
