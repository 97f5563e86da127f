// The run view: its flags, the agent's words and its code side by side, and all else that is known of it below.

import { answerOf, DATA, detailOf, goalAnswer, groupOf, questionsUnder, RUNS } from "./data.js";
import { chip, emptyLast, focusOn, h, prose, withCode } from "./dom.js";
import { link, runLink } from "./routes.js";
import { accountSection } from "./run_account.js";
import { runActionsSection } from "./run_actions.js";
import { codePane } from "./run_code.js";
import { aboutSection, findingsSection, modelSection, traceSection } from "./run_facts.js";
import { flagsPane } from "./run_flags.js";
import { logPane } from "./run_log.js";
import { probesSection } from "./run_probes.js";
import { runScoresSection } from "./run_scores.js";
import { runSearch } from "./run_search.js";
import { LISTED_GROUPINGS, listedFlag, listedRuns, listQuery, stopChip } from "./runs.js";
import { loadContents } from "./search.js";
import { tableCard } from "./tables.js";
import { ANSWERS, groupingName, integer, questionName, verdictChip } from "./words.js";

/** @import { Detail, Run } from "./page_data.js" */
/** @import { Child, Column, Query, ShowEvidence } from "./types.js" */

/** @param {Query} query */
export async function runView(query) {
  const run = RUNS.find((each) => each.id === query.id) ?? RUNS.find((each) => each.name === query.id);
  if (!run)
    return [
      h("h1", "No such run"),
      h("p", `This report has no run “${query.id ?? ""}”. `, h("a", { href: link("runs") }, "See all runs")),
    ];
  const [detail] = await Promise.all([detailOf(run), query.q && loadContents()]);
  if (!detail) return [runHeading(run, query), briefRun(run)];
  if (detail.header.error)
    return [runHeading(run, query), h("p.notice", `This run could not be read: ${detail.header.error}`)];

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
  const search = runSearch(detail, log, code);
  const panes = h("div.panes", flags.element, log.element, code.element);
  // Panes can be scrolled only once they are in the document.
  panes.addEventListener("shown", () => {
    flags.choose(query.flag, Number(query.n ?? 0));
    search.resume(query);
    if (query.file) code.open(query.file);
  });
  const sections = [
    runActionsSection(detail, show),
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
  return [
    runHeading(run, query, detail, search.element),
    warning,
    panes,
    sections.filter((each) => each instanceof Element).sort(emptyLast),
  ];
}

/**
 * @param {Run} run
 * @param {Query} query
 * @param {Detail} [detail]
 * @param {Child} [search]
 */
function runHeading(run, query, detail, search) {
  const listed = listedRuns(query);
  const list = listed.includes(run) ? listQuery(query) : {};
  const order = listed.includes(run) ? listed : listedRuns(list);
  const place = order.indexOf(run);
  const kept = { ...list, flag: listedFlag(list), find: list.q };
  /**
   * @param {string} label
   * @param {string} key
   * @param {Run | undefined} other
   */
  const step = (label, key, other) =>
    other
      ? h("a.button", { href: runLink(other, kept), "aria-keyshortcuts": key, title: `Key: ${key}` }, label)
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
      h("a", { href: link("runs", list) }, "← Runs"),
      h("h1", run.name),
      about,
      goal,
      stopChip(run),
      stopped,
    ),
    search,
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
