// How much of each size is settled, and what the result takes for granted.

import { useSession } from "../session/current.js";
import { capital, count, percent, setsOf } from "../ui/format.js";
import { Bar } from "../ui/labels.js";
import { html } from "../ui/preact.js";

const SIZES_SHOWN = 6;

/** @type {Record<Schemas["Assumption"], string>} */
const ASSUMPTIONS = {
  monotone: "adding a reagent does not stop a reaction",
  no_errors: "every answer is right",
  error_rates: "the assay errs no more often than declared",
  max_edges: "there are no more combinations than promised",
};

/** @param {{ result: Hypergraph }} props */
export function Coverage({ result }) {
  const { max_edge_size: depth } = useSession().session.settings;
  const { complete_by: basis, unexplained, untested, maskers, assumes } = result;
  const settled = Array.from({ length: result.complete_up_to ?? 0 }, (_, at) => ({
    size: at + 1,
    share: 1,
    exact: true,
  }));
  const sizes = (result.cleared ?? settled).filter(({ size }) => size > 0).slice(0, SIZES_SHOWN);
  const skipped = untested.forbidden.length + untested.failing.length;
  const caveats = [
    unexplained.length > 0 &&
      basis &&
      `${count(unexplained.length, "yes answer")} cannot be explained by these combinations: a larger one reacts, or an answer is wrong.`,
    skipped > 0 && `Nothing is known of what holds one of the ${count(skipped, "forbidden or failing mixture")}.`,
    maskers.length > 0 && `Shown to hide a reaction: ${maskers.map(({ item }) => item).join(", ")}.`,
    `Assumes that ${assumes.map((name) => ASSUMPTIONS[name]).join(", and that ")}.`,
  ];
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
    <p>
      ${
        basis === "no_open_set" &&
        html`<strong>No other combination ${depth !== "any" && `of up to ${count(depth, "reagent")} `}reacts.</strong>`
      }
      ${basis === "max_edges" && html`<strong>As many combinations were found as were promised.</strong>`}
      ${!basis && "The share of each size that is settled."}
    </p>
    ${caveats.filter(Boolean).map((text) => html`<small>${text}</small>`)}
  `;
}
