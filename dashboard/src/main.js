// Chooses the page, by who is signed in and by the address.

import { get } from "./api/client.js";
import { onTokenChange, setToken, token } from "./api/token.js";
import { Unsaved } from "./bench/unsaved.js";
import { Access } from "./pages/access.js";
import { NewSession } from "./pages/new-session.js";
import { SessionPage } from "./pages/session.js";
import { Sessions } from "./pages/sessions.js";
import { SignIn, followSignInLink, signOut } from "./pages/sign-in.js";
import { Dialogs } from "./ui/dialog.js";
import { useAction, useLoad } from "./ui/hooks.js";
import { html, render, useEffect, useState } from "./ui/preact.js";
import { useRoute } from "./ui/route.js";
import { Empty, Failure, Loaded } from "./ui/states.js";
import { User, useRole } from "./ui/user.js";

/** @param {{ linkError?: Error }} props */
function App({ linkError }) {
  const [secret, setSecret] = useState(token);
  useEffect(() => onTokenChange(() => setSecret(token())), []);
  return secret ? html`<${Shell} key=${secret} />` : html`<${SignIn} linkError=${linkError} />`;
}

function Shell() {
  const me = useLoad(() => /** @type {Promise<Schemas["Token"]>} */ (get("me")), []);
  const user = me.data;
  const leaving = useAction();
  return html`
    <header class="top">
      <a class="brand" href="#/" aria-label="hyperprobe"><img src="assets/icon.svg" alt="" /><span>hyperprobe</span></a>
      <nav aria-label="Main">
        ${!user?.session && html`<a href="#/">Sessions</a>`}
        ${user?.role === "admin" && html`<a href="#/access">Access</a>`}
        <a href="docs/">API</a>
      </nav>
      ${user && html`<span class="who">${describe(user)}</span>`}
      <button class="quiet" onClick=${() => leaving.run(signOut)}>Sign out</button>
    </header>
    <main>
      <${Failure} error=${leaving.error}>
        <p>You are still signed in.</p>
        <button onClick=${() => setToken(null)}>Forget the token on this device</button>
      <//>
      <${Loaded} from=${me}>${() => html`<${User.Provider} value=${user}><${Page} only=${user?.session} /><//>`}<//>
      <${Unsaved} />
    </main>
  `;
}

/** @param {Schemas["Token"]} user */
const describe = ({ name, team, role }) =>
  [name, role === "admin" ? "every team" : `team ${team}`, role === "viewer" && "read only"]
    .filter(Boolean)
    .join(" · ");

/** @param {{ only?: string | null }} props `only` is the one session that the token sees */
function Page({ only }) {
  const [page, id = only, ...rest] = useRoute();
  const [mayCreate, isAdmin] = [useRole("operator"), useRole("admin")];
  if (id && (!page || page === "sessions")) return html`<${SessionPage} key=${id} id=${id} route=${rest} />`;
  if (!page) return html`<${Dialogs} key="list"><${Sessions} /><//>`;
  if (page === "new" && mayCreate) return html`<${Dialogs} key="new ${id}"><${NewSession} like=${id} /><//>`;
  if (page === "access" && isAdmin) return html`<${Dialogs} key="access"><${Access} /><//>`;
  return html`<${Empty} title="There is no such page"><a href="#/">Back to the sessions</a><//>`;
}

async function start() {
  const linkError = await followSignInLink().catch((error) => error);
  render(html`<${App} linkError=${linkError} />`, document.body);
}

// A link pasted into an open tab does not load the page again.
addEventListener("hashchange", start);
await start();
