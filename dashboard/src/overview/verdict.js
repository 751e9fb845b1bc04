// What a finished study shows, in a sentence that its caveats allow.

import { send } from "../api/client.js";
import { useSession } from "../session/current.js";
import { count, number, roughly, some } from "../ui/format.js";
import { useLoad } from "../ui/hooks.js";
import { html } from "../ui/preact.js";
import { Notice } from "../ui/states.js";

/** @param {string[][]} sets */
const named = (sets) =>
  some(
    sets.map((items) => items.join(" + ")),
    12,
    "; ",
  );

/**
 * @param {Hypergraph} result
 * @param {Schemas["Depth"]} depth
 */
function headline({ edges, unexplained, untested, complete_by: basis }, depth) {
  const size = depth === "any" ? "" : ` of up to ${count(depth, "reagent")}`;
  const found = `${count(edges.length, "combination")} ${edges.length === 1 ? "reacts" : "react"}.`;
  const tested = untested.forbidden.length + untested.failing.length > 0 ? " that could be tested" : "";
  if (edges[0]?.items.length === 0) return "The blank reacts, so nothing can be concluded.";
  if (basis === "max_edges") return `${found} That is as many as were promised, so no more were sought.`;
  if (unexplained.length > 0)
    return edges.length
      ? `${found} Something else reacts too.`
      : `Something reacts, but no combination${size} explains it.`;
  return edges.length
    ? `${found} No other combination${size}${tested} reacts.`
    : `No combination${size}${tested} reacts.`;
}

/** @param {{ result: Hypergraph }} props */
export function Verdict({ result }) {
  const { max_edge_size: depth } = useSession().session.settings;
  const { unexplained, untested, edges } = result;
  const isClean =
    unexplained.length + untested.forbidden.length + untested.failing.length === 0 && edges[0]?.items.length !== 0;
  return html`
    <${Notice} tone=${isClean ? "good" : "warning"} title=${headline(result, depth)}>
      <${Caveats} result=${result} /><${Saving} />
    <//>
  `;
}

/** @param {{ result: Hypergraph }} props */
export function Caveats({ result: { complete, unexplained, untested, maskers } }) {
  const { link } = useSession();
  const caveats = [
    complete &&
      unexplained.length > 0 &&
      html`<a href=${link("history", { answer: "unexplained" })}>${count(unexplained.length, "mixture")}</a> reacted
        without holding a listed combination: a larger one reacts, or an answer is wrong. “Search up to”, under
        Settings, takes the search deeper.`,
    untested.forbidden.length > 0 &&
      `Forbidden, so nothing is known of a mixture that holds one: ${named(untested.forbidden)}.`,
    untested.failing.length > 0 &&
      `Gave no result, so nothing is known of a mixture that holds one: ${named(untested.failing)}.`,
    maskers.length > 0 && `Shown to hide a reaction: ${some(maskers.map(({ item }) => item))}.`,
  ];
  return caveats.filter(Boolean).map((text) => html`<p>${text}</p>`);
}

function Saving() {
  const { settings, progress } = useSession().session;
  const question = { items: settings.items.length, max_edge_size: settings.max_edge_size, expected_edges: 1 };
  /** @type {import("../ui/hooks.js").Load<Schemas["Estimate"]>} */
  const { data } = useLoad(() => send("POST", "estimates", question), [JSON.stringify(question)]);
  const every = data?.exhaustive.experiments;
  if (!every || every <= progress.answered) return null;
  const gain =
    every >= 2 * progress.answered ? `, about ${number(roughly(every / progress.answered))} times as many` : "";
  const saving = `It took ${count(progress.answered, "experiment")}. Testing every combination once would take ${number(every)}${gain}.`;
  return html`<p>${saving}</p>`;
}
