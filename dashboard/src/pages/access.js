// The admin's page for tokens.

import { get, request, send } from "../api/client.js";
import { Card, Field, Form, Table } from "../ui/controls.js";
import { Confirm } from "../ui/dialog.js";
import { capital, moment } from "../ui/format.js";
import { useAction, useLoad } from "../ui/hooks.js";
import { useKept } from "../ui/kept.js";
import { html, useState } from "../ui/preact.js";
import { useTitle } from "../ui/route.js";
import { Empty, Failure, Loaded, Notice } from "../ui/states.js";

const BLANK = { name: "", team: "default", role: "station", expires_at: "" };
const ROLES = [
  ["viewer", "Viewer: reads"],
  ["station", "Station: also answers and uploads"],
  ["operator", "Operator: also starts, changes and deletes"],
];

export function Access() {
  /** @type {import("../ui/hooks.js").Load<Schemas["TokenList"]>} */
  const list = useLoad(() => get("tokens"), []);
  useTitle("Access");
  /** @param {Schemas["TokenList"]} list */
  function table({ tokens }) {
    if (tokens.length === 0) return html`<${Empty} title="No tokens yet">Make one for each person or robot.<//>`;
    const rows = tokens.toSorted((one, other) => one.team.localeCompare(other.team));
    return html`<${Table} columns=${["Holder", "Team", "Role", "Action"]}>
      ${rows.map((token) => html`<${Row} key=${token.id} token=${token} onRevoked=${list.reload} />`)}
    <//>`;
  }
  const teams = [...new Set(list.data?.tokens.map(({ team }) => team))];
  return html`
    <header class="heading"><h1>Access</h1></header>
    <div class="split">
      <div class="card flush"><${Loaded} from=${list}>${table}<//></div>
      <${NewToken} teams=${teams} onMade=${list.reload} />
    </div>
  `;
}

/** @param {{ token: Schemas["Token"], onRevoked: () => void }} props */
function Row({ token: { id, name, team, role, session, expires_at: end }, onRevoked }) {
  const revoke = () => request(`tokens/${id}`, { method: "DELETE" }).then(onRevoked);
  const life = end ? `${new Date(end) < new Date() ? "Expired" : "Until"} ${moment(end)}` : "Does not expire";
  return html`
    <tr>
      <td class="wide"><strong>${name}</strong><small>${life}</small></td>
      <td data-name="Team">${team}</td>
      <td>${capital(role)}${session && html`<small><a href="#/sessions/${session}">One session</a></small>`}</td>
      <td>
        <${Confirm} label="Revoke" title="Revoke the token of ${name}?" verb="Revoke it" danger action=${revoke}>
          <p>It stops working at once, and so does its link. What it recorded is kept.</p>
        <//>
      </td>
    </tr>
  `;
}

/** @param {{ teams: string[], onMade: () => void }} props */
function NewToken({ teams, onMade }) {
  const [draft, setDraft] = useKept("token", BLANK);
  const [made, setMade] = useState(/** @type {Schemas["IssuedToken"] | null} */ (null));
  const { onSubmit, busy, error } = useAction();
  /** @type {(name: keyof typeof BLANK, label: string, rest?: object) => Children} */
  const field = (name, label, rest) => {
    const onValue = (/** @type {string} */ value) => setDraft({ ...draft, [name]: value });
    return html`<${Field} name=${name} label=${label} value=${draft[name]} onValue=${onValue} ...${rest} />`;
  };
  async function make() {
    const { name, team, role, expires_at: day } = draft;
    const end = day ? new Date(`${day}T23:59:59`).toISOString() : null;
    setMade(await send("POST", "tokens", { name: name.trim(), team: team.trim(), role, expires_at: end }));
    setDraft({ ...draft, name: "" });
    onMade();
  }
  return html`
    <${Form} onSubmit=${onSubmit(make)}>
      <${Card} title="New token">
        ${field("name", "Name", { required: true, hint: "A person or a robot. The logs show it." })}
        ${field("team", "Team", { required: true, list: "teams", hint: "A team sees only its own sessions. A new name makes a new team." })}
        <datalist id="teams">${teams.map((team) => html`<option value=${team} />`)}</datalist>
        ${field("role", "Role", { options: ROLES })}
        ${field("expires_at", "Last day", { type: "date", hint: "Optional." })}
        <${Failure} error=${error} />
        <div><button class="primary" disabled=${busy}>Make token</button></div>
        ${made && html`<${Handover} ...${made} />`}
      <//>
    <//>
  `;
}

/** @param {Schemas["IssuedToken"]} props */
function Handover({ name, token }) {
  const select = (/** @type {{ currentTarget: HTMLInputElement }} */ event) => event.currentTarget.select();
  /** @type {(label: string, value: string) => Children} */
  const secret = (label, value) => html`<${Field} label=${label} value=${value} readonly onFocus=${select} />`;
  return html`
    <${Notice} tone="good" title="Hand this to ${name}">
      ${secret("Link, for a browser", new URL(`#token=${token}`, location.href).href)}
      ${secret("Secret, for a program", token)}
      <p>Neither is shown again. Whoever has one can act as ${name} until you revoke it.</p>
    <//>
  `;
}
