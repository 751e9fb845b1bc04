// What was typed into a form outlives a reload and a new sign-in, until the tab closes.

import { useLayoutEffect, useState } from "./preact.js";

const PREFIX = `hyperprobe draft ${location.pathname} `;

/**
 * Like `useState`, for what JSON can hold.
 * @template T
 * @param {string} name
 * @param {T} blank
 */
export function useKept(name, blank) {
  const state = useState(() => /** @type {T} */ (JSON.parse(sessionStorage.getItem(PREFIX + name) ?? "null") ?? blank));
  useLayoutEffect(() => {
    sessionStorage.removeItem(PREFIX + name);
    try {
      if (state[0] !== blank) sessionStorage.setItem(PREFIX + name, JSON.stringify(state[0]));
    } catch {
      // A file too large for the storage is chosen again after a reload.
    }
  }, [state[0]]);
  return state;
}

/** Drops the drafts whose names begin so. */
export function forget(start = "") {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX + start)) sessionStorage.removeItem(key);
}

/** @typedef {{ name: string, base64: string }} KeptFile */

/**
 * @param {File} file
 * @returns {Promise<KeptFile>}
 */
export const keepFile = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([file]));
  });

/** @param {KeptFile} file */
export const bytesOf = ({ base64 }) => new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
