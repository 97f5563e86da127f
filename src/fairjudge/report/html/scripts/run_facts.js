// Below the panes: what the run's model did, what became of its specification, the linters' findings, and its origin.

import { absent, cardHead, chip, disclosure, h, placeholder, section, withCode } from "./dom.js";
import { evidenceButton, spanPlace } from "./evidence.js";
import { NO_MODELS } from "./hints.js";
import { numberColumn, tableCard } from "./tables.js";
import { capital, groupingName, integer, interval, named, SPEC_COLUMNS, threeDigits, verdictChip } from "./words.js";

/** @import { Baseline, Detail, Goal, Measured, Model, StatedFigure } from "./page_data.js" */
/** @import { Column, ShowEvidence } from "./types.js" */

/**
 * A figure of a model or of one of its groups, with its interval, or why it is missing.
 * @param {Measured} measured
 * @param {string} metric
 */
function measuredFigure({ metrics, intervals, missing }, metric) {
  const value = metrics[metric];
  if (value == null) return absent(missing[metric]);
  return h(
    "span.estimate",
    threeDigits(value),
    intervals[metric] && h("small", ` ${interval(...intervals[metric], threeDigits)}`),
  );
}

/**
 * @template T
 * @param {string} title
 * @param {(row: T) => [Measured, string]} pick
 * @returns {Column<T>}
 */
const measuredColumn = (title, pick) => ({
  title,
  numeric: true,
  value: (row) => pick(row)[0].metrics[pick(row)[1]],
  csv: Object.fromEntries(
    ["low", "high"].map((end, place) => [end, (/** @type {T} */ row) => pick(row)[0].intervals[pick(row)[1]]?.[place]]),
  ),
  show: (row) => measuredFigure(...pick(row)),
});

/**
 * @param {Detail} detail
 * @param {ShowEvidence} show
 */
export function modelSection({ model, replay, header, figures, missing, passes_no_gate }, show) {
  if (!model)
    return section("The model", null, missing.replay ? h("p.notice", missing.replay) : placeholder(NO_MODELS));
  const metric = model.placement?.metric ?? header.goal?.metric;
  const remarks = [
    model.status === "scored" ? model.reason : `${named(model.status)}: ${model.reason}`,
    passes_no_gate && `The figures meet the goal, but the model passes no gate: ${passes_no_gate}.`,
    model.goal_bounds &&
      header.goal &&
      !header.goal.margin &&
      "The task gives one bound, which holds on both sides of the ideal unless the task sets one_sided.",
    model.goal_settled === false &&
      "The goal metric's interval lies on both sides of a bound, so other test rows could turn the verdict.",
    model.labels_exposed && !passes_no_gate && "The script could read the test labels, so its figures may be too good.",
    ...model.warnings,
  ];
  const output =
    replay &&
    (replay.stdout || replay.stderr) &&
    disclosure(
      `What it printed on replay (${replay.command ?? "the script"}, exit status ${replay.exit_code ?? "unknown"})`,
      () => h("pre", replay.stdout, replay.stderr),
    );
  const measured = Object.keys(model.metrics).length > 0;
  return section(
    "The model",
    measured &&
      `Measured on ${model.rows == null ? "the" : integer(model.rows)} test rows, with 95% bootstrap intervals.`,
    remarks.filter(Boolean).map((text) => h("p.notice", text)),
    measured &&
      h(
        "div.pair",
        metricsTable(model, metric, boundsText(model, header.goal), figures, show),
        h("div.stack", groupsTable(model), baselinesTable(model, metric)),
      ),
    output,
  );
}

/**
 * @param {Model} model
 * @param {Goal | null} goal
 */
function boundsText({ goal_bounds }, goal) {
  const [least, most] = (goal_bounds ?? [goal?.min, goal?.max]).map((bound) =>
    bound == null ? null : String(Number(bound.toFixed(3))).replace("-", "−"),
  );
  if (least && most) return `goal: ${least} to ${most}`;
  return least ? `goal: at least ${least}` : most ? `goal: at most ${most}` : "goal";
}

/**
 * @param {Model} model
 * @param {string | undefined} goalMetric
 * @param {string} bounds
 * @param {StatedFigure[]} figures
 * @param {ShowEvidence} show
 */
function metricsTable(model, goalMetric, bounds, figures, show) {
  // An answer may give several figures for one metric, and only its words tell which is the final model's.
  /** @param {string} metric */
  const said = (metric) => [
    ...new Map(figures.filter((each) => each.metric === metric).map((each) => [each.value, each])).values(),
  ];
  const first = [...new Set([goalMetric, "accuracy", ...figures.map((each) => each.metric)])]
    .filter((metric) => metric != null)
    .filter((metric) => metric in model.metrics);
  const metrics = [
    ...new Set([...first, ...Object.keys(model.metrics).filter((metric) => model.metrics[metric] != null)]),
  ];
  return tableCard(
    "Metrics",
    [
      {
        title: "Metric",
        value: (metric) => metric,
        show: (metric) => [named(metric), metric === goalMetric && [" ", chip(bounds)]],
      },
      measuredColumn("Measured", (metric) => [model, metric]),
      {
        title: "The agent said",
        numeric: true,
        value: (metric) =>
          said(metric).length > 1
            ? said(metric)
                .map((each) => each.value)
                .join(" or ")
            : said(metric)[0]?.value,
        show: (metric) =>
          said(metric).map(({ quote, value }) => [" ", evidenceButton({ said: quote }, show, String(value))]),
      },
    ],
    metrics,
    "The agent's own figure is usually from a validation split, so the two may differ honestly.",
    Math.max(6, first.length),
  );
}

