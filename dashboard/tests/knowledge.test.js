// What a lab knows beforehand, and a lab with one round.

import assert from "node:assert/strict";
import { button, card, confirmed, field, openTab, sees, upload } from "./support/browser.js";
import { REACTIONS, SHELF, create, play, spelt } from "./support/lab.js";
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

scenario("sides come from a column, narrow every count, and outlive a repeat", {}, async ({ page, server, enter }) => {
  const sides = ["bait", "prey"].map((role) => Array.from({ length: 20 }, (_, at) => `${role} ${at + 1}`));
  const edges = [["bait 3", "prey 7"]];
  await enter("new");
  await field(page, "Reagent list").fill(["Name,Role", ...sides.flat().map((name) => `${name},${name[0]}`)].join("\n"));
  await field(page, "No limit").check();
  await field(page, "Column of sides").selectOption({ label: "Role" });
  await sees(page, "Side 2, 20 reagents");
  // The blank, 40 singles and 20 × 20 pairs.
  await card(page, "Forecast").getByText("441 experiments").waitFor();
  await button(page, "Start session").click();
  await sees(page, "40 reagents · 2 sides");
  const path = page.url().match(/sessions\/[^/]+/)[0];
  assert.deepEqual((await server.call(path)).settings.sides, sides);
  await play(server, path, { edges });
  await openTab(page, "Overview");
  await sees(page, "Testing every combination once would take 441");
  await sees(page, /two reagents of one side were not sought/);
  await page.getByRole("link", { name: "Repeat this study" }).click();
  await sees(page, "Side 2, 20 reagents");
  await button(page, "Start session").click();
  await sees(page, "40 reagents · 2 sides");
});

scenario("a side is checked, and a colleague's side stands", {}, async ({ page, server, enter }) => {
  const path = await create(server);
  const stored = async () => (await server.call(path)).settings.sides;
  await enter(`${path}/settings`);
  await button(page, "Add a side").click();
  await server.call(path, { sides: [["HCl", "water"]] }, "PATCH");
  await sees(page, "Side 1, 2 reagents");
  for (const [names, outcome] of [
    ["bleach\nsoda", 'Not among the reagents: "soda"'],
    ["bleach\nHCl", 'On another side already: "HCl"'],
    [" bleach\n\nsodium\n", "Side 2, 2 reagents"],
  ]) {
    await field(page, "Reagents on this side").fill(names);
    await button(page, "Save side").click();
    await sees(page, outcome);
  }
  assert.deepEqual(await stored(), [
    ["HCl", "water"],
    ["bleach", "sodium"],
  ]);
  await page.getByRole("group", { name: "Side 1" }).getByRole("button", { name: "Remove" }).click();
  await button(page, "Remove it").click();
  await sees(page, "8 reagents · 1 side");
  assert.deepEqual(await stored(), [["bleach", "sodium"]]);
});

scenario("reagents join a finished study, on a side", { provokes: /422/ }, async ({ page, server, enter }) => {
  const path = await create(server, { sides: [["HCl", "water"]] });
  const edges = [...REACTIONS, ["bleach", "vinegar"]];
  await play(server, path);
  await enter(`${path}/reagents`);
  await button(page, "Add reagents").click();
  await field(page, "Reagent list").fill("vinegar\nurea");
  await button(page, "Add to the study").click();
  await sees(page, /^New reagents: "urea" is/);
  await field(page, "Reagent list").fill("Name,Well\nvinegar,C1\nbrine,C2");
  await field(page, "Their side").selectOption({ label: "Side 1: HCl, water" });
  await button(page, "Add to the study").click();
  await sees(page, "Added 2 reagents.");
  await page.getByRole("row", { name: /^brine Side 1 (Source )?C2/ }).waitFor();
  await play(server, path, { edges });
  await openTab(page, "Overview");
  assert.deepEqual(await confirmed(page, 3), spelt(edges));
  await openTab(page, "History");
  await page.getByText("Log", { exact: true }).click();
  await sees(page, "Added 2 reagents: vinegar, brine");
  await sees(page, "Changed side 1, adding vinegar, brine");
});

scenario("hints are set and removed while a study runs", {}, async ({ page, server, enter }) => {
  const path = await create(server);
  await enter(`${path}/settings`);
  await button(page, "Set the hints").click();
  await page.getByLabel("other columns as traits").check();
  await field(page, "Reagent list").fill("Name,pKa\nHCl,-6\nwater,14\nethanol,16");
  await sees(page, "Traits: pKa");
  await upload(page, "Choose predictions", "first,second,score\nbleach,HCl,9\nurea,water,1\n");
  await button(page, "Save hints").click();
  await sees(page, /^Saved\.$/);
  await button(page, "Set the hints").click();
  await button(page, "Remove all hints").click();
  await openTab(page, "History");
  await page.getByText("Log", { exact: true }).click();
  await sees(page, "Set the hints: pKa, file.csv");
  await sees(page, "Removed the hints");
});
