// Times the opening of a small session and of a large one, each on a server of its own.

import { confirmed, seesFigure, signIn, startBrowser } from "../tests/support/browser.js";
import { create, sized } from "../tests/support/lab.js";
import { startServer } from "../tests/support/server.js";

const RUNS = 9;
const SIZES = [
  [30, 100],
  [10_000, 20_000],
];

const browser = await startBrowser();

/** Milliseconds from the click on the list until the figures, the drawing and the list are there. */
async function timeOpening(/** @type {number} */ items, /** @type {number} */ answers) {
  const server = await startServer();
  const page = await browser.newPage();
  try {
    await create(server, sized(items, answers));
    await page.goto(server.url);
    await signIn(page);
    const time = await page
      .getByRole("table")
      .getByRole("link")
      .evaluate(async (link) => {
        const began = performance.now();
        link.click();
        while (!document.querySelector(".network text")) await new Promise(requestAnimationFrame);
        return performance.now() - began;
      });
    await seesFigure(page, "Experiments", answers.toLocaleString("en"));
    await confirmed(page, 10);
    return time;
  } finally {
    await page.close();
    await server.stop();
  }
}

const times = SIZES.map(() => []);
for (let run = 0; run < RUNS; run++) {
  for (const [at, [items, answers]] of SIZES.entries()) times[at].push(await timeOpening(items, answers));
}
await browser.close();
for (const [at, [items, answers]] of SIZES.entries()) {
  const sorted = times[at].map(Math.round).sort((one, other) => one - other);
  console.log(`${items} items, ${answers} answers: median ${sorted[RUNS >> 1]} ms, ${sorted[0]} to ${sorted.at(-1)}`);
}
