// The page and what is chosen on it are named in the fragment, so the server and any proxy see one path alone.

import { useEffect, useLayoutEffect, useState } from "./preact.js";

/** @typedef {Record<string, string | string[] | null>} Choices */

function useFragment() {
  const [fragment, setFragment] = useState(location.hash);
  useLayoutEffect(() => {
    const update = () => setFragment(location.hash);
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return fragment.split("?");
}

export const useRoute = () => useFragment()[0].split("/").slice(1).filter(Boolean).map(encodeURIComponent);

/**
 * @param {string} page a fragment, which may have choices already
 * @param {Choices} changes an empty one is removed
 */
export function address(page, changes) {
  const [path, query] = page.split("?");
  const choices = new URLSearchParams(query);
  for (const [name, values] of Object.entries(changes)) {
    choices.delete(name);
    for (const value of [values].flat()) if (value) choices.append(name, value);
  }
  return choices.size ? `${path || "#/"}?${choices}` : path || "#/";
}

/**
 * @param {"pushState" | "replaceState"} method
 * @returns {(changes: Choices) => void}
 */
const changing = (method) => (changes) => {
  const next = address(location.hash, changes);
  if (next === location.hash) return;
  history[method](null, "", next);
  dispatchEvent(new Event("hashchange"));
};

/** `go` makes a step that Back undoes. `note` does not, which suits typing. */
export function useChoices() {
  const choices = new URLSearchParams(useFragment()[1]);
  const get = (/** @type {string} */ name) => choices.get(name) ?? "";
  return { get, all: choices.getAll.bind(choices), go: changing("pushState"), note: changing("replaceState") };
}

/** @param {string} title */
export function useTitle(title) {
  useEffect(() => {
    document.title = `${title} · hyperprobe`;
  }, [title]);
}
