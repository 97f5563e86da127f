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
    groupings: names,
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

// A CSV file of the Study has these of its own, so a grouping of such a name gets a prefix.
const OWN_COLUMNS =
  /^(group|kind|name|id|question|figure|rate|mean|low|high|yes|decided|undetermined|runs|validation|accuracy|goal)$/;

/**
 * The columns that name a group in a CSV file: its label, and one for each grouping.
 * @param {string[]} groupings
 */
export const groupColumns = (groupings) => [
  "group",
  ...groupings.map((name) => (OWN_COLUMNS.test(name) ? `group: ${name}` : name)),
];

/**
 * @param {Group} group
 * @param {string[]} groupings
 */
export const groupCells = (group, groupings) => [group.label, ...groupings.map((_, place) => group.key[place])];
