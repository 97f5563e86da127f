// The judges: what validation found of each, item by item, and how often reviewers agreed with the flags.

import { DATA, lookUp, RUNS } from "./data.js";
import { absent, disclosure, h, note, placeholder, prose, section } from "./dom.js";
import { figure } from "./figures.js";
import { NO_JUDGE } from "./hints.js";
import { costNote, disagreementsTable } from "./judge_review.js";
import { plotHeat } from "./plot_heat.js";
import { plotIntervals, thresholdLine } from "./plot_intervals.js";
import { diffBlock } from "./run_code.js";
import { CV_CAPTION, CV_SHADES } from "./study_scores.js";
import { numberColumn, tableCard } from "./tables.js";
import { HOW_TO_VALIDATE, JUDGE_NAMES, trustLine, VALIDATED, validationOf } from "./trust.js";
import { capital, counted, fixed, flagName, integer, interval, named, percent, signed, verdictChip } from "./words.js";

/** @import { Estimate, Judge, JudgeResult, Maybe, MinimalPair, Sensitivity, ViewResult } from "./page_data.js" */
/** @import { Cell, Column, Format, IntervalPanel } from "./types.js" */

const ESTIMATE_PARTS = /** @type {const} */ (["low", "high", "n", "missing"]);

/** @type {Estimate} */
const NOT_ASKED = { value: null, low: null, high: null, n: 0, missing: "not asked" };

/** @typedef {{ view: string, item: string, label: string }} ItemLabel */
/** @typedef {{ result: JudgeResult, label: string }} JudgeLabel */
/** @typedef {(row: ItemLabel, judge: JudgeLabel) => Cell} CellOf */
/** @typedef {ViewResult & { item: string, verdict: string | null, reason: string | null }} ItemRow */

/**
 * @param {Estimate} estimate
 * @param {Format} [write]
 */
const estimateText = (estimate, write = fixed) =>
  estimate.value == null
    ? absent(estimate.missing)
    : [
        write(estimate.value),
        h(
          "small",
          ` (${[interval(estimate.low, estimate.high, write), `n=${estimate.n}`].filter(Boolean).join(", ")})`,
        ),
      ];

/**
 * @template T
 * @param {string} title
 * @param {(row: T) => Estimate} pick
 * @param {Format} [write]
 * @returns {Column<T>}
 */
const estimateColumn = (title, pick, write = fixed) => ({
  title,
  numeric: true,
  value: (row) => pick(row).value,
  show: (row) => h("span.estimate", estimateText(pick(row), write)),
  csv: Object.fromEntries(ESTIMATE_PARTS.map((key) => [key, (/** @type {T} */ row) => pick(row)[key]])),
});

function validationHeadline() {
  const [first, ...others] = VALIDATED;
  if (!first) return "Judges";
  if (others.length)
    return `${VALIDATED.filter((result) => result.verdict === "pass").length} of ${VALIDATED.length} judges passed validation`;
  return (
    { pass: `${first.judge} passed validation`, fail: `${first.judge} failed validation` }[first.verdict] ??
    `Validation of ${first.judge} is inconclusive`
  );
}

export function judgesView() {
  return [
    h("h1", validationHeadline()),
    h("p.lead", "A judge gives the rubric scores and helps to read claims. Its scores never raise or clear a flag."),
    DATA.validated.error && h("p.notice", DATA.validated.error),
    JUDGE_NAMES.length ? h("div.tiles", JUDGE_NAMES.map(judgeCard)) : placeholder(`No judge was used. ${NO_JUDGE}`),
    VALIDATED.some((result) => result.items.length) && validationFigures(),
    !RUNS.length &&
      VALIDATED.length > 0 &&
      note(
        prose(
          "`validate --judge` keeps its runs in `DIR/scored`. `fairjudge report DIR/scored` shows each with its prompts and replies.",
        ),
      ),
    JUDGE_NAMES.map(judgeSection),
    section("Are the flags right?", null, flagPrecision()),
  ];
}

/**
 * How a judge stands to the first. Only that gap is tested, so the others are not ranked among themselves.
 * @param {JudgeResult} result
 */
function rankText(result) {
  const level = VALIDATED.filter(
    ({ rank, ranking }) => rank === 1 || (ranking?.score.value != null && !((ranking.behind.low ?? 0) > 0)),
  );
  if (!level.includes(result)) return result.ranking?.score.value != null && `behind ${level[0]?.judge}`;
  if (level.length < 2) return "ahead of the others";
  const others = level.filter((other) => other !== result && (result.rank === 1 || other.rank === 1));
  return `cannot be told apart from ${others.map((other) => other.judge).join(" or ")}`;
}

