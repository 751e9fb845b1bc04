// Chooses among the team's sessions.

import { get } from "../api/client.js";
import { Check, Search } from "../ui/controls.js";
import { count, titleOf } from "../ui/format.js";
import { useLoad, useSettled } from "../ui/hooks.js";
import { html, useState } from "../ui/preact.js";
import { Loaded } from "../ui/states.js";

const OFFERED = 20;

/** @typedef {Pick<Schemas["Listing"], "id" | "name" | "items" | "progress">} Chosen */

/** @param {{ chosen: Chosen[], onChosen: (sessions: Chosen[]) => void }} props */
export function SessionPicker({ chosen, onChosen }) {
  const [typed, setTyped] = useState("");
  const search = useSettled(typed.trim());
  /** @type {import("../ui/hooks.js").Load<Schemas["SessionPage"]>} */
  const page = useLoad(() => get("sessions", { search, limit: OFFERED }), [search]);
  /** @param {Chosen} session */
  function option(session) {
    const others = chosen.filter(({ id }) => id !== session.id);
    const label = `${titleOf(session)} (${count(session.items, "reagent")}, ${count(session.progress.answered, "experiment")})`;
    const onValue = (/** @type {boolean} */ checked) => onChosen(checked ? [...others, session] : others);
    return html`<${Check}
      key=${session.id}
      label=${label}
      checked=${others.length < chosen.length}
      onValue=${onValue}
    />`;
  }
  // One that is chosen stays in view, whatever the search.
  const list = (/** @type {Schemas["SessionPage"]} */ { sessions }) =>
    [...chosen.filter(({ id }) => !sessions.some((other) => other.id === id)), ...sessions].map(option);
  return html`
    <${Search} label="Find a session" value=${typed} onValue=${setTyped} />
    <div class="stack tight scroll short"><${Loaded} from=${page}>${list}<//></div>
  `;
}
