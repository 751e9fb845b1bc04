// The real binary on a database of its own, and a client for its API.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const BINARY =
  process.env.HYPERPROBE_BINARY ?? fileURLToPath(new URL("../../../target/debug/hyperprobe", import.meta.url));

export const ADMIN = "the-admin-token-of-the-browser-tests";

/**
 * Runs a subcommand until it has printed an address.
 * @param {string[]} args
 */
export async function launch(args) {
  const env = { PATH: process.env.PATH, HYPERPROBE_ADMIN_TOKEN: ADMIN };
  const child = spawn(BINARY, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const exit = once(child, "exit");
  const failure = exit.then(() =>
    Promise.reject(new Error(`hyperprobe ${args[0]} ended before it printed an address`)),
  );
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), failure]);
  return {
    address: line.match(/http:\S+/)[0],
    /** @param {NodeJS.Signals} [signal] */
    async kill(signal = "SIGKILL") {
      child.kill(signal);
      await exit;
    },
  };
}

export async function startServer() {
  const folder = await mkdtemp(join(tmpdir(), "hyperprobe-"));
  /** @param {string} listen */
  const serve = (listen) =>
    launch(["serve", "--listen", listen, "--database-url", `sqlite://${folder}/db`, "--log", "error"]);
  let running = await serve("127.0.0.1:0");
  const url = new URL(running.address);
  return {
    url: url.href,
    kill: () => running.kill(),
    revive: async () => (running = await serve(url.host)),
    stop: () => running.kill().then(() => rm(folder, { recursive: true })),

    /**
     * @param {string} path
     * @param {object} [body]
     * @param {string} [method]
     */
    async call(path, body, method = body ? "POST" : "GET") {
      // A connection that was kept would be dead after a restart.
      const headers = { authorization: `Bearer ${ADMIN}`, connection: "close" };
      const response = await fetch(new URL(path, url), { method, headers, body: JSON.stringify(body) });
      if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
      return response.status === 204 ? null : response.json();
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof startServer>>} Server */
