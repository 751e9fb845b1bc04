// What a session has found, and what is left.

import { useLive, useSession } from "../session/current.js";
import { Downloads } from "../session/downloads.js";
import { Card } from "../ui/controls.js";
import { capital, count, number, percent, roughly, setsOf } from "../ui/format.js";
import { html } from "../ui/preact.js";
import { Loaded } from "../ui/states.js";
import { Coverage } from "./coverage.js";
import { Curve } from "./curve.js";
import { Explorer } from "./explorer.js";
import { Prediction } from "./prediction.js";
import { Suspects } from "./suspects.js";

const OUTLOOK_REST_MS = 60_000;
const EXPORTS = [
  ["Table (CSV)", "/hypergraph?format=csv", "hypergraph.csv"],
  ["Picture (SVG)", "/hypergraph?format=svg", "hypergraph.svg"],
  ["HIF", "/hypergraph?format=hif", "hypergraph.json"],
  ["Graphviz", "/hypergraph?format=dot", "hypergraph.dot"],
  ["Formula", "/hypergraph?format=dnf", "hypergraph.txt"],
  ["Whole session", "/export", "session.json"],
];

export function Overview() {
  /** @type {import("../ui/hooks.js").Load<Hypergraph>} */
  const proved = useLive("/hypergraph", { outlook: false });
  // The guesses can take as long as a plan, so nothing else waits for them.
  /** @type {import("../ui/hooks.js").Load<Hypergraph>} */
  const outlook = useLive("/hypergraph", {}, OUTLOOK_REST_MS);
  const isOpen = useSession().session.status !== "complete";
  const { cleared, remaining } = (isOpen && outlook.data) || {};
  const result = proved.data && { ...proved.data, cleared, remaining };
  return html`
    <${Figures} result=${result} />
    <${Explorer} result=${proved} />
    <div class="cards">
      <${Curve} />
      <${Card} title="Depth of the search">
        <${Loaded} from=${proved}>${() => html`<${Coverage} result=${result} />`}<//>
      <//>
      ${isOpen && html`<${Suspects} outlook=${outlook} confirmed=${result?.edges ?? []} />`}
    </div>
    <div class="cards">
      <${Prediction} />
      <${Card} title="Export">
        <p class="muted">The confirmed combinations, or the whole session with its log for another server.</p>
        <${Downloads} files=${EXPORTS} />
      <//>
    </div>
  `;
}

/** @param {{ result?: Hypergraph }} props */
function Figures({ result }) {
  const { progress, settings, status } = useSession().session;
  const { edges, answered, failed, rounds, complete_up_to: depth } = progress;
  const next = result?.cleared?.find(({ size }) => size > (depth ?? 0));
  const spent = [rounds && count(rounds, settings.plate ? "plate" : "round"), failed && `${number(failed)} failed`];
  const figures = [
    ["Confirmed", number(edges), edges === 1 ? "reacting combination" : "reacting combinations"],
    ["Experiments", number(answered), spent.filter(Boolean).join(", ")],
    [
      "Complete up to",
      depth ? capital(setsOf(depth)) : "Not yet",
      next ? `${percent(next.share)} of ${setsOf(next.size)} settled` : result?.complete && "the search has ended",
    ],
    ["Still to do", ...describeRest(status, answered > failed ? result?.remaining : undefined)],
  ];
  return html`
    <dl class="figures">
      ${figures.map(
        ([label, value, note]) =>
          html`<div>
            <dt>${label}</dt>
            <dd><strong>${value}</strong><small>${note}</small></dd>
          </div>`,
      )}
    </dl>
  `;
}

/**
 * @param {Schemas["Status"]} status
 * @param {Schemas["Remaining"]} [left]
 */
function describeRest(status, left) {
  if (status === "complete") return ["Nothing", "the result is final"];
  if (!left) return ["–", "no estimate yet"];
  const finds = roughly(left.edges);
  return [
    `≈ ${number(Math.max(1, roughly(left.experiments)))}`,
    `experiments, ${finds ? `about ${number(finds)} to find` : "to rule out the rest"}`,
  ];
}
