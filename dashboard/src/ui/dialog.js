// Forms over the page. They belong to the page as a whole, so one stays although the row that opened it goes.

import { useAction } from "./hooks.js";
import { createContext, html, useContext, useLayoutEffect, useRef, useState } from "./preact.js";
import { Failure } from "./states.js";

/** @typedef {{ key: number, dialog: Children, end: (isDone: boolean) => void }} Open */

const Asking = createContext(/** @type {(dialog: Children) => Promise<boolean>} */ (async () => false));
const Ending = createContext(/** @type {Open["end"]} */ (() => {}));

/** A function that shows a dialog, and says whether its action was carried out. */
export const useDialog = () => useContext(Asking);

/** @param {{ children: Children }} props */
export function Dialogs({ children }) {
  const [open, setOpen] = useState(/** @type {Open[]} */ ([]));
  const made = useRef(0);
  /** @param {Children} dialog */
  const ask = (dialog) =>
    new Promise((resolve) => {
      const key = made.current++;
      /** @param {boolean} isDone */
      function end(isDone) {
        setOpen((open) => open.filter((other) => other.key !== key));
        resolve(isDone);
      }
      setOpen((open) => [...open, { key, dialog, end }]);
    });
  return html`
    <${Asking.Provider} value=${useRef(ask).current}>
      ${children}${open.map(({ key, dialog, end }) => html`<${Ending.Provider} key=${key} value=${end}>${dialog}<//>`)}
    <//>
  `;
}

/**
 * It closes once `action` has succeeded, unless that gives false.
 * @param {{ title: string, verb: string, danger?: boolean, disabled?: boolean, action: () => unknown,
 *   children: Children }} props
 */
export function Dialog({ title, verb, danger, disabled, action, children }) {
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const end = useContext(Ending);
  const { onSubmit, busy, error } = useAction();
  useLayoutEffect(() => ref.current?.showModal(), []);
  const act = async () => (await action()) === false || ref.current?.close("done");
  return html`
    <dialog ref=${ref} aria-label=${title} onClose=${() => end(ref.current?.returnValue === "done")}>
      <form class="stack" onSubmit=${onSubmit(act)}>
        <h2>${title}</h2>
        ${children}
        <${Failure} error=${error} />
        <div class="row end">
          <button type="button" onClick=${() => ref.current?.close()}>Back</button>
          <button class=${danger ? "danger" : "primary"} disabled=${busy || disabled}>${verb}</button>
        </div>
      </form>
    </dialog>
  `;
}

/**
 * A button that asks before it acts.
 * @param {Parameters<typeof Dialog>[0] & { label: string }} props
 */
export function Confirm({ label, ...dialog }) {
  const ask = useDialog();
  return html`<button type="button" onClick=${() => ask(html`<${Dialog} ...${dialog} />`)}>${label}</button>`;
}
