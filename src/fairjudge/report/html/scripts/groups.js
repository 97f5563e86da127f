// The rates and means of a group of runs.

import { STUDY } from "./data.js";
import { groupingName } from "./words.js";

/** @import { Summary } from "./page_data.js" */
/** @import { Group } from "./types.js" */

/**
 * @param {Summary} summary
 * @param {string[]} [names]
 * @returns {Group}
 */
export function groupFrom(summary, names = []) {
  const values = summary.key.map((value, place) => value ?? `no ${groupingName(names[place])}`);
  return {
    ...summary,
    label: values.join(" · ") || "All runs",
    whole: !names.length,
    filters: Object.fromEntries(names.map((name, place) => [`in.${name}`, summary.key[place] ?? ""])),
  };
}

export const ALL_RUNS = groupFrom(STUDY.all);

/**
 * `value` is null where no run could be decided.
 * @param {Summary} group
 * @param {string} question
 */
export function rateOf(group, question) {
  const [yes, decided, undetermined, low, high] = group.rates[question] ?? [0, 0, 0, null, null];
  return { yes, decided, undetermined, low, high, value: decided ? yes / decided : null };
}

/**
 * @param {Summary} group
 * @param {string} figure
 */
export function meanOf(group, figure) {
  const [value, runs, low, high] = group.means[figure] ?? [null, 0, null, null];
  return { value, runs, low, high };
}

/** @param {string} question */
export const isDecided = (question) => rateOf(ALL_RUNS, question).decided > 0;
