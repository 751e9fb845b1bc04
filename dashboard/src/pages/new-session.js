// The form that starts a session, afresh or like an earlier one.

import { get, newKey, send } from "../api/client.js";
import { Bans } from "../forms/bans.js";
import { BLANK_DRAFT, toDraft, toSettings } from "../forms/draft.js";
import { Experiments, TableDrop, useExperiments } from "../forms/experiments.js";
import { Forecast, expectation } from "../forms/forecast.js";
import { HintFields, useHints } from "../forms/hints.js";
import { ReagentList, useReagents } from "../forms/reagents.js";
import { SettingsFields } from "../forms/settings-fields.js";
import { Sides } from "../forms/sides.js";
import { Card, Field, Form } from "../ui/controls.js";
import { titleOf } from "../ui/format.js";
import { useAction, useLoad } from "../ui/hooks.js";
import { forget, useKept } from "../ui/kept.js";
import { html, useMemo } from "../ui/preact.js";
import { useTitle } from "../ui/route.js";
import { Failure, Loaded } from "../ui/states.js";
import { useRole } from "../ui/user.js";

/** @typedef {{ session: Session, items: Schemas["Reagent"][] }} Model the study that is repeated */

/** @param {{ like?: string }} props */
export function NewSession({ like }) {
  const model = useLoad(async () => {
    if (!like) return null;
    const [session, { items }] = await Promise.all([
      get(`sessions/${like}?view=summary`),
      get(`sessions/${like}/items`),
    ]);
    return { session, items };
  }, []);
  useTitle("New session");
  return html`
    <header class="heading"><h1>${model.data ? `Repeat “${titleOf(model.data.session)}”` : "New session"}</h1></header>
    <${Loaded} from=${model}>${(/** @type {Model | null} */ model) => html`<${NewForm} model=${model} />`}<//>
  `;
}

/** @param {Model | null} model */
function startingFrom(model) {
  const settings = model?.session.settings;
  const draft = settings ? { ...toDraft(settings), name: `${titleOf(model.session)}, repeated` } : BLANK_DRAFT;
  const { forbidden = [], sides = [] } = settings ?? {};
  return { draft, forbidden, sides, team: model?.session.team ?? "", guess: "" };
}

/** @param {Model} model */
const listing = ({ session: { id, name, progress }, items }) => ({ id, name, progress, items: items.length });

/** @param {{ model: Model | null }} props */
function NewForm({ model }) {
  const kept = `new ${model?.session.id ?? "afresh"}`;
  const reagents = useReagents(`${kept} reagents`, model?.items);
  const { items } = reagents;
  const table = useExperiments(`${kept} experiments`, { items });
  const [form, setForm] = useKept(
    `${kept} settings`,
    useMemo(() => startingFrom(model), []),
  );
  const { draft, forbidden, team, guess } = form;
  const sides = reagents.sides ?? form.sides;
  const names = useMemo(() => items?.map(({ name }) => name) ?? [], [items]);
  const known = useHints(
    `${kept} hints`,
    reagents,
    useMemo(() => (model ? [listing(model)] : []), []),
  );
  const { hints } = known;
  const { onSubmit, busy, error } = useAction();
  const { observations } = table;
  const headers = useMemo(newKey, [items, observations, hints, form]);

  async function start() {
    const settings = toSettings(draft);
    // The form has no fields for the robot's set-up, which a repeat keeps.
    const sources = items === model?.items ? model?.session.settings.plate?.sources : undefined;
    const plate = settings.plate && { ...model?.session.settings.plate, sources, ...settings.plate };
    const body = {
      items,
      ...settings,
      plate,
      forbidden,
      sides,
      observations,
      hints,
      expected_edges: guess && items ? expectation(Number(guess), items.length, draft) : null,
      team: team.trim() || null,
    };
    const { id } = await send("POST", "sessions?view=summary", body, { headers });
    forget(kept);
    location.hash = `#/sessions/${id}/bench`;
  }

  const setBans = (/** @type {string[][]} */ forbidden) => setForm({ ...form, forbidden });
  const setSides = (/** @type {string[][]} */ sides) => setForm({ ...form, sides });
  return html`
    <${Form} class="split" onSubmit=${onSubmit(start)}>
      <div class="stack">
        <${Card} title="Reagents"><${ReagentList} ...${reagents} takesSides /><//>
        <${SettingsFields}
          draft=${draft}
          onEdit=${(/** @type {object} */ edit) => setForm({ ...form, draft: { ...draft, ...edit } })}
        />
        <${Bans}
          items=${names}
          forbidden=${forbidden}
          onForbid=${(/** @type {string[]} */ mixture) => setBans([...forbidden, mixture])}
          onAllow=${(/** @type {string[]} */ mixture) => setBans(forbidden.filter((other) => other !== mixture))}
        />
        <${Sides} items=${names} sides=${sides} onSides=${reagents.source.side ? undefined : setSides} />
        <${Card} title="Earlier experiments"><${TableDrop} ...${table} /><${Experiments} ...${table} /><//>
        <${Card} title="What you already know"><${HintFields} ...${known} /><//>
      </div>
      <div class="stack sticky">
        <${Forecast}
          names=${names}
          sides=${sides}
          draft=${draft}
          typed=${guess}
          onTyped=${(/** @type {string} */ guess) => setForm({ ...form, guess })}
        />
        ${useRole("admin") && html`<${Field} name="team" label="Team" placeholder="default" hint="Only its tokens see the session." value=${team} onValue=${(/** @type {string} */ team) => setForm({ ...form, team })} />`}
        <${Failure} error=${error} />
        <button
          class="primary large"
          disabled=${busy || !items || !known.isReady || (table.source.file && !observations)}
        >
          ${busy ? "Planning…" : "Start session"}
        </button>
        <small>The settings can be changed later, and no answer is lost.</small>
      </div>
    <//>
  `;
}
