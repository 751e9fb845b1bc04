// Whole studies at the bench, one mixture at a time.

import assert from "node:assert/strict";
import { button, card, confirmed, download, field, openTab, ready, sees, seesFigure } from "./support/browser.js";
import { REACTIONS, SHELF, reacts, spelt } from "./support/lab.js";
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

scenario("a whole study by clicking", { direct: true }, async ({ page, enter }) => {
  await enter("");
  await sees(page, "No sessions yet");
  await page.getByRole("link", { name: "New session" }).click();
  await page.getByLabel("Reagent list").fill(SHELF.join("\n"));
  await field(page, "Name").fill("Shelf 4");
  await page.getByLabel("Most reagents in a mixture").fill("5");
  await sees(page, /With hyperprobe, about\d+ experiments/);
  await sees(page, "Testing every combination37 experiments");
  await button(page, "Start session").click();

  await button(page, /^Failed/).click();
  const spent = await work(page, (answer) => button(page, new RegExp(`^${answer} `)).click(), 2);
  await page.getByRole("link", { name: "See the result" }).click();
  assert.deepEqual(await confirmed(page, 2), spelt(REACTIONS));
  await seesFigure(page, "Experiments", spent);
  await sees(page, "1 failed");
  await sees(page, "There are no other combinations of up to 2 reagents, at 99% confidence.");
  await page.getByRole("img", { name: `2 combinations after ${spent - 1} experiments` }).waitFor();
  assert.match((await download(page, "Table (CSV)")).text, /bleach.*HCl/);
  assert.ok(JSON.parse((await download(page, "Whole session")).text).log.length > spent);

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
  await tabTo(field(page, "No limit"));
  await page.keyboard.press("Space");
  await activate(button(page, "Start session"));
  await work(page, (answer) => page.keyboard.press(answer[0].toLowerCase()));
  await activate(page.getByRole("link", { name: "See the result" }));
  await activate(button(page, "sodium + water"));
  await sees(page, "It reacts on its own");
  await page.keyboard.press("Enter");
  await button(page, "sodium + water").and(page.locator(":focus")).waitFor();
});

scenario("a whole study by two people, with an assay that errs", {}, async ({ page, enter, join }) => {
  await enter("access");
  await field(page, "Name").fill("bench 2");
  await button(page, "Make token").click();
  const link = await field(page, "Link, for a browser").inputValue();
  await page.getByRole("link", { name: "Sessions" }).click();
  await page.getByRole("link", { name: "New session" }).click();
  await field(page, "Reagent list").fill(SHELF.join("\n"));
  await field(page, "Name").fill("Shared");
  await field(page, "No limit").check();
  await field(page, "False yes (%)").fill("5");
  await field(page, "False no (%)").fill("5");
  await field(page, "Confidence (%)").fill("99.99");
  await button(page, "Start session").click();
  await ready(page, "Experiment #1");
  const other = await join(link);
  await other.getByRole("link", { name: "Shared" }).click();
  await openTab(other, "Bench");
  await ready(other, "Experiment #1");

  for (let id = 1; ; id++) {
    const [who, idle] = id % 4 < 2 ? [page, other] : [other, page];
    const [next, end] = [card(who, `Experiment #${id}`), who.getByText("The study is complete")];
    await next.locator(".yes[aria-disabled=false]").or(end).waitFor();
    if (await end.isVisible()) break;
    await card(idle, `Experiment #${id}`).waitFor();
    const isWrong = id === 2 || id === 9;
    await who.keyboard.press(reacts(await next.getByRole("listitem").allInnerTexts()) === isWrong ? "n" : "y");
    await sees(idle, `#${id} was answered elsewhere`);
    await idle.keyboard.press("c");
  }
  await openTab(other, "Overview");
  assert.deepEqual(await confirmed(other, 2), spelt(REACTIONS));
  await openTab(page, "History");
  await page.getByLabel("Log").check();
  await page
    .getByRole("row", { name: /bench 2 Answered/ })
    .first()
    .waitFor();
});
