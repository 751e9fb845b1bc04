// What a session has found, and what is left.

import { get, url } from "../api/client.js";
import { useLive, useSession } from "../session/current.js";
import { Downloads } from "../session/downloads.js";
import { Card } from "../ui/controls.js";
import { capital, count, number, percent, roughly, setsOf } from "../ui/format.js";
import { useLoad } from "../ui/hooks.js";
import { html, useState } from "../ui/preact.js";
import { Loaded } from "../ui/states.js";
import { useRole } from "../ui/user.js";
import { Coverage } from "./coverage.js";
import { Curve } from "./curve.js";
import { Explorer } from "./explorer.js";
import { Hints } from "./hints.js";
import { Prediction } from "./prediction.js";
import { Identified, Suspects } from "./suspects.js";
import { Verdict } from "./verdict.js";

const OUTLOOK_REST_MS = 60_000;

/** @param {import("../drawing/picture.js").Frame} [frame] that of the drawing on screen */
const exportsOf = (frame) => [
  ["Table (CSV)", "/hypergraph?format=csv"],
  ["Picture (SVG)", url("/hypergraph", { format: "svg", ...frame })],
  ["HIF", "/hypergraph?format=hif"],
  ["Graphviz", "/hypergraph?format=dot"],
  ["Formula", "/hypergraph?format=dnf"],
  ["Whole session", "/export"],
];

export function Overview() {
  /** @type {import("../ui/hooks.js").Load<Hypergraph>} */
  const proved = useLive("/hypergraph", { outlook: false });
  const { session, path } = useSession();
  const [frame, setFrame] = useState(/** @type {import("../drawing/picture.js").Frame | undefined} */ (undefined));
  const mayRepeat = useRole("operator");
  const isOpen = session.status !== "complete";
  // The guesses can take as long as a plan, so they are asked for last and nothing waits for them.
  const isDue = Boolean(proved.data && (frame || !proved.data.edges[0]?.items.length));
  /** @type {import("../ui/hooks.js").Load<Hypergraph>} */
  const outlook = useLoad(
    async (signal) => (isDue ? get(`${path}/hypergraph`, {}, signal) : undefined),
    [isDue, session.version],
    OUTLOOK_REST_MS,
  );
  const { cleared, remaining } = (isOpen && outlook.data) || {};
  const hints = outlook.data?.hints;
  const result = proved.data && { ...proved.data, cleared, remaining };
  return html`
    ${!isOpen && result?.complete && html`<${Verdict} result=${result} />`}
    ${session.blocked?.reason === "budget" && outlook.fresh && outlook.data && html`<${Identified} outlook=${outlook.data} />`}
    <${Figures} result=${result} />
    <${Explorer} result=${proved} frame=${frame} onDrawn=${setFrame} />
    <div class="cards">
      <${Curve} />
      <${Card} title="Depth of the search">
        <${Loaded} from=${proved}>${() => html`<${Coverage} result=${result} />`}<//>
      <//>
      ${isOpen && html`<${Suspects} outlook=${outlook} confirmed=${result?.edges ?? []} />`}
    </div>
    <div class="cards">
      <${Prediction} />
      ${hints && hints.length > 0 && html`<${Hints} hints=${hints} />`}
      <${Card} title="Export">
        <p class="muted">The combinations, or the whole session with its log for another server.</p>
        <${Downloads} files=${exportsOf(frame)} />
        ${mayRepeat && html`<p><a href="#/new/${session.id}">Repeat this study</a> with the same reagents and settings.</p>`}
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
  const unchecked = result?.edges.filter(({ checked }) => !checked).length;
  const figures = [
    [
      "Found",
      number(edges),
      `reacting combination${edges === 1 ? "" : "s"}${unchecked ? `, ${number(unchecked)} not checked yet` : ""}`,
    ],
    ["Experiments", number(answered), spent.filter(Boolean).join(", ")],
    [
      "Complete up to",
      depth ? capital(setsOf(depth)) : "Not yet",
      next ? `${percent(next.share)} of ${setsOf(next.size)} settled` : result?.complete && "the search has ended",
    ],
    ["Still to do", ...describeRest(status, answered > failed ? result : undefined)],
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
 * @param {Hypergraph} [result]
 */
function describeRest(status, result) {
  if (status === "cancelled") return ["Nothing", "the search was stopped early"];
  if (status === "complete") return ["Nothing", "under these settings"];
  const range = result?.remaining?.range;
  if (!range) return ["–", "not known yet"];
  const span = (/** @type {number[]} */ ends) => [...new Set(ends.map((end) => number(roughly(end))))].join(" to ");
  return [span(range.experiments), `experiments, with ${span(range.edges)} to find`];
}
