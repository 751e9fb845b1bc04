// Settings as a form holds them, which is as text.

/** @typedef {typeof BLANK_DRAFT} Draft */

export const BLANK_DRAFT = {
  name: "",
  depth: "2",
  cap: "",
  budget: "",
  budgetUnit: "experiments",
  wells: "",
  batch: "1",
  blanks: "",
  positives: "",
  volume: "",
  falseYes: "",
  falseNo: "",
  confidence: "99",
};

/** @param {string} text */
const optional = (text) => (text === "" ? null : Number(text));
/** @param {string} text */
const wellList = (text) => text.split(/[\s,;]+/).filter(Boolean);
/** @param {number} value */
const withoutRoundingError = (value) => Number(value.toPrecision(12));
/** @param {string} percent */
const toShare = (percent) => withoutRoundingError(Number(percent) / 100);
/** @param {number | undefined} share */
const toPercent = (share) => (share ? String(withoutRoundingError(100 * share)) : "");

/** @param {Draft} draft */
export const isNoisy = (draft) => Boolean(Number(draft.falseYes) || Number(draft.falseNo));

/** @param {Draft} draft */
export function toSettings(draft) {
  const rates = { false_positive: toShare(draft.falseYes), false_negative: toShare(draft.falseNo) };
  const controls = { blanks: wellList(draft.blanks), positives: wellList(draft.positives) };
  return {
    name: draft.name.trim() || null,
    max_edge_size: draft.depth === "any" ? draft.depth : Number(draft.depth),
    max_pool_size: optional(draft.cap),
    budget: draft.budget ? { [draft.budgetUnit]: Number(draft.budget) } : null,
    plate: draft.wells ? { wells: Number(draft.wells), ...controls, volume_nl: optional(draft.volume) } : null,
    batch_size: draft.wells ? undefined : Number(draft.batch),
    error_rates: isNoisy(draft) ? rates : null,
    confidence: isNoisy(draft) ? toShare(draft.confidence) : undefined,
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
    budget: String(budget?.experiments ?? budget?.rounds ?? ""),
    budgetUnit: typeof budget?.rounds === "number" ? "rounds" : "experiments",
    wells: String(plate?.wells ?? ""),
    batch: String(settings.batch_size),
    blanks: plate?.blanks?.join(", ") ?? "",
    positives: plate?.positives?.join(", ") ?? "",
    volume: String(plate?.volume_nl ?? ""),
    falseYes: toPercent(rates?.false_positive),
    falseNo: toPercent(rates?.false_negative),
    confidence: toPercent(settings.confidence),
  };
}

/**
 * Only what the user changed, so that a colleague's change to another setting stands.
 * @param {Draft} before
 * @param {Draft} after
 */
export function toPatch(before, after) {
  const old = new Map(Object.entries(toSettings(before)));
  const settings = Object.entries(toSettings(after));
  return Object.fromEntries(
    settings.filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(old.get(name))),
  );
}
