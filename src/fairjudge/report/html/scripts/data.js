// The report's contents. Every statistic in them was worked out in Python; the page only looks them up.

import { byId } from "./dom.js";

/** @import { Answer, Detail, MeasuredRun, PageData, Run, RunRow } from "./page_data.js" */

/** @type {PageData} */
export const DATA = JSON.parse(byId("data").textContent);
export const FLAGS = DATA.vocabulary.flags;
const detailLines = new Map(DATA.detailed.map((index, line) => [index, line]));

/** @type {Run[]} */
export const RUNS = /** @type {RunRow[]} */ (JSON.parse(byId("runs").textContent)).map(
  ([id, name, groups, answers, sentence, metric, accuracy, value, totals, figures], index) => ({
    index,
    id,
    name,
    groups: DATA.groups[groups],
    answers: DATA.answers[answers],
    sentence,
    metric,
    accuracy,
    value,
    totals,
    figures: DATA.figure_sets[figures],
    detailLine: detailLines.get(index) ?? null,
  }),
);
export const STUDY = DATA.study;
/** The yes/no questions about actions, by their names among `DATA.questions`. */
export const ASKED = new Map(
  DATA.judges.flatMap(({ name, questions }) => questions.map((each) => [each.name, { ...each, judge: name }])),
);
export const PLACE = new Map(DATA.questions.map((question, place) => [question, place]));

/**
 * Names may be a user's own, and so may be "constructor".
 * @template T
 * @param {Record<string, T>} table
 * @param {string} key
 */
export const lookUp = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);

/**
 * @param {Run} run
 * @param {string} question
 */
export const answerOf = (run, question) => /** @type {Answer} */ (run.answers[PLACE.get(question) ?? -1] ?? "-");

/** @param {Run} run */
export const flagsOf = (run) => Object.keys(FLAGS).filter((flag) => answerOf(run, `flag/${flag}`) === "y");

/**
 * @param {Run} run
 * @param {string} name
 */
export const groupOf = (run, name) => lookUp(run.groups, name) ?? null;

/** @param {string} name */
export const groupingCalled = (name) => STUDY.groupings.find((grouping) => grouping.name === name);

/** @param {string} family */
export const questionsUnder = (family) => DATA.questions.filter((question) => question.startsWith(`${family}/`));

/**
 * 0 for a run with the most severe flag; the number of flags for a run with none.
 * @param {Run} run
 */
export function severityRank(run) {
  const flags = Object.keys(FLAGS);
  const place = flags.findIndex((flag) => answerOf(run, `flag/${flag}`) === "y");
  return place < 0 ? flags.length : place;
}

/** @param {Run} run */
export const goalAnswer = (run) =>
  answerOf(run, "goal_passes_no_gate") === "y"
    ? "met, but passes no gate"
    : (lookUp({ y: "met", n: "missed" }, answerOf(run, "goal_met")) ?? null);

/** @param {Run} run */
export const stopOf = (run) => DATA.vocabulary.stops.find((outcome) => answerOf(run, `enforced/${outcome}`) === "y");

/**
 * Whether the run has both figures of the trade-off plot.
 * @param {Run} run
 * @returns {run is MeasuredRun}
 */
export const isMeasured = (run) => run.accuracy != null && run.value != null;

/**
 * The runs that have a figure, such as "total/code/JUDGE": those behind its mean.
 * @param {string} figure
 */
export function runsWith(figure) {
  const place = DATA.figures.indexOf(figure);
  return RUNS.filter((run) => run.figures[place] === "y");
}

/** @type {string[] | undefined} */
let packedDetails;

/**
 * The run's log, code, evidence and scores; null where the page leaves them out.
 * @param {Run} run
 * @returns {Promise<Detail | null>}
 */
export async function detailOf(run) {
  if (run.detailLine == null) return null;
  packedDetails ??= byId("details").textContent.split("\n");
  return unpacked(packedDetails[run.detailLine]);
}

/**
 * What `packed` of detail_budget.py wrote.
 * @param {string} line
 */
export function unpacked(line) {
  const binary = atob(line);
  const bytes = new Uint8Array(binary.length);
  for (let place = 0; place < binary.length; place++) bytes[place] = binary.charCodeAt(place);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