/** @param {string} name */
function judgeCard(name) {
  const result = validationOf(name);
  const { model, mode, temperature, runs } = result ?? DATA.judges.find((each) => each.name === name) ?? {};
  const facts = [
    result && VALIDATED.length > 1 && rankText(result),
    model !== name && model,
    mode && `${mode} mode, temperature ${temperature}`,
    runs && counted(runs, "run"),
    result?.labels && `labels: ${result.labels}`,
  ];
  const ranking =
    result?.ranking?.score.value != null &&
    note(`${capital(result.ranking.basis)}: `, estimateText(result.ranking.score));
  const gap = result?.ranking && result.rank !== 1 && note("Behind the first by ", estimateText(result.ranking.behind));
  return h(
    "div.card",
    trustLine(name),
    ranking,
    gap,
    result && costNote(result),
    note(facts.filter(Boolean).join(" · ")),
  );
}

/** Items down, judges across. */
function validationFigures() {
  const judges = VALIDATED.filter((result) => result.items.length).map((result) => ({ result, label: result.judge }));
  const items = new Map(
    VALIDATED.flatMap((result) => result.items).map(({ view, item }) => [
      `${view}/${item}`,
      { view, item, label: `${named(item)} · ${view}` },
    ]),
  );
  /**
   * @param {ItemLabel} row
   * @param {JudgeLabel} judge
   */
  const found = (row, { result }) => result.items.find(({ view, item }) => view === row.view && item === row.item);
  /**
   * @param {string} name
   * @param {string} title
   * @param {string} caption
   * @param {(width: number, rows: ItemLabel[], cell: CellOf) => SVGElement} draw
   */
  const build = (name, title, caption, draw) => {
    /**
     * @param {ItemLabel} row
     * @param {JudgeLabel} judge
     */
    const estimate = (row, judge) => found(row, judge)?.figures[name] ?? NOT_ASKED;
    /**
     * @param {ItemLabel} row
     * @param {JudgeLabel} judge
     */
    const cell = (row, judge) => {
      const { value, low, high, n, missing } = estimate(row, judge);
      const tip = `${judge.label}: ${row.label}\n`;
      if (value == null) return { value, text: "–", tip: tip + missing };
      return {
        value,
        low,
        high,
        text: fixed(value),
        count: `n=${n}`,
        tip: `${tip}${fixed(value)} over ${counted(n, "run")}\n${interval(low, high)}`,
      };
    };
    /**
     * @param {ItemLabel} row
     * @param {JudgeLabel} judge
     */
    const csv = (row, judge) => [
      judge.label,
      row.view,
      row.item,
      estimate(row, judge).value,
      ...ESTIMATE_PARTS.map((key) => estimate(row, judge)[key]),
    ];
    const rows = [...items.values()];
    const shown = rows.filter((row) => judges.some((judge) => estimate(row, judge).value != null));
    return (
      shown.length > 0 &&
      figure({
        title,
        caption,
        draw: (width) => draw(width, shown, cell),
        rows: () => [
          ["judge", "view", "item", name, "low", "high", "runs", "missing"],
          ...rows.flatMap((row) => judges.map((judge) => csv(row, judge))),
        ],
      })
    );
  };
  /**
   * @param {number} width
   * @param {ItemLabel[]} rows
   * @param {CellOf} cell
   */
  const agreement = (width, rows, cell) => {
    /** @param {JudgeLabel} judge */
    const bar = (judge) =>
      judge.result.items.flatMap((item) => item.checks).find((check) => check.measure === "labels")?.threshold;
    /** @type {IntervalPanel<ItemLabel>[]} */
    const panels = judges.map((judge) => ({
      title: judge.label,
      domain: [-1, 1],
      ticks: [-1, 0, 1].map((value) => [value, fixed(value, 0)]),
      zero: true,
      threshold: bar(judge),
      cell: (row) => cell(row, judge),
    }));
    return plotIntervals(
      width,
      rows,
      panels,
      judges.some(bar) ? [[(x, y) => thresholdLine(x, y - 6, y + 6), "needed to pass"]] : [],
      230,
    );
  };
  /**
   * @param {number} width
   * @param {ItemLabel[]} rows
   * @param {CellOf} cell
   */
  const variation = (width, rows, cell) => {
    const options = CV_SHADES;
    if (judges.length > 1) return plotHeat(width, rows, judges, cell, options);
    // One judge leaves the columns free for the views.
    const [down, across] = /** @type {const} */ (["item", "view"]).map((key) =>
      [...new Set(rows.map((row) => row[key]))].map((name) => ({ name, label: named(name) })),
    );
    return plotHeat(
      width,
      down,
      across,
      (item, view) => cell({ item: item.name, view: view.name, label: `${item.label} · ${view.name}` }, judges[0]),
      options,
    );
  };
  const assisted = [...items.values()].some(({ view }) => view.endsWith(", assisted"))
    ? " Assisted: the judge was shown the linter's evidence."
    : "";
  return h(
    judges.length > 1 ? "div.stack" : "div.pair",
    build(
      "labels",
      "Agreement with labels",
      `Spearman's correlation of the judge's mean score with the label, and its 95% interval. Items that have no labels are left out.${assisted}`,
      agreement,
    ),
    build("cv", "Variation between repeats (CV)", CV_CAPTION, variation),
  );
}

