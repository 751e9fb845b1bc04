// Sessions that start from others: one from another server's file, or several merged.

import { get, newKey, send } from "../api/client.js";
import { Check, Field, FileDrop, Search } from "../ui/controls.js";
import { Dialog, useDialog } from "../ui/dialog.js";
import { count, titleOf } from "../ui/format.js";
import { useLoad, useSettled } from "../ui/hooks.js";
import { html, useMemo, useState } from "../ui/preact.js";
import { Loaded } from "../ui/states.js";

const OFFERED = 20;

/** @param {{ id: string }} session */
const open = ({ id }) => (location.hash = `#/sessions/${id}`);

export function Import() {
  const ask = useDialog();
  return html`<button onClick=${() => ask(html`<${Importing} />`)}>Import</button>`;
}

export function Merge() {
  const ask = useDialog();
  return html`<button onClick=${() => ask(html`<${Merging} />`)}>Merge</button>`;
}

function Importing() {
  const [file, setFile] = useState(/** @type {File | null} */ (null));
  const headers = useMemo(newKey, [file]);
  const action = () => file && send("POST", "sessions/import", file, { headers }).then(open);
  return html`
    <${Dialog} title="Import a session" verb="Import it" disabled=${!file} action=${action}>
      <p>Take the file that “Whole session” saves on a study's overview. The study carries on where it was.</p>
      <${FileDrop} label="Choose a session's file" onFile=${setFile}>${file && html`<strong>${file.name}</strong>`}<//>
    <//>
  `;
}

function Merging() {
  const [chosen, setChosen] = useState(/** @type {Schemas["Listing"][]} */ ([]));
  const [name, setName] = useState("");
  const headers = useMemo(newKey, [chosen, name]);
  const body = { sessions: chosen.map(({ id }) => id), name: name.trim() || null };
  const action = () => send("POST", "sessions/merge?view=summary", body, { headers }).then(open);
  return html`
    <${Dialog} title="Merge sessions" verb="Merge them" disabled=${chosen.length < 2} action=${action}>
      <p>
        A new session starts with all their answers, matching reagents by name. It keeps every ban and the lowest limit
        on a mixture, and has no plate or budget. They stay as they are.
      </p>
      <${SessionPicker} chosen=${chosen} onChosen=${setChosen} />
      <${Field} name="name" label="Name of the new session" placeholder="Optional" value=${name} onValue=${setName} />
    <//>
  `;
}

/** @param {{ chosen: Schemas["Listing"][], onChosen: (sessions: Schemas["Listing"][]) => void }} props */
export function SessionPicker({ chosen, onChosen }) {
  const [typed, setTyped] = useState("");
  const search = useSettled(typed.trim());
  /** @type {import("../ui/hooks.js").Load<Schemas["SessionPage"]>} */
  const page = useLoad(() => get("sessions", { search, limit: OFFERED }), [search]);
  /** @param {Schemas["Listing"]} session */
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
