// Headless Chromium, and the steps that a user takes on every page.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { ADMIN } from "./server.js";

/** @typedef {import("playwright-core").Page} Page */

const QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"].map((name) => `--disable-${name}`);

export function startBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("install chromium, or name a browser in CHROMIUM");
  return chromium.launch({ executablePath, args: [...QUIET, "--no-first-run"] });
}

/**
 * @param {Page} page
 * @param {string} [token]
 */
export async function signIn(page, token = ADMIN) {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await button(page, "Sign out").waitFor();
}

/** @type {(page: Page, name: string | RegExp) => import("playwright-core").Locator} */
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** @type {(page: Page, name: string | RegExp) => import("playwright-core").Locator} */
export const card = (page, name) => page.getByRole("region", { name, exact: true });

/** @type {(page: Page, name: string) => Promise<void>} */
export const openTab = (page, name) =>
  page.getByRole("navigation", { name: "Session" }).getByRole("link", { name }).click();

/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
export const sees = (page, text) => page.getByText(text).first().waitFor();

/**
 * Waits until one of the overview's figures has a value.
 * @type {(page: Page, label: string, value: string | number) => Promise<void>}
 */
export const seesFigure = (page, label, value) =>
  page.locator(".figures > div", { hasText: label }).getByText(String(value), { exact: true }).waitFor();

/**
 * The combinations in the overview's list, once there are so many.
 * @type {(page: Page, count: number) => Promise<string[]>}
 */
export async function confirmed(page, count) {
  const lines = card(page, "Found").getByRole("listitem");
  await lines.nth(count - 1).waitFor();
  await lines.nth(count).waitFor({ state: "detached" });
  return (await lines.allInnerTexts()).sort();
}

/**
 * @param {Page} page
 * @param {string} label
 */
export async function download(page, label) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  const chunks = await (await file.createReadStream()).toArray();
  return { name: file.suggestedFilename(), text: Buffer.concat(chunks).toString() };
}

/** @type {(page: Page, label: string, text: string) => Promise<void>} */
export const upload = (page, label, text) =>
  page.getByLabel(label).setInputFiles({ name: "file.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

/**
 * Waits until the bench takes an answer for the mixture on the card of this name.
 * @type {(page: Page, name: string | RegExp) => Promise<void>}
 */
export const ready = (page, name) => card(page, name).locator(".yes[aria-disabled=false]").waitFor();

/** @type {(page: Page, label: string) => import("playwright-core").Locator} */
export const field = (page, label) => page.getByLabel(label, { exact: true });
