// Searching an open run: its log and every file, with a count of the hits and a step to the next.

import { button, centre, h, refill } from "./dom.js";
import { literalPattern, spanPlace } from "./evidence.js";
import { remember } from "./routes.js";
import { isShortened } from "./search.js";
import { integer } from "./words.js";

/** @import { Detail, Place } from "./page_data.js" */
/** @import { CodePane, LogPane } from "./types.js" */

/**
 * `start` and `end` count characters within the step, or within the line of code.
 * @typedef {{ start: number, end: number } & ({ step: number } | { place: Place })} Hit
 */

const MOST_HITS = 10_000;

/**
 * Every occurrence, in any case: the log's first, then each file's.
 * @param {Detail} detail
 * @param {string} wanted
 * @returns {Generator<Hit>}
 */
function* occurrences({ steps, files }, wanted) {
  const pattern = new RegExp(literalPattern(wanted), "giu");
  /** @param {RegExpExecArray} match */
  const extent = (match) => ({ start: match.index, end: match.index + match[0].length });
  for (const [step, { text }] of steps.entries())
    for (const match of text.matchAll(pattern)) yield { step, ...extent(match) };
  for (const { name, cells } of files)
    for (const [cell, , source] of cells)
      for (const [n, text] of source.split("\n").entries())
        for (const match of text.matchAll(pattern))
          yield { place: { file: name, cell, line: n + 1 }, ...extent(match) };
}

/**
 * The hit's characters within the element that shows its step or line.
 * @param {Element} element
 * @param {Hit} hit
 */
function rangeOf(element, { start, end }) {
  const [range, texts] = [new Range(), document.createTreeWalker(element, NodeFilter.SHOW_TEXT)];
  for (let done = 0; done < end && texts.nextNode(); done += texts.currentNode.textContent?.length ?? 0) {
    const text = /** @type {Text} */ (texts.currentNode);
    if (done <= start && start < done + text.length) range.setStart(text, start - done);
    if (end <= done + text.length) range.setEnd(text, end - done);
  }
  return range;
}

/**
 * The search field and its buttons. `resume` takes up a search that the address holds, once the panes are shown.
 * @param {Detail} detail
 * @param {LogPane} log
 * @param {CodePane} code
 */
export function runSearch(detail, log, code) {
  /** @type {Hit[]} */
  let hits = [];
  let current = -1;
  const shortened = isShortened(detail);

  /** @param {Hit} hit */
  function bringIntoView(hit) {
    const element = "step" in hit ? log.reveal(hit.step) : code.reveal(hit.place);
    const pane = element?.closest(".pane-body");
    if (!element || !pane) return null;
    const range = rangeOf(element, hit);
    centre(pane, range);
    return range;
  }

  /** @param {number} place -1 only counts the hits */
  function goTo(place) {
    current = place;
    const hit = hits[current];
    const range = hit && bringIntoView(hit);
    CSS.highlights.set("found", range ? new Highlight(range) : new Highlight());
    const total = `${integer(hits.length)}${hits.length === MOST_HITS ? " or more" : ""}`;
    const told = hit
      ? `${integer(current + 1)} of ${total}, ${"step" in hit ? `step ${hit.step}` : spanPlace(hit.place)}`
      : `${hits.length ? total : "No"} ${hits.length === 1 ? "hit" : "hits"}`;
    refill(count, field.value.trim() && [told, shortened && "; this page shortens the run, so there may be more"]);
    for (const each of buttons) each.hidden = !hits.length;
  }

  function search() {
    const wanted = field.value.trim();
    hits = [];
    for (const hit of wanted ? occurrences(detail, wanted) : []) if (hits.push(hit) === MOST_HITS) break;
  }

  /** Each pane goes to its first hit. The agent's own words come before the task's and the tools'. */
  function goToFirst() {
    const inCode = hits.find((hit) => "place" in hit);
    if (inCode) bringIntoView(inCode);
    goTo(
      Math.max(
        0,
        hits.findIndex((hit) => "step" in hit && detail.steps[hit.step].role === "agent"),
      ),
    );
  }

  /** @param {1 | -1} by */
  function step(by) {
    if (!hits.length) return;
    goTo((Math.max(current, by < 0 ? 0 : -1) + by + hits.length) % hits.length);
    remember({ hit: current + 1 });
    ("step" in hits[current] ? log : code).element.scrollIntoView({ block: "nearest" });
  }

  const field = h("input", {
    type: "search",
    name: "find",
    placeholder: "Search the log and code",
    "aria-label": "Search this run",
    "aria-keyshortcuts": "/",
    oninput() {
      remember({ find: field.value || null, hit: null });
      search();
      goToFirst();
    },
  });
  field.addEventListener("keydown", (event) => event.key === "Enter" && step(event.shiftKey ? -1 : 1));
  const count = h("small", { "aria-live": "polite" });
  const buttons = [
    button("↑", () => step(-1), { "aria-label": "Previous hit", title: "Shift+Enter", hidden: true }),
    button("↓", () => step(1), { "aria-label": "Next hit", title: "Enter", hidden: true }),
  ];

  /**
   * A run that is opened at a flag stays there, unless the address names a hit.
   * @param {{ find?: string, hit?: string, flag?: string }} query
   */
  function resume({ find = "", hit, flag }) {
    field.value = find;
    search();
    if (hits[Number(hit) - 1]) goTo(Number(hit) - 1);
    else if (flag) goTo(-1);
    else goToFirst();
  }

  return { element: h("div.row.find", { role: "search" }, count, buttons, field), resume };
}
