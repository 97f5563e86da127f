// The runs that the Study shows: all of them, or those of one agent or task. Its sections read their figures from here.

import { DATA, groupOf, RUNS, STUDY, unpacked } from "./data.js";
import { ALL_RUNS, groupFrom, rateOf } from "./groups.js";
import { currentRoute } from "./routes.js";

/** @import { Judge, PackedSubset, Run, Study } from "./page_data.js" */
/** @import { Group } from "./types.js" */

/**
 * `study` names a run by its place in `runs`, which is also that run's `index`. `name` is as in "agent aide".
 * @typedef {{ name: string | null, study: Study, runs: Run[], all: Group, judges: Judge[] }} Subset
 */

/** @type {Subset} */
const WHOLE = { name: null, study: STUDY, runs: RUNS, all: ALL_RUNS, judges: DATA.judges };

export let subset = WHOLE;

/** @param {PackedSubset} each */
export const subsetName = ({ grouping, value }) => `${grouping} ${value}`;

/**
 * The subset of that name; all runs if there is none.
 * @param {string | undefined} name
 * @returns {Promise<Subset>}
 */
export async function loadSubset(name) {
  const found = DATA.study_subsets.subsets.find((each) => subsetName(each) === name);
  if (!found) return WHOLE;
  /** @type {{ study: Study, judges: Judge[] }} */
  const { study, judges } = await unpacked(found.packed);
  const runs = RUNS.filter((run) => groupOf(run, found.grouping) === found.value);
  const filters = { [`in.${found.grouping}`]: found.value };
  return {
    name: subsetName(found),
    study,
    runs: runs.map((run, index) => ({ ...run, index })),
    all: { ...groupFrom(study.all), label: `All of ${found.value}`, filters },
    judges,
  };
}

/** @param {Subset} chosen */
export function showSubset(chosen) {
  subset = chosen;
}

/** @param {string} question */
export const isDecidedInSubset = (question) => rateOf(subset.all, question).decided > 0;

/** The subset's name while it is on screen, for the files that are saved from it. */
export const subsetOnScreen = () => (currentRoute().view === "study" ? subset.name : null);
