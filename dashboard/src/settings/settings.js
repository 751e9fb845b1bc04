// Changing course: settings, forbidden mixtures, earlier experiments, and the end of a session.

import { randomId, request } from "../api/client.js";
import { Bans } from "../forms/bans.js";
import { toDraft, toPatch } from "../forms/draft.js";
import { Experiments, TableDrop, useExperiments } from "../forms/experiments.js";
import { SettingsFields } from "../forms/settings-fields.js";
import { Sides } from "../forms/sides.js";
import { useSession } from "../session/current.js";
import { Card, Check, Form } from "../ui/controls.js";
import { Confirm } from "../ui/dialog.js";
import { count, number } from "../ui/format.js";
import { useAction } from "../ui/hooks.js";
import { useKept } from "../ui/kept.js";
import { html, useMemo, useState } from "../ui/preact.js";
import { Failure, Notice } from "../ui/states.js";
import { Hints } from "./hints.js";
import { usePatch } from "./review.js";

/** @type {Partial<import("../forms/draft.js").Draft>} */
const UNEDITED = {};

export function Settings() {
  const { items, forbidden, sides = [] } = useSession().session.settings;
  const patch = usePatch();
  const edit = (/** @type {string} */ field) => (/** @type {string[]} */ mixture) => patch({ [field]: [mixture] });
  return html`
    <div class="split">
      <${SettingsForm} />
      <div class="stack">
        <${Bans} items=${items} forbidden=${forbidden} onForbid=${edit("forbid")} onAllow=${edit("allow")} />
        <${Sides} items=${items} sides=${sides} onSides=${(/** @type {string[][]} */ sides) => patch({ sides })} />
        <${Observations} /><${Hints} /><${Ending} />
      </div>
    </div>
  `;
}

/** Holds only the fields that were edited, so every other follows the session. */
function SettingsForm() {
  const { session, path } = useSession();
  const apply = usePatch();
  const [edits, setEdits] = useKept(`${path} settings`, UNEDITED);
  const [wasSaved, setWasSaved] = useState(false);
  const { onSubmit, busy, error } = useAction();
  const saved = toDraft(session.settings);
  const draft = { ...saved, ...edits };
  const patch = toPatch(saved, draft);
  const isChanged = Object.keys(patch).length > 0;

  async function save() {
    if (!(await apply(patch))) return;
    setEdits((now) => (now === edits ? UNEDITED : now));
    setWasSaved(true);
  }

  /** @param {typeof edits} change */
  function edit(change) {
    const differs = (/** @type {[string, unknown]} */ [name, value]) => value !== Reflect.get(saved, name);
    setEdits(Object.fromEntries(Object.entries({ ...edits, ...change }).filter(differs)));
  }

  return html`
    <${Form} class="stack" onSubmit=${onSubmit(save)}>
      <${SettingsFields} draft=${draft} onEdit=${edit} />
      <${Failure} error=${error} />
      <div class="row">
        <button class="primary" disabled=${busy || !isChanged}>Save changes</button>
        ${isChanged && html`<button type="button" onClick=${() => setEdits(UNEDITED)}>Discard</button>`}
        <span class="muted" role="status"
          >${isChanged ? "Not saved yet." : wasSaved ? "Saved." : "Every answer is kept."}</span
        >
      </div>
    <//>
  `;
}

function Observations() {
  const { session, change } = useSession();
  const table = useExperiments(`sessions/${session.id} experiments`, { session: session.id });
  const [receipt, setReceipt] = useState("");
  const { run, busy, error } = useAction();
  const { observations, source } = table;
  const [areRepeats, setAreRepeats] = useState(false);
  // Without an id, a result that the session has already is not counted again.
  const batch = useMemo(randomId, [observations]);
  async function add() {
    const sent = (observations ?? []).map((one, at) => (areRepeats ? { ...one, id: `${batch} ${at}` } : one));
    /** @type {Schemas["State"]} */
    const { progress } = await change("POST", "/observations", { observations: sent });
    const added = Math.min(sent.length, progress.answered - session.progress.answered);
    const known = added < sent.length ? ` The session already had ${number(sent.length - added)}.` : "";
    setReceipt(`Added ${count(added, "experiment")} from ${source.file?.name}.${known}`);
    setAreRepeats(false);
    table.clear();
  }
  const actions = html`
    <${Check}
      label="These are new runs, even where the session has the same result"
      checked=${areRepeats}
      onValue=${setAreRepeats}
    />
    <small>Waiting experiments that they settle are withdrawn.</small>
    <div><button class="primary" disabled=${busy} onClick=${() => run(add)}>Add them</button></div>
  `;
  return html`
    <${Card} title="Earlier experiments">
      <${TableDrop} ...${table} /><${Experiments} ...${table} />
      <${Failure} error=${error} />
      ${observations && actions} ${receipt && !source.file && html`<${Notice} tone="good"><p>${receipt}</p><//>`}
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
        <${Confirm} label="${title} session" title="${title} this session?" verb=${verb} danger action=${action}>
          <p>${effect}</p>
        <//>
      </div>
    <//>
  `;
}
