// What a finished study shows, in a sentence that its caveats allow.

import { send } from "../api/client.js";
import { shelfOf } from "../forms/forecast.js";
import { useSession } from "../session/current.js";
import { count, number, roughly } from "../ui/format.js";
import { useLoad } from "../ui/hooks.js";
import { html } from "../ui/preact.js";
import { Notice } from "../ui/states.js";
import { sentence } from "../ui/wording.js";

/** @type {(result: Hypergraph, names: string[]) => string} */
function headline({ edges, unexplained, statement: [claim] }, names) {
  if (edges[0]?.items.length === 0) return "The blank reacts, so nothing can be concluded.";
  const parts = [
    edges.length > 0 && `${count(edges.length, "combination")} ${edges.length === 1 ? "reacts" : "react"}.`,
    unexplained.length > 0 && "Something reacts that is not explained.",
    sentence(claim, names),
  ];
  return parts.filter(Boolean).join(" ");
}

/** @param {{ result: Hypergraph }} props */
export function Verdict({ result }) {
  const { settings, warnings } = useSession().session;
  const { unexplained, untested, edges } = result;
  const doubts = [unexplained, untested.forbidden, untested.failing, warnings];
  const isClean = doubts.every((list) => list.length === 0) && edges[0]?.items.length !== 0;
  return html`
    <${Notice} tone=${isClean ? "good" : "warning"} title=${headline(result, settings.items)}>
      <${Caveats} result=${result} /><${Saving} />
    <//>
  `;
}

/**
 * What the result rests on and leaves out.
 * @param {{ result: Hypergraph }} props
 */
export function Caveats({ result: { complete, unexplained, statement } }) {
  const { session, link } = useSession();
  const label = `See the ${count(unexplained.length, "unexplained mixture")}`;
  return html`
    ${statement.slice(1).map((text) => html`<p>${sentence(text, session.settings.items)}</p>`)}
    ${complete && unexplained.length > 0 && html`<p><a href=${link("history", { answer: "unexplained" })}>${label}</a></p>`}
  `;
}

function Saving() {
  const { settings, progress } = useSession().session;
  const question = {
    ...shelfOf(settings.items, settings.sides),
    max_edge_size: settings.max_edge_size,
    expected_edges: 1,
  };
  /** @type {import("../ui/hooks.js").Load<Schemas["Estimate"]>} */
  const { data } = useLoad(() => send("POST", "estimates", question), [JSON.stringify(question)]);
  const every = data?.exhaustive.experiments;
  if (!every || every <= progress.answered) return null;
  const gain =
    every >= 2 * progress.answered ? `, about ${number(roughly(every / progress.answered))} times as many` : "";
  const saving = `It took ${count(progress.answered, "experiment")}. Testing every combination once would take ${number(every)}${gain}.`;
  return html`<p>${saving}</p>`;
}
