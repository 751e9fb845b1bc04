// Takes the README's picture, of the demo shortly before its end.

import { fileURLToPath } from "node:url";
import { card, startBrowser } from "../tests/support/browser.js";
import { launch } from "../tests/support/server.js";

const browser = await startBrowser();
const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
const demo = await launch(["demo", "--pace", "600"]);
try {
  await page.goto(demo.address);
  await card(page, "Found").getByRole("listitem").nth(9).waitFor({ timeout: 120_000 });
  await card(page, "Suspects").getByRole("listitem").nth(2).waitFor();
  const { y, height } = await card(page, "Suspects").boundingBox();
  const path = fileURLToPath(new URL("../../docs/dashboard.png", import.meta.url));
  await page.screenshot({ path, fullPage: true, clip: { x: 0, y: 0, width: 1280, height: y + height + 15 } });
} finally {
  await browser.close();
  await demo.kill("SIGTERM");
}
