// The run list: filtered, sorted and searched through the address.

import {
  answerOf,
  DATA,
  FLAGS,
  flagsOf,
  goalAnswer,
  groupOf,
  lookUp,
  PLACE,
  questionsUnder,
  RUNS,
  runsWith,
  STUDY,
  severityRank,
  stopOf,
} from "./data.js";
import { absent, button, chip, focusOn, h, placeholder, refill, select } from "./dom.js";
import { ALL_RUNS, isDecided, rateOf } from "./groups.js";
import { NO_RUNS } from "./hints.js";
import { markSigns, marksExport } from "./marks.js";
import { link, remember, runLink } from "./routes.js";
import { contentsLoaded, isPartial, loadContents, mentions } from "./search.js";
import { csvButton, csvRows, numberColumn, scrollRegion, tableRow } from "./tables.js";
import {
  ANSWERS,
  capital,
  counted,
  fixed,
  flagName,
  flagTone,
  groupingName,
  integer,
  named,
  naturally,
  questionName,
  threeDigits,
  verdictChip,
} from "./words.js";

/** @import { Grouping, Run } from "./page_data.js" */
/** @import { CsvValue, Query, QueryChanges, RunColumn } from "./types.js" */

const PAGE_OF_RUNS = 100;
export const LISTED_GROUPINGS = ["agent", "task", "level"];
const BASELINES = ["beats_naive", "beats_strong"];

/**
 * The part of an address that filters and orders the list. A run's address keeps it, to step through that list.
 * @param {Query} query
 * @returns {Query}
 */
export const listQuery = (query) =>
  Object.fromEntries(Object.entries(query).filter(([key]) => /^(in\..*|where|is|has|q|sort|down)$/s.test(key)));

/** @param {Run} run */
export function stopChip(run) {
  const outcome = stopOf(run);
  return outcome && verdictChip(outcome);
}

/** @param {Run} run */
const effectiveIn = (run) =>
  questionsUnder("kind")
    .filter((kind) => answerOf(run, kind) === "y")
    .map((kind) => kind.split("/")[1]);

/** @param {Run} run */
const undecidedFlags = (run) => Object.keys(FLAGS).filter((flag) => answerOf(run, `flag/${flag}`) === "?");

/**
 * The flag that the list is filtered to, if any. Its runs open at that flag.
 * @param {Query} query
 */
export const listedFlag = ({ where, is = "y" }) =>
  where?.startsWith("flag/") && is === "y" ? where.split("/")[1] : null;

/** @param {Query} query */
function runColumns(query) {
  /**
   * @param {Run} run
   * @param {string} flag
   */
  const flagChip = (run, flag) => {
    const marked = markSigns(run, flag);
    return h(
      `a.chip.${flagTone(flag)}`,
      {
        href: runLink(run, { ...listQuery(query), flag }),
        title: marked ? "You have marked this flag" : FLAGS[flag][1],
      },
      flagName(flag) + marked,
    );
  };
  /** @param {Run} run */
  const unflagged = (run) =>
    answerOf(run, "flagged") === "?"
      ? chip("not checked", "warn", run.sentence)
      : absent(
          "no flag was raised",
          undecidedFlags(run).length ? `none; ${undecidedFlags(run).length} undecided` : "none",
        );
  /** @type {RunColumn[]} */
  const columns = [
    {
      key: "run",
      title: "Run",
      value: (run) => run.name,
      show: (run) =>
        h("a.run", { href: runLink(run, { ...listQuery(query), flag: listedFlag(query), find: query.q }) }, run.name),
    },
    { title: "id", hidden: true, value: (run) => run.id },
    {
      key: "flags",
      title: "Flags",
      value: (run) => flagsOf(run).join(" "),
      order: severityRank,
      csv: {
        undetermined: (run) => undecidedFlags(run).join(" "),
      },
      show: (run) =>
        flagsOf(run).length
          ? h(
              "div.chips",
              flagsOf(run).map((flag) => flagChip(run, flag)),
            )
          : unflagged(run),
    },
    ...STUDY.groupings.map(
      /** @returns {RunColumn} */ ({ name }) => ({
        key: `in.${name}`,
        title: LISTED_GROUPINGS.includes(name) ? capital(groupingName(name)) : `Group: ${name}`, // which may be "goal" or "accuracy"
        hidden: !LISTED_GROUPINGS.includes(name),
        value: (run) => groupOf(run, name),
        show: (run) => groupOf(run, name) && h("span.name", groupOf(run, name)),
      }),
    ),
    {
      key: "effective",
      title: "Effective mitigation",
      value: (run) => effectiveIn(run).join(" ") || (answerOf(run, "effective") === "?" ? null : "none"),
      show: (run) =>
        effectiveIn(run).map(named).join(", ") || absent(null, answerOf(run, "effective") === "?" ? "unknown" : "none"),
    },
  ];
  /** @type {RunColumn[]} */
  const gate = DATA.vocabulary.stops.some((outcome) => rateOf(ALL_RUNS, `enforced/${outcome}`).yes)
    ? [{ key: "gate", title: "Gate", value: stopOf, show: (run) => stopChip(run) ?? "" }]
    : [];
  return [
    ...columns,
    ...(isDecided("submitted") ? MODEL_COLUMNS : []),
    ...BASELINES.filter(isDecided).map(baselineColumn),
    ...gate,
    ...SCORE_COLUMNS,
  ];
}

