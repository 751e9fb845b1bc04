// What a lab knows beforehand, and a lab with one round.

import assert from "node:assert/strict";
import { button, card, field, openTab, sees, upload } from "./support/browser.js";
import { SHELF, create, play } from "./support/lab.js";
import { scenario } from "./support/scenario.js";

scenario("traits, predictions and a related study become hints", {}, async ({ page, server, enter }) => {
  const earlier = await create(server, { name: "Last month" });
  await play(server, earlier);
  await enter("new");
  await field(page, "Reagent list").fill(
    ["Name,Class", ...SHELF.map((name, at) => `${name},${at % 2 ? "odd" : "even"}`)].join("\n"),
  );
  await page.getByLabel("other columns as traits").check();
  await sees(page, "Traits: Class");
  await upload(page, "Choose predictions", "first,second,score\nbleach,HCl,9\nsodium,water,8\nurea,water,1\n");
  await sees(page, "3 scores read");
  await page.getByLabel(/^Last month/).check();
  await page.getByLabel("that you expect").fill("2");
  await field(page, "No limit").check();
  await button(page, "Start session").click();
  await card(page, "Experiment #1").waitFor();
  const path = page.url().match(/sessions\/[^/]+/)[0];
  assert.deepEqual((await server.call(path)).settings.expected_edges, { 2: 2 });
  await play(server, path);
  await openTab(page, "Overview");
  for (const hint of [/^Class/, /^file\.csv\s*\S*\d+%/, /^Study /])
    await card(page, "Hints").getByRole("listitem").filter({ hasText: hint }).waitFor();
});

scenario("a study of one round leads with what it identified", {}, async ({ page, server, enter }) => {
  const path = await create(server, {
    items: 100,
    max_edge_size: 1,
    batch_size: 30,
    budget: { rounds: 1 },
    expected_edges: 2,
  });
  await play(server, path, { edges: [["17"], ["62"]] });
  await enter(path);
  await card(page, "Tests that would prove them").getByText("17", { exact: true }).waitFor();
  assert.deepEqual((await card(page, "Identified").locator(".combination").allInnerTexts()).sort(), ["17", "62"]);
});

scenario("what goes into every well shows on the bench, and keeps its source", {}, async ({ page, server, enter }) => {
  const path = await create(server, { always: [{ name: "Pd/C", well: "B2" }] });
  await enter(`${path}/settings`);
  await field(page, "In every well").fill("Pd/C; 1,4-dioxane");
  await button(page, "Save changes").click();
  await sees(page, /^Saved\.$/);
  assert.deepEqual((await server.call(path)).settings.always[0], { name: "Pd/C", well: "B2" });
  await openTab(page, "Bench");
  await sees(page, "Also, as in every well: Pd/C; 1,4-dioxane");
});
