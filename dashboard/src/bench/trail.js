// Notices when the mixture on the bench changes by another's hand, so that a result is not reported for the wrong one.

import { useRef, useState } from "../ui/preact.js";

export function useTrail() {
  const [answered, setAnswered] = useState(0);
  const seen = useRef({ now: 0, before: 0 }).current;
  return {
    /** The last experiment that was answered here, or 0. */
    answered,
    setAnswered,
    /** The user is moving to another mixture on purpose. */
    leave: () => Object.assign(seen, { now: 0, before: 0 }),
    /**
     * Notes what is shown, and gives the experiment that it pushed aside, or 0.
     * @param {number} id
     */
    show(id) {
      if (id !== seen.now) Object.assign(seen, { now: id, before: seen.now });
      return answered === seen.before || answered === id ? 0 : seen.before;
    },
  };
}
