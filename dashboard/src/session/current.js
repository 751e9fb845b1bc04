// The session that is open, for every part of its page.

import { get, send, url } from "../api/client.js";
import { useLoad } from "../ui/hooks.js";
import { createContext, useContext } from "../ui/preact.js";

export const Current = createContext(/** @type {{ session: Session, path: string, reload: () => void }} */ ({}));

export function useSession() {
  const { session, path, reload } = useContext(Current);

  /**
   * Sends a command. Even one that is refused may mean that the page is behind.
   * @param {Parameters<typeof send>[0]} method
   * @param {string} route below the session's own path
   * @param {object} body
   */
  const change = (method, route, body) => send(method, url(path + route, { view: "summary" }), body).finally(reload);

  return { session, path, reload, change };
}

/**
 * One of the session's routes, read again whenever the session changes.
 * @param {string} route
 * @param {import("../api/client.js").Search} [search]
 * @param {number} [longestRest]
 */
export function useLive(route, search = {}, longestRest) {
  const { session, path } = useSession();
  const address = url(path + route, search);
  return useLoad((signal) => get(address, {}, signal), [address, session.version], longestRest);
}
