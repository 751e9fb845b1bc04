// The form that starts a session.

import { send } from "../api/client.js";
import { BLANK_DRAFT, toSettings } from "../forms/draft.js";
import { Forecast } from "../forms/forecast.js";
import { Reagents, useReagents } from "../forms/reagents.js";
import { SettingsFields } from "../forms/settings-fields.js";
import { useAction } from "../ui/hooks.js";
import { html, useMemo, useState } from "../ui/preact.js";
import { useTitle } from "../ui/route.js";
import { Failure } from "../ui/states.js";

export function NewSession() {
  const reagents = useReagents();
  const [draft, setDraft] = useState(BLANK_DRAFT);
  const { onSubmit, busy, error } = useAction();
  const { items } = reagents;
  // A second try with the same settings must not start a second session.
  const key = useMemo(() => crypto.getRandomValues(new Uint32Array(4)).join("-"), [items, draft]);
  useTitle("New session");

  async function start() {
    const body = { items, ...toSettings(draft) };
    const { id } = await send("POST", "sessions?view=summary", body, { "idempotency-key": key });
    location.hash = `#/sessions/${id}/bench`;
  }

  return html`
    <header class="heading"><h1>New session</h1></header>
    <form class="split" onSubmit=${onSubmit(start)}>
      <div class="stack">
        <${Reagents} ...${reagents} />
        <${SettingsFields} draft=${draft} onDraft=${setDraft} />
      </div>
      <div class="stack sticky">
        <${Forecast} items=${items?.length} draft=${draft} />
        <${Failure} error=${error} />
        <button class="primary large" disabled=${busy || !items}>${busy ? "Planning…" : "Start session"}</button>
        <small>All but the reagents can be changed later, and no answer is lost.</small>
      </div>
    </form>
  `;
}
