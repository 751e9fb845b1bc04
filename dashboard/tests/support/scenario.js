// A test with a server, a proxy and a page of its own. It fails on any console error or stray request.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { signIn, startBrowser } from "./browser.js";
import { startProxy } from "./proxy.js";
import { startServer } from "./server.js";

const browser = await startBrowser();
after(() => browser.close());

/**
 * @typedef {object} Scene
 * @property {import("playwright-core").Page} page
 * @property {import("./server.js").Server} server
 * @property {(route: string, token?: string) => Promise<void>} enter opens a route, and signs in
 * @property {(address: string) => Promise<unknown>} visit opens another server's page
 * @property {(address: string) => Promise<import("playwright-core").Page>} join opens a second person's browser
 * @property {string} base
 */

/**
 * @param {string} name
 * @param {{ direct?: boolean, provokes?: RegExp } & import("playwright-core").BrowserContextOptions} options
 *   `direct` leaves the proxy out, and `provokes` matches the failed requests that the test causes on purpose
 * @param {(scene: Scene) => Promise<void>} play
 */
export function scenario(name, { direct, provokes, ...options }, play) {
  test(name, async (context) => {
    const server = await startServer();
    const proxy = await startProxy(server.url);
    const pages = [];
    context.after(() =>
      Promise.all(pages.map((page) => page.close()))
        .then(proxy.stop)
        .then(server.stop),
    );

    let base = direct ? server.url : proxy.url;
    const faults = [];
    async function newPage() {
      const page = await browser.newPage(options);
      pages.push(page);
      // A debug build on a busy machine can plan a plate for longer than the usual 30 s.
      page.setDefaultTimeout(180_000);
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("request", (request) => request.url().startsWith(base) || faults.push(`requested ${request.url()}`));
      page.on("console", (message) => {
        const isProvoked = message.text().startsWith("Failed to load resource") && provokes?.test(message.text());
        if (message.type() === "error" && !isProvoked) faults.push(`${message.text()} at ${message.location().url}`);
      });
      return page;
    }

    const page = await newPage();
    const join = (address) => newPage().then((other) => other.goto(address).then(() => other));
    const enter = (route, token) => page.goto(`${base}#/${route}`).then(() => signIn(page, token));
    const visit = (address) => {
      base = new URL("/", address).href;
      return page.goto(address);
    };
    try {
      await play({ page, server, enter, visit, join, base });
    } catch (error) {
      context.diagnostic(
        [...faults, ...(await Promise.all(pages.map((page) => page.locator("body").innerText())))].join("\n"),
      );
      throw error;
    }
    assert.deepEqual(faults, []);
  });
}
