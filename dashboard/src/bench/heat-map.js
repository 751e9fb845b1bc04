// A file's readings on the plate, with the answers that they would become.

import { html, useState } from "../ui/preact.js";
import { Legend, Plate } from "./plate.js";
import { controlAt, lookOf } from "./round-map.js";

/**
 * @param {{ round: Round, size: number, grid: Schemas["ImportedGrid"], sorted: number[],
 *   report?: Schemas["UploadReport"] }} props
 */
export function HeatMap({ round, size, grid, sorted, report }) {
  const [selected, setSelected] = useState("A1");
  const [low, high] = [sorted[0], sorted[sorted.length - 1]];
  const answers = new Map(report?.answers.map(({ well, answer }) => [well, answer]));

  /** @param {string} well */
  function look(well) {
    const [value, answer, control] = [grid.wells[well] ?? null, answers.get(well), controlAt(round, well)];
    const verdict = answer === undefined ? undefined : lookOf(answer);
    const reading = grid.unreadable[well] ?? (typeof value === "boolean" ? "" : String(value ?? "no value"));
    const label = [reading, verdict?.label ?? control?.name].filter(Boolean).join(", ");
    const sign = verdict?.sign ?? control?.sign;
    const heat = value === "over" ? 1 : typeof value === "number" ? (value - low) / (high - low || 1) : undefined;
    if (heat === undefined) return { kind: verdict?.kind ?? "unused", label, sign };
    return { kind: heat > 0.55 ? "heat hot" : "heat", label, sign, heat };
  }

  const signs = [lookOf(true), lookOf(false), lookOf("failed")].map((look) => ({ ...look, kind: "plain" }));
  return html`
    <${Plate} size=${size} look=${look} selected=${selected} onSelect=${setSelected} />
    <${Legend} looks=${signs}>
      ${high > low && html`<span>${low}<i class="key scale" />${high}</span>`}
      <span class="grow caption">${selected}: ${look(selected).label}</span>
    <//>
  `;
}
