// Who is signed in. The server enforces roles; the pages only hide what it would refuse.

import { createContext, useContext } from "./preact.js";

const ROLES = ["viewer", "station", "operator", "admin"];

export const User = createContext({ role: "viewer" });

/** @param {Schemas["Role"]} least */
export const useRole = (least) => ROLES.indexOf(useContext(User).role) >= ROLES.indexOf(least);
