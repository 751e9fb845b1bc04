// Keeps the token in the browser's storage, and so out of every URL.

// Servers under different paths of one host share a storage.
const KEY = `hyperprobe token ${location.pathname}`;
const changes = new EventTarget();

let lapse = "";

/** Why the server last refused the token that was kept. */
export const whyLapsed = () => lapse;

export const token = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);

/**
 * @param {string | null} secret
 * @param {boolean} [lasting] whether it outlives the tab
 */
export function setToken(secret, lasting) {
  if (secret) lapse = "";
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
  if (secret) (lasting ? localStorage : sessionStorage).setItem(KEY, secret);
  changes.dispatchEvent(new Event("change"));
}

/** @param {string} why */
export function dropToken(why) {
  lapse = why;
  setToken(null);
}

/** @param {() => void} listener */
export function onTokenChange(listener) {
  const stop = new AbortController();
  changes.addEventListener("change", listener, { signal: stop.signal });
  addEventListener("storage", listener, { signal: stop.signal });
  return () => stop.abort();
}
