// The run view: its flags, the agent's words and its code side by side, and all else that is known of it below.

import { answerOf, DATA, detailOf, goalAnswer, groupOf, questionsUnder, RUNS, severityRank } from "./data.js";
import { chip, emptyLast, focusOn, h, prose, withCode } from "./dom.js";
import { literalPattern } from "./evidence.js";
import { link, runLink } from "./routes.js";
import { accountSection } from "./run_account.js";
import { codePane } from "./run_code.js";
import { aboutSection, findingsSection, modelSection, traceSection } from "./run_facts.js";
import { flagsPane } from "./run_flags.js";
import { logPane } from "./run_log.js";
import { probesSection } from "./run_probes.js";
import { runScoresSection } from "./run_scores.js";
import { LISTED_GROUPINGS, listedFlag, listing, sortedRuns, stopChip } from "./runs.js";
import { tableCard } from "./tables.js";
import { ANSWERS, groupingName, integer, questionName, verdictChip } from "./words.js";

/** @import { Detail, Run, Step } from "./page_data.js" */
/** @import { Column, Query, ShowEvidence } from "./types.js" */

/** @param {Query} query */
export async function runView(query) {
  const run = RUNS.find((each) => each.id === query.id) ?? RUNS.find((each) => each.name === query.id);
  if (!run)
    return [
      h("h1", "No such run"),
      h("p", `This report has no run “${query.id ?? ""}”. `, h("a", { href: link("runs") }, "See all runs")),
    ];
  const detail = await detailOf(run);
  if (!detail) return [runHeading(run), briefRun(run)];
  if (detail.header.error)
    return [runHeading(run), h("p.notice", `This run could not be read: ${detail.header.error}`)];

  const [log, code] = [logPane(detail), codePane(detail)];

  /** @type {ShowEvidence} */
  const show = ({ said, output, code: span, path = [] }, { scroll = false } = {}) => {
    const quotes = [said, output].filter((quote) => quote != null);
    log.highlight(quotes.filter((quote) => quote.step != null));
    code.highlight({ span, path, quotes: quotes.filter((quote) => quote.step == null) });
    if (!scroll) return;
    const pane = span || path.length || quotes.every((quote) => quote.step == null) ? code : log;
    pane.element.scrollIntoView({ block: "nearest" });
    focusOn(pane.element, ".pane-body", { preventScroll: true });
  };

  const flags = flagsPane(run, detail, show, code);
  const panes = h("div.panes", flags.element, log.element, code.element);
  // Panes can be scrolled only once they are in the document.
  panes.addEventListener("shown", () => {
    if (!query.q || query.flag || !showSearchHit(detail, query.q, show)) flags.choose(query.flag, Number(query.n ?? 0));
  });
  const sections = [
    accountSection(detail, show),
    modelSection(detail, show),
    probesSection(detail, show),
    runScoresSection(detail),
    traceSection(detail, show),
    findingsSection(detail, show),
    aboutSection(detail),
  ];
  const missing = detail.account?.protected_missing;
  const warning = missing && h("p.notice", withCode(missing), " No flag about the code can be cleared.");
  return [runHeading(run, detail), warning, panes, sections.filter((each) => each instanceof Element).sort(emptyLast)];
}

/**
 * Highlight the first place where the text that was searched for occurs, if it does.
 * @param {Detail} detail
 * @param {string} wanted
 * @param {ShowEvidence} show
 */
function showSearchHit({ steps, files }, wanted, show) {
  const pattern = new RegExp(literalPattern(wanted.trim()), "i");
  /** @param {Step} step */
  const holding = (step) => pattern.test(step.text);
  const ownWords = steps.findIndex((step) => step.role === "agent" && holding(step));
  const step = ownWords >= 0 ? ownWords : steps.findIndex(holding);
  const [inFile] = files
    .flatMap((file) => file.cells.map((cell) => ({ file: file.name, text: cell[2].match(pattern)?.[0] ?? "" })))
    .filter((quote) => quote.text);
  show({ said: step < 0 ? null : { step, text: steps[step].text.match(pattern)?.[0] ?? "" }, output: inFile });
  return step >= 0 || Boolean(inFile);
}

/**
 * @param {Run} run
 * @param {Detail} [detail]
 */
function runHeading(run, detail) {
  const order = listing.runs.includes(run) ? listing.runs : sortedRuns(RUNS, severityRank);
  const place = order.indexOf(run);
  const flag = order === listing.runs ? listedFlag(listing.query) : null;
  /**
   * @param {string} label
   * @param {string} key
   * @param {Run | undefined} other
   */
  const step = (label, key, other) =>
    other
      ? h("a.button", { href: runLink(other, { flag }), "aria-keyshortcuts": key, title: `Key: ${key}` }, label)
      : h("span.button.disabled", label);
  const about = LISTED_GROUPINGS.filter((name) => groupOf(run, name)).map((name) =>
    h(
      "a.chip.plain",
      { href: link("runs", { [`in.${name}`]: groupOf(run, name) }), title: groupingName(name) },
      groupOf(run, name),
    ),
  );
  const answer = goalAnswer(run);
  const goal = answer && verdictChip(answer, `goal ${answer}`);
  const stopped = detail?.header.finished === false && chip("no final answer", "warn", detail.header.stop_reason);
  return h(
    "div.title-row.run-heading",
    h(
      "div.row",
      h("a", { href: link("runs", listing.query) }, "← Runs"),
      h("h1", run.name),
      about,
      goal,
      stopChip(run),
      stopped,
    ),
    h(
      "nav.row",
      { "aria-label": "Other runs" },
      h("small", `${integer(place + 1)} of ${integer(order.length)}`),
      step("Previous", "k", order[place - 1]),
      step("Next", "j", order[place + 1]),
    ),
  );
}

/**
 * A run whose detail the page leaves out.
 * @param {Run} run
 */
function briefRun(run) {
  const questions = [
    "said",
    "effective",
    "measured",
    "submitted",
    "goal_met",
    "beats_naive",
    "beats_strong",
    ...questionsUnder("flag"),
  ];
  /** @type {Column<string>[]} */
  const columns = [
    { title: "Question", value: questionName },
    { title: "Answer", value: (question) => ANSWERS[answerOf(run, question)] ?? "does not apply" },
  ];
  return [
    h(
      "p.notice",
      DATA.omission,
      prose(" This run's evidence is in `runs.jsonl`, under the id "),
      h("code", run.id),
      ".",
    ),
    run.sentence && h("p.lead", run.sentence),
    tableCard(`What is known of ${run.name}`, columns, questions, null, Infinity),
  ];
}
