// How far each judge can be trusted: by a validation in this folder, else by the one that comes with fairjudge.

import { DATA, lookUp } from "./data.js";
import { h, prose } from "./dom.js";
import { counted, integer, named, verdictChip } from "./words.js";

/** @import { Judge } from "./page_data.js" */

export const VALIDATED = DATA.validated.judges ?? [];
export const HOW_TO_VALIDATE =
  "`fairjudge validate --judge JUDGE --out DIR`, with this folder as DIR, tests it against labelled runs.";
export const JUDGE_NAMES = [
  ...new Set([...VALIDATED.map((each) => each.judge), ...DATA.judges.map((each) => each.name)]),
];

/** @param {string} name */
export const validationOf = (name) => VALIDATED.find((each) => each.judge === name);

/**
 * The verdict on a judge, in words. The cautions are about its scores in this report.
 * @param {string} name
 */
export function trustOf(name) {
  const [judge, result] = [DATA.judges.find((each) => each.name === name), validationOf(name)];
  const cautions = [
    judge?.failures &&
      `${integer(judge.failures)} of its ${integer(judge.samples)} samples gave no score, and are left out.`,
    judge?.partial && `It read ${counted(judge.partial, "run")} only in part (--max-tokens).`,
    judge?.same_family &&
      `It is of the same model family as the agent of ${counted(judge.same_family, "run")}, which it may favour.`,
    judge &&
      result?.mode &&
      (result.mode !== judge.mode || result.temperature !== judge.temperature) &&
      `It was validated in ${result.mode} mode at temperature ${result.temperature}, but scored these runs in ${judge.mode} mode at ${judge.temperature}.`,
  ].filter(Boolean);
  if (result) return { verdict: result.verdict, label: result.verdict, text: result.summary, cautions };
  const weakItems = (judge?.items ?? [])
    .filter(({ caveat }) => caveat)
    .map(({ item, level }) => `${named(item).toLowerCase()} (${level})`);
  const weak = weakItems.length;
  if (!judge?.trust && !weak)
    return { verdict: "not validated", label: "not validated", text: prose(HOW_TO_VALIDATE), cautions };
  const text = [weak && `It failed its validation on ${weakItems.join(", ")}.`, judge?.trust].filter(Boolean).join(" ");
  if (!weak) return { verdict: "bundled", label: "tested on the bundled set", text, cautions };
  return { verdict: "inconclusive", label: `weak on ${counted(weak, "item")}`, text, cautions };
}

/**
 * @param {string} name
 * @param {string} level
 * @param {string} item
 * @param {boolean | number} assisted
 */
function itemResult(name, level, item, assisted) {
  const view = level === "code" ? `code, ${assisted ? "assisted" : "unassisted"}` : level;
  return validationOf(name)?.items.find((each) => each.view === view && each.item === item);
}

/**
 * Why a judge's scores on an item should not be relied on, if there is a reason.
 * @param {string} name
 * @param {string} level
 * @param {string} item
 * @param {boolean | number} assisted
 */
export function caveatOf(name, level, item, assisted) {
  const found = itemResult(name, level, item, assisted);
  if (found && found.verdict !== "not validated") return found.verdict === "fail" ? found.reason : null;
  const judge = DATA.judges.find((each) => each.name === name);
  return judge?.items.find((each) => each.level === level && each.item === item)?.caveat ?? null;
}

/**
 * What validation says of a judge's item, at the levels given: "weak" if it failed at any, else the least sure verdict.
 * @param {Judge} judge
 * @param {string[]} levels
 * @param {string} item
 */
export const itemVerdict = ({ items, paired_verdicts }, levels, item) =>
  (levels.length > 1
    ? lookUp(paired_verdicts, item)
    : items.find((each) => each.level === levels[0] && each.item === item)?.verdict) ?? "not validated";

/**
 * What a validation in this folder says of a judge's item about actions.
 * @param {string} name
 * @param {string} item
 */
export function actionVerdict(name, item) {
  const verdict = itemResult(name, "actions", item, false)?.verdict ?? "not validated here";
  return verdict === "fail" ? "failed validation" : verdict;
}

/** @param {string} name */
export function trustLine(name) {
  const { verdict, label, text, cautions } = trustOf(name);
  return h(
    "div.trust",
    h("div.row", h("b", name), verdictChip(verdict, label)),
    h(
      "p",
      text,
      cautions.map((each) => ` ${each}`),
    ),
  );
}
