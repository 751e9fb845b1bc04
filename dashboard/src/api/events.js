// Follows a session's event stream. EventSource cannot send a token, so this reads it with fetch.

import { Refusal, isPassing, request } from "./client.js";

const RETRY_MS = 1500;
/** Three of the server's keep-alives. */
const SILENCE_MS = 30_000;

/**
 * @typedef {object} Listener
 * @property {() => void} onChange
 * @property {(live: boolean) => void} onConnection
 */

/**
 * Reconnects until it is stopped, by the function that it returns.
 * @param {string} path
 * @param {Listener} listener
 */
export function follow(path, { onChange, onConnection }) {
  let connection = new AbortController();
  let timer = 0;

  function disconnect() {
    connection.abort();
    clearTimeout(timer);
  }

  /** @param {number} delay */
  function reconnectIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(connect, delay);
  }

  async function connect() {
    disconnect();
    // A browser allows six connections to a host, which tabs in the background would use up.
    if (document.hidden) return;
    const { signal } = (connection = new AbortController());
    try {
      reconnectIn(SILENCE_MS);
      const response = await request(path, { signal, cache: "no-store" });
      onConnection(true);
      for await (const line of lines(response)) {
        reconnectIn(SILENCE_MS);
        if (line.startsWith("data:")) onChange();
      }
    } catch (error) {
      if (error instanceof Refusal && !isPassing(error)) {
        disconnect();
        return onChange();
      }
    }
    if (signal.aborted) return;
    onConnection(false);
    reconnectIn(RETRY_MS);
  }

  document.addEventListener("visibilitychange", connect);
  connect();
  return () => {
    document.removeEventListener("visibilitychange", connect);
    disconnect();
  };
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const parts = (rest + chunk.value).split("\n");
    rest = parts.pop() ?? "";
    yield* parts;
  }
}
