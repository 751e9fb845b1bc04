// How well each hint foretold what was found.

import { Card } from "../ui/controls.js";
import { percent } from "../ui/format.js";
import { html } from "../ui/preact.js";

/** @param {Schemas["HintReport"]} hint */
const line = ({ name, kind, auc }) => html`
  <li class="row">
    <span class="grow"
      >${kind === "session" ? html`<a href="#/sessions/${name}">Study ${name.slice(0, 8)}</a>` : name}</span
    >
    ${auc === null ? "Not known yet" : percent(auc)}
  </li>
`;

/** @param {{ hints: Schemas["HintReport"][] }} props */
export const Hints = ({ hints }) => html`
  <${Card} title="Hints">
    <ul class="stack tight">
      ${hints.map(line)}
    </ul>
    <small
      >How often each ranks a combination that reacts above a random one. 50% is chance, and near 0% it is good in
      reverse.</small
    >
  <//>
`;
