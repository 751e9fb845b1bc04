// The view library. In an `html` template every value becomes text or a property, never markup.
// Unlike HTML, a template drops a line break beside a tag or a value, so words around one need a space of their own.

import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export { createContext, render } from "../vendor/preact.js";
export { useContext, useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "../vendor/hooks.js";

export const html = htm.bind(h);
