// Every page and state, checked by axe and for sideways scrolling. SCREENSHOTS names a folder for a picture of each.

import assert from "node:assert/strict";
import axe from "axe-core";
import { button, card, openTab, ready, sees, signIn, upload } from "./support/browser.js";
import { SHELF, create, play, readerExport } from "./support/lab.js";
import { scenario } from "./support/scenario.js";

const SCREENS = {
  "a light desktop": { colorScheme: "light", viewport: { width: 1360, height: 900 } },
  "a dark phone": { colorScheme: "dark", viewport: { width: 375, height: 740 }, hasTouch: true },
};

for (const [screen, options] of Object.entries(SCREENS)) {
  scenario(
    `every page is accessible on ${screen}`,
    { ...options, reducedMotion: "reduce", provokes: /422/ },
    async ({ page, server, base }) => {
      const findings = [];
      /** @param {string} state */
      async function audit(state) {
        await page.locator(".waiting").first().waitFor({ state: "detached" });
        const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
        findings.push(...violations.map(({ id, impact, nodes }) => `${state}: ${id} (${impact}) at ${nodes[0].html}`));
        if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
          findings.push(`${state}: too wide`);
        const isCut = (boxes) => boxes.some((box) => box.scrollWidth > box.clientWidth + 1);
        if (await page.locator(".flush, .well").evaluateAll(isCut)) findings.push(`${state}: cut off`);
        if (process.env.SCREENSHOTS)
          await page.screenshot({ path: `${process.env.SCREENSHOTS}/${screen} ${state}.png`, fullPage: true });
      }
      const open = (/** @type {string} */ route) => page.goto(`${base}#/${route}`);

      await open("");
      await page.evaluate(axe.source);
      await page.getByLabel("Token").waitFor();
      await audit("sign-in");
      await signIn(page);
      await audit("no sessions");
      await open("new");
      await page.getByLabel("Reagent list").fill(SHELF.join("\n"));
      await sees(page, "With hyperprobe");
      await audit("new session");

      const single = await create(server, { sides: [["HCl", "water", "urea"]] });
      await play(server, single, { isEnough: ({ edges }) => edges === 1 });
      await open(single);
      await card(page, "Suspects").waitFor();
      await audit("overview");
      await page.getByLabel("Matrix").check();
      await card(page, "Found").getByRole("button").click();
      await sees(page, "It reacts on its own");
      await audit("matrix and proof");
      for (const [tab, sign] of [
        ["Bench", "It reacted"],
        ["Settings", "Forbidden mixtures"],
        ["Reagents", "8 reagents"],
        ["History", "round 1"],
      ]) {
        await openTab(page, tab);
        await sees(page, sign);
        await audit(tab);
      }
      await button(page, "Amend #1").click();
      await audit("correction");
      await button(page, "Back").click();
      await openTab(page, "Reagents");
      await button(page, "Add reagents").click();
      await page.getByLabel("Reagent list").fill("Name,Well\nvinegar,C1");
      await sees(page, "1 source well");
      await audit("more reagents");
      await button(page, "Back").click();
      await openTab(page, "Bench");
      await ready(page, /^Experiment/);
      await play(server, single);
      await sees(page, "answered elsewhere");
      await page.keyboard.press("y");
      await audit("halt");
      await button(page, "Dismiss").click();
      await openTab(page, "Overview");
      await sees(page, "There are no other");
      await audit("result");

      const large = { items: 200, max_pool_size: 12, plate: { wells: 384 }, strategy: "sieve" };
      await open(`${await create(server, large)}/bench`);
      await card(page, "Plate 1").waitFor();
      await audit("384 wells");

      await open(`${await create(server, { plate: { wells: 96, blanks: ["H12"] } })}/bench`);
      await card(page, "Plate 1").waitFor();
      await audit("plate");
      await upload(
        page,
        "Choose a results file",
        readerExport((well) => 0.1 * well.slice(1)),
      );
      await page.getByLabel("Above it").check();
      await page.getByLabel("Threshold", { exact: true }).fill("0.65");
      await sees(page, "A control failed");
      await audit("upload");

      await open(await create(server, { observations: [true, false].map((answer) => ({ items: ["urea"], answer })) }));
      await sees(page, "The assay errs more than was declared");
      await audit("warning");
      await open("");
      await page.getByRole("table").waitFor();
      await audit("sessions");
      await button(page, "Merge").click();
      await audit("merge");
      await open("access");
      await page.getByLabel("Name").fill("bench 2");
      await button(page, "Make token").click();
      await sees(page, "Does not expire");
      await audit("access");
      assert.deepEqual(findings, []);
    },
  );
}
