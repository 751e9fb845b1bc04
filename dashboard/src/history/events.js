// The log's entries as sentences.

import { count, digits, some, wordFor } from "../ui/format.js";
import { reagentsOf } from "../ui/names.js";
import { reword } from "../ui/wording.js";
import { describeChanges } from "./changes.js";

/** @param {number[]} ids */
const experiments = (ids) => (ids.length === 1 ? `#${ids[0]}` : count(ids.length, "experiment"));

/** @param {Schemas["Reading"][]} readings */
const answers = (readings) =>
  readings.length === 1
    ? `#${readings[0].query} as ${wordFor(readings[0].answer)}`
    : count(readings.length, "experiment");

/** @type {(before: Schemas["Reading"][], after: Schemas["Reading"][]) => string} */
function corrections(before, after) {
  const old = new Map(before.map(({ query, answer }) => [query, ` from ${wordFor(answer)}`]));
  return some(
    after.map(({ query, answer }) => `#${query}${old.get(query) ?? ""} to ${wordFor(answer)}`),
    100,
  );
}

/** @param {string | null} [reason] */
const because = (reason) => (reason ? `: ${reason}` : "");

/**
 * @param {Schemas["LogEvent"]} event
 * @param {string[]} names of the reagents
 * @param {Schemas["Replaced"]} [replaced]
 * @returns {string}
 */
export function describeEvent(event, names, replaced) {
  switch (event.type) {
    case "created":
      return "Started the session";
    case "added": {
      const added = typeof event.items === "number" ? [] : reagentsOf(event.items).map(({ name }) => name);
      return `Added ${count(added.length || Number(event.items), "reagent")}${because(some(added))}`;
    }
    case "changed": {
      const changes = describeChanges(replaced?.settings ?? event.settings, event.settings);
      return `${changes ? `Changed ${changes}` : "Went on with the same settings"}${because(event.reason)}`;
    }
    case "issued":
      return event.round
        ? `Issued round ${event.round}, with ${experiments(event.queries)}`
        : "Found nothing more to ask for now";
    case "observed":
      return `Added ${count(event.answers.length, "earlier experiment")}`;
    case "answered":
      return `Answered ${answers(event.answers)}`;
    case "corrected":
      return `Corrected ${corrections(replaced?.answers ?? [], event.answers)}${because(event.reason)}`;
    case "uploaded": {
      const { round, threshold, held } = event.file;
      return `Uploaded a file for round ${round}${threshold ? ` (${threshold})` : ""}${held ? `, held back: ${held}` : ""}`;
    }
    case "hinted":
      return event.hints.length ? `Set the hints: ${some(event.hints)}` : "Removed the hints";
    case "undone":
      return `Undid the last upload for round ${event.round}${because(event.reason)}`;
    case "withdrawn":
      return `Withdrew ${experiments(event.queries)}${because(event.reason)}`;
    case "claimed":
      return `Claimed ${experiments(event.queries)} for ${event.station}`;
    case "overturned":
      return `Set #${event.query} aside, because #${event.by} overturned it`;
    case "masked":
      return `Found that ${event.masker.item} hides a reaction`;
    case "weighed": {
      const { false_positive: yes, false_negative: no } = event.error_rates;
      return `Weighed the answers at ${digits(100 * yes)}% false yes and ${digits(100 * no)}% false no${event.strict ? ", for the proof" : ""}`;
    }
    case "limited": {
      const { size, cause, query } = event.limit;
      return `Limited mixtures to ${count(size, "reagent")}, since larger ones such as #${query} ${cause === "dilution" ? "are too dilute" : "fail"}`;
    }
    case "warned":
      return `Warned${because(reword(event.warning.message, names))}`;
    case "blocked":
      return `Blocked${because(reword(event.detail, names))}`;
    case "completed":
      return `Completed the search, with ${count(event.edges, "combination")}`;
    case "cancelled":
      return "Cancelled the session";
    case "imported":
      return "Imported the session; the names and times before this are as its file gave them";
  }
}
