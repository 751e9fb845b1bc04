// A result claims no more than it shows, and the history finds what is behind it.

import assert from "node:assert/strict";
import { card, field, sees } from "./support/browser.js";
import { SHELF, create, play } from "./support/lab.js";
import { scenario } from "./support/scenario.js";

scenario("a reaction beyond the depth is not called nothing", {}, async ({ page, server, enter }) => {
  const path = await create(server);
  await play(server, path, { edges: [["bleach", "HCl", "urea"]] });
  await enter(path);
  await sees(page, "Something reacts beyond this search");
  await sees(page, /raise “Search up to”/);
  await sees(page, /Something reacts that is not explained|1 combination reacts/);
});

scenario("the history shows the unexplained", {}, async ({ page, server, enter }) => {
  const observations = [
    { items: SHELF, answer: true },
    { items: ["urea"], answer: false },
  ];
  await enter(`${await create(server, { observations })}/history`);
  await field(page, "Answer").selectOption("unexplained");
  await page.getByText("#2").waitFor({ state: "detached" });
  assert.deepEqual(await page.locator("td > strong").allInnerTexts(), ["#1"]);
});

scenario(
  "a find is marked until it is checked, and the result says what it rests on",
  {},
  async ({ page, server, enter }) => {
    const items = ["item 1", "pool B", ...SHELF];
    const path = await create(server, { items, error_rates: null, spot_checks: true, forbidden: [items.slice(0, 2)] });
    await play(server, path, { isEnough: ({ edges }) => edges === 1 });
    await enter(path);
    await card(page, "Found").getByText("Not checked").waitFor();
    await play(server, path, { isEnough: (_, { phase }) => phase === "checking" });
    await sees(page, /^Checking$/);
    await play(server, path);
    await sees(page, "at 99% confidence");
    await sees(page, /weighed as if [\d.]+% of inert mixtures/);
    await sees(page, "forbidden: item 1 + pool B.");
    assert.equal(await page.getByText(/not checked/i).count(), 0);
  },
);

scenario("a forbidden pair is named, and not cleared", {}, async ({ page, server, enter }) => {
  const path = await create(server, { forbidden: [["sodium", "water"]] });
  await play(server, path);
  await enter(path);
  await sees(
    page,
    "1 combination reacts. There are no other combinations of up to 2 reagents among the sets that were tested",
  );
  await sees(page, "which are forbidden: sodium + water.");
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
