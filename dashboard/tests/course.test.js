// Changing course: contradictions, corrections, and starting from other studies.

import assert from "node:assert/strict";
import { button, card, confirmed, download, sees, upload } from "./support/browser.js";
import { REACTIONS, SHELF, create, play, spelt } from "./support/lab.js";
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
  await page.getByRole("row", { name: /admin Corrected #2 from no to yes: misread the tube/ }).waitFor();
  assert.equal((await play(server, path)).progress.edges, 2);
});

scenario(
  "cancelling keeps the answers, and deleting does not",
  { provokes: /404/ },
  async ({ page, server, enter }) => {
    const path = await create(server);
    await play(server, path, { isEnough: ({ answered }) => answered === 2 });
    await enter(`${path}/settings`);
    await button(page, "Cancel session").click();
    await button(page, "Stop the search").click();
    await button(page, "Delete session").click();
    const { status, progress } = await server.call(path);
    assert.deepEqual([status, progress.answered], ["cancelled", 2]);
    await button(page, "Delete for good").click();
    await sees(page, "No sessions yet");
  },
);

scenario("a study is imported, merged and repeated", {}, async ({ page, server, enter }) => {
  const items = SHELF.map((name, at) => ({ name, well: `A${at + 1}` }));
  const settings = { items, plate: { wells: 96, droplet_nl: 25 }, forbidden: [["urea", "water"]], max_pool_size: 4 };
  const path = await create(server, { name: "β screen", ...settings });
  await play(server, path);
  await create(server, { name: "Extras", items: ["starch", "iodine"] });
  await enter(path);
  const file = await download(page, "Whole session");
  assert.match(file.name, /^β_screen-\w{8}-session\.json$/);
  await page.getByRole("link", { name: "Repeat this study" }).click();
  await button(page, "Start session").click();
  await card(page, "Plate 1").waitFor();
  const repeat = page.url().match(/sessions\/[^/]+/)[0];
  const kept = async (path) => {
    const {
      plate,
      forbidden,
      max_pool_size: cap,
      error_rates: rates,
      spot_checks: checks,
    } = (await server.call(path)).settings;
    return [plate, forbidden, cap, rates, checks, await server.call(`${path}/items`)];
  };
  assert.deepEqual(await kept(repeat), await kept(path));

  await page.getByRole("link", { name: "Sessions" }).click();
  await button(page, "Import").click();
  await upload(page, "Choose a session's file", file.text);
  await button(page, "Import it").click();
  assert.deepEqual(await confirmed(page, 2), spelt(REACTIONS));
  await page.getByRole("link", { name: "Sessions" }).click();
  await button(page, "Merge").click();
  await page
    .getByLabel(/^β screen \(/)
    .first()
    .check();
  await page.getByLabel(/^Extras/).check();
  await button(page, "Merge them").click();
  await sees(page, "10 reagents ·");
  assert.deepEqual(await confirmed(page, 2), spelt(REACTIONS));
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
