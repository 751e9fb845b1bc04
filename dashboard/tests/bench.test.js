// An answer lands on the mixture that the person saw, or nowhere.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { button, field, openTab, ready, sees, signIn } from "./support/browser.js";
import { answersOf, create, play } from "./support/lab.js";
import { scenario } from "./support/scenario.js";

const PLATE = { items: 200, max_pool_size: 10, plate: { wells: 96 } };
/** Route it before the page opens: a request just after `page.route` on an open page can slip through. */
const ANSWER = /\/answer\?/;

/** Two presses at one instant, however slow the machine is. */
const pressTwice = (page, key) =>
  page.evaluate(async (key) => {
    for (const event of [1, 2].map(() => new KeyboardEvent("keydown", { key }))) {
      dispatchEvent(event);
      await new Promise(requestAnimationFrame);
    }
  }, key);

scenario("a mixture that a colleague answers stays until it is acknowledged", {}, async ({ page, server, enter }) => {
  const path = await create(server);
  await enter(`${path}/bench`);
  await ready(page, "Experiment #1");
  await server.call(`${path}/answer`, { query_id: 1, answer: false });
  await sees(page, "#1 was answered elsewhere, as no.");
  await page.keyboard.press("y");
  await sees(page, "Not stored: yes.");
  await button(page, "Continue").click();
  await ready(page, "Experiment #2");
  assert.deepEqual(await answersOf(server, path, 2), [false, null]);
});

scenario(
  "a refused answer stays in view when the study completes",
  { provokes: /409/ },
  async ({ page, server, enter }) => {
    const path = await create(server, { items: ["bleach", "HCl"] });
    await page.route(ANSWER, (route) => play(server, path, { edges: [] }).then(() => route.continue()));
    await enter(`${path}/bench`);
    await ready(page, "Experiment #1");
    await page.keyboard.press("y");
    await page.locator(".badge.complete").waitFor();
    await openTab(page, "Overview");
    await sees(page, "Not stored: yes for #1. Experiment #1 was answered no, not yes");
  },
);

scenario(
  "a lost reply is reconciled, and the retry is not stored on the next mixture",
  { provokes: /net::ERR/ },
  async ({ page, server, enter }) => {
    const path = await create(server);
    await page.route(ANSWER, (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await enter(`${path}/bench`);
    await ready(page, "Experiment #1");
    await page.keyboard.press("n");
    await sees(page, "Check your last answer");
    await page.keyboard.press("n");
    await sees(page, "Not stored: no. The bench had halted at #1.");
    await page.keyboard.press("c");
    await ready(page, "Experiment #2");
    assert.deepEqual(await answersOf(server, path, 2), [false, null]);
  },
);

scenario("a save that hangs says so, and is sent again", {}, async ({ page, server, enter }) => {
  const path = await create(server);
  await page.route(ANSWER, () => {}, { times: 1 });
  await enter(`${path}/bench`);
  await ready(page, "Experiment #1");
  await page.keyboard.press("n");
  await sees(page, "Not saved yet: no for #1");
  await sees(page, "Reconnecting…");
  await button(page, "Continue").click();
  await ready(page, "Experiment #2");
  assert.deepEqual(await answersOf(server, path, 2), [false, null]);
});

for (const direct of [true, false]) {
  const name = `an answer outlives a restart, ${direct ? "with no proxy" : "behind a proxy"}`;
  scenario(name, { direct, provokes: /net::ERR|502/ }, async ({ page, server, enter }) => {
    const path = await create(server);
    await enter(`${path}/bench`);
    await ready(page, "Experiment #1");
    await server.kill();
    await sees(page, "Reconnecting…");
    await button(page, /^No /).click();
    await sees(page, "Not saved yet: no for #1");
    await server.revive();
    await sees(page, /^Live$/);
    await button(page, "Continue").click();
    await ready(page, "Experiment #2");
    assert.deepEqual(await answersOf(server, path, 2), [false, null]);
  });
}

scenario("typing down a plate keeps up with a slow server", {}, async ({ page, server, enter }) => {
  const path = await create(server, PLATE);
  await page.route(ANSWER, (route) => sleep(500).then(() => route.continue()));
  await enter(`${path}/bench`);
  await ready(page, "Well A1");
  await sees(page, /Its label is plate-\w{8}-R1/);
  const typed = Array.from({ length: 36 }, (_, at) => at % 5 === 1);
  for (const yes of typed) await page.keyboard.press(yes ? "y" : "n").then(() => sleep(400));
  await sees(page, "36 of 96 answered");
  assert.deepEqual(await answersOf(server, path, 37), [...typed, null]);
});

scenario(
  "a press too soon, or a skipped well, halts the bench and shifts nothing",
  {},
  async ({ page, server, enter }) => {
    const path = await create(server, { ...PLATE, plate: { wells: 96, blanks: ["A3"] } });
    await enter(`${path}/bench`);
    await ready(page, "Well A1");
    await pressTwice(page, "n");
    await sees(page, "The next answer is for well A2.");
    await sleep(300);
    await page.keyboard.press("y");
    await sees(page, "Not stored: yes. The bench had halted at well A2.");
    await page.keyboard.press("c");
    await ready(page, "Well A2");
    await page.keyboard.press("f");
    await sees(page, "The next to answer is well A4.");
    await sees(page, "2 of 95 answered");
    assert.deepEqual(await answersOf(server, path, 3), [false, "failed", null]);
  },
);

scenario("two people on one plate are sent apart", {}, async ({ page, server, enter, join }) => {
  const path = await create(server, PLATE);
  await enter(`${path}/bench`);
  const other = await join(page.url());
  await signIn(other);
  await Promise.all([page, other].map((page) => ready(page, "Well A1")));
  await page.keyboard.press("n");
  await button(other, "Continue").click();
  await Promise.all([ready(page, "Well A2"), ready(other, "Well E1")]);
});

scenario("the Amend dialog takes no answer, and stays while new rows arrive", {}, async ({ page, server, enter }) => {
  const path = await create(server, { ...PLATE, plate: null, batch_size: 30 });
  await enter(`${path}/bench`);
  await ready(page, "Experiment #1");
  await page.keyboard.press("n");
  await button(page, "Amend #1").click();
  await field(page, "Reason").pressSequentially("my fault, not yours");
  await button(page, "Save correction").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.deepEqual(await answersOf(server, path, 3), [true, null, null]);

  await openTab(page, "History");
  await field(page, "Answer").selectOption("yes");
  await button(page, "Amend #1").click();
  await field(page, "Reason").fill("misread");
  const answers = Array.from({ length: 28 }, (_, at) => ({ query_id: at + 2, answer: true }));
  await server.call(`${path}/answer`, { answers });
  await page.getByRole("table", { includeHidden: true }).getByText("#29").waitFor();
  await button(page, "Save correction").click();
  await page.getByLabel("Log").check();
  await sees(page, "Corrected #1 from yes to no: misread");
});

scenario("a round that others finish while it loads is not stayed at", {}, async ({ page, server, enter }) => {
  const path = await create(server);
  await page.route(
    "**/rounds/1",
    async (route) => {
      await server.call(`${path}/answer`, { query_id: 1, answer: false });
      await route.continue();
    },
    { times: 1 },
  );
  await enter(`${path}/bench`);
  await ready(page, "Experiment #2");
});