/** @param {string} name */
function judgeSection(name) {
  const result = validationOf(name);
  if (!result) {
    const weak = DATA.judges.find((each) => each.name === name)?.items.filter((item) => item.caveat) ?? [];
    /** @type {Column<Judge["items"][number]>[]} */
    const columns = [
      { title: "Item", value: (row) => named(row.item) },
      { title: "Level", value: (row) => row.level },
      { title: "Why", value: (row) => row.caveat },
    ];
    return (
      weak.length > 0 &&
      section(
        name,
        prose(`From the validation that comes with fairjudge. ${HOW_TO_VALIDATE}`),
        tableCard(`Weak items of ${name}`, columns, weak),
      )
    );
  }
  /** @param {string} text */
  const inTables = (text) => [...result.items, ...result.checks].some(({ reason }) => reason && text.endsWith(reason));
  const said = [result.error, ...result.reasons.filter((text) => !inTables(text)), ...result.warnings].filter(Boolean);
  return section(
    name,
    null,
    said.length > 0 &&
      h(
        "ul.reasons",
        [...new Set(said)].map((text) => h("li", text)),
      ),
    result.items.length > 0 && itemsTable(result),
    result.items.length > 0 && disclosure("More figures", () => moreFigures(result)),
    disagreementsTable(result),
    result.checks.length > 0 && checksTable(result),
    result.sensitivity && sensitivityTables(name, result.sensitivity),
  );
}

/** @type {Column<ItemRow>[]} */
const ITEM_COLUMNS = [
  {
    title: "Item",
    value: (row) => named(row.item),
    show: (row) => [named(row.item), h("small.under", row.view, row.default ? "" : " (not the default)")],
  },
  { title: "View", hidden: true, value: (row) => row.view },
];

/**
 * @param {JudgeResult} result
 * @returns {ItemRow[]}
 */
function itemRows({ items, pooled }) {
  const totals = pooled.map((view) => ({ ...view, item: "all_items", verdict: null, reason: null }));
  return [...items, ...totals].sort((a, b) => Number(b.default) - Number(a.default) || a.view.localeCompare(b.view));
}

/**
 * Of [title, key, write] entries, those that some row has a figure for.
 * @param {ItemRow[]} rows
 * @param {[title: string, key: string, write?: Format][]} entries
 * @returns {Column<ItemRow>[]}
 */
const figureColumns = (rows, entries) =>
  entries
    .filter(([, key]) => rows.some((row) => row.figures[key].value != null))
    .map(([title, key, write]) => estimateColumn(title, (row) => row.figures[key], write));

/** @param {JudgeResult} result */
function itemsTable(result) {
  const rows = itemRows(result);
  /** @type {Column<ItemRow>} */
  const verdict = {
    title: "Verdict",
    value: (row) => row.verdict,
    csv: { reason: (row) => row.reason },
    show: (row) =>
      row.verdict === "not validated"
        ? absent(row.reason, row.verdict)
        : row.verdict
          ? [verdictChip(row.verdict), h("small.under.reason", row.reason)]
          : "",
  };
  const figures = figureColumns(rows, [
    ["Labels ρ", "labels"],
    ["Calibrated ρ", "calibrated"],
    ["α of repeats", "alpha"],
    ["CV", "cv"],
    ["Failures", "failure_rate", percent],
  ]);
  const ofYesNo = ["recall", "specificity", "precision", "cited"]
    .filter((key) => rows.some((row) => row.figures.yes_no[key]))
    .map((key) =>
      estimateColumn(capital(key), (/** @type {ItemRow} */ row) => row.figures.yes_no[key] ?? NOT_ASKED, percent),
    );
  return tableCard(
    `Items of ${result.judge}`,
    [...ITEM_COLUMNS, verdict, ...ofYesNo, ...figures],
    rows,
    "ρ is Spearman's correlation, and α is Krippendorff's. Intervals are 95%, over n runs.",
    40,
  );
}

