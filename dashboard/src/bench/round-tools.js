// What stands around a round: the way to the others, its files, and giving it up.

import { send } from "../api/client.js";
import { useLive, useSession } from "../session/current.js";
import { Downloads } from "../session/downloads.js";
import { Card, Field, FileDrop } from "../ui/controls.js";
import { Confirm, Dialog, useDialog } from "../ui/dialog.js";
import { count, number } from "../ui/format.js";
import { html, useState } from "../ui/preact.js";
import { useRole } from "../ui/user.js";

const ROUNDS_SHOWN = 24;
const SHEETS = { "Bench sheet": "html", CSV: "csv", Excel: "xlsx" };
const ON_PLATES = { "Sheet by well": "html&by=well", Echo: "echo", Tecan: "tecan", Opentrons: "opentrons" };

/** @param {{ shown?: number }} props */
export function Rounds({ shown }) {
  const { link } = useSession();
  /** @type {import("../ui/hooks.js").Load<Schemas["RoundPage"]>} */
  const { data } = useLive("/rounds", { order: "newest", limit: ROUNDS_SHOWN });
  // Single experiments that are done belong in the history.
  const rounds = (data?.rounds ?? []).filter(
    ({ plate, queries, pending, round }) => plate || queries > 1 || (pending && shown && round > shown),
  );
  /** @param {Schemas["RoundRecord"]} record */
  const tab = ({ round, plate, pending }) => html`
    <a class="button" href=${link(`bench/${round}`)} aria-current=${round === shown}>
      ${plate ? "Plate" : "Round"} ${round} ${pending > 0 && html`<span class="pill">${number(pending)} waiting</span>`}
    </a>
  `;
  const older = data?.next && html`<a href=${link("history", { view: "rounds" })}>Older</a>`;
  return rounds.length > 0 && html`<nav class="rounds row tight" aria-label="Rounds">${rounds.map(tab)}${older}</nav>`;
}

/** @param {{ round: Round, onFile: (file: File) => void, onUndone: (receipt: string) => void }} props */
export function RoundFiles({ round, onFile, onUndone }) {
  const formats = Object.entries({ ...SHEETS, ...(round.plate && ON_PLATES) });
  const worklists = formats.map(([label, format]) => [label, `/rounds/${round.round}/worklist?format=${format}`]);
  const results = html`
    <${Card} title="Results">
      <p class="muted">A reader's export or a filled-in worklist, with a preview before anything is recorded.</p>
      ${useRole("station") && html`<${FileDrop} label="Choose a results file" onFile=${onFile} />`}
      ${round.uploads > 0 && html`<${Uploaded} round=${round} onUndone=${onUndone} />`}
    <//>
  `;
  return html`
    <div class="cards">
      <${Card} title="Worklists">
        <p class="muted">What to pipette, for a person or a robot.</p>
        <${Downloads} files=${worklists} />
      <//>
      ${results}
    </div>
  `;
}

/** @param {{ round: Round, onUndone: (receipt: string) => void }} props */
function Uploaded(props) {
  const { threshold } = props.round;
  const ask = useDialog();
  return html`
    <p>${threshold ? `Recorded from a file, with ${threshold}.` : "Recorded from a file."}</p>
    ${useRole("operator") && html`<div><button onClick=${() => ask(html`<${Undo} ...${props} />`)}>Undo upload</button></div>`}
  `;
}

/** @param {Parameters<typeof Uploaded>[0]} props */
function Undo({ round: { round }, onUndone }) {
  const { change } = useSession();
  const [reason, setReason] = useState("");
  async function undo() {
    await change("POST", `/rounds/${round}/results/undo`, { reason });
    onUndone(`The last upload for round ${round} is undone.`);
  }
  return html`
    <${Dialog} title="Undo the last upload for round ${round}?" verb="Undo it" danger action=${undo}>
      <p>
        Its experiments get back the answers that they had before, or wait again. Later rounds that have no answer yet
        are withdrawn, even if their worklists are out. The file can then go to another round.
      </p>
      <${Field} name="reason" label="Reason" required value=${reason} onValue=${setReason} />
    <//>
  `;
}

/** @param {{ round: Round, onDone: (receipt: string) => void }} props */
export function Withdraw({ round: { round, pending }, onDone }) {
  const { path, reload } = useSession();
  async function withdraw() {
    await send("POST", `${path}/rounds/${round}/withdraw?view=summary`, {});
    onDone(`Round ${round} is withdrawn.`);
    reload();
  }
  return (
    useRole("operator") &&
    pending > 0 &&
    html`
      <${Confirm}
        label="Withdraw"
        title="Withdraw round ${round}?"
        verb="Withdraw and plan again"
        danger
        action=${withdraw}
      >
        <p>This gives up ${count(pending, "unanswered experiment")}. A result that comes in later still counts.</p>
      <//>
    `
  );
}
