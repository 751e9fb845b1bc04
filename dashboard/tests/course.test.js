// Changing course: contradictions, corrections, budgets and settings.

import assert from "node:assert/strict";
import { button, card, confirmed, openTab, sees, upload } from "./support/browser.js";
import { REACTIONS, create, play, spelt } from "./support/lab.js";
import { scenario } from "./support/scenario.js";

scenario("a contradiction shows both experiments, and a correction ends it", {}, async ({ page, server, enter }) => {
  const observations = [
    { items: ["bleach", "HCl"], answer: true },
    { items: ["bleach", "HCl", "urea"], answer: false },
  ];
  const path = await create(server, { observations });
  await enter(`${path}/history`);
  const notice = page.getByRole("status").filter({ hasText: "1 contradiction" });
  await notice.getByText("urea").waitFor();
  await notice.getByRole("button", { name: "Amend #2" }).click();
  await page.getByLabel("Reason").fill("misread the tube");
  await button(page, "Save correction").click();
  await notice.waitFor({ state: "detached" });
  await page.getByRole("row", { name: /#2.*Yes corrected/ }).waitFor();
  await page.getByLabel("Log").check();
  await page.getByRole("row", { name: /admin Corrected #2 as yes: misread the tube/ }).waitFor();
  assert.equal((await play(server, path)).progress.edges, 2);
});

scenario(
  "a spent budget is raised, and no other setting is touched",
  { provokes: /422/ },
  async ({ page, server, enter }) => {
    const path = await create(server, { budget: { experiments: 3 } });
    await play(server, path);
    await enter(path);
    await page.getByRole("link", { name: "Change the budget" }).click();
    await page.getByLabel("Budget", { exact: true }).fill("200");
    await server.call(path, { name: "Renamed by a colleague" }, "PATCH");
    await page.getByLabel("Most reagents in a mixture").fill("1");
    await button(page, "Save changes").click();
    await page.getByRole("alert").getByText("Most reagents in a mixture:").waitFor();
    await page.getByLabel("Most reagents in a mixture").fill("");
    await button(page, "Save changes").click();
    await sees(page, "Saved.");
    const { settings } = await server.call(path);
    assert.deepEqual([settings.name, settings.budget.experiments], ["Renamed by a colleague", 200]);
    await play(server, path);
    await openTab(page, "Overview");
    assert.deepEqual(await confirmed(page, 2), spelt(REACTIONS));
  },
);

scenario("bans, earlier experiments, cancelling and deleting", { provokes: /404/ }, async ({ page, server, enter }) => {
  const path = await create(server);
  await enter(`${path}/settings`);
  await page.getByLabel("Reagents never to mix").pressSequentially("sod\nwat\n");
  await button(page, "Forbid").click();
  await button(page, "Allow").click();
  assert.deepEqual((await server.call(path)).settings.forbidden, [["sodium", "water"]]);
  await button(page, "Allow it").click();
  await button(page, "Allow").waitFor({ state: "detached" });
  assert.deepEqual((await server.call(path)).settings.forbidden, []);

  await upload(page, "Choose a table", "items,answer\nbleach + HCl,yes\nurea + water,no\n");
  await button(page, "Add them").click();
  await button(page, "Cancel session").click();
  await button(page, "Stop the search").click();
  await button(page, "Delete session").click();
  const { status, progress } = await server.call(path);
  assert.deepEqual([status, progress.answered], ["cancelled", 2]);
  await button(page, "Delete for good").click();
  await sees(page, "No sessions yet");
});

scenario("a prediction cites its evidence, or says that it is not known", {}, async ({ page, server, enter }) => {
  const observations = [
    { items: ["bleach", "HCl"], answer: true },
    { items: ["bleach", "urea"], answer: false },
  ];
  await enter(await create(server, { observations }));
  const question = card(page, "Would this mixture react?");
  const steps = [
    ["bleach", /^No\./, "#2"],
    ["water", /^Not known/],
    ["hcl", /^Yes\./, "#1"],
  ];
  for (const [reagent, verdict, cited] of steps) {
    await question.getByRole("textbox").pressSequentially(`${reagent}\n`);
    await question.getByText(verdict).first().waitFor();
    if (cited) await question.getByText(cited, { exact: true }).waitFor();
  }
});

scenario("the list is searched, filtered and paged", {}, async ({ page, server, enter }) => {
  for (let number = 1; number <= 26; number++) await create(server, { name: `Screen ${number}`, items: 2 });
  await play(server, await create(server, { name: "Solvents" }));
  const names = page.getByRole("table").getByRole("link");
  /** @param {string[]} wanted */
  async function lists(wanted) {
    await names.nth(wanted.length).waitFor({ state: "detached" });
    await names.getByText(wanted[0], { exact: true }).waitFor();
    assert.deepEqual(await names.allInnerTexts(), wanted);
  }
  await enter("");
  await button(page, "Older").click();
  await lists(["Screen 2", "Screen 1"]);
  await page.getByLabel("Search by name").fill("screen 26");
  await lists(["Screen 26"]);
  await page.getByLabel("Complete").check();
  await sees(page, "No session matches");
  await page.getByLabel("Search by name").fill("");
  await lists(["Solvents"]);
});
