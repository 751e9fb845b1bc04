// The page is named in the fragment, so the server and any proxy see one path alone.

import { useEffect, useState } from "./preact.js";

const segments = () => location.hash.split("/").slice(1).filter(Boolean).map(encodeURIComponent);

export function useRoute() {
  const [route, setRoute] = useState(segments);
  useEffect(() => {
    const update = () => setRoute(segments());
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

/** @param {string} title */
export function useTitle(title) {
  useEffect(() => {
    document.title = `${title} · hyperprobe`;
  }, [title]);
}
