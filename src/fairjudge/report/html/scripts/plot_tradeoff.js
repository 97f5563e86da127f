// One task's models: accuracy against the goal's metric, with the goal's band, the baselines and the Pareto front.

import { flagsOf, goalAnswer, groupOf, isMeasured } from "./data.js";
import { INTERVAL_ROW } from "./plot_intervals.js";
import { plotScatter, thinned } from "./plot_scatter.js";
import { runLink } from "./routes.js";
import { subset } from "./study_subset.js";
import {
  box,
  END,
  extent,
  INK,
  line,
  MIDDLE,
  MUTED,
  mark,
  rowLabels,
  s,
  scale,
  seriesMark,
  smallText,
  svgRoot,
  widest,
} from "./svg.js";
import { fixed, flagName, named } from "./words.js";

/** @import { FrontStep, MeasuredRun, Spread, TaskPanel } from "./page_data.js" */
/** @import { Chosen, LegendEntry, Scale } from "./types.js" */

const BAND = { "fill-opacity": 0.13 };
const FRONT = { fill: "none", stroke: INK, "stroke-width": 1.25, "stroke-dasharray": "4 3", "stroke-opacity": 0.7 };

/**
 * @param {MeasuredRun} a
 * @param {MeasuredRun} b
 */
const byValue = (a, b) => a.value - b.value;

/**
 * The goal's band and the metric's ideal, between two heights.
 * @param {TaskPanel} panel
 * @param {Scale} x
 * @param {number} top
 * @param {number} bottom
 */
function goalBand(panel, x, top, bottom) {
  const [from, to] = [x(panel.band?.[0] ?? -Infinity), x(panel.band?.[1] ?? Infinity)];
  return [
    panel.band && box(from, top, to - from, bottom - top, "var(--goal)", BAND),
    line(x(panel.ideal), top, x(panel.ideal), bottom, "var(--goal)", { "stroke-width": 1.25 }),
  ];
}

/** @type {Record<string, LegendEntry>} */
const KEY = {
  front: [(x, y) => s("path", { d: `M${x - 7} ${y}h14`, ...FRONT }), "Pareto front"],
  goal: [(x, y) => box(x - 6, y - 6, 12, 12, "var(--goal)", { "fill-opacity": 0.25 }), "goal"],
  ideal: [(x, y) => line(x, y - 6, x, y + 6, "var(--goal)", { "stroke-width": 1.5 }), "ideal"],
};

/** @param {MeasuredRun} run */
function runTip(run) {
  const verdict = goalAnswer(run) ? `, goal ${goalAnswer(run)}` : "";
  const figures = `accuracy ${fixed(run.accuracy, 3)}; ${named(run.metric).toLowerCase()} ${fixed(run.value, 3)}${verdict}`;
  return [run.name, groupOf(run, "agent"), figures, flagsOf(run).map(flagName).join("; ")].filter(Boolean).join("\n");
}

/**
 * @param {number} width
 * @param {TaskPanel} panel
 * @param {Chosen["seriesOf"]} seriesOf
 * @param {number} most
 */
export function plotTradeoff(width, panel, seriesOf, most) {
  const runs = panel.runs
    .map((index) => subset.runs[index])
    .filter(isMeasured)
    .sort(byValue);
  const onFront = new Set(panel.front.map((step) => step.run));
  const corners = new Set(thinned([...onFront], most));
  const baselines = panel.baselines.flatMap(({ name, source, accuracy, value, splits }) => {
    if (accuracy == null || value == null) return [];
    const figures = `accuracy ${fixed(accuracy, 3)}; ${named(panel.metric).toLowerCase()} ${fixed(value, 3)}`;
    const averaged = splits > 1 ? `\nthe mean over ${splits} test sets` : "";
    return { x: value, y: accuracy, label: name, tip: `Baseline: ${name}\n${figures}\n${source}${averaged}` };
  });
  return plotScatter(width, {
    titles: { x: named(panel.metric), y: "Accuracy" },
    runs: thinned(runs, most, (run) => corners.has(run.index)).map((run) => ({
      ...seriesOf(run),
      x: run.value,
      y: run.accuracy,
      tip: runTip(run) + (onFront.has(run.index) ? "\non the Pareto front" : ""),
      href: runLink(run),
      ringed: onFront.has(run.index),
    })),
    baselines,
    alsoAcross: [...(panel.band ?? []), panel.ideal],
    behind: (x, y, { left, right, top, bottom }) => [
      goalBand(panel, x, top, bottom),
      frontPath(panel.front, "low", x, y, left, x(panel.ideal)),
      frontPath(panel.front, "high", x, y, right, x(panel.ideal)),
    ],
    key: [KEY.front, ...(panel.band ? [KEY.goal] : []), KEY.ideal],
  });
}

/**
 * The best accuracy within each distance of the ideal, on one side of it. Not drawn on a side that has no run.
 * @param {FrontStep[]} front
 * @param {"low" | "high"} side
 * @param {Scale} x
 * @param {Scale} y
 * @param {number} edge
 * @param {number} ideal
 */
function frontPath(front, side, x, y, edge, ideal) {
  const outwards = Math.sign(edge - ideal);
  if (!front.some((step) => Math.sign(x(subset.runs[step.run].value ?? NaN) - ideal) !== -outwards)) return null;
  /** @param {FrontStep} step */
  const at = (step) => x(step[side] ?? Infinity);
  const stairs = front
    .slice(1)
    .map((step) => `H${at(step)}V${y(step.accuracy)}`)
    .join("");
  return s("path", { d: `M${at(front[0])} ${y(front[0].accuracy)}${stairs}H${edge}`, ...FRONT });
}

/**
 * A row of points for each set of repeated runs, over the goal's band.
 * @param {number} width
 * @param {TaskPanel} panel
 * @param {{ label: string, runs: MeasuredRun[], spread: Spread }[]} rows
 * @param {Chosen["seriesOf"]} seriesOf
 * @param {number} most
 */
export function plotStrips(width, panel, rows, seriesOf, most) {
  const labels = Math.min(widest(rows.map((row) => row.label)) + 14, width * 0.38);
  const values = rows.flatMap((row) => row.runs.map((run) => run.value));
  const [right, bottom] = [width - 56, rows.length * INTERVAL_ROW];
  const x = scale(extent([...values, ...(panel.band ?? []), panel.ideal]), [labels, right]);
  const label = rowLabels(rows, labels - 8);
  return svgRoot(
    width,
    bottom + 38,
    goalBand(panel, x, 0, bottom),
    line(labels, bottom, right, bottom, MUTED),
    x.ticks(Math.max(4, (right - labels) / 50)).map(([value, text]) => smallText(x(value), bottom + 11, text, MIDDLE)),
    smallText((labels + right) / 2, bottom + 28, named(panel.metric), MIDDLE),
    rows.map((row, place) => {
      const y = (place + 0.5) * INTERVAL_ROW;
      return [
        label(0, y, place),
        line(x(row.spread.least), y, x(row.spread.most), y, MUTED),
        line(x(row.spread.mean), y - 8, x(row.spread.mean), y + 8, INK, { "stroke-width": 1.5 }),
        thinned(row.runs.toSorted(byValue), Math.max(10, most / rows.length)).map((run) =>
          mark(runTip(run), runLink(run), seriesMark(seriesOf(run).series, x(run.value), y, { "fill-opacity": 0.8 })),
        ),
        smallText(width, y, `sd ${fixed(row.spread.sd, 3)}`, END),
      ];
    }),
  );
}
