// Studies on plates, through files.

import assert from "node:assert/strict";
import { button, card, confirmed, download, field, openTab, ready, sees, upload } from "./support/browser.js";
import { answersOf, create, reacts, readerExport, spelt } from "./support/lab.js";
import { scenario } from "./support/scenario.js";

const ITEMS = Array.from({ length: 24 }, (_, at) => `compound ${at + 1}`);
const EDGES = [
  [1, 9],
  [4, 20],
  [9, 17],
].map((edge) => edge.map((number) => `compound ${number}`));
/** The first edge is the strongest. */
const signal = (pool) => [3.5, 2.5, 1.5][EDGES.findIndex((edge) => reacts(pool, [edge]))] ?? 0.1;
const RESULTS = "Choose a results file";

/** Rebuilds each well's mixture from an Echo pick list, as the robot would. */
function dispense(/** @type {string} */ pickList, /** @type {Map<string, string>} */ stock) {
  const [header, ...rows] = pickList
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  const [from, to] = ["Source Well", "Destination Well"].map((name) => header.indexOf(name));
  return (/** @type {string} */ well) => rows.filter((row) => row[to] === well).map((row) => stock.get(row[from]));
}

scenario("a whole study by plate upload", { provokes: /422/ }, async ({ page, enter }) => {
  const stock = new Map(ITEMS.map((name, at) => [`${"AB"[at % 2]}${1 + Math.floor(at / 2)}`, name]));
  await enter("new");
  await upload(page, "Choose a CSV or Excel file", ["Well;Name", ...[...stock].map((row) => row.join(";"))].join("\n"));
  await sees(page, "24 reagents, 24 source wells");
  await page.getByLabel("Plate", { exact: true }).selectOption("96");
  await page.getByLabel("No limit").check();
  await page.getByLabel("Blank wells").fill("H12");
  await sees(page, /\d plates?$/);
  await button(page, "Start session").click();

  const end = page.getByText("The study is complete");
  for (let round = 1; ; round++) {
    await card(page, `Plate ${round}`).or(end).waitFor();
    if (await end.isVisible()) break;
    const mixtureIn = dispense((await download(page, "Echo")).text, stock);
    await page.getByRole("gridcell", { name: /^A2:/ }).click();
    await page.keyboard.press("ArrowLeft");
    await card(page, "Well A1").waitFor();
    assert.deepEqual(await card(page, "Well A1").getByRole("listitem").allInnerTexts(), mixtureIn("A1"));

    await upload(
      page,
      RESULTS,
      readerExport((well) => signal(mixtureIn(well)) + round / 100),
    );
    // Later plates keep the first one's side.
    if (round === 1) await page.getByLabel("Above it").check();
    // A plate of all hits or none cannot suggest its own threshold.
    if (round > 1) await field(page, "Threshold").fill("0.8");
    await page
      .getByRole("gridcell", { name: reacts(mixtureIn("A1"), EDGES) ? /^A1: \d.5.*Yes/ : /^A1: 0.1.*No/ })
      .waitFor();
    await sees(page, "1 control well passed");
    await button(page, /^Record \d+/).click();
    await sees(page, `for round ${round} from file.csv`);
  }
  await openTab(page, "Overview");
  await field(page, "Order").selectOption("highest");
  const lines = (await confirmed(page, 3)).map((line) => line.split("\n"));
  assert.deepEqual(
    lines.map(([name]) => name),
    spelt(EDGES),
  );
  assert.deepEqual(
    lines.map(([, reading]) => reading[0]),
    ["3", "2", "1"],
  );
  assert.match(
    (await card(page, "Found").getByRole("listitem").allInnerTexts()).join(),
    /^compound 1 .*compound 4 .*compound 9 \+ compound 17/s,
  );
});

