// Chooses the page, by who is signed in and by the address.

import { get } from "./api/client.js";
import { onTokenChange, setToken, token } from "./api/token.js";
import { NewSession } from "./pages/new-session.js";
import { SessionPage } from "./pages/session.js";
import { Sessions } from "./pages/sessions.js";
import { SignIn, followSignInLink } from "./pages/sign-in.js";
import { useLoad } from "./ui/hooks.js";
import { html, render, useEffect, useState } from "./ui/preact.js";
import { useRoute } from "./ui/route.js";
import { Empty, Loaded } from "./ui/states.js";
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
  return html`
    <header class="top">
      <a class="brand" href="#/"><img src="assets/icon.svg" alt="" />hyperprobe</a>
      <nav aria-label="Main">
        ${!user?.session && html`<a href="#/">Sessions</a>`}
        <a href="docs/">API</a>
      </nav>
      ${user && html`<span class="who">${user.name}${user.role === "viewer" && " · read only"}</span>`}
      <button class="quiet" onClick=${() => setToken(null)}>Sign out</button>
    </header>
    <main>
      <${Loaded} from=${me}>${() => html`<${User.Provider} value=${user}><${Page} only=${user?.session} /><//>`}<//>
    </main>
  `;
}

/** @param {{ only?: string | null }} props `only` is the one session that the token sees */
function Page({ only }) {
  const [page, id = only, ...rest] = useRoute();
  const mayCreate = useRole("operator");
  if (id && (!page || page === "sessions")) return html`<${SessionPage} key=${id} id=${id} route=${rest} />`;
  if (!page) return html`<${Sessions} />`;
  if (page === "new" && mayCreate) return html`<${NewSession} />`;
  return html`<${Empty} title="There is no such page"><a href="#/">Back to the sessions</a><//>`;
}

async function start() {
  const linkError = await followSignInLink().catch((error) => error);
  render(html`<${App} linkError=${linkError} />`, document.body);
}

// A link pasted into an open tab does not load the page again.
addEventListener("hashchange", start);
await start();
