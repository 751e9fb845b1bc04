// Keeps the token in the browser's storage, and so out of every URL.

// Servers under different paths of one host share a storage.
const KEY = `hyperprobe token ${location.pathname}`;
const changes = new EventTarget();

export const token = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);

/**
 * @param {string | null} secret
 * @param {boolean} [lasting] whether it outlives the tab
 */
export function setToken(secret, lasting) {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
  if (secret) (lasting ? localStorage : sessionStorage).setItem(KEY, secret);
  changes.dispatchEvent(new Event("change"));
}

/** @param {() => void} listener */
export function onTokenChange(listener) {
  const stop = new AbortController();
  changes.addEventListener("change", listener, { signal: stop.signal });
  addEventListener("storage", listener, { signal: stop.signal });
  return () => stop.abort();
}
