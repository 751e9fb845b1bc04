// A result claims no more than it shows, and the history finds what is behind it.

import assert from "node:assert/strict";
import { field, sees } from "./support/browser.js";
import { create, play } from "./support/lab.js";
import { scenario } from "./support/scenario.js";

scenario("a reaction beyond the depth is not called nothing", {}, async ({ page, server, enter }) => {
  const path = await create(server);
  await play(server, path, { edges: [["bleach", "HCl", "urea"]] });
  await enter(path);
  await sees(page, "Something reacts, but no combination of up to 2 reagents explains it.");
  await page.getByRole("link", { name: /^\d+ mixtures?$/ }).click();
  await page.getByRole("table").waitFor();
  const { unexplained } = await server.call(`${path}/hypergraph`);
  assert.deepEqual(await page.locator("td > strong").allInnerTexts(), unexplained.map((id) => `#${id}`).reverse());
});

scenario("a forbidden pair is named, and not cleared", {}, async ({ page, server, enter }) => {
  const path = await create(server, { forbidden: [["sodium", "water"]] });
  await play(server, path);
  await enter(path);
  await sees(page, "1 combination reacts. No other combination of up to 2 reagents that could be tested reacts.");
  await sees(page, "nothing is known of a mixture that holds one: sodium + water.");
});

scenario("the history is searched by reagent, answer, round and well", {}, async ({ page, server, enter }) => {
  const path = await create(server, { plate: { wells: 96 }, batch_size: 6 });
  await play(server, path);
  let { queries } = await server.call(`${path}/queries?order=newest`);
  const sample = queries.find(({ answer, items }) => !answer && items.includes("urea"));
  /** @param {(query: typeof sample) => boolean} keeps */
  async function narrows(keeps) {
    queries = queries.filter(keeps);
    const shows = (ids) => [...document.querySelectorAll("td > strong")].map((id) => id.textContent).join() === ids;
    await page.waitForFunction(
      shows,
      queries
        .slice(0, 25)
        .map(({ id }) => `#${id}`)
        .join(),
    );
  }
  await enter(`${path}/history`);
  await field(page, "Reagent").pressSequentially("urea\n");
  await narrows(({ items }) => items.includes("urea"));
  await field(page, "Answer").selectOption("no");
  await narrows(({ answer }) => answer === false);
  await field(page, "Round").fill(String(sample.round));
  await narrows(({ round }) => round === sample.round);
  await field(page, "Well").fill(sample.well);
  await page.reload();
  await narrows(({ well }) => well === sample.well);
  assert.deepEqual(queries, [sample]);
});
