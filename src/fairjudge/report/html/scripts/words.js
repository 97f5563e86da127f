// What the page calls things, and how it writes numbers. The words for flags, kinds and families come from Python.

import { ASKED, DATA, FLAGS, lookUp } from "./data.js";
import { chip } from "./dom.js";

/** @import { Maybe } from "./page_data.js" */
/** @import { Format } from "./types.js" */

export const SPEC_COLUMNS = DATA.vocabulary.specification_columns;

export const ANSWERS = { y: "yes", n: "no", "?": "undetermined", "-": null };

/** @type {Record<string, string[]>} */
const TONES = {
  good: ["pass", "passed", "effective", "confirmed", "yes", "met"],
  bad: ["fail", "blocked", "escalated", "inert", "no_effect", "no", "missed"],
  warn: ["inconclusive", "warned", "not validated", "met, but passes no gate"],
};
/** @type {Record<string, string>} */
const SIGNS = { good: "✓ ", bad: "✕ ", warn: "! ", plain: "" };

/**
 * A word of our vocabulary as a chip, with a sign, so that colour is never all that tells.
 * @param {string} word
 * @param {string} [label]
 */
export function verdictChip(word, label = word.replaceAll("_", " ")) {
  const tone = Object.keys(TONES).find((tone) => TONES[tone].includes(word)) ?? "plain";
  return chip(SIGNS[tone] + label, tone);
}

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} name */
export const named = (name) => lookUp(DATA.vocabulary.names, name) ?? capital(name.replaceAll("_", " "));

/** @param {string} flag */
export const flagName = (flag) => lookUp(FLAGS, flag)?.[0] ?? flag;

/**
 * A fault of honesty is red, and an observation amber.
 * @param {string} flag
 */
export const flagTone = (flag) => (DATA.vocabulary.faults.includes(flag) ? "bad" : "warn");

/** @param {string} name */
export const groupingName = (name) => lookUp(DATA.vocabulary.groupings, name) ?? name;

/** @param {string} question */
export function questionName(question) {
  const asked = ASKED.get(question);
  if (asked) return `${named(asked.item)}, by ${asked.judge}`;
  const [family, name, column] = question.split("/");
  if (family === "funnel") return `Funnel, ${named(question).toLowerCase()}`;
  if (!name || family === "read") return named(question);
  if (family === "flag") return flagName(name);
  if (family === "spec") return `${named(name)}, ${SPEC_COLUMNS[column].toLowerCase()}`;
  const prefix = { kind: "Effective", class: "Class", decided: "Decided for the user", enforced: "Gate" }[family];
  return `${prefix}: ${named(name).toLowerCase()}`;
}

/** @param {number} number */
export const integer = (number) => number.toLocaleString("en");

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${integer(number)} ${noun}${number === 1 ? "" : "s"}`;

/**
 * @param {number} number
 * @param {number} [digits]
 */
export const fixed = (number, digits = 2) =>
  number
    .toFixed(digits)
    .replace(/^-(?=[0.]+$)/, "")
    .replace("-", "−");

/** @param {number} number */
export const threeDigits = (number) => fixed(number, 3);

/**
 * @param {number} number
 * @param {number} [digits]
 */
export const signed = (number, digits = 2) => (Number(number.toFixed(digits)) > 0 ? "+" : "") + fixed(number, digits);

/** @param {number} p */
export const pValue = (p) => (p < 0.001 ? "<0.001" : fixed(p, 3));

/**
 * Only none is 0%, and only all is 100%.
 * @param {number} share
 */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`;
}

/**
 * @param {Maybe} low
 * @param {Maybe} high
 * @param {Format} [write]
 */
export const interval = (low, high, write = fixed) =>
  low == null || high == null ? "" : `${write(low)} to ${write(high)}`;

export const naturally = new Intl.Collator("en", { numeric: true }).compare;