scenario(
  "the preview follows the threshold, and a failed control needs a reason",
  { provokes: /422/ },
  async ({ page, server, enter }) => {
    const path = await create(server, { items: ITEMS, plate: { wells: 96, blanks: ["H12"] } });
    await enter(`${path}/bench`);
    await upload(
      page,
      RESULTS,
      readerExport((well) => ({ A1: 0.9, A2: "OVRFLW", A3: "err", A4: 0.8, H12: 0.6 })[well] ?? 0.1),
    );
    await sees(page, /This should be the plate labelled plate-\w{8}-R1/);
    await page.getByLabel("Above it").check();
    await field(page, "Threshold").fill("2");
    await sees(page, /^1\+Yes\d+−No1×Failed/);
    await button(page, /^Record/)
      .and(page.locator(":enabled"))
      .waitFor();
    await field(page, "Threshold").press("Enter");
    await field(page, "Threshold").fill("0.5");
    await sees(page, "A control failed");
    await page.getByRole("gridcell", { name: /^A4:/ }).click();
    await page.getByLabel("Leave A4 out").check();
    await sees(page, /^2\+Yes\d+−No2×Failed/);
    assert.ok(await button(page, /^Record/).isDisabled());
    assert.equal((await server.call(path)).progress.answered, 0);

    await page.getByLabel("Record in spite of the control").check();
    await page.getByLabel("Reason").fill("a splash in the blank");
    await button(page, /^Record/).click();
    await sees(page, "for round 1 from file.csv");
    assert.deepEqual(await answersOf(server, path, 5), [true, true, "failed", "failed", false]);
    await card(page, "Plate 2").waitFor();
    assert.equal(await page.getByText("elsewhere").count(), 0);

    await page.getByRole("link", { name: "Plate 1" }).click();
    await sees(page, "Recorded from a file, with yes above 0.5");
    await button(page, "Undo upload").click();
    await field(page, "Reason").fill("the wrong file");
    await button(page, "Undo it").click();
    await sees(page, "The last upload for round 1 is undone.");
    await ready(page, "Well A1");
    assert.deepEqual(await answersOf(server, path, 2), [null, null]);
  },
);

scenario(
  "another plate's file and changed answers are each overridden on their own",
  { provokes: /409/ },
  async ({ page, server, enter }) => {
    const path = await create(server, { items: ITEMS, plate: { wells: 96 } });
    await server.call(`${path}/answer`, { query_id: 1, answer: false });
    const { label } = await server.call(`${path}/rounds/1`);
    await enter(`${path}/bench`);
    await upload(page, RESULTS, `${label.replace(/1$/, "7")}\n${readerExport((well) => Number(well === "A1"))}`);
    await sees(page, "A1 from no to yes");
    await page.getByLabel("It is this plate's all the same").check();
    await page.getByLabel("Reason").fill("mislabelled");
    assert.ok(await button(page, /^Record/).isDisabled());
    await page.getByLabel("Replace the earlier answers").check();
    await button(page, /^Record/).click();
    await sees(page, "for round 1 from file.csv");
    assert.deepEqual(await answersOf(server, path, 2), [true, false]);
  },
);

scenario(
  "the last threshold is not applied to ones and zeros",
  { provokes: /422/ },
  async ({ page, server, enter }) => {
    const path = await create(server, { batch_size: 3 });
    await enter(`${path}/bench`);
    await upload(page, RESULTS, "query_id,value\n1,150\n2,5000\n");
    await page.getByLabel("Above it").check();
    await field(page, "Threshold").fill("2000");
    await button(page, "Record 2 answers").click();
    await sees(page, "2 of 3 answered");
    await upload(page, RESULTS, "query_id,value\n3,1\n");
    await button(page, "Record 1 answer").click();
    await sees(page, "Recorded 1 answer");
    assert.deepEqual(await answersOf(server, path, 3), [false, true, true]);
  },
);

scenario(
  "a round without a plate takes a list, and refuses nonsense",
  { provokes: /422/ },
  async ({ page, server, enter }) => {
    const path = await create(server, { batch_size: 3 });
    await enter(`${path}/bench`);
    await upload(page, RESULTS, "a letter to the editor");
    await card(page, "file.csv cannot be read").getByRole("alert").waitFor();
    await button(page, "Back to the round").click();
    assert.match((await download(page, "CSV")).text, /query_id/);
    await upload(page, RESULTS, "query_id,answer\n1,no\n2,failed\n");
    await sees(page, "No value for 1 experiment");
    await button(page, "Record 2 answers").click();
    await sees(page, "2 of 3 answered");
    await button(page, "Withdraw").click();
    await button(page, "Withdraw and plan again").click();
    await card(page, "Round 2").waitFor();
    assert.ok((await server.call(`${path}/queries/3`)).withdrawn);
  },
);
