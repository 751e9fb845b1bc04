// The confirmed combinations as a drawing beside a list. What is chosen in either is part of the address.

import { Picture } from "../drawing/picture.js";
import { useSession } from "../session/current.js";
import { Card, Choice, Search } from "../ui/controls.js";
import { count, some } from "../ui/format.js";
import { holds, keyOf, meant } from "../ui/names.js";
import { html, useMemo, useState } from "../ui/preact.js";
import { useChoices } from "../ui/route.js";
import { Empty, Loaded } from "../ui/states.js";
import { List, Proof } from "./proof.js";

const VIEWS = [
  ["network", "Network"],
  ["matrix", "Matrix"],
];
const NAMED = 3;

/**
 * @param {{ result: import("../ui/hooks.js").Load<Hypergraph>, frame?: import("../drawing/picture.js").Frame,
 *   onDrawn: (frame: import("../drawing/picture.js").Frame) => void }} props
 */
export function Explorer({ result, frame, onDrawn }) {
  const { session } = useSession();
  const shelf = session.settings.items;
  const { get, all: chosen, go, note } = useChoices();
  // `with` is either a combination, or reagents whose combinations are listed.
  const [selected, search] = [chosen("with"), get("find")];
  const [lastProved, setLastProved] = useState("");
  const all = result.data?.edges ?? [];
  // Edges change far less often than the result that they arrive in, and drawing them is dear.
  const version = all.map((edge) => keyOf(edge.items)).join();
  const narrowed = useMemo(() => narrow(all, shelf, selected, search), [version, keyOf(selected), search]);
  const proved = all.find(
    ({ items }) => selected.length > 0 && items.length === selected.length && holds(items, selected),
  );
  const select = (/** @type {string[]} */ items) => go({ with: items });

  // The drawing is asked for beside the first result, and again when a later one has other edges.
  const first = useMemo(() => version, [Boolean(result.data)]);
  const edges = session.progress.edges;
  const shown = { edges, version: version === first ? "" : version, view: get("view"), lit: narrowed?.sets ?? null };
  const drawing =
    edges > 0 && all[0]?.items.length !== 0
      ? html`<${Picture} ...${shown} onSelect=${select} onDrawn=${onDrawn} />`
      : html`<${Blank} status=${session.status} edges=${edges} />`;

  function closeProof() {
    setLastProved(keyOf(proved?.items ?? []));
    select([]);
  }

  const tools = html`
    <${Search}
      label="Find a reagent"
      value=${search}
      onValue=${(/** @type {string} */ find) => note({ find, with: null })}
    />
    <${Choice}
      label="View"
      options=${VIEWS}
      value=${get("view") || frame?.view}
      onValue=${(/** @type {string} */ view) => note({ view })}
    />
  `;
  const kept = new Set(narrowed?.sets.map(keyOf));
  const list = html`<${List}
    edges=${narrowed ? all.filter(({ items }) => kept.has(keyOf(items))) : all}
    scope=${narrowed?.scope}
    focused=${lastProved}
    onSelect=${select}
    onWiden=${() => go({ with: null, find: null })}
  />`;
  const aside = proved ? html`<${Proof} key=${keyOf(proved.items)} edge=${proved} onClose=${closeProof} />` : list;
  return html`
    <div class=${edges ? "explorer" : "explorer bare"}>
      <${Card} title="Reacting combinations" tools=${edges > 0 && tools}>${drawing}<//>
      ${edges > 0 && html`<${Loaded} from=${result}>${() => aside}<//>`}
    </div>
  `;
}

/** @param {{ status: Schemas["Status"], edges: number }} props */
function Blank({ status, edges }) {
  if (edges > 0) return html`<${Empty} title="The blank reacts">So every mixture does. Check the assay.<//>`;
  if (status === "complete") return html`<${Empty} title="No combination to draw" />`;
  return html`<${Empty} title="Nothing is found yet">Reacting combinations appear here as the answers show them.<//>`;
}

/**
 * The combinations that a choice or else a search leaves, and a sentence that counts them. Null with neither.
 * @param {Edge[]} edges
 * @param {string[]} shelf
 * @param {string[]} selected
 * @param {string} search
 */
function narrow(edges, shelf, selected, search) {
  const all = edges.map((edge) => edge.items);
  if (selected.length > 0) {
    const sets = all.filter((items) => holds(items, selected));
    return { sets, scope: `${count(sets.length, "combination")} with ${selected.join(" + ")}` };
  }
  if (!search.trim()) return null;
  const names = new Set(meant(shelf, search));
  const sets = all.filter((items) => items.some((item) => names.has(item)));
  const who = names.size === 1 ? [...names][0] : `one of ${count(names.size, "reagent")}: ${some([...names], NAMED)}`;
  return {
    sets,
    scope: names.size ? `${count(sets.length, "combination")} with ${who}` : "No reagent has such a name",
  };
}
