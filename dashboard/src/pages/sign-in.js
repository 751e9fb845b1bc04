// Signing in, with a token or by the single-use link.

import { request } from "../api/client.js";
import { setToken, whyLapsed } from "../api/token.js";
import { Check, Field } from "../ui/controls.js";
import { forget } from "../ui/kept.js";
import { capital } from "../ui/format.js";
import { useAction } from "../ui/hooks.js";
import { html, useState } from "../ui/preact.js";
import { useTitle } from "../ui/route.js";
import { Failure, Notice } from "../ui/states.js";

/** Signs in with the link's code or token, and takes that out of the address and the history. */
export async function followSignInLink() {
  const link = new URLSearchParams(location.hash.startsWith("#/") ? "" : location.hash.slice(1));
  const [code, secret, session] = ["sign-in", "token", "session"].map((name) => link.get(name));
  if (!code && !secret) return;
  history.replaceState(null, "", session ? `#/sessions/${session}` : "#/");
  if (code) setToken((await (await request("sign-in", { method: "POST", secret: code })).json()).token, true);
  else if (secret) await request("me", { secret }).then(() => setToken(secret, true));
}

/** Fails, and stays signed in, if the server could not revoke the link's token. */
export async function signOut() {
  await request("sign-out", { method: "POST" });
  forget();
  setToken(null);
}

/** @param {{ linkError?: Error }} props */
export function SignIn({ linkError }) {
  const [secret, setSecret] = useState("");
  const [lasting, setLasting] = useState(false);
  const { onSubmit, busy, error } = useAction();
  useTitle("Sign in");

  async function signIn() {
    await request("me", { secret: secret.trim() });
    setToken(secret.trim(), lasting);
  }

  return html`
    <main class="sign-in">
      <form class="card stack" onSubmit=${onSubmit(signIn)}>
        <h1 class="brand"><img src="assets/icon.svg" alt="" />hyperprobe</h1>
        <p class="muted">Finds every reacting combination in the fewest experiments.</p>
        ${whyLapsed() && html`<${Notice} title=${capital(whyLapsed())}><p>Sign in again. What you typed is kept.</p><//>`}
        <${Field}
          label="Token"
          type="password"
          required
          autofocus
          pattern="[ -~]+"
          value=${secret}
          onValue=${setSecret}
          hint="Ask your admin for one. On a terminal, the server prints a link that signs you in."
        />
        <${Check} label="Stay signed in on this device" checked=${lasting} onValue=${setLasting} />
        <${Failure} error=${error ?? linkError} />
        <button class="primary" disabled=${busy}>Sign in</button>
      </form>
    </main>
  `;
}
