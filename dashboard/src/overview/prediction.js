// What the answers so far imply about a mixture that nobody tested.

import { send } from "../api/client.js";
import { useSession } from "../session/current.js";
import { Experiment } from "../session/experiment.js";
import { Card } from "../ui/controls.js";
import { useLoad } from "../ui/hooks.js";
import { Picker } from "../ui/picker.js";
import { html, useState } from "../ui/preact.js";
import { Failure } from "../ui/states.js";

const CITED = 3;
const VERDICTS = {
  true: ["Yes.", "It holds a mixture that reacted."],
  false: ["No.", "It lies within a mixture that did not react."],
  null: ["Not known.", "The answers so far do not settle it."],
};

export function Prediction() {
  const { session, path } = useSession();
  const [picked, setPicked] = useState(/** @type {string[]} */ ([]));
  const { data, error } = useLoad(async () => {
    if (picked.length === 0) return null;
    /** @type {Schemas["Predictions"]} */
    const { predictions } = await send("POST", `${path}/predictions`, { pools: [picked] });
    return { ...predictions[0], pool: picked };
  }, [picked, session.version]);
  const prediction = data?.pool === picked ? data : null;
  const [verdict, reason] = prediction ? VERDICTS[`${prediction.answer}`] : [];
  return html`
    <${Card} title="Would this mixture react?">
      <${Picker}
        label="Reagents in the mixture"
        items=${session.settings.items}
        picked=${picked}
        onPicked=${setPicked}
      />
      <${Failure} error=${error} />
      ${verdict && html`<p role="status"><strong>${verdict}</strong> ${reason}</p>`}
      ${prediction?.evidence.slice(0, CITED).map((id) => html`<${Experiment} key=${id} id=${id} marked=${picked} />`)}
    <//>
  `;
}
