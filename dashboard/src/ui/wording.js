// The server speaks to programs. This puts its messages into the words of the forms.

import { capital } from "./format.js";

/** What the forms call each of the API's fields. */
export const LABELS = {
  name: "Name",
  items: "Reagents",
  max_edge_size: "Search up to",
  max_pool_size: "Most reagents in a mixture",
  max_edges: "Promised combinations",
  batch_size: "Experiments at a time",
  budget: "Budget",
  confidence: "Confidence (%)",
  error_rates: "Assay errors",
  "error_rates.false_positive": "False yes (%)",
  "error_rates.false_negative": "False no (%)",
  spot_checks: "Spot checks",
  assume_monotone: "A no counts for every part of its mixture",
  strategy: "Strategy",
  plate: "Plate",
  "plate.wells": "Plate",
  "plate.blanks": "Blank wells",
  "plate.positives": "Positive control wells",
  "plate.positive": "Positive control",
  "plate.volume_nl": "Volume of each reagent (nL)",
  "plate.source_volume_nl": "What a source well can give (nL)",
  "plate.sources": "Source well",
  more: "Further wells",
  expected_edges: "Reacting combinations that you expect",
  forbid: "Forbidden mixtures",
  forbidden: "Forbidden mixtures",
  allow: "Forbidden mixtures",
  sides: "Sides",
  side: "Column of sides",
  add_items: "New reagents",
  hints: "What you already know",
  always: "In every well",
  observations: "Earlier experiments",
  threshold: "Threshold",
  yes: "A reaction reads",
  decimal: "Decimal mark",
  sheet: "Sheet",
  separator: "Separator",
  column: "Column of names",
  wells: "Column of source wells",
  header: "Headings",
  format: "Read as",
  ignore: "Columns to ignore",
  force: "Record it all the same",
  override: "Record it all the same",
  replace: "Replace the earlier answers",
  leave_out: "Leave out",
  hyperprobe_session: "The file's format",
  expires_at: "Last day",
};

/** @typedef {[from: RegExp, to: string][]} Rules */

/** @type {Rules} */
const PHRASES = [
  [/ at line \d+ column \d+$/, ""],
  [/invalid (type|value): .*, expected (u\d+|usize)/, "must be a whole number, and not negative"],
  [/to change that, send a correction/, "amend it to change that"],
  [/\bgive (?=`)/g, "choose "],
  [/\b1 (\w+)\(s\)/g, "1 $1"],
  [/\(s\)/g, "s"],
  [/a duplicate of items\[\d+\]/, "among the reagents already"],
  [/\bsides\[\d+\]/, "another side"],
];

/** @type {Rules} */
const WORDS = [
  [/\bquery (\d+)/g, "experiment #$1"],
  [/\ba query\b/g, "an experiment"],
  [/\ban (edge|item)\b/g, "a $1"],
  [/\bquery\b/g, "experiment"],
  [/\bqueries\b/g, "experiments"],
  [/\bpool(s?)\b/g, "mixture$1"],
  [/\bedge(s?)\b/g, "combination$1"],
  [/\bitem(s?)\b/g, "reagent$1"],
];

/** @type {(text: string, rules: Rules) => string} */
const apply = (text, rules) => rules.reduce((text, [from, to]) => text.replace(from, to), text);

/** @param {string} field */
export const labelOf = (field) => new Map(Object.entries(LABELS)).get(field) ?? capital(field.replaceAll(/[._]/g, " "));

/** @param {string} text a field, a field with its value, a column's heading or a value */
function cite(text) {
  const [name, value] = text.split("=");
  return `“${Object.hasOwn(LABELS, name) && name !== "items" ? labelOf(name) : name}${value ? `: ${value}` : ""}”`;
}

/**
 * Leaves alone the user's own text: what stands in double quotes, and the reagents' names.
 * @param {string} text
 * @param {string[]} [names]
 * @returns {string}
 */
export function reword(text, names = []) {
  const own = names.find((name) => /quer|pool|edge|item|[._`]/.test(name) && text.includes(name));
  if (own)
    return text
      .split(own)
      .map((part) => reword(part, names))
      .join(own);
  /** @param {string} part */
  function translate(part) {
    if (part.startsWith("`")) return cite(part.slice(1, -1));
    return Object.hasOwn(LABELS, part) ? cite(part) : part;
  }
  const parts = apply(text, PHRASES).split(/("(?:[^"\\]|\\.)*"|`[^`]*`|\b[a-z]+(?:[._][a-z]+)+\b)/);
  return parts.map((part, at) => (at % 2 ? translate(part) : apply(part, WORDS))).join("");
}

/** The server's message as a sentence. A reagent's name keeps its case: Co is not co. */
export function sentence(/** @type {string} */ text, /** @type {string[]} */ names) {
  const words = reword(text, names).replace(/\.?$/, ".");
  return names.some((name) => text.startsWith(`${name} `)) ? words : capital(words);
}

/** A refusal as a sentence, and the field that it is about. */
export function explain(/** @type {string} */ message) {
  const [, path, cause] = message.match(/^([a-z][\w.[\]]*): (.*)/s) ?? [];
  if (!path) return { field: "", text: capital(reword(message)) };
  const steps = path.replaceAll(/\[\d+\]/g, "").split(".");
  const field = [steps.slice(0, 2).join("."), steps[0]].find((name) => Object.hasOwn(LABELS, name)) ?? steps[0];
  return { field, text: `${labelOf(field)}: ${reword(cause)}` };
}
