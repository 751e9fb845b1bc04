// Signing in, roles, and names that look like markup.

import assert from "node:assert/strict";
import { button, card, confirmed, field, openTab, sees, signIn } from "./support/browser.js";
import { create, play, spelt } from "./support/lab.js";
import { scenario } from "./support/scenario.js";
import { ADMIN, launch } from "./support/server.js";

scenario("a token is checked, kept out of URLs, and forgotten", { provokes: /401/ }, async ({ page, base }) => {
  const addresses = [];
  page.on("request", (request) => addresses.push(request.url()));
  await page.goto(base);
  await page.getByLabel("Token").fill("not-the-token");
  await button(page, "Sign in").click();
  await page.getByRole("alert").getByText(/token/).waitFor();
  await signIn(page);
  await page.reload();
  await button(page, "Sign out").click();
  await page.getByLabel("Token").waitFor();
  assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length), 0);
  assert.ok([...addresses, page.url()].every((address) => !address.includes(ADMIN)));
});

scenario(
  "the demo's link opens its study once, and signing out revokes its token",
  { provokes: /401/ },
  async ({ page, visit }) => {
    const demo = await launch(["demo", "--pace", "0"]);
    try {
      await visit(demo.address);
      await page.getByRole("heading", { name: /^Demo/ }).waitFor();
      assert.doesNotMatch(page.url(), /sign-in/);
      await sees(page, /Testing every combination once would take [\d,]+, about \d+ times as many/);
      const headers = { authorization: `Bearer ${await page.evaluate(() => Object.values(localStorage)[0])}` };
      const status = async () => (await fetch(new URL("me", demo.address), { headers })).status;
      assert.equal(await status(), 200);
      await button(page, "Sign out").click();
      await page.getByLabel("Token").waitFor();
      assert.equal(await status(), 401);
      await visit(demo.address);
      await sees(page, "The sign-in link is unknown, used or expired");
    } finally {
      await page.goto("about:blank");
      await demo.kill("SIGTERM");
    }
  },
);

scenario(
  "a viewer's token is a wall display until it is revoked",
  { provokes: /401/ },
  async ({ page, server, enter }) => {
    const path = await create(server);
    await play(server, path, { isEnough: ({ edges }) => edges === 1 });
    const wall = await server.call("tokens", {
      name: "wall",
      team: "default",
      role: "viewer",
      session: path.split("/")[1],
    });
    await enter("", wall.token);
    await confirmed(page, 1);
    await openTab(page, "History");
    await sees(page, "#1");
    assert.equal(await button(page, /^Amend/).count(), 0);
    await openTab(page, "Bench");
    await card(page, /^Experiment #/).waitFor();
    assert.deepEqual(await page.getByRole("button").allInnerTexts(), ["Sign out"]);
    assert.equal(await page.getByRole("link", { name: "Settings" }).count(), 0);

    await server.call(`tokens/${wall.id}`, undefined, "DELETE");
    await play(server, path);
    await page.getByLabel("Token").waitFor();
  },
);

scenario(
  "a token is made, handed over as a link, and revoked",
  { provokes: /401/ },
  async ({ page, server, enter, join }) => {
    await create(server, { name: "Ours", team: "enzymes" });
    await create(server, { name: "Theirs" });
    await enter("access");
    await field(page, "Name").fill("bench 2");
    await field(page, "Team").fill("enzymes");
    await field(page, "Role").selectOption("operator");
    await button(page, "Make token").click();
    const other = await join(await field(page, "Link, for a browser").inputValue());
    await sees(other, "bench 2 · team enzymes");
    await other.getByRole("link", { name: "Ours" }).waitFor();
    assert.equal(await other.getByRole("link", { name: /Theirs|Access/ }).count(), 0);
    assert.doesNotMatch(other.url(), /token/);

    await other.getByRole("link", { name: "New session" }).click();
    await field(other, "Reagent list").fill("urea\nwater");
    await field(other, "Name").fill("Half done");
    await sees(other, "With hyperprobe");
    await page
      .getByRole("row", { name: /bench 2.*enzymes Operator/ })
      .getByRole("button")
      .click();
    await button(page, "Revoke it").click();
    await sees(page, "No tokens yet");
    await other.reload();
    await sees(other, "What you typed is kept");
    await signIn(other);
    await sees(other, "2 reagents");
    assert.equal(await field(other, "Name").inputValue(), "Half done");
  },
);

scenario("names with markup show as text, under a strict policy", {}, async ({ page, server, enter, base }) => {
  const items = ["<img src=x onerror=alert(1)>", '"><b>bold</b>', "</svg><b>&amp;", "__proto__", "${1}"];
  const [name, edges] = ["<script>alert(1)</script>", [items.slice(0, 2), items.slice(2, 4)]];
  const path = await create(server, { name, items });
  await play(server, path, { edges });
  const isAllText = async () => assert.equal(await page.locator("main :is(img, b, script)").count(), 0);

  await enter("");
  await page.getByRole("link", { name }).click();
  assert.deepEqual(await confirmed(page, 2), spelt(edges));
  await page.locator(".network text", { hasText: items[2] }).waitFor();
  await isAllText();
  await page.getByLabel("Matrix").check();
  await button(page, edges[0].join(" + ")).click();
  await card(page, "Proof").getByRole("listitem").getByText(items[0]).first().waitFor();
  await isAllText();
  await openTab(page, "History");
  await page.getByRole("table").getByText(items[1]).first().waitFor();
  await isAllText();

  const policy = (await fetch(base)).headers.get("content-security-policy");
  assert.match(policy, /default-src 'none'; script-src 'self';.*require-trusted-types-for 'script'/);
  assert.doesNotMatch(policy, /unsafe|\*|data:/);
});

scenario("a file is sent again only if it has changed", { direct: true }, async ({ base }) => {
  const main = `${base}assets/main.js`;
  const tag = (await fetch(main)).headers.get("etag");
  const statusFor = async (address, seen) => (await fetch(address, { headers: { "if-none-match": seen } })).status;
  assert.equal(await statusFor(main, tag), 304);
  assert.equal(await statusFor(main, '"older"'), 200);
  assert.equal(await statusFor(`${base}assets/missing.js`, tag), 404);
});
