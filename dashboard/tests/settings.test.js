// What is saved is what is shown.

import assert from "node:assert/strict";
import { button, card, confirmed, field, openTab, sees, upload } from "./support/browser.js";
import { REACTIONS, SHELF, create, play, spelt } from "./support/lab.js";
import { scenario } from "./support/scenario.js";

const CAP = "Most reagents in a mixture";

/** @type {(page: import("playwright-core").Page, label: string, value: string) => Promise<unknown>} */
const shows = async (page, label, value) =>
  page.waitForFunction(([input, value]) => input.value === value, [await field(page, label).elementHandle(), value]);

scenario("the form follows a colleague, and saves only what was edited", {}, async ({ page, server, enter }) => {
  const path = await create(server, { budget: { experiments: 3 }, plate: { wells: 96 } });
  await play(server, path);
  await enter(path);
  await page.getByRole("link", { name: "Change the budget" }).click();
  await field(page, "Budget").fill("200");
  await field(page, "Blank wells").fill("H12");
  await server.call(path, { name: "Renamed", plate: { volume_nl: 50 } }, "PATCH");
  await shows(page, "Volume of each reagent (nL)", "50");
  await page.reload();
  await button(page, "Save changes").click();
  await sees(page, /^Saved\.$/);
  const { name, budget, plate } = (await server.call(path)).settings;
  assert.deepEqual(
    [name, budget, plate],
    ["Renamed", { experiments: 200 }, { wells: 96, blanks: ["H12"], volume_nl: 50 }],
  );

  await openTab(page, "History");
  await page.getByLabel("Log").check();
  await sees(page, "“Budget” from experiments 3 to experiments 200");
  await sees(page, "“Blank wells” from none to H12");
  await play(server, path);
  await openTab(page, "Overview");
  assert.deepEqual(await confirmed(page, 2), spelt(REACTIONS));
});

scenario(
  "a refusal has the form's words, and points at the field",
  { provokes: /422/ },
  async ({ page, server, enter }) => {
    await enter(`${await create(server, { plate: { wells: 96 } })}/settings`);
    for (const [label, value, message] of [
      ["Blank wells", "Z99", /^Blank wells: "Z99" is not a well: they run from A1 to AF48$/],
      [CAP, "1", /^Most reagents in a mixture: must be at least “Search up to” \(2\), since each combination is/],
      ["Budget", "1e30", /^Budget: must be a whole number/],
    ]) {
      await field(page, label).fill(value);
      await button(page, "Save changes").click();
      await page.getByRole("alert").getByText(message).waitFor();
      await field(page, label).and(page.locator("[aria-invalid=true]:focus")).waitFor();
      await button(page, "Discard").click();
    }
  },
);

scenario(
  "a ban holds the reagents that were typed, and says what it withdraws",
  {},
  async ({ page, server, enter }) => {
    const path = await create(server, { items: ["CO", "Co", "cobalt", ...SHELF], plate: { wells: 96 } });
    const bans = async () => (await server.call(path)).settings.forbidden;
    const { queries } = await server.call(path);
    await enter(`${path}/settings`);
    await button(page, "Forbid a mixture").click();
    const names = field(page, "Reagents never to mix");
    await names.pressSequentially("co\n");
    await sees(page, "Several reagents match");
    await names.clear();
    await names.pressSequentially("Co\n\nwat");
    await button(page, "Forbid").click();
    await names.and(page.locator(":invalid:focus")).waitFor();
    await names.clear();
    await sees(page, "Co will be left out of every mixture.");
    await button(page, "Forbid").click();
    const wells = queries.filter(({ items }) => items.includes("Co")).map(({ well }) => well);
    await sees(page, `Plate 1: ${wells.join(", ")}`);
    assert.deepEqual(await bans(), []);
    await button(page, "Withdraw and save").click();
    await page.getByRole("dialog").first().waitFor({ state: "detached" });
    assert.deepEqual(await bans(), [["Co"]]);
    await button(page, "Allow").click();
    await button(page, "Allow it").click();
    await button(page, "Allow").waitFor({ state: "detached" });
    assert.deepEqual(await bans(), []);
  },
);

