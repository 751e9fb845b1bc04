// How much of each size is settled, and what the result takes for granted.

import { capital, percent, setsOf } from "../ui/format.js";
import { Bar } from "../ui/labels.js";
import { html } from "../ui/preact.js";
import { Caveats } from "./verdict.js";

const SIZES_SHOWN = 6;

/** @type {Record<Schemas["Assumption"], string>} */
const ASSUMPTIONS = {
  monotone: "adding a reagent does not stop a reaction",
  no_errors: "every answer is right",
  error_rates: "errors are independent, and no more frequent than they are weighed at",
  max_edges: "there are no more combinations than promised",
};

/** @param {{ result: Hypergraph }} props */
export function Coverage({ result }) {
  const { complete, assumes, untested } = result;
  const settled = Array.from({ length: result.complete_up_to ?? 0 }, (_, at) => ({
    size: at + 1,
    share: 1,
    exact: true,
  }));
  const sizes = (result.cleared ?? settled).filter(({ size }) => size > 0).slice(0, SIZES_SHOWN);
  const unsought = [
    untested.forbidden.length && "forbidden mixtures",
    untested.sides?.length && "combinations within a side",
  ];
  const aside = unsought.filter(Boolean).join(" and ");
  /** @param {Schemas["Cleared"]} cleared */
  const meter = ({ size, share, exact }) => html`
    <li>
      <span>${capital(setsOf(size))}</span><${Bar} share=${share} /><span
        >${!exact && share >= 0.01 && share <= 0.999 && "≈ "}${percent(share)}</span
      >
    </li>
  `;
  return html`
    <ul class="meters">
      ${sizes.map(meter)}
    </ul>
    <p>The share of each size that is settled${aside && `, ${aside} aside`}.</p>
    <div class="fine stack tight">
      ${!complete && html`<${Caveats} result=${result} />`}
      <p>Assumes that ${assumes.map((name) => ASSUMPTIONS[name]).join(", and that ")}.</p>
    </div>
  `;
}
