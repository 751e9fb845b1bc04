// A session's reagents, and where the robot draws each from.

import { wellList } from "../forms/draft.js";
import { sideName } from "../forms/sides.js";
import { useLive, useSession } from "../session/current.js";
import { Field, Search, Table } from "../ui/controls.js";
import { Dialog, useDialog } from "../ui/dialog.js";
import { count, number } from "../ui/format.js";
import { containing } from "../ui/names.js";
import { html, useState } from "../ui/preact.js";
import { useChoices } from "../ui/route.js";
import { Empty, Loaded, Notice } from "../ui/states.js";
import { useRole } from "../ui/user.js";
import { AddReagents } from "./add-reagents.js";
import { usePatch } from "./review.js";

const SHOWN = 100;

export function Reagents() {
  const { get, note } = useChoices();
  const [most, setMost] = useState(SHOWN);
  const search = get("find");
  const { status, settings } = useSession().session;
  const sideOf = new Map(settings.sides?.flatMap((side, at) => side.map((name) => [name, sideName(at)])));
  const ask = useDialog();
  const [receipt, setReceipt] = useState("");
  const add = html`<button onClick=${() => ask(html`<${AddReagents} onAdded=${setReceipt} />`)}>Add reagents</button>`;
  /** @param {Schemas["Reagents"]} list */
  function table({ items }) {
    const matching = new Set(
      containing(
        items.map(({ name }) => name),
        search,
      ),
    );
    const found = items.filter(({ name, well }) => matching.has(name) || well === search.trim().toUpperCase());
    if (found.length === 0) return html`<${Empty} title="No reagent matches" />`;
    return html`
      <${Table} columns=${["Reagent", ...(sideOf.size > 0 ? ["Side"] : []), "Source well", "See"]}>
        ${found.slice(0, most).map((reagent) => html`<${Row} key=${reagent.name} reagent=${reagent} side=${sideOf.size > 0 && (sideOf.get(reagent.name) ?? "No side")} />`)}
      <//>
      <div class="row between pages">
        <small role="status">${count(found.length, "reagent")}</small>
        ${found.length > most && html`<button onClick=${() => setMost(4 * most)}>${number(found.length - most)} more</button>`}
      </div>
    `;
  }
  return html`
    <div class="row between">
      <${Search}
        label="Find a name or a well"
        value=${search}
        onValue=${(/** @type {string} */ find) => note({ find })}
      />
      ${useRole("operator") && status !== "cancelled" && add}
    </div>
    ${receipt && html`<${Notice} tone="good"><p>${receipt}</p><//>`}
    <div class="card flush"><${Loaded} from=${useLive("/items")}>${table}<//></div>
  `;
}

/** @param {{ reagent: Schemas["Reagent"], side: string | false }} props */
function Row({ reagent, side }) {
  const { session, link } = useSession();
  const ask = useDialog();
  const { name, well, plate } = reagent;
  const edit = html`<button
    class="link"
    aria-label="Move ${name}"
    onClick=${() => ask(html`<${Move} ...${reagent} />`)}
  >
    Move
  </button>`;
  return html`
    <tr>
      <td class="wide">${name}</td>
      ${side && html`<td>${side}</td>`}
      <td data-name="Source">
        ${well ? [plate, well].filter(Boolean).join(", ") : html`<span class="muted">Not given</span>`}
        ${useRole("operator") && session.settings.plate && edit}
      </td>
      <td>
        <a class="apart" href=${link("overview", { find: name })}>Combinations</a>
        <a href=${link("history", { reagent: name })}>Experiments</a>
      </td>
    </tr>
  `;
}

/** @param {Schemas["Reagent"]} props */
function Move({ name, ...source }) {
  const patch = usePatch();
  const [well, setWell] = useState(source.well ?? "");
  const [plate, setPlate] = useState(source.plate ?? "");
  const known = useSession().session.settings.plate?.sources?.[name];
  const [more, setMore] = useState(known?.more?.join(", ") ?? "");
  const moved = { ...known, well: well.trim(), plate: plate.trim() || null, more: wellList(more) };
  const save = () => patch({ plate: { sources: { [name]: moved } } });
  return html`
    <${Dialog} title="Source of ${name}" verb="Save source" action=${save}>
      <div class="fields">
        <${Field} name="plate.sources" label="Source well" required value=${well} onValue=${setWell} />
        <${Field} label="Source plate" placeholder="If there are several" value=${plate} onValue=${setPlate} />
        <${Field} label="Further wells" hint="For when the first is used up." value=${more} onValue=${setMore} />
      </div>
      <p>A worklist that is already out still has the old source, so download it again.</p>
    <//>
  `;
}
