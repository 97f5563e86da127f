// The log: the agent's words in full, with its task, calls and their output folded between them.

import { lookUp } from "./data.js";
import { button, centre, chip, disclosure, h, refill } from "./dom.js";
import { pane, paneBody } from "./evidence.js";
import { capital, verdictChip } from "./words.js";

/** @import { Detail, Quote, Step } from "./page_data.js" */
/** @import { Child, LogPane, TextRange } from "./types.js" */

const STEP_NAMES = {
  thought: "Agent",
  answer: "Final answer",
  report: "Report",
  execution: "Output",
  tool: "Tool",
  review: "Review",
};
const TURNS_UNFOLDED = 300;

// Agents write Markdown. Its headings, bold and code get their type, but every character stays, so quotes stay exact.
const MARKDOWN = /(?<fence>^```[\s\S]*?^```)|(?<bold>^#{1,6} .*|\*\*[^*\n]+\*\*)|(?<literal>`[^`\n]+`)/gm;
const STYLED_UP_TO = 50_000; // characters

/**
 * The text as nodes, with each [start, end, selector] range of it in an element. Ranges may overlap.
 * @param {string} text
 * @param {TextRange[]} ranges
 */
function withRanges(text, ranges) {
  const cuts = [...new Set([0, text.length, ...ranges.flatMap((range) => [range[0], range[1]])])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, place) => {
    const covering = ranges.filter(([from, to]) => from <= cuts[place] && end <= to).map((range) => range[2]);
    return [...new Set(covering)].reduce(
      (inner, selector) => h(selector, inner),
      /** @type {Child} */ (text.slice(cuts[place], end)),
    );
  });
}

/**
 * @param {string} text
 * @param {string[]} wanted
 * @returns {TextRange[]}
 */
const quoteRanges = (text, wanted) =>
  wanted
    .filter((each) => text.includes(each))
    .map((each) => [text.indexOf(each), text.indexOf(each) + each.length, "mark"]);

/**
 * @param {string} text
 * @param {string[]} [wanted]
 */
export function styledWords(text, wanted = []) {
  const matches = text.length < STYLED_UP_TO ? [...text.matchAll(MARKDOWN)] : [];
  /** @type {TextRange[]} */
  const styles = matches.map((match) => [
    match.index,
    match.index + match[0].length,
    match.groups?.bold ? "b" : "span.literal",
  ]);
  /** @type {TextRange[]} */
  const signs = matches
    .filter((match) => match.groups?.bold)
    .flatMap((match) =>
      [...match[0].matchAll(/^#+|\*\*/g)].map(
        /** @returns {TextRange} */ (sign) => [
          match.index + sign.index,
          match.index + sign.index + sign[0].length,
          "span.sign",
        ],
      ),
    );
  return withRanges(text, [...signs, ...styles, ...quoteRanges(text, wanted)]);
}

/**
 * @param {Step} step
 * @param {string[]} [wanted]
 */
const stepText = ({ role, text }, wanted = []) =>
  role === "agent" ? styledWords(text, wanted) : withRanges(text, quoteRanges(text, wanted));

/**
 * @param {Detail} detail
 * @returns {LogPane}
 */
export function logPane({ steps, missing }) {
  if (!steps.length) {
    const why = h(
      "p.placeholder",
      `${capital(missing.reasoning ?? "the run has no log")}. Score the agent's log, and not its script alone.`,
    );
    return { element: pane("log", "What it said", null, why), highlight() {}, reveal: () => undefined };
  }
  /** @type {HTMLElement[]} */
  const texts = [];
  /** @param {number} index */
  const textOf = (index) => {
    texts[index] ??= h(steps[index].role === "agent" ? "div.words" : "pre", stepText(steps[index]));
    return texts[index];
  };
  let turns = 0;
  /** @type {(HTMLElement & { reveal?: () => void })[]} */
  const entries = steps.map((step, index) => {
    const name = [h("b", lookUp(STEP_NAMES, step.kind) ?? capital(step.role)), h("small", `step ${index}`)];
    if (step.role === "agent" && turns++ < TURNS_UNFOLDED) return h("article.step", h("header", name), textOf(index));
    const remarks = [step.ok === false && verdictChip("fail", "failed"), step.aside && chip("other branch")];
    const gist = h("span.gist", step.text.trim().slice(0, 160).replace(/\s+/g, " "));
    return disclosure([name, remarks, gist], () => textOf(index), "details.step");
  });
  const body = paneBody("The log", entries);
  const unfold = button(
    "Unfold all",
    () => {
      const open = unfold.textContent === "Unfold all";
      for (const entry of entries) {
        if (open) entry.reveal?.();
        else entry.removeAttribute("open");
      }
      unfold.textContent = open ? "Fold all" : "Unfold all";
    },
    { class: "quiet" },
  );
  /** @type {number[]} */
  let marked = [];

  /** @param {Quote[]} quotes */
  function highlight(quotes) {
    for (const index of marked) refill(textOf(index), stepText(steps[index]));
    marked = [...new Set(quotes.map((quote) => quote.step ?? -1))].filter((index) => index in steps);
    for (const index of marked) {
      entries[index].reveal?.();
      refill(
        textOf(index),
        stepText(
          steps[index],
          quotes.filter((quote) => quote.step === index).map((quote) => quote.text),
        ),
      );
    }
    if (marked.length) centre(body, entries[marked[0]].querySelector("mark") ?? entries[marked[0]]);
  }

  /** @param {number} index */
  function reveal(index) {
    entries[index].reveal?.();
    return textOf(index);
  }

  return { element: pane("log", "What it said", unfold, body), highlight, reveal };
}
