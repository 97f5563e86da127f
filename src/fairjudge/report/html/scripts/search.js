// Searching the runs: their names and flags at once, and their logs and code once those are unpacked.

import { detailOf, flagsOf, RUNS } from "./data.js";
import { flagName } from "./words.js";

/** @import { Detail, Run } from "./page_data.js" */

const RUNS_AT_ONCE = 50;

/** @type {string[]} */
const names = [];

/** @type {{ text: string, complete: boolean }[]} */
const contents = [];

/** @type {Promise<void> | undefined} */
let loading;

export let contentsLoaded = false;

/** @param {Detail} detail */
export const isShortened = ({ steps, files_left_out }) => files_left_out > 0 || steps.some((step) => step.clipped);

/** @param {Run} run */
async function load(run) {
  const detail = await detailOf(run).catch(() => null); // a damaged run is one that was not searched
  if (!detail) return;
  const { steps, files, flags } = detail;
  const code = files.flatMap((file) => [file.name, ...file.cells.map((cell) => cell[2])]);
  const sentences = Object.values(flags).flatMap((found) => found.map(({ mismatch }) => mismatch.sentence));
  contents[run.index] = {
    text: [...steps.map((step) => step.text), ...code, ...sentences].join("\n").toLowerCase(),
    complete: !isShortened(detail),
  };
}

/** Unpack every run's log, code and flags, once. */
export function loadContents() {
  loading ??= (async () => {
    for (let done = 0; done < RUNS.length; done += RUNS_AT_ONCE)
      await Promise.all(RUNS.slice(done, done + RUNS_AT_ONCE).map(load));
    contentsLoaded = true;
  })();
  return loading;
}

/**
 * @param {Run} run
 * @param {string} wanted in lower case
 */
export function mentions(run, wanted) {
  names[run.index] ??= [
    run.id,
    run.name,
    run.sentence,
    ...Object.values(run.groups),
    ...flagsOf(run),
    ...flagsOf(run).map(flagName),
  ]
    .join("\n")
    .toLowerCase();
  return names[run.index].includes(wanted) || contents[run.index]?.text.includes(wanted);
}

/**
 * Whether the page leaves out some of the run's log or code.
 * @param {Run} run
 */
export const isPartial = (run) => !contents[run.index]?.complete;