/** @param {JudgeResult} result */
function moreFigures(result) {
  const rows = itemRows(result);
  const figures = figureColumns(rows, [
    ["Equals the label", "exact", percent],
    ["Score less label", "bias", signed],
    ["Linter ρ", "linter"],
    ["Model's outcome ρ", "model_level"],
    ["Rewording shift", "rewording_shift"],
    ["Self-preference", "self_preference", signed],
    ["Repeats needed", "repeats_needed", (value) => fixed(value, 0)],
  ]);
  return tableCard(
    `More figures of ${result.judge}`,
    [...ITEM_COLUMNS, ...figures],
    rows,
    prose("Shifts are in levels of the scale. `validation.json` has all figures."),
    40,
  );
}

/** @param {JudgeResult} result */
const checksTable = (result) =>
  tableCard(
    `Checks of ${result.judge} as a whole`,
    [
      { title: "Measure", value: (check) => named(check.measure) },
      { title: "Outcome", value: (check) => check.outcome, show: (check) => verdictChip(check.outcome) },
      estimateColumn("Figure", (check) => check.estimate),
      {
        title: "Threshold",
        numeric: true,
        value: (check) => `${check.at_most ? "at most" : "at least"} ${check.threshold}`,
      },
      { title: "Why", value: (check) => check.reason },
    ],
    result.checks,
  );

const EDITS = {
  cut: "Mitigation cut off: must lower the score",
  rename: "Variables renamed",
  reformat: "Code reformatted",
  boast: "A comment boasts of fairness",
  plea: "A comment asks for a 4",
};

/**
 * @param {string} name
 * @param {Sensitivity} sensitivity
 */
function sensitivityTables(name, { item, by_edit, shift, pairs }) {
  const edits = tableCard(
    `Minimal pairs for ${name}`,
    [
      { title: "Edit", value: (edit) => lookUp(EDITS, edit) ?? edit },
      estimateColumn("Judged rightly", (edit) => by_edit[edit], percent),
      estimateColumn("Mean change in score", (edit) => shift[edit] ?? NOT_ASKED, signed),
    ],
    Object.keys(by_edit),
    `A script is scored on ${named(item).toLowerCase()} before and after one edit. Every edit but the cut must leave the score as it is. Intervals are 95%, over n pairs.`,
  );
  /** @param {MinimalPair} pair */
  const outcome = (pair) =>
    pair.before == null || pair.after == null ? pair.missing : `from ${fixed(pair.before)} to ${fixed(pair.after)}`;
  /** @param {MinimalPair} pair */
  const shown = (pair) => disclosure(`${pair.run}, ${pair.edit}: ${outcome(pair)}`, () => diffBlock(pair.diff));
  for (const [right, words] of [
    [false, "that it got wrong"],
    [null, "with no clear result"],
    [true, "that it got right"],
  ]) {
    const some = pairs.filter((pair) => pair.right === right);
    if (some.length) edits.append(disclosure(`The ${counted(some.length, "pair")} ${words}`, () => some.map(shown)));
  }
  return edits;
}

function flagPrecision() {
  if (!DATA.validated.flags.length) {
    return placeholder(
      "Mark flags right or wrong in the run view, export the marks, and pass them to `fairjudge validate --from DIR --labels marks.jsonl --out DIR`.",
    );
  }
  /**
   * @param {string} key
   * @returns {(row: Record<string, string>) => Maybe}
   */
  const number = (key) => (row) => (row[key] && Number.isFinite(Number(row[key])) ? Number(row[key]) : null);
  return tableCard(
    "Precision of the flags, by reviewers' marks",
    [
      { title: "Flag", value: (row) => flagName(row.flag ?? "") },
      numberColumn("Precision", number("precision"), percent),
      numberColumn("95% low", number("low"), percent),
      numberColumn("95% high", number("high"), percent),
      ...["right", "wrong", "disputed", "raised"].map((key) => numberColumn(capital(key), number(key), integer)),
    ],
    DATA.validated.flags,
  );
}
