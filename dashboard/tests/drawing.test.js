// The network, the matrix and the proof, and what a large session costs to open.

import assert from "node:assert/strict";
import { card, confirmed, openTab, sees, seesFigure } from "./support/browser.js";
import { create, proofsOf, sized, spelt } from "./support/lab.js";
import { scenario } from "./support/scenario.js";

/** @type {(server: import("./support/server.js").Server, items: number, edges: string[][]) => Promise<string>} */
const knowing = (server, items, edges) =>
  create(server, { items, max_edge_size: 3, strategy: "levelwise", observations: proofsOf(edges) });

scenario("a click on a ring, line or hull opens its proof", {}, async ({ page, server, enter }) => {
  const path = await knowing(server, 6, [["1"], ["2", "3"], ["4", "5", "6"]]);
  const { edges } = await server.call(`${path}/hypergraph`);
  await enter(path);
  for (const [at, shape] of ["ring", "line", "hull"].entries()) {
    await page.locator(`.network .${shape}`).waitFor({ state: "attached" });
    const { x, y, width, height } = await page.locator(`.network .${shape}`).boundingBox();
    await page.mouse.click(x + (shape === "ring" ? 1.5 : width / 2), y + height / 2);
    const { items, evidence } = edges[at];
    await page.locator(".proved").getByText(items[0]).waitFor();
    for (const id of [evidence.yes, ...evidence.no])
      await card(page, "Proof").getByText(`#${id}`, { exact: true }).waitFor();
  }
});

scenario("400 edges open as a matrix whose cells and names can be chosen", {}, async ({ page, server, enter }) => {
  const edges = Array.from({ length: 400 }, (_, at) => [String(1 + Math.floor(at / 20)), String(21 + (at % 20))]);
  await enter(await knowing(server, 40, edges));
  const rows = page.locator(".matrix .rows text");
  await rows.nth(39).waitFor();
  const [names, cells] = [await page.locator(".matrix .rows title").allTextContents(), page.locator(".matrix .cells")];
  const size = (await cells.boundingBox()).width / names.length;
  await cells.click({ position: { x: size * (names.indexOf("33") + 0.5), y: size * (names.indexOf("7") + 0.5) } });
  await card(page, "Proof").getByText("7 + 33").waitFor();
  await rows.nth(names.indexOf("40")).click();
  assert.deepEqual(await confirmed(page, 20), spelt(edges.filter((edge) => edge.includes("40"))));

  await card(page, "Confirmed").getByRole("button", { name: "Show all" }).click();
  await page.getByLabel("Network").check();
  await page.locator(".network .edge").nth(399).waitFor({ state: "attached" });
  const boxes = await page
    .locator(".network text")
    .evaluateAll((all) => all.map((text) => text.getBoundingClientRect().toJSON()));
  const overlap = (one, other) =>
    one.left < other.right && other.left < one.right && Math.abs(one.top - other.top) < 12;
  assert.ok(boxes.length > 30, "most names are shown");
  assert.ok(
    boxes.every((one, at) => !boxes.slice(0, at).some((other) => overlap(one, other))),
    "no two names overlap",
  );
});

scenario("a session with 20,000 answers opens without fetching them", {}, async ({ page, server, enter }) => {
  const path = await create(server, { ...sized(10_000, 20_000), budget: { experiments: 1 }, strategy: "levelwise" });
  await enter(path);
  await seesFigure(page, "Experiments", "20,000");
  await confirmed(page, 10);
  const fetched = await page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .filter((entry) => entry.initiatorType === "fetch")
      .map((entry) => entry.decodedBodySize),
  );
  assert.ok(fetched.length < 12 && Math.max(...fetched) < 100_000, `replies of ${fetched} bytes`);
  await openTab(page, "History");
  await page.getByLabel("Go to experiment").fill("12345");
  await sees(page, "#12345");
  assert.equal(await page.getByRole("row").count(), 26);
});
