// Changing course: settings, forbidden mixtures, earlier experiments, and the end of a session.

import { request, send } from "../api/client.js";
import { toDraft, toPatch } from "../forms/draft.js";
import { SettingsFields } from "../forms/settings-fields.js";
import { Card, Confirm, Dialog, FileDrop } from "../ui/controls.js";
import { capital, count, number } from "../ui/format.js";
import { useAction } from "../ui/hooks.js";
import { Combination } from "../ui/labels.js";
import { Picker } from "../ui/picker.js";
import { html, useState } from "../ui/preact.js";
import { Failure } from "../ui/states.js";
import { useSession } from "./current.js";

const BANS_SHOWN = 200;

export const Settings = () => html`
  <div class="split">
    <${SettingsForm} />
    <div class="stack"><${Forbidden} /><${Observations} /><${Ending} /></div>
  </div>
`;

function SettingsForm() {
  const { session, change } = useSession();
  const [saved, setSaved] = useState(() => toDraft(session.settings));
  const [draft, setDraft] = useState(saved);
  const [wasSaved, setWasSaved] = useState(false);
  const { onSubmit, busy, error } = useAction();
  const patch = toPatch(saved, draft);
  const isChanged = Object.keys(patch).length > 0;

  async function save() {
    await change("PATCH", "", patch);
    setSaved(draft);
    setWasSaved(true);
  }

  return html`
    <form class="stack" onSubmit=${onSubmit(save)}>
      <${SettingsFields} draft=${draft} onDraft=${setDraft} />
      <${Failure} error=${error} />
      <div class="row">
        <button class="primary" disabled=${busy || !isChanged}>Save changes</button>
        <span class="muted" role="status">${wasSaved && !isChanged ? "Saved." : "Every answer is kept."}</span>
      </div>
    </form>
  `;
}

function Forbidden() {
  const { session, change } = useSession();
  const { items, forbidden } = session.settings;
  const [picked, setPicked] = useState(/** @type {string[]} */ ([]));
  const { onSubmit, error } = useAction();
  const forbid = () => change("PATCH", "", { forbid: [picked] }).then(() => setPicked([]));
  /** @param {string[]} mixture */
  const ban = (mixture) => html`
    <li class="row" key=${JSON.stringify(mixture)}>
      <span class="grow"><${Combination} items=${mixture} /></span>
      <${Confirm}
        label="Allow"
        title="Allow this mixture again?"
        verb="Allow it"
        danger
        action=${() => change("PATCH", "", { allow: [mixture] })}
      >
        <p>The bench may then be asked to mix <${Combination} items=${mixture} />.</p>
      <//>
    </li>
  `;
  return html`
    <${Card} title="Forbidden mixtures">
      <p class="muted">No experiment ever holds the whole of one. Forbid a single reagent if it has run out.</p>
      ${
        forbidden.length > 0 &&
        html`<ul class="stack tight">
          ${forbidden.slice(-BANS_SHOWN).map(ban)}
        </ul>`
      }
      ${forbidden.length > BANS_SHOWN && html`<small>These are the newest of ${number(forbidden.length)}.</small>`}
      <form class="stack tight" onSubmit=${onSubmit(forbid)}>
        <${Picker} label="Reagents never to mix" items=${items} picked=${picked} onPicked=${setPicked} />
        <${Failure} error=${error} />
        <div><button disabled=${picked.length === 0}>Forbid</button></div>
      </form>
    <//>
  `;
}

function Observations() {
  const { change } = useSession();
  const [table, setTable] = useState(/** @type {Schemas["ImportedObservations"] | null} */ (null));
  const { run, error } = useAction();
  const read = (/** @type {File} */ file) => run(() => send("POST", "imports/observations", file).then(setTable));
  /** @param {Schemas["ImportedObservations"]} table */
  const confirm = ({ observations, notes }) => html`
    <${Dialog}
      title="Add ${count(observations.length, "experiment")}?"
      verb="Add them"
      action=${() => change("POST", "/observations", { observations })}
      onClose=${() => setTable(null)}
    >
      <p>They count like any other answer, and will not be asked for again.</p>
      ${notes.map((note) => html`<small>${capital(note)}</small>`)}
    <//>
  `;
  return html`
    <${Card} title="Earlier experiments">
      <p class="muted">
        A table with a row each: a column “answer”, and the reagents by name or as columns of 0 and 1.
      </p>
      <${FileDrop} label="Choose a table" onFile=${read} />
      <${Failure} error=${error} />
      ${table && confirm(table)}
    <//>
  `;
}

function Ending() {
  const { session, path, change } = useSession();
  const hasEnded = session.status === "complete" || session.status === "cancelled";
  const remove = () => request(path, { method: "DELETE" }).then(() => (location.hash = "#/"));
  const cancel = () => change("POST", "/cancel", {});
  const [title, verb, action, effect] = hasEnded
    ? ["Delete", "Delete for good", remove, "Removes the session with all its answers. This cannot be undone."]
    : ["Cancel", "Stop the search", cancel, "Stops the search for good. The answers and the result so far are kept."];
  return html`
    <${Card} title="End">
      <p class="muted">${effect}</p>
      <div>
        <${Confirm}
          key=${title}
          label="${title} session"
          title="${title} this session?"
          verb=${verb}
          danger
          action=${action}
        >
          <p>${effect}</p>
        <//>
      </div>
    <//>
  `;
}
