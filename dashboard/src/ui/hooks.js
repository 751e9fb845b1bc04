// Loading, acting and measuring, for components.

import { isPassing } from "../api/client.js";
import { useEffect, useLayoutEffect, useRef, useState } from "./preact.js";

const RETRY_MS = 2000;
const TYPING_MS = 250;

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * @template T
 * @typedef {object} Load
 * @property {T} [data] the last that arrived, which stays while newer data is on its way
 * @property {Error} [error]
 * @property {boolean} fresh whether `data` or `error` is for the present inputs
 * @property {() => Promise<void>} reload ends once a load that began after it has ended
 */

/**
 * Loads at first, and whenever one of the inputs changes. One request runs at a time.
 * @template T
 * @param {(signal: AbortSignal) => Promise<T>} load the signal is raised when the component goes
 * @param {unknown[]} inputs
 * @param {number} [longestRest] between two requests, in milliseconds
 * @returns {Load<T>}
 */
export function useLoad(load, inputs, longestRest = 1000) {
  const [result, setResult] = useState(/** @type {{ data?: T, error?: Error, inputs?: unknown[] }} */ ({}));
  const waiting = /** @type {(() => void)[]} */ ([]);
  const job = useRef({ load, inputs, waiting, running: false, stop: new AbortController() }).current;
  Object.assign(job, { load, inputs });

  /** @returns {Promise<void>} */
  const reload = () =>
    new Promise((resolve) => {
      job.waiting.push(resolve);
      if (!job.running) work();
    });

  async function work() {
    job.running = true;
    while (job.waiting.length > 0 && !job.stop.signal.aborted) {
      const [{ inputs }, served, began] = [job, job.waiting.splice(0), performance.now()];
      try {
        setResult({ data: await job.load(job.stop.signal), inputs });
      } catch (error) {
        setResult(({ data }) => ({ data, error: /** @type {Error} */ (error), inputs }));
        if (isPassing(error)) setTimeout(reload, RETRY_MS);
      }
      served.forEach((resolve) => resolve());
      // Resting as long as it took keeps a watcher from crowding out a fast lab.
      await pause(Math.min(performance.now() - began, longestRest));
    }
    job.running = false;
  }

  useLayoutEffect(() => void reload(), inputs);
  useEffect(() => () => job.stop.abort(), []);
  const fresh = result.inputs?.every((input, at) => input === inputs[at]) ?? false;
  return { data: result.data, error: result.error, fresh, reload };
}

/** Runs what the user asked for, one thing at a time, and keeps its error. */
export function useAction() {
  const [state, setState] = useState(/** @type {{ busy?: boolean, error?: Error }} */ ({}));
  const running = useRef(false);

  /** @param {() => Promise<unknown>} action */
  async function run(action) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await action();
      setState({});
    } catch (error) {
      setState({ error: /** @type {Error} */ (error) });
    }
    running.current = false;
  }

  /** @param {() => Promise<unknown>} action */
  const onSubmit = (action) => (/** @type {Event} */ event) => {
    event.preventDefault();
    run(action);
  };

  return { ...state, run, onSubmit };
}

/**
 * The value, once it has stopped changing.
 * @template T
 * @param {T} value
 */
export function useSettled(value, delay = TYPING_MS) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delay);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** A ref for an element, and that element's size. */
export function useSize() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({ width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) }),
    );
    if (ref.current) observer.observe(ref.current);
    // The observer first reports a frame later.
    setSize({ width: ref.current?.clientWidth ?? 0, height: ref.current?.clientHeight ?? 0 });
    return () => observer.disconnect();
  }, []);
  return { ref, ...size };
}
