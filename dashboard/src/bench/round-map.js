// All of a round at a glance: its plate, or a list if it has none.

import { capital, count, shorten, wordFor } from "../ui/format.js";
import { AnswerBadge, SIGNS } from "../ui/labels.js";
import { html } from "../ui/preact.js";
import { Legend, Plate } from "./plate.js";

const PREVIEW_LETTERS = 120;

/**
 * @param {Round} round
 * @param {string} well
 */
export function controlAt({ plate }, well) {
  if (plate?.blanks.includes(well)) return { name: "Blank", sign: "B", items: [] };
  if (plate?.positives.includes(well)) return { name: "Positive control", sign: "P", items: plate.positive };
  return null;
}

/** @param {Answer} answer */
export const lookOf = (answer) => ({
  kind: wordFor(answer),
  sign: SIGNS[wordFor(answer)],
  label: capital(wordFor(answer)),
});

export const UNUSED = { kind: "unused", label: "Unused" };

/** @param {{ round: Round, queries: Query[], selected: string | number, onSelect: (place: string | number) => void }} props */
export function RoundMap({ round, queries, selected, onSelect }) {
  if (!round.plate) {
    /** @param {Query} query */
    const line = (query) => html`
      <li key=${query.id}>
        <button aria-current=${query.id === selected} onClick=${() => onSelect(query.id)}>
          <strong>#${query.id}</strong>
          <span class="grow">${shorten(query.items.slice(0, PREVIEW_LETTERS).join(", "), PREVIEW_LETTERS)}</span>
          <${AnswerBadge} ...${query} />
        </button>
      </li>
    `;
    return html`<ul class="edges queue scroll">
      ${queries.map(line)}
    </ul>`;
  }

  const byWell = new Map(queries.map((query) => [query.well, query]));
  /** @param {string} well */
  function look(well) {
    const [query, control] = [byWell.get(well), controlAt(round, well)];
    if (control) return { kind: "control", sign: control.sign, label: control.name };
    if (!query) return UNUSED;
    if (query.answer !== null) return lookOf(query.answer);
    if (query.withdrawn) return { ...UNUSED, label: "Withdrawn" };
    return { kind: "pending", sign: String(query.items.length), label: count(query.items.length, "reagent") };
  }
  const controls = [round.plate.blanks[0], round.plate.positives[0]].filter(Boolean).map(look);
  const waiting = {
    kind: "pending",
    label: round.plate.wells < 1536 ? "Waiting, with its number of reagents" : "Waiting",
  };
  return html`
    <${Plate} size=${round.plate.wells} look=${look} selected=${selected} onSelect=${onSelect} />
    <${Legend} looks=${[waiting, lookOf(true), lookOf(false), lookOf("failed"), ...controls]} />
  `;
}
