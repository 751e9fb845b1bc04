// Calls the public API. Paths are relative, so that they hold behind a proxy under a sub-path.

import { dropToken, token } from "./token.js";

/** @typedef {Record<string, string | number | boolean | null | undefined>} Search */

const PATIENCE_MS = 10_000;

/** For a request that is tried again, so that one that hangs holds nothing up. */
export const impatient = () => AbortSignal.timeout(PATIENCE_MS);

export class Refusal extends Error {
  /**
   * @param {number} status 0 if there was no reply
   * @param {string} detail
   * @param {Record<string, unknown>} [problem] the whole reply
   */
  constructor(status, detail, problem = {}) {
    super(detail);
    this.status = status;
    this.problem = problem;
  }
}

/** @param {unknown} error */
export const isPassing = (error) =>
  error instanceof Refusal && (error.status === 0 || error.status === 429 || error.status >= 500);

/**
 * @param {string} path
 * @param {Search} search parameters without a value are left out
 */
export function url(path, search) {
  const given = Object.entries(search).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : path;
}

/**
 * @param {string} path
 * @param {RequestInit & { headers?: Record<string, string>, secret?: string }} [options]
 */
export async function request(path, { secret = token() ?? "", headers, ...options } = {}) {
  const sent = fetch(path, { ...options, headers: { ...headers, authorization: `Bearer ${secret}` } });
  const response = await sent.catch(() => {
    throw new Refusal(0, "the server cannot be reached");
  });
  if (response.ok) return response;
  // A proxy's own error page is not JSON.
  const problem = await response.json().catch(() => ({}));
  if (response.status === 401 && secret === token()) dropToken(problem.detail ?? "the token was refused");
  throw new Refusal(
    response.status,
    problem.detail ?? `the server cannot be reached (status ${response.status})`,
    problem,
  );
}

/** @param {Response} response */
const json = (response) =>
  response.json().catch(() => {
    throw new Refusal(0, "the server's reply broke off");
  });

/**
 * @param {string} path
 * @param {Search} [search]
 * @param {AbortSignal} [signal]
 */
export const get = (path, search = {}, signal) => request(url(path, search), { signal }).then(json);

/**
 * @param {"POST" | "PUT" | "PATCH"} method
 * @param {string} path
 * @param {object} body a file is sent as it is, and all else as JSON
 * @param {{ headers?: Record<string, string>, signal?: AbortSignal }} [options]
 */
export function send(method, path, body, { headers, signal } = {}) {
  const isFile = body instanceof Blob;
  return request(path, {
    method,
    signal,
    headers: { "content-type": isFile ? "application/octet-stream" : "application/json", ...headers },
    body: isFile ? body : JSON.stringify(body),
  }).then(json);
}

export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** A second request with the same key and body does not start a second session. */
export const newKey = () => ({ "idempotency-key": randomId() });

/** Saves a file. A plain link could not carry the token. */
export async function download(/** @type {string} */ path) {
  const response = await request(path);
  const link = document.createElement("a");
  const [, plain, encoded] =
    response.headers.get("content-disposition")?.match(/filename="([^"]+)"(?:.*UTF-8''(.+))?/) ?? [];
  link.download = encoded ? decodeURIComponent(encoded) : plain;
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
