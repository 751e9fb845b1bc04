// The session that is open, for every part of its page.

import { get, send, url } from "../api/client.js";
import { useLoad } from "../ui/hooks.js";
import { createContext, useContext } from "../ui/preact.js";
import { address } from "../ui/route.js";

export const Current = createContext(
  /** @type {{ session: Session, path: string, reload: () => Promise<void> }} */ ({}),
);

export function useSession() {
  const { session, path, reload } = useContext(Current);

  /**
   * Sends a command, and ends once the page shows its effect. Even one that is refused may mean that the page is behind.
   * @param {Parameters<typeof send>[0]} method
   * @param {string} route below the session's own path
   * @param {object} body
   */
  const change = (method, route, body) => send(method, url(path + route, { view: "summary" }), body).finally(reload);

  /**
   * The address of one of the session's pages.
   * @param {string} page
   * @param {import("../ui/route.js").Choices} [choices]
   */
  const link = (page, choices = {}) => address(`#/${path}/${page}`, choices);

  return { session, path, reload, change, link };
}

/**
 * One of the session's routes, read again whenever the session changes.
 * @param {string} route
 * @param {import("../api/client.js").Search} [search]
 * @param {number} [longestRest]
 */
export function useLive(route, search = {}, longestRest) {
  const { session, path } = useSession();
  const wanted = url(path + route, search);
  return useLoad((signal) => get(wanted, {}, signal), [wanted, session.version], longestRest);
}