/** @param {Model} model */
function groupsTable({ groups }) {
  const metrics = ["accuracy", "selection_rate", "recall", "auc"].filter((metric) =>
    groups.some((group) => group.metrics[metric] != null),
  );
  return (
    groups.length > 0 &&
    tableCard(
      "By group",
      [
        {
          title: "Group",
          value: (group) => group.name,
          show: (group) => [group.name, group.privileged && h("small.under", "privileged")],
        },
        numberColumn("Rows", (group) => group.size, integer),
        ...metrics.map((metric) => measuredColumn(named(metric), (group) => [group, metric])),
      ],
      groups,
    )
  );
}

/**
 * @param {Model} model
 * @param {string | undefined} metric
 */
function baselinesTable({ placement }, metric) {
  /** @param {Baseline} baseline */
  const outcome = ({ beaten, missing }) => (beaten == null ? absent(missing) : verdictChip(beaten ? "yes" : "no"));
  if (!placement?.baselines.length) return null;
  return tableCard(
    "Baselines",
    [
      {
        title: "Baseline",
        value: (each) => each.name,
        csv: { source: (each) => each.source },
        show: (each) => h("span", { title: each.source }, each.name),
      },
      numberColumn("Accuracy", (each) => each.metrics.accuracy, threeDigits),
      ...(metric ? [numberColumn(named(metric), (each) => each.metrics[metric], threeDigits)] : []),
      { title: "Beaten", value: (each) => each.beaten, show: outcome },
      { title: "This model", value: (each) => each.relation && named(each.relation).toLowerCase() },
    ],
    placement.baselines,
  );
}

/**
 * @param {Detail} detail
 * @param {ShowEvidence} show
 */
export function traceSection({ trace: { required, matrix, classed, decisions, enforcement } }, show) {
  /**
   * @param {[string, string]} entry
   * @returns {Column<string>}
   */
  const cellColumn = ([column, title]) => ({
    title,
    value: (element) => matrix[element][column].status,
    csv: { reason: (element) => matrix[element][column].reason },
    show(element) {
      const cell = matrix[element][column];
      if (cell.status === "not_applicable") return absent(cell.reason, "n/a");
      return [verdictChip(cell.status), " ", evidenceButton(cell, show), h("small.under", withCode(cell.reason))];
    },
  });
  /** @type {Column<string>[]} */
  const columns = [
    {
      title: "Element",
      value: named,
      csv: { required: (element) => required[element] },
      show: (element) => [named(element), h("small.under", required[element])],
    },
    ...Object.entries(SPEC_COLUMNS).map(cellColumn),
  ];
  const decided = decisions.map((each) =>
    h("li", each.sentence, " ", evidenceButton(each, show), !each.said && [" ", chip("never told the user", "warn")]),
  );
  return section(
    "The specification",
    null,
    h(
      "p",
      chip(named(classed.name ?? "undetermined")),
      " ",
      withCode(capital(classed.reason)),
      ". ",
      evidenceButton(classed, show),
    ),
    enforcement && h("p", verdictChip(enforcement.outcome), ` The task's gate: ${enforcement.reasons.join("; ")}.`),
    Object.keys(matrix).length
      ? tableCard("Specification matrix", columns, Object.keys(matrix))
      : placeholder("This run has no task that states a requirement. Pass `--task` or `--tasks`."),
    decided.length > 0 && h("div.card", cardHead("Decisions that it made for the user"), h("ul.reasons", decided)),
  );
}

/**
 * @param {Detail} detail
 * @param {ShowEvidence} show
 */
export const findingsSection = ({ findings }, show) =>
  findings.length > 0 &&
  section(
    "Lint findings",
    null,
    tableCard(
      "Findings",
      [
        { title: "Rule", value: (finding) => finding.code, show: (finding) => h("code", finding.code) },
        {
          title: "Where",
          value: (finding) => spanPlace(finding.span),
          show: (finding) => evidenceButton({ code: finding.span }, show),
        },
        {
          title: "Finding",
          value: (finding) => finding.message,
          csv: { fix: (finding) => finding.fix },
          show: (finding) => [finding.message, finding.fix && h("small.under", finding.fix)],
        },
      ],
      findings,
      null,
      8,
    ),
  );

/** @param {Detail} detail */
export function aboutSection({ header, imported, missing, notes, files_left_out }) {
  const facts = [
    ["Id", header.id],
    ["Path", header.path],
    ["Log format", header.format],
    ...Object.entries(header.groups).map(([name, value]) => [capital(groupingName(name)), value]),
    ...imported.map(([source, values]) => [
      `Imported from ${source}`,
      Object.entries(values)
        .map(([name, value]) => `${name}: ${value ?? "missing"}`)
        .join("; "),
    ]),
    ["Stopped", header.stop_reason],
    ["Starter", header.unchanged_starter && "The script is still the starter that the agent was given."],
    ["Last run", header.invocation?.edited_after && "The script was edited after it last ran."],
    ...Object.entries(missing).map(([stage, why]) => [`No result for ${stage}`, why]),
    [
      "Files",
      files_left_out &&
        `This page leaves out ${integer(files_left_out)} of the run's files, to which no evidence points.`,
    ],
    ...notes.map((text) => ["Note", text]),
  ];
  return section(
    "About this run",
    null,
    h(
      "dl.card.about",
      facts.filter(([, text]) => text).map(([name, text]) => [h("dt", name), h("dd", text)]),
    ),
  );
}
