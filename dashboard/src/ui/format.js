// Numbers, times and names as people read them.

const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const compact = new Intl.NumberFormat("en", { notation: "compact", compactDisplay: "long" });
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {number | null} value null if it is beyond a float */
export function number(value) {
  if (value === null || value >= 1e15) return "over 1,000 trillion";
  return (value >= 1e7 ? compact : grouped).format(value);
}

/**
 * @param {number | null} amount
 * @param {string} noun
 */
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** A reading, without the noise of a float. */
export const digits = (/** @type {number} */ value) => String(Number(value.toPrecision(6)));

/** An estimate, to no more digits than it deserves. */
export const roughly = (/** @type {number} */ value) => Math.round(Number(value.toPrecision(2)));

/** Never rounds to all or to nothing. */
export function percent(/** @type {number} */ share) {
  if (share > 0.999 && share < 1) return ">99.9%";
  if (share > 0 && share < 0.01) return "<1%";
  return `${Number((100 * share).toFixed(share > 0.99 ? 1 : 0))}%`;
}

/** @param {string} time */
export const moment = (time) => moments.format(new Date(time));

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} size */
export const setsOf = (size) => ["the blank", "singles", "pairs", "triples"][size] ?? `sets of ${number(size)}`;

/** @param {{ id: string, name: string | null }} session */
export const titleOf = ({ id, name }) => name || `Session ${id.slice(0, 8)}`;

/** @param {Answer} answer */
export const wordFor = (answer) => (answer === true ? "yes" : answer === false ? "no" : answer);

/**
 * @param {string} text
 * @param {number} most
 */
export function shorten(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/**
 * The first few, and how many more there are.
 * @param {string[]} parts
 */
export const some = (parts, most = 12, separator = ", ") =>
  parts.slice(0, most).join(separator) + (parts.length > most ? ` and ${number(parts.length - most)} more` : "");
