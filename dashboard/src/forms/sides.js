// Sides, such as baits and preys. No combination of two reagents from one side is sought.

import { Card, withValue } from "../ui/controls.js";
import { Confirm, Dialog, useDialog } from "../ui/dialog.js";
import { count, some } from "../ui/format.js";
import { Mixture } from "../ui/labels.js";
import { keyOf } from "../ui/names.js";
import { html, useRef, useState } from "../ui/preact.js";

const NAMED = 6;

/** @typedef {{ items: string[], sides: string[][], onSides?: (sides: string[][]) => unknown }} Props */

/** @param {number} at */
export const sideName = (at) => `Side ${at + 1}`;

/**
 * The sides with one replaced, added or, if it has no names, removed.
 * @param {Props} present
 * @param {string[] | undefined} old
 * @param {string[]} names
 */
function replaced({ items, sides }, old, names) {
  const at = old ? sides.findIndex((side) => keyOf(side) === keyOf(old)) : sides.length;
  if (at < 0) throw new Error("Someone has changed this side meanwhile. Go back, and look at it again.");
  const [known, taken] = [new Set(items), new Set(sides.toSpliced(at, 1).flat())];
  const quoted = (/** @type {string[]} */ names) => some(names.map((name) => JSON.stringify(name)));
  const [unknown, shared] = [names.filter((name) => !known.has(name)), names.filter((name) => taken.has(name))];
  if (unknown.length > 0) throw new Error(`Not among the reagents: ${quoted(unknown)}`);
  if (shared.length > 0) throw new Error(`On another side already: ${quoted(shared)}`);
  return sides.toSpliced(at, 1, ...(names.length > 0 ? [names] : []));
}

/** @param {Props} props without `onSides`, they come from a column of the list */
export function Sides(props) {
  const { items, sides, onSides } = props;
  const ask = useDialog();
  // A colleague may change another side while a dialog is open.
  const present = useRef(props);
  present.current = props;
  /** @type {(old: string[] | undefined, names: string[]) => unknown} */
  const save = (old, names) => present.current.onSides?.(replaced(present.current, old, names));
  /** @type {(title: string, side?: string[]) => unknown} */
  const edit = (title, side) =>
    ask(html`<${Side} title=${title} side=${side} onSave=${(/** @type {string[]} */ names) => save(side, names)} />`);
  /** @type {(side: string[], at: number) => Children} */
  const tools = (side, at) => html`
    <button type="button" onClick=${() => edit(sideName(at), side)}>Edit</button>
    <${Confirm} label="Remove" title="Remove this side?" verb="Remove it" action=${() => save(side, [])}>
      <p>Its reagents stay, and combinations among them are then sought too.</p>
    <//>
  `;
  /** @type {(side: string[], at: number) => Children} */
  const line = (side, at) => html`
    <div class="stack tight" role="group" aria-label=${sideName(at)} key=${keyOf(side)}>
      <div class="row">
        <span class="grow"><strong>${sideName(at)}</strong>, ${count(side.length, "reagent")}</span>
        ${onSides && tools(side, at)}
      </div>
      <${Mixture} items=${side} most=${NAMED} />
    </div>
  `;
  const add = html`<div>
    <button type="button" disabled=${items.length === 0} onClick=${() => edit("New side")}>Add a side</button>
  </div>`;
  return html`
    <${Card} title="Sides">
      <p class="muted">
        Such as baits and preys. Only combinations with at most one reagent from each side are sought.
      </p>
      ${sides.map(line)} ${onSides ? add : html`<small>They are read from the list's column of sides.</small>`}
    <//>
  `;
}

/** @param {{ title: string, side?: string[], onSave: (names: string[]) => unknown }} props */
function Side({ title, side = [], onSave }) {
  const [text, setText] = useState(side.join("\n"));
  const names = [...new Set(text.split("\n").map((line) => line.trim()))].filter(Boolean);
  return html`
    <${Dialog} title=${title} verb="Save side" disabled=${names.length === 0} action=${() => onSave(names)}>
      <textarea
        aria-label="Reagents on this side"
        rows="8"
        spellcheck=${false}
        placeholder="One name a line"
        value=${text}
        onInput=${withValue(setText)}
      />
      <p>They may still share a well. To keep reagents apart, forbid their mixture.</p>
    <//>
  `;
}
