// Settings as a form holds them, which is as text.

import { reagentsOf } from "../ui/names.js";

/** @typedef {typeof BLANK_DRAFT} Draft */

export const BLANK_DRAFT = {
  name: "",
  depth: "2",
  cap: "",
  uncapped: false,
  budget: "",
  budgetUnit: "experiments",
  wells: "",
  batch: "1",
  blanks: "",
  positives: "",
  always: "",
  /** Those of them that the session has, with their source wells. */
  stocked: /** @type {Schemas["Reagent"][]} */ ([]),
  volume: "",
  stock: "",
  falseYes: "",
  falseNo: "",
  confidence: "99",
  spotChecks: true,
};

/** @param {string} text */
const optional = (text) => (text === "" ? null : Number(text));
/** @param {string} text */
export const wellList = (text) => text.split(/[\s,;]+/).filter(Boolean);
/** @param {number} value */
const withoutRoundingError = (value) => Number(value.toPrecision(12));
/** @param {string} percent */
const toShare = (percent) => withoutRoundingError(Number(percent) / 100);
/** @param {number | undefined} share */
const toPercent = (share) => (share === undefined ? "" : String(withoutRoundingError(100 * share)));

/** @param {Draft} draft */
export const isExact = (draft) => [draft.falseYes, draft.falseNo].every((rate) => optional(rate) === 0);

/** @param {Draft} draft */
export function toSettings(draft) {
  const rates = { false_positive: toShare(draft.falseYes), false_negative: toShare(draft.falseNo) };
  const names = draft.always
    .split(";")
    .map((name) => name.trim())
    .filter(Boolean);
  const always = names.map((name) => draft.stocked.find((reagent) => reagent.name === name) ?? { name });
  const controls = { blanks: wellList(draft.blanks), positives: wellList(draft.positives) };
  return {
    name: draft.name.trim() || null,
    max_edge_size: draft.depth === "any" ? draft.depth : Number(draft.depth),
    max_pool_size: draft.uncapped ? null : optional(draft.cap),
    budget: draft.budget ? { [draft.budgetUnit]: Number(draft.budget) } : null,
    plate: draft.wells
      ? {
          wells: Number(draft.wells),
          ...controls,
          volume_nl: optional(draft.volume),
          source_volume_nl: optional(draft.stock),
        }
      : null,
    batch_size: draft.wells ? undefined : Number(draft.batch),
    always: always.length ? always : null,
    error_rates: draft.falseYes || draft.falseNo ? rates : null,
    confidence: isExact(draft) ? undefined : toShare(draft.confidence),
    spot_checks: draft.spotChecks,
  };
}

/**
 * @param {Schemas["Settings"]} settings
 * @returns {Draft}
 */
export function toDraft({ budget, plate, error_rates: rates, ...settings }) {
  return {
    name: settings.name ?? "",
    depth: String(settings.max_edge_size),
    cap: String(settings.max_pool_size ?? ""),
    uncapped: !settings.max_pool_size,
    budget: String(budget?.experiments ?? budget?.rounds ?? ""),
    budgetUnit: typeof budget?.rounds === "number" ? "rounds" : "experiments",
    always: reagentsOf(settings.always)
      .map(({ name }) => name)
      .join("; "),
    stocked: reagentsOf(settings.always),
    wells: String(plate?.wells ?? ""),
    batch: String(settings.batch_size),
    blanks: plate?.blanks?.join(", ") ?? "",
    positives: plate?.positives?.join(", ") ?? "",
    volume: String(plate?.volume_nl ?? ""),
    stock: String(plate?.source_volume_nl ?? ""),
    falseYes: toPercent(rates?.false_positive),
    falseNo: toPercent(rates?.false_negative),
    confidence: toPercent(settings.confidence),
    spotChecks: settings.spot_checks,
  };
}

/**
 * Only what the user changed, so that a colleague's change to another setting stands.
 * @param {Draft} before
 * @param {Draft} after
 */
export function toPatch(before, after) {
  const [old, now] = [toSettings(before), toSettings(after)];
  const patch = changed(old, now);
  // The server takes a plate field by field, and any other setting whole.
  return patch.plate && old.plate && now.plate ? { ...patch, plate: changed(old.plate, now.plate) } : patch;
}

/** @type {(old: object, now: object) => Record<string, unknown>} */
const changed = (old, now) =>
  Object.fromEntries(
    Object.entries(now).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(Reflect.get(old, name))),
  );
