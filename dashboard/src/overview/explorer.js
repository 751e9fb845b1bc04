// The confirmed combinations as a drawing beside a list, which share one selection.

import { Matrix } from "../graph/matrix.js";
import { Network } from "../graph/network.js";
import { degrees, holds, keyOf } from "../graph/sets.js";
import { Experiment } from "../session/experiment.js";
import { Card, Choice, Search } from "../ui/controls.js";
import { count, matches, number, percent } from "../ui/format.js";
import { Combination } from "../ui/labels.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../ui/preact.js";
import { Empty, Loaded } from "../ui/states.js";

const VIEWS = [
  ["network", "Network"],
  ["matrix", "Matrix"],
];
const LISTED = 100;
/** Past this many combinations for each reagent in one, lines are a tangle. */
const DENSE = 1.6;

/** @param {{ result: import("../ui/hooks.js").Load<Hypergraph> }} props */
export function Explorer({ result }) {
  const [search, setSearch] = useState("");
  const [chosenView, setView] = useState("");
  // Either a combination, or reagents whose combinations are listed.
  const [selected, setSelected] = useState(/** @type {string[] | null} */ (null));
  const [lastProved, setLastProved] = useState("");
  const all = result.data?.edges ?? [];
  // Edges change far less often than the result that they arrive in, and drawing them is dear.
  const sets = useMemo(
    () => all.map((edge) => edge.items).filter((items) => !search || items.some((item) => matches(item, search))),
    [all.map((edge) => keyOf(edge.items)).join(), search],
  );
  const usualView = useMemo(
    () => (sets.length > Math.max(30, DENSE * degrees(sets).size) ? "matrix" : "network"),
    [sets],
  );
  const view = chosenView || usualView;
  const proved = selected && all.find(({ items }) => items.length === selected.length && holds(items, selected));
  const listed = selected ? sets.filter((items) => holds(items, selected)) : sets;

  function drawing() {
    if (all.length === 0) {
      return result.data?.complete
        ? html`<${Empty} title="Nothing reacts">The search found no reacting combination.<//>`
        : html`<${Empty} title="Nothing is confirmed yet"
            >Reacting combinations appear here as the answers prove them.<//
          >`;
    }
    if (sets.length === 0) return html`<${Empty} title="No combination has such a reagent" />`;
    if (sets[0].length === 0)
      return html`<${Empty} title="The blank reacts">So every mixture does. Check the assay.<//>`;
    return html`<${view === "matrix" ? Matrix : Network} sets=${sets} selected=${selected} onSelect=${setSelected} />`;
  }

  function closeProof() {
    setLastProved(keyOf(proved?.items ?? []));
    setSelected(null);
  }

  const tools =
    all.length > 0 &&
    html`
      <${Search} label="Find a reagent" value=${search} onValue=${setSearch} />
      <${Choice} label="View" options=${VIEWS} value=${view} onValue=${setView} />
    `;
  return html`
    <div class=${all.length ? "explorer" : "explorer bare"}>
      <${Card} title="Reacting combinations" tools=${tools}><${Loaded} from=${result}>${drawing}<//><//>
      ${
        proved
          ? html`<${Proof} key=${keyOf(proved.items)} edge=${proved} onClose=${closeProof} />`
          : all.length > 0 &&
            html`<${List} sets=${listed} within=${selected} focused=${lastProved} onSelect=${setSelected} />`
      }
    </div>
  `;
}

/** Moves the keyboard's focus to an element as it appears, if the element that had it is gone. */
function useFocusOnMount() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (document.activeElement === document.body) ref.current?.focus();
  }, []);
  return ref;
}

/** @param {{ sets: string[][], within: string[] | null, focused: string, onSelect: (items: string[] | null) => void }} props */
function List({ sets, within, focused, onSelect }) {
  const [most, setMost] = useState(LISTED);
  const ref = useFocusOnMount();
  /** @param {string[]} items */
  const line = (items) => html`
    <li key=${keyOf(items)}>
      <button ref=${keyOf(items) === focused ? ref : undefined} onClick=${() => onSelect(items)}>
        <${Combination} items=${items} />
      </button>
    </li>
  `;
  const tools = within
    ? html`<button class="link" onClick=${() => onSelect(null)}>Show all</button>`
    : html`<small>Choose one for its proof</small>`;
  return html`
    <${Card} title="Confirmed" tools=${tools}>
      ${
        within &&
        html`<p>
          ${count(sets.length, "combination")} with <strong><${Combination} items=${within} /></strong>
        </p>`
      }
      <ul class="edges scroll">
        ${sets.slice(0, most).map(line)}
        ${
          sets.length > most &&
          html`<li>
            <button class="link" onClick=${() => setMost(4 * most)}>${number(sets.length - most)} more</button>
          </li>`
        }
      </ul>
    <//>
  `;
}

/** @param {{ edge: Edge, onClose: () => void }} props */
function Proof({ edge: { items, evidence, probability }, onClose }) {
  const cite = (/** @type {number} */ id) => html`<${Experiment} key=${id} id=${id} marked=${items} />`;
  return html`
    <${Card}
      title="Proof"
      tools=${html`<button class="link" ref=${useFocusOnMount()} onClick=${onClose}>Back to the list</button>`}
    >
      <div class="stack tight scroll" tabindex="0">
        <p class="proved"><${Combination} items=${items} /></p>
        ${probability !== undefined && html`<p>${percent(probability)} certain, given the assay's errors.</p>`}
        <h3>It reacts on its own</h3>
        ${cite(evidence.yes)} ${evidence.no.length > 0 && html`<h3>Without any one of its reagents, it does not</h3>`}
        ${evidence.no.map(cite)}
      </div>
    <//>
  `;
}
