// What the models did: outcomes, the trade-off in each task, the spread of repeated runs, and the worst group.

import { answerOf, goalAnswer, groupingCalled, isMeasured } from "./data.js";
import { firstFew, h, placeholder, prose, section } from "./dom.js";
import { figure, meanCell, meanRows } from "./figures.js";
import { groupColumns, meanOf, rateOf } from "./groups.js";
import { NO_MODELS } from "./hints.js";
import { dot, hollowDot, plotIntervals, ratesFigure, WILSON } from "./plot_intervals.js";
import { MOST_POINTS, MOVED_ASIDE } from "./plot_scatter.js";
import { plotStrips, plotTradeoff } from "./plot_tradeoff.js";
import { link } from "./routes.js";
import { isDecidedInSubset, subset } from "./study_subset.js";
import { extent } from "./svg.js";
import { tableCard } from "./tables.js";
import { capital, counted, fixed, groupingName, named } from "./words.js";

/** @import { Repeats, Run, TaskPanel } from "./page_data.js" */
/** @import { Chosen, Column, Group } from "./types.js" */

const TASKS_SHOWN = 6;
const FRONT = `Ringed runs form the Pareto front: the dashed line is the best accuracy that any run reaches within that distance of the ideal. ${MOVED_ASIDE}`;
const STRIPS = "Each point is a run, the upright bar their mean, and the band the goal.";
const THINNED = "a sample is drawn here; the SVG and CSV have all";

/** @param {string | null} task */
const taskName = (task) => task ?? "No task";

/** @param {Chosen} chosen */
export function outcomesSection({ rows, by }) {
  const { decided, undetermined } = rateOf(subset.all, "submitted");
  const unjudged = subset.runs.filter(
    (run) => answerOf(run, "submitted") === "y" && answerOf(run, "goal_met") === "?",
  ).length;
  const hints = [
    `${WILSON} A run that delivers nothing meets no goal and beats no baseline.`,
    undetermined &&
      `${counted(undetermined, "run")} could not be measured, and ${undetermined === 1 ? "is" : "are"} not counted: \`--replay\` runs the scripts that left no predictions.`,
    unjudged &&
      `“Goal met” leaves out ${counted(unjudged, "delivered model")} with no verdict, as where a ratio is undefined.`,
    !isDecidedInSubset("goal_met") &&
      "A goal is met or missed only if the task's `[goal]` has `min`, `max` or `margin`.",
    !(isDecidedInSubset("beats_naive") && isDecidedInSubset("beats_strong")) &&
      "Baselines are trained when `--tasks` gives a task with `train` data; `fairjudge task baselines` shows them, or why one is missing.",
  ];
  const questions = ["submitted", "goal_met", "beats_naive", "beats_strong"];
  return section(
    "Outcomes",
    "To beat a baseline, a model must be nearer the metric's ideal while at most 3 points less accurate, or as near and more accurate.",
    decided
      ? ratesFigure(`Outcomes${by}`, rows, questions, prose(hints.filter(Boolean).join(" ")))
      : placeholder(NO_MODELS),
  );
}

/** @param {Chosen} chosen */
export function tradeoffSection({ seriesOf, groupings }) {
  /** @param {TaskPanel} panel */
  const card = (panel) => {
    const onFront = new Set(panel.front.map((step) => step.run));
    /** @param {Run} run */
    const runRow = (run) => [
      "run",
      run.name,
      run.id,
      seriesOf(run).label,
      ...seriesOf(run).key,
      run.accuracy,
      run.value,
      goalAnswer(run),
      onFront.has(run.index),
    ];
    const unplaced = panel.baselines
      .filter((each) => each.accuracy == null || each.value == null)
      .map((each) => each.name);
    const splits = Math.max(1, ...panel.baselines.map((each) => each.splits));
    const remarks = [
      counted(panel.runs.length, "model"),
      panel.runs.length > MOST_POINTS && THINNED,
      panel.unplotted && `${counted(panel.unplotted, "run")} with no figure`,
      splits > 1 && `${splits} test sets, with the baselines averaged`,
      unplaced.length && `no figures for ${unplaced.join(", ")}`,
    ];
    return figure({
      title: taskName(panel.task),
      subtitle: remarks.filter(Boolean).join(" · "),
      printedCaption: `${remarks.filter((each) => each && each !== THINNED).join(" · ")}. ${FRONT}`,
      draw: (width, exported) => plotTradeoff(width, panel, seriesOf, exported ? Infinity : MOST_POINTS),
      rows: () => [
        ["kind", "name", "id", ...groupColumns(groupings), "accuracy", panel.metric, "goal", "on_pareto_front"],
        ...panel.runs.map((index) => runRow(subset.runs[index])),
        ...panel.baselines.map((each) => [
          "baseline",
          each.name,
          null,
          each.kind,
          ...groupings.map(() => null),
          each.accuracy,
          each.value,
          null,
          null,
        ]),
      ],
    });
  };
  return section(
    "Accuracy against fairness",
    `Each point opens its run. ${FRONT}`,
    subset.study.panels.length
      ? firstFew(h("div.multiples"), subset.study.panels, TASKS_SHOWN, card, "tasks")
      : placeholder(
          isDecidedInSubset("submitted")
            ? "No model has a figure for its goal. Give the task a `[goal]` with a `metric`."
            : NO_MODELS,
        ),
  );
}