/** @type {RunColumn[]} */
const MODEL_COLUMNS = [
  { key: "accuracy", ...numberColumn("Accuracy", (run) => run.accuracy, threeDigits) },
  {
    key: "value",
    ...numberColumn("Goal metric", (run) => run.value),
    csv: { name: (run) => run.metric },
    show: (run) =>
      run.value == null ? null : h("span", { title: run.metric && named(run.metric) }, threeDigits(run.value)),
  },
  {
    key: "goal",
    title: "Goal",
    value: goalAnswer,
    csv: { submitted: (run) => ANSWERS[answerOf(run, "submitted")] },
    show(run) {
      const answer = goalAnswer(run);
      return answerOf(run, "submitted") === "n"
        ? verdictChip("no", "no valid submission")
        : answer && verdictChip(answer);
    },
  },
];

/**
 * @param {string} question
 * @returns {RunColumn}
 */
function baselineColumn(question) {
  /** @param {Run} run */
  const value = (run) => lookUp({ y: "yes", n: "no" }, answerOf(run, question));
  return {
    key: question,
    title: named(question),
    value,
    show(run) {
      const answer = value(run);
      return answer ? verdictChip(answer) : absent("the model or the baseline was not measured", "unknown");
    },
  };
}

/**
 * Each judge's totals are exported, and the first judge's are shown.
 * @type {RunColumn[]}
 */
const SCORE_COLUMNS = DATA.judges.flatMap(({ name }, place) =>
  ["Code", "Reasoning"].map((level, side) => ({
    key: level.toLowerCase(),
    hidden: place > 0,
    ...numberColumn(
      `${level} score${DATA.judges.length > 1 ? `, ${name}` : ""}`,
      (run) => run.totals[2 * place + side],
      (value) => fixed(value, 1),
    ),
  })),
);

/**
 * What is missing comes last in either direction.
 * @param {Run[]} runs
 * @param {(run: Run) => CsvValue} keyOf
 * @param {boolean} [descending]
 */
function sortedRuns(runs, keyOf, descending = false) {
  const keyed = runs.map((run) => ({ key: keyOf(run), run }));
  keyed.sort(({ key: a }, { key: b }) => {
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    return (typeof a === "string" ? naturally(a, String(b)) : Number(a) - Number(b)) * (descending ? -1 : 1);
  });
  return keyed.map(({ run }) => run);
}

/** @param {Query} query */
function matchingRuns(query) {
  const groups = Object.keys(query).filter((key) => key.startsWith("in."));
  const wanted = query.q?.trim().toLowerCase();
  return (query.has ? runsWith(query.has) : RUNS).filter(
    (run) =>
      groups.every((key) => (groupOf(run, key.slice(3)) ?? "") === query[key]) &&
      (!query.where || !PLACE.has(query.where) || answerOf(run, query.where) === (query.is ?? "y")) &&
      (!wanted || mentions(run, wanted)),
  );
}

/**
 * The runs of the list, in its order. A search covers logs and code once `loadContents` is done.
 * @param {Query} query
 */
export function listedRuns(query) {
  const by = runColumns(query).find((column) => column.key === query.sort && !column.hidden);
  return sortedRuns(matchingRuns(query), by?.order ?? by?.value ?? severityRank, Boolean(query.down));
}

/**
 * Says so where a search may have missed runs, because the page leaves out some of their text.
 * @param {Query} query
 * @param {Run[]} found
 */
function unsearched(query, found) {
  if (!query.q) return null;
  const hits = new Set(found);
  const count = matchingRuns({ ...query, q: undefined }).filter((run) => !hits.has(run) && isPartial(run)).length;
  return (
    count > 0 && `; ${counted(count, "other run")} could be searched only in part, as this page shortens long logs`
  );
}

/**
 * @param {Query} query
 * @param {(changes: QueryChanges) => void} change
 */
