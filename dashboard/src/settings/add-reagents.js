// Reagents that join a session, also after its end.

import { ReagentList, useReagents } from "../forms/reagents.js";
import { sideName } from "../forms/sides.js";
import { useSession } from "../session/current.js";
import { Field } from "../ui/controls.js";
import { Dialog } from "../ui/dialog.js";
import { count, some } from "../ui/format.js";
import { forget } from "../ui/kept.js";
import { html, useState } from "../ui/preact.js";
import { usePatch } from "./review.js";

const NAMED = 2;

/** @param {{ onAdded: (receipt: string) => void }} props */
export function AddReagents({ onAdded }) {
  const { session, path } = useSession();
  const { sides = [] } = session.settings;
  const patch = usePatch();
  const kept = `${path} added reagents`;
  const list = useReagents(kept);
  const { items = [] } = list;
  // A side is known by its first reagent, since a colleague may remove one before it.
  const [beside, setBeside] = useState("");

  async function add() {
    const joined = sides.map((side) => (side.includes(beside) ? [...side, ...items.map(({ name }) => name)] : side));
    if (!(await patch({ add_items: items, sides: beside ? joined : undefined }))) return false;
    forget(kept);
    onAdded(`Added ${count(items.length, "reagent")}.`);
  }

  const options = [["", "None"], ...sides.map((side, at) => [side[0], `${sideName(at)}: ${some(side, NAMED)}`])];
  return html`
    <${Dialog} title="Add reagents" verb="Add to the study" disabled=${items.length === 0} action=${add}>
      <${ReagentList} ...${list} />
      ${sides.length > 0 && html`<${Field} label="Their side" options=${options} value=${beside} onValue=${setBeside} />`}
      <p>Every answer is kept, and only what is new is searched. A reagent cannot be removed again, only forbidden.</p>
    <//>
  `;
}