scenario("earlier experiments are shown before they are added", {}, async ({ page, server, enter }) => {
  const path = await create(server);
  await enter(`${path}/settings`);
  await upload(page, "Choose a table", "items,answer\nbleach + HCl,yes\nurea + water,no\n");
  await card(page, "Earlier experiments").getByRole("listitem").filter({ hasText: "urea + water−No" }).waitFor();
  assert.equal((await server.call(path)).progress.answered, 0);
  await button(page, "Add them").click();
  await sees(page, "Added 2 experiments from file.csv.");
  await upload(page, "Choose a table", "items,answer\nbleach + HCl,yes\nurea,no\n");
  await button(page, "Add them").click();
  await sees(page, "Added 1 experiment from file.csv. The session already had 1.");
  await upload(page, "Choose a table", "items,answer\nbleach + HCl,yes\n");
  await page.getByLabel("These are new runs").check();
  await button(page, "Add them").click();
  await sees(page, /^Added 1 experiment from file.csv.$/);
  assert.equal((await server.call(path)).progress.answered, 4);
});

scenario(
  "a new session keeps its form, asks for the limit, and starts only by its button",
  {},
  async ({ page, server, enter }) => {
    await enter("new");
    await upload(
      page,
      "Choose a CSV or Excel file",
      ["Name,Well", ...SHELF.map((name, at) => `${name},A${at + 1}`)].join("\n"),
    );
    await upload(page, "Choose a table", "items,answer\nbleach + HCl,yes\n");
    await field(page, "Plate").selectOption("96");
    await button(page, "Forbid a mixture").click();
    await field(page, "Reagents never to mix").pressSequentially("sod\nwat\n");
    await button(page, "Forbid").click();
    await page.reload();
    await button(page, "Start session").click();
    await field(page, CAP).and(page.locator(":invalid:focus")).fill("4");
    await field(page, "Confidence (%)").fill("0.95");
    await button(page, "Start session").click();
    await field(page, "Confidence (%)").and(page.locator(":invalid:focus")).fill("95");
    await page.getByLabel("that you expect").press("Enter");
    await sees(page, "With hyperprobe");
    assert.deepEqual((await server.call("sessions")).sessions, []);
    await button(page, "Start session").click();
    await card(page, "Plate 1").waitFor();
    const path = page.url().match(/sessions\/[^/]+/)[0];
    const { settings, progress } = await server.call(path);
    assert.deepEqual(
      [settings.max_pool_size, settings.confidence, settings.forbidden, progress.answered],
      [4, 0.95, [["sodium", "water"]], 1],
    );

    await openTab(page, "Reagents");
    await button(page, "Move urea").click();
    await shows(page, "Source well", "A7");
    await field(page, "Source well").fill("c03");
    await button(page, "Save source").click();
    await page.getByRole("row", { name: /urea C3/ }).waitFor();
  },
);

scenario(
  "the columns of a list can be chosen, and a doubt is put in the form's words",
  { provokes: /422/ },
  async ({ page, enter }) => {
    await enter("new");
    await field(page, "Reagent list").fill("Name,CAS,Well\nurea,57-13-6,A1\nwater,7732-18-5,A2");
    await sees(page, "2 reagents, 2 source wells");
    await field(page, "Column of names").selectOption({ label: "CAS" });
    await field(page, "Column of source wells").selectOption("none");
    await sees(page, /^2 reagents$/);
    await card(page, "Reagents").getByRole("listitem").getByText("57-13-6").waitFor();
    await field(page, "Reagent list").fill("Hydrogen, H2\nOxygen, O2");
    await page
      .getByRole("alert")
      .getByText(/^Read as: .*choose “lines”/)
      .waitFor();
    await field(page, "Read as").selectOption("lines");
    await card(page, "Reagents").getByRole("listitem").getByText("Oxygen, O2").waitFor();
  },
);
