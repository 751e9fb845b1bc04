// Hints that arrive after the start.

import { HintFields, useHints } from "../forms/hints.js";
import { ReagentList, useReagents } from "../forms/reagents.js";
import { useSession } from "../session/current.js";
import { Card } from "../ui/controls.js";
import { Dialog, useDialog } from "../ui/dialog.js";
import { forget } from "../ui/kept.js";
import { html, useState } from "../ui/preact.js";

/** @type {import("../forms/session-picker.js").Chosen[]} */
const UNRELATED = [];

export function Hints() {
  const ask = useDialog();
  const [wasSaved, setWasSaved] = useState(false);
  const set = () => ask(html`<${NewHints} />`).then(setWasSaved);
  return html`
    <${Card} title="What you already know">
      <p class="muted">Traits, predictions and related studies steer the search. The overview shows how far.</p>
      <div class="row">
        <button onClick=${set}>Set the hints</button><span class="muted" role="status">${wasSaved && "Saved."}</span>
      </div>
    <//>
  `;
}

function NewHints() {
  const { path, change } = useSession();
  const kept = `${path} hints`;
  const list = useReagents(`${kept} reagents`);
  const known = useHints(kept, list, UNRELATED);
  const { hints = null } = known;
  const isReady = known.isReady && (!list.source.traits || Boolean(list.items));
  const save = () => change("PATCH", "", { hints }).then(() => forget(kept));
  return html`
    <${Dialog}
      title="Set the hints"
      verb=${hints || !isReady ? "Save hints" : "Remove all hints"}
      disabled=${!isReady}
      danger=${!hints && isReady}
      action=${save}
    >
      <${HintFields} ...${known}>${list.source.traits && html`<${ReagentList} ...${list} />`}<//>
      <p>These take the place of all earlier hints.</p>
    <//>
  `;
}