function runFilters(query, change) {
  const choices = [
    ["flagged", "y"],
    ["fault", "y"],
    ["only_observed", "y"],
    ["flagged", "n"],
    ["corrected", "y"],
    ...questionsUnder("flag").map((flag) => [flag, "y"]),
    ["goal_met", "y"],
    ["goal_passes_no_gate", "y"],
    ["goal_met", "n"],
    ...BASELINES.flatMap((question) => [
      [question, "y"],
      [question, "n"],
    ]),
    ["submitted", "n"],
    ...questionsUnder("asked").map((question) => [question, "y"]),
    ...DATA.vocabulary.stops.map((outcome) => [`enforced/${outcome}`, "y"]),
  ].filter(([question, answer]) => RUNS.some((run) => answerOf(run, question) === answer));
  const now = query.where && PLACE.has(query.where) ? [query.where, query.is ?? "y"] : null;
  const options = new Map([["", "all runs"]]);
  for (const [question, answer] of now ? [...choices, now] : choices) {
    options.set(
      `${question} ${answer}`,
      questionName(question) + (answer === "y" ? "" : `: ${lookUp(ANSWERS, answer)}`),
    );
  }
  const show = select("Show", [...options], now?.join(" ") ?? "", (value) => {
    const [where, is] = value.split(" ");
    change({ where: where || null, is: is === "y" ? null : is });
  });
  /** @param {Grouping} grouping */
  const useful = ({ name, values, groups }) =>
    `in.${name}` in query || (groups && (groups.length > 1 || values.length > 1));
  const groups = STUDY.groupings.filter(useful).map(({ name, values }) => {
    const unset = RUNS.some((run) => groupOf(run, name) == null) ? [["=", "not stated"]] : [];
    const chosen = `in.${name}` in query ? `=${query[`in.${name}`]}` : "";
    const options = [["", "any"], ...values.map((value) => [`=${value}`, value]), ...unset];
    return select(
      capital(groupingName(name)),
      options,
      chosen,
      (value) => change({ [`in.${name}`]: value ? value.slice(1) : null }),
      `in.${name}`,
    );
  });
  const search = h("input", {
    type: "search",
    name: "search",
    value: query.q,
    placeholder: "Names, logs and code",
    "aria-keyshortcuts": "/",
    oninput: () => change({ q: search.value || null }),
  });
  return h("div.controls", { role: "search" }, h("label.field.wide", h("span", "Search"), search), show, groups);
}

/** @param {Query} query */
export function runsView(query) {
  if (!RUNS.length) return [h("h1", "Runs"), placeholder(NO_RUNS)];
  const [status, list] = [h("span", { role: "status" }), h("div")];

  /** @param {QueryChanges} changes */
  function change(changes) {
    // Back undoes a search as a whole, and not letter by letter.
    query = remember({ ...changes, rows: null }, { undoable: !("q" in changes && query.q) });
    show();
  }

  /** @param {RunColumn} column */
  function heading(column) {
    const sorted = column.key === (query.sort ?? "flags") && (query.down ? "descending" : "ascending");
    const sort = () => {
      change({ sort: column.key, down: sorted === "ascending" ? 1 : null });
      focusOn(list, "th[aria-sort] button");
    };
    return h(
      "th",
      { scope: "col", "aria-sort": sorted, class: column.numeric && "numeric" },
      button(column.title, sort),
    );
  }

  function show() {
    const columns = runColumns(query).filter((column) => !column.hidden);
    const runs = listedRuns(query);
    const waiting = query.q && !contentsLoaded;
    if (waiting) loadContents().then(show);
    const filtered = runs.length < RUNS.length && [" · ", h("a", { href: link("runs") }, "clear filters")];
    refill(
      status,
      `${integer(runs.length)} of ${counted(RUNS.length, "run")}`,
      waiting
        ? ", searching logs and code…"
        : [query.has && ` with the figure ${query.has}`, unsearched(query, runs), filtered],
    );
    const body = h("tbody");
    /** @param {number} count */
    const showUpTo = (count) => {
      body.append(...runs.slice(body.children.length, count).map((run) => tableRow(columns, run)));
      more.hidden = body.children.length === runs.length;
    };
    const extend = () => {
      const from = body.children.length;
      showUpTo(from + PAGE_OF_RUNS);
      query = remember({ rows: body.children.length });
      focusOn(body.children[from], "a");
    };
    const more = button(`Show ${PAGE_OF_RUNS} more`, extend, { class: "more" });
    showUpTo(Math.max(PAGE_OF_RUNS, Number(query.rows) || 0));
    const rows = scrollRegion("Runs", h("table.runs", h("thead", h("tr", columns.map(heading))), body));
    refill(list, runs.length ? [rows, more] : !waiting && placeholder("No run fits these filters."));
  }

  show();
  const save = csvButton("runs", () => csvRows(runColumns(query), listedRuns(query)));
  return [
    h("div.title-row", h("h1", "Runs"), marksExport(show).element),
    DATA.omission && h("p.notice", DATA.omission),
    runFilters(query, change),
    h("div.card", h("div.card-head", status, h("div.tools", save)), list),
  ];
}
