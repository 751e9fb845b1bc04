// Finds reagents by what was typed.

/** Without case, accents or subscripts. */
const fold = (/** @type {string} */ text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/**
 * The names that hold the text, shortest first.
 * @param {string[]} names
 * @param {string} text
 */
export function containing(names, text) {
  const wanted = fold(text);
  return names.filter((name) => fold(name).includes(wanted)).sort((one, other) => one.length - other.length);
}

/**
 * The name that was typed exactly, or else those that differ only in case or accents, or else all that hold the text.
 * @param {string[]} names
 * @param {string} text
 */
export function meant(names, text) {
  const found = containing(names, text);
  const exact = found.filter((name) => name.trim() === text.trim());
  const alike = found.filter((name) => fold(name) === fold(text));
  return [exact, alike].find((some) => some.length > 0) ?? found;
}

/** @param {string[]} items */
export const keyOf = (items) => JSON.stringify(items);

/**
 * @param {string[]} items
 * @param {string[]} part
 */
export const holds = (items, part) => part.every((item) => items.includes(item));

/**
 * A list in any of the API's forms.
 * @param {Schemas["ItemList"] | null} [list]
 * @returns {Schemas["Reagent"][]}
 */
export function reagentsOf(list) {
  if (typeof list === "number") return Array.from({ length: list }, (_, at) => ({ name: String(at + 1) }));
  return (Array.isArray(list) ? list : []).map((entry) => (typeof entry === "string" ? { name: entry } : entry));
}
