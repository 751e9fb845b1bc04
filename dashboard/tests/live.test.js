// The page follows the session, whoever changes it.

import assert from "node:assert/strict";
import { button, card, confirmed, sees, seesFigure } from "./support/browser.js";
import { REACTIONS, create, play, spelt } from "./support/lab.js";
import { scenario } from "./support/scenario.js";

scenario("another client's answers arrive without a reload", { provokes: /404/ }, async ({ page, server, enter }) => {
  const path = await create(server);
  await enter(path);
  await sees(page, "Nothing is confirmed yet");
  page.on("load", () => assert.fail("the page was loaded again"));
  await play(server, path, { isEnough: ({ answered }) => answered === 1 });
  await seesFigure(page, "Experiments", 1);
  await card(page, "Suspects").getByText("Not confirmed").waitFor();
  await play(server, path);
  assert.deepEqual(await confirmed(page, 2), spelt(REACTIONS));
  await card(page, "Suspects").waitFor({ state: "detached" });
  await server.call(path, undefined, "DELETE");
  await sees(page, "This session was deleted");
});

for (const direct of [true, false]) {
  const name = `the bench recovers after a restart, ${direct ? "with no proxy" : "behind a proxy"}`;
  scenario(name, { direct, provokes: /net::ERR|502/ }, async ({ page, server, enter }) => {
    const path = await create(server);
    await enter(`${path}/bench`);
    await card(page, "Experiment #1").waitFor();
    await server.kill();
    await sees(page, "Reconnecting…");
    await button(page, /^No /).click();
    await page.getByRole("alert").getByText("The server cannot be reached").waitFor();

    await server.revive();
    await sees(page, /^Live$/);
    await button(page, /^Failed/).click();
    await card(page, "Experiment #2").waitFor();
    assert.equal(await page.getByText("different mixture").count(), 0);
    await server.call(`${path}/answer`, { query_id: 2, answer: "failed" });
    await card(page, "Experiment #3").getByText("This is a different mixture: #2").waitFor();
    assert.equal((await server.call(path)).progress.failed, 2);
  });
}
