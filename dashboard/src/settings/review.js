// A change of settings that would withdraw experiments is put to the person first, since they may be on the bench.

import { send } from "../api/client.js";
import { useSession } from "../session/current.js";
import { Dialog, useDialog } from "../ui/dialog.js";
import { count, some } from "../ui/format.js";
import { html } from "../ui/preact.js";

const NAMED = 96;

/** A function that applies a patch, and gives false if the person thought better of it. */
export function usePatch() {
  const { path, change } = useSession();
  const ask = useDialog();
  return async (/** @type {object} */ patch) => {
    /** @type {Schemas["Preview"]} */
    const { withdrawn } = await send("POST", `${path}/preview`, patch);
    const apply = () => change("PATCH", "", patch).then(() => true);
    return withdrawn.length > 0 ? ask(html`<${Review} withdrawn=${withdrawn} action=${apply} />`) : apply();
  };
}

/** @param {Schemas["Preview"] & { action: () => unknown }} props */
function Review({ withdrawn, action }) {
  /** @param {number} round */
  function line(round) {
    const own = withdrawn.filter((query) => query.round === round);
    const places = own.map(({ id, well }) => well ?? `#${id}`);
    return html`<p><strong>${own[0].well ? "Plate" : "Round"} ${round}:</strong> ${some(places, NAMED)}</p>`;
  }
  return html`
    <${Dialog}
      title="This withdraws ${count(withdrawn.length, "waiting experiment")}"
      verb="Withdraw and save"
      danger
      action=${action}
    >
      ${[...new Set(withdrawn.map(({ round }) => round))].map(line)}
      <p>
        A worklist that is already out still has them. Stop whoever is mixing, and download it again. If one has been
        run already, its result still counts.
      </p>
    <//>
  `;
}
