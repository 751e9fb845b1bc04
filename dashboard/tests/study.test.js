// Whole studies at the bench, one mixture at a time.

import assert from "node:assert/strict";
import { button, card, confirmed, download, sees, seesFigure } from "./support/browser.js";
import { REACTIONS, SHELF, create, reacts, spelt } from "./support/lab.js";
import { scenario } from "./support/scenario.js";

/**
 * Answers what the bench shows until the study is complete.
 * @param {import("playwright-core").Page} page
 * @param {(answer: string) => Promise<void>} report
 * @param {number} [id] the first experiment
 */
async function work(page, report, id = 1) {
  const end = page.getByText("The study is complete");
  for (; ; id++) {
    const next = card(page, `Experiment #${id}`);
    await next.locator(".yes[aria-disabled=false]").or(end).waitFor();
    if (await end.isVisible()) return id - 1;
    await report(reacts(await next.getByRole("listitem").allInnerTexts()) ? "Yes" : "No");
  }
}

scenario("a whole study by clicking", { direct: true }, async ({ page, server, enter }) => {
  await enter("");
  await sees(page, "No sessions yet");
  await page.getByRole("link", { name: "New session" }).click();
  await page.getByLabel("Reagent list").fill(SHELF.join("\n"));
  await page.getByLabel("Name").fill("Shelf 4");
  await page.getByLabel("Most reagents in a mixture").fill("5");
  const estimate = await server.call("estimates", { items: 8, max_edge_size: 2, max_pool_size: 5, expected_edges: 1 });
  await sees(page, `With hyperprobe, about${estimate.guided.experiments} experiments`);
  await sees(page, `Testing every combination${estimate.exhaustive.experiments} experiments`);
  await button(page, "Start session").click();

  await button(page, /^Failed/).click();
  const spent = await work(page, (answer) => button(page, new RegExp(`^${answer} `)).click(), 2);
  await page.getByRole("link", { name: "See the result" }).click();
  assert.deepEqual(await confirmed(page, 2), spelt(REACTIONS));
  await seesFigure(page, "Experiments", spent);
  await sees(page, "1 failed");
  await sees(page, "No other combination of up to 2 reagents reacts.");
  await page.getByRole("img", { name: `2 combinations after ${spent - 1} experiments` }).waitFor();
  assert.match((await download(page, "Table (CSV)")).text, /bleach.*HCl/);
  assert.equal(JSON.parse((await download(page, "Whole session")).text).hyperprobe_session, 1);

  await page.getByRole("link", { name: "Sessions" }).click();
  await page.getByRole("row", { name: new RegExp(`Shelf 4.*Complete ${spent} 2 Pairs`) }).waitFor();
});

scenario("a whole study by keyboard alone", {}, async ({ page, enter }) => {
  /** @param {import("playwright-core").Locator} target */
  async function tabTo(target) {
    await target.and(page.locator(":not(:disabled)")).waitFor();
    for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      assert.ok(presses < 40, `Tab does not reach ${target}`);
      await page.keyboard.press("Tab");
    }
  }
  /** @param {import("playwright-core").Locator} target */
  const activate = (target) => tabTo(target).then(() => page.keyboard.press("Enter"));

  await enter("");
  await activate(page.getByRole("link", { name: "New session" }));
  await tabTo(page.getByLabel("Reagent list"));
  await page.keyboard.type(SHELF.join("\n"));
  await activate(button(page, "Start session"));
  await work(page, (answer) => page.keyboard.press(answer[0].toLowerCase()));
  await activate(page.getByRole("link", { name: "See the result" }));
  await activate(button(page, "sodium + water"));
  await sees(page, "It reacts on its own");
  await page.keyboard.press("Enter");
  await button(page, "sodium + water").and(page.locator(":focus")).waitFor();
});

scenario("a double press, or typing in a dialog, answers nothing more", {}, async ({ page, server, enter }) => {
  const path = await create(server, { batch_size: 4 });
  await enter(`${path}/bench`);
  await page.clock.install();
  await card(page, "Experiment #1").waitFor();
  await page.clock.pauseAt(Date.now() + 10_000);
  await page.keyboard.press("n");
  await page.keyboard.press("n");
  await page.clock.resume();
  await card(page, "Experiment #2").locator(".yes[aria-disabled=false]").waitFor();
  await button(page, "Amend #1").click();
  await page.getByLabel("Reason").pressSequentially("my fault, not yours");
  await button(page, "Save correction").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  const { queries } = await server.call(`${path}/queries`);
  assert.deepEqual(
    queries.map((query) => query.answer),
    [true, null, null, null],
  );
});
