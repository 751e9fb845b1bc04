// The network, the matrix and the proof, and what a large session costs to open.

import assert from "node:assert/strict";
import { button, card, confirmed, download, openTab, sees, seesFigure } from "./support/browser.js";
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
    await page.locator(".drawing").scrollIntoViewIfNeeded();
    const { x, y, width, height } = await page.locator(`.network .${shape}`).boundingBox();
    await page.mouse.click(x + width / 2 - (shape === "ring" ? 8 : 0), y + height / 2);
    const { items, evidence } = edges[at];
    await page.locator(".proved").getByText(items[0]).waitFor();
    for (const id of [evidence.yes, ...evidence.no])
      await card(page, "Proof").getByText(`#${id}`, { exact: true }).waitFor();
  }
});

scenario("400 edges open as a matrix whose cells and names can be chosen", {}, async ({ page, server, enter }) => {
  const edges = Array.from({ length: 400 }, (_, at) => [String(1 + Math.floor(at / 20)), String(21 + (at % 20))]);
  await enter(await knowing(server, 40, edges));
  await page
    .locator(".matrix .marks > g", { hasText: /^7 \+ 33$/ })
    .first()
    .click();
  await card(page, "Proof").getByText("7 + 33").waitFor();
  await page.locator(".matrix .rows text", { hasText: /^40$/ }).click();
  assert.deepEqual(await confirmed(page, 20), spelt(edges.filter((edge) => edge.includes("40"))));

  await button(page, "Show all").click();
  await page.getByLabel("Network").click();
  await page.locator(".network .line").nth(399).waitFor({ state: "attached" });
  const boxes = await page
    .locator(".network text")
    .evaluateAll((all) => all.map((text) => text.getBBox()).map(({ x, y, width }) => ({ x, y, width })));
  const overlap = (one, other) =>
    one.x < other.x + other.width && other.x < one.x + one.width && Math.abs(one.y - other.y) < 12;
  assert.equal(boxes.length, 40);
  assert.ok(
    boxes.every((one, at) => !boxes.slice(0, at).some((other) => overlap(one, other))),
    "no two names overlap",
  );
});

for (const [view, width] of [
  ["Network", 1280],
  ["Matrix", 375],
]) {
  scenario(
    `the exported figure is the ${view} on screen`,
    { viewport: { width, height: 800 } },
    async ({ page, server, enter, join }) => {
      const long = ["A", "B"].map((lot) => `4-(2-Hydroxyethyl)piperazine-1-ethanesulfonic acid, LOT ${lot}`);
      const items = [...long, "β-MERCAPTOETHANOL", "urea", "water", "TMB"];
      const edges = [long, items.slice(1, 4), ["TMB"]];
      const forbidden = [["urea", "water"]];
      await enter(
        await create(server, { name: "Buffers", items, max_edge_size: 3, forbidden, observations: proofsOf(edges) }),
      );
      await page.getByLabel(view).click();
      await page.locator(`.${view.toLowerCase()} text`).first().waitFor();
      const looks = (all) =>
        all
          .map((element) => {
            const { fill, stroke, opacity } = getComputedStyle(element);
            const first = element.querySelector(":scope:not([x]) > tspan") ?? element;
            return JSON.stringify([
              element.getAttribute("d") ?? element.textContent,
              first.getAttribute("x"),
              first.getAttribute("y"),
              fill,
              element.matches("path") && stroke,
              Number(opacity).toFixed(2),
            ]);
          })
          .sort();
      const onScreen = await page.locator(".drawing :is(path:not(.reach), text)").evaluateAll(looks);
      const isWhole = (all) =>
        all.every((text) => {
          const [own, frame] = [text, text.ownerSVGElement].map((element) => element.getBoundingClientRect());
          return own.left >= frame.left - 2 && own.right <= frame.right + 2 && own.top >= frame.top - 2;
        });
      assert.ok(await page.locator(".drawing text").evaluateAll(isWhole));

      const { name, text } = await download(page, "Picture (SVG)");
      assert.match(name, /^Buffers-\w{8}-result\.svg$/);
      const figure = await join("about:blank");
      await figure.setContent(text);
      assert.deepEqual(await figure.locator("svg > g > :is(path, .name)").evaluateAll(looks), onScreen);
      assert.deepEqual(
        await figure.locator(".key text").allTextContents(),
        await page.locator(".legend > span:has(svg)").allTextContents(),
      );
      assert.ok(await figure.locator("text").evaluateAll(isWhole));
      for (const words of [...long, "urea + water"]) await sees(figure, words);
      assert.match((await download(page, "Table (CSV)")).text, /^\ufeffedge,.*β-MERCAPTOETHANOL/s);
    },
  );
}

scenario("a search counts, a choice has an address, and Back returns", {}, async ({ page, server, enter }) => {
  const items = ["Co", "CO", "cobalt", "caféine", "urea", "water"];
  const edges = [
    ["Co", "urea"],
    ["CO", "urea"],
    ["cobalt", "water"],
    ["caféine", "urea"],
  ];
  await enter(await knowing(server, items, edges));
  const search = page.getByLabel("Find a reagent");
  for (const [typed, scope] of [
    ["Co", /^1 combination with Co$/],
    ["co", "2 combinations with one of 2 reagents"],
    ["CAFEI", "1 combination with caféine"],
  ]) {
    await search.fill(typed);
    await sees(page, scope);
  }
  await page.locator(".network text", { hasText: "urea" }).click();
  await sees(page, "3 combinations with urea");
  await button(page, "CO + urea").click();
  await page.reload();
  await page.locator(".proved").getByText("CO", { exact: true }).waitFor();
  await page.goBack();
  await sees(page, "3 combinations with urea");
  await page.goBack();
  await sees(page, "1 combination with caféine");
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
