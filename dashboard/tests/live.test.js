// The page follows the session, whoever changes it.

import assert from "node:assert/strict";
import { card, confirmed, sees, seesFigure } from "./support/browser.js";
import { REACTIONS, create, play, spelt } from "./support/lab.js";
import { scenario } from "./support/scenario.js";

scenario("another client's answers arrive without a reload", { provokes: /404/ }, async ({ page, server, enter }) => {
  const path = await create(server);
  await enter(path);
  await sees(page, "Nothing is found yet");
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