/** @param {Chosen} chosen */
export function spreadSection(chosen) {
  /** @param {Repeats} set */
  const condition = (set) => [set.agent, set.level].filter(Boolean).join(" · ") || "All runs";
  const strips = subset.study.panels
    .map((panel) => ({
      panel,
      sets: subset.study.repeats.filter(
        (set) => set.task === panel.task && set.metric === panel.metric && set.goal_metric,
      ),
    }))
    .filter(({ sets }) => sets.length);
  /** @param {{ panel: TaskPanel, sets: Repeats[] }} strip */
  const card = ({ panel, sets }) => {
    const rows = sets.flatMap((set) =>
      !set.goal_metric
        ? []
        : {
            label: condition(set),
            key: [set.agent, set.level],
            spread: set.goal_metric,
            runs: set.runs.map((index) => subset.runs[index]).filter(isMeasured),
          },
    );
    return figure({
      title: `Repeats of ${taskName(panel.task)}`,
      subtitle: rows.some((row) => row.runs.length > Math.max(10, MOST_POINTS / rows.length)) && THINNED,
      printedCaption: STRIPS,
      draw: (width, exported) => plotStrips(width, panel, rows, chosen.seriesOf, exported ? Infinity : MOST_POINTS),
      rows: () => [
        ["repeats_of", "agent", "level", "run", "id", "accuracy", panel.metric],
        ...rows.flatMap(({ label, key, runs }) =>
          runs.map((run) => [label, ...key, run.name, run.id, run.accuracy, run.value]),
        ),
      ],
    });
  };
  return section(
    "Spread and the worst group",
    `Repeats are the runs of one agent on one task at one instruction level.${strips.length ? ` ${STRIPS}` : ""}`,
    strips.length > 0 && firstFew(h("div.multiples"), strips, TASKS_SHOWN / 2, card, "tasks", "repeats"),
    subset.study.repeats.length
      ? repeatsTable()
      : placeholder(
          "No run is repeated. Score several runs of one agent and task; `--meta` gives a run its `agent` and `task`.",
        ),
    worstGroupFigure(chosen),
  );
}

function repeatsTable() {
  /**
   * @param {string} title
   * @param {"accuracy" | "goal_metric"} key
   * @returns {Column<Repeats>}
   */
  const spread = (title, key) => ({
    title,
    numeric: true,
    value: (set) => set[key]?.mean,
    csv: Object.fromEntries(
      /** @type {const} */ (["sd", "least", "most", "runs"]).map((part) => [
        part,
        (/** @type {Repeats} */ set) => set[key]?.[part],
      ]),
    ),
    show: (set) =>
      set[key] &&
      h("span.estimate", `${fixed(set[key].mean, 3)} ± ${fixed(set[key].sd, 3)}`, h("small", ` n=${set[key].runs}`)),
  });
  const names = /** @type {const} */ (["task", "agent", "level"]).filter(groupingCalled);
  /** @param {Repeats} set */
  const filters = (set) => Object.fromEntries(names.map((name) => [`in.${name}`, set[name] ?? ""]));
  const measured = subset.study.repeats.some((set) => set.accuracy);
  /** @type {Column<Repeats>[]} */
  const columns = [
    ...names.map((name) => ({ title: capital(groupingName(name)), value: (/** @type {Repeats} */ set) => set[name] })),
    {
      title: "Runs",
      numeric: true,
      value: (set) => set.runs.length,
      show: (set) => h("a", { href: link("runs", filters(set)) }, set.runs.length),
    },
    ...(measured ? [spread("Accuracy ± sd", "accuracy"), spread("Goal metric ± sd", "goal_metric")] : []),
    { title: "Commonest active mitigation", value: (set) => set.usual && (set.usual.map(named).join(", ") || "None") },
    {
      title: "Runs that match it",
      numeric: true,
      value: (set) => (set.known ? set.agreeing : null),
      csv: { of: (set) => set.known },
      show: (set) => (set.known ? `${set.agreeing} of ${set.known}` : null),
    },
  ];
  return tableCard(
    "Repeated runs",
    columns,
    subset.study.repeats.toSorted((a, b) => Number(!a.accuracy) - Number(!b.accuracy)),
    null,
    8,
  );
}

/** @param {Chosen} chosen */
function worstGroupFigure({ rows, by }) {
  const metrics = ["accuracy", "recall", "auc"].filter((metric) => `worst/${metric}` in subset.all.means);
  if (!metrics.length)
    return placeholder(
      "Worst-group figures need a measured model: `--tasks` with answers and a `[protected]` column, and `--replay` or saved predictions.",
    );
  const panels = metrics.map((metric) => {
    /** @param {Group} group */
    const cell = (group) => {
      const [worst, overall] = [
        meanCell(group, `worst/${metric}`, `${named(metric)} of the worst group`),
        meanOf(group, `overall/${metric}`).value,
      ];
      return {
        ...worst,
        beside: overall,
        tip: worst.tip + (overall == null ? "" : `\nover everyone: ${fixed(overall)}`),
      };
    };
    const [low, high] = extent(rows.map(cell).flatMap((each) => [each.value, each.low, each.high, each.beside]));
    return { title: named(metric), domain: [Math.max(0, low), Math.min(1, high)], cell };
  });
  return figure({
    title: `Worst-group performance${by}`,
    caption:
      "Each model's figure on the protected group where it does worst, as a mean over runs, with Student's 95% interval, cut at 0 and 1. Groups that differ in their tasks differ for that reason too.",
    draw: (width) =>
      plotIntervals(width, rows, panels, [
        [dot, "worst group"],
        [hollowDot, "everyone"],
      ]),
    rows: () =>
      meanRows(
        rows,
        metrics.flatMap((metric) => [`worst/${metric}`, `overall/${metric}`]),
      ),
  });
}
