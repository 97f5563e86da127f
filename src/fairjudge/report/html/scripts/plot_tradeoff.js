// One task's models: accuracy against the goal's metric, with the goal's band, the baselines and the Pareto front.

import { flagsOf, goalAnswer, groupOf, isMeasured, RUNS } from "./data.js";
import { INTERVAL_ROW } from "./plot_intervals.js";
import { runLink } from "./routes.js";
import {
  box,
  END,
  extent,
  fitted,
  INK,
  legend,
  line,
  MIDDLE,
  MUTED,
  mark,
  rowLabel,
  s,
  scale,
  seriesMark,
  smallText,
  svgRoot,
  target,
  widest,
  widthOf,
} from "./svg.js";
import { fixed, flagName, named } from "./words.js";

/** @import { FrontStep, MeasuredRun, PanelBaseline, Spread, TaskPanel } from "./page_data.js" */
/** @import { Chosen, LegendEntry, Scale } from "./types.js" */

const BAND = { "fill-opacity": 0.13 };
const FRONT = { fill: "none", stroke: INK, "stroke-width": 1.25, "stroke-dasharray": "4 3", "stroke-opacity": 0.7 };
/** @typedef {{ accuracy: number, value: number }} Point */

const LEGEND_GROUPS = 12;
export const MOST_POINTS = 400; // in one plot on screen; more only hide each other, and slow the page

/**
 * About `most` of the runs, evenly spaced in their order, with the first, the last and those to `keep`.
 * @template T
 * @param {T[]} runs
 * @param {number} most
 * @param {(run: T) => boolean} [keep]
 */
function thinned(runs, most, keep = () => false) {
  const stride = Math.max(1, Math.ceil(runs.length / most));
  return runs.filter((run, place) => place % stride === 0 || place === runs.length - 1 || keep(run));
}

/**
 * @param {Point} a
 * @param {Point} b
 */
const byValue = (a, b) => a.value - b.value;

/**
 * @param {number} x
 * @param {number} y
 */
const cross = (x, y) =>
  s("path", { d: "M-5 0h10M0-5v10", transform: `translate(${x} ${y})`, stroke: INK, "stroke-width": 2 });

/**
 * @param {number} cx
 * @param {number} cy
 */
const ring = (cx, cy) => s("circle", { cx, cy, r: 7.5, fill: "none", stroke: INK, "stroke-opacity": 0.7 });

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
  baseline: [cross, "baseline"],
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
    .map((index) => RUNS[index])
    .filter(isMeasured)
    .sort(byValue);
  const baselines = panel.baselines.flatMap(({ accuracy, value, ...rest }) =>
    accuracy == null || value == null ? [] : [{ ...rest, accuracy, value }],
  );
  const points = [...runs, ...baselines];
  const [left, right, top, bottom] = [52, width - 8, 6, Math.min(380, Math.max(220, width * 0.6))];
  const x = scale(extent([...points.map((point) => point.value), ...(panel.band ?? []), panel.ideal]), [left, right]);
  const y = scale(
    extent(
      points.map((point) => point.accuracy),
      0.14,
    ),
    [bottom, top],
  );
  const onFront = new Set(panel.front.map((step) => step.run));
  const corners = new Set(thinned([...onFront], most));
  const present = new Map(
    runs
      .map(seriesOf)
      .sort((a, b) => a.series - b.series)
      .map(({ series, label }) => [series, label]),
  );
  const key = legend(
    [
      ...(present.size > LEGEND_GROUPS
        ? []
        : [...present].map(
            /** @returns {LegendEntry} */ ([series, label]) => [(x, y) => seriesMark(series, x, y), label],
          )),
      ...(baselines.length ? [KEY.baseline] : []),
      KEY.front,
      ...(panel.band ? [KEY.goal] : []),
      KEY.ideal,
    ],
    width,
    bottom + 40,
  );
  const opacity = runs.length > 60 ? 0.6 : 0.92;
  return svgRoot(
    width,
    key.bottom,
    y
      .ticks(bottom / 36)
      .map(([value, text]) => [line(left, y(value), right, y(value)), smallText(left - 6, y(value), text, END)]),
    x
      .ticks(width / 64)
      .map(([value, text]) => [
        line(x(value), bottom, x(value), bottom + 4, MUTED),
        smallText(x(value), bottom + 13, text, MIDDLE),
      ]),
    line(left, bottom, right, bottom, MUTED),
    smallText((left + right) / 2, bottom + 30, named(panel.metric), MIDDLE),
    smallText(0, 0, "Accuracy", { ...MIDDLE, transform: `translate(5 ${(top + bottom) / 2}) rotate(-90)` }),
    goalBand(panel, x, top, bottom),
    frontPath(panel.front, "low", x, y, left, x(panel.ideal)),
    frontPath(panel.front, "high", x, y, right, x(panel.ideal)),
    baselineMarks(baselines, panel, x, y, [left, right], [...thinned(runs, MOST_POINTS), ...baselines]),
    thinned(runs, most, (run) => corners.has(run.index)).map((run) => {
      const [cx, cy] = [x(run.value), y(run.accuracy)];
      const tip = runTip(run) + (onFront.has(run.index) ? "\non the Pareto front" : "");
      const point = seriesMark(seriesOf(run).series, cx, cy, { "fill-opacity": opacity });
      return mark(tip, runLink(run), onFront.has(run.index) && ring(cx, cy), point);
    }),
    key.parts,
  );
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
  if (!front.some((step) => Math.sign(x(RUNS[step.run].value ?? NaN) - ideal) !== -outwards)) return null;
  /** @param {FrontStep} step */
  const at = (step) => x(step[side] ?? Infinity);
  const stairs = front
    .slice(1)
    .map((step) => `H${at(step)}V${y(step.accuracy)}`)
    .join("");
  return s("path", { d: `M${at(front[0])} ${y(front[0].accuracy)}${stairs}H${edge}`, ...FRONT });
}

/**
 * Each name takes the place around its cross that hides the least: of `points`, and of the names before it.
 * @param {(PanelBaseline & Point)[]} baselines
 * @param {TaskPanel} panel
 * @param {Scale} x
 * @param {Scale} y
 * @param {number[]} edges
 * @param {Point[]} points
 */
function baselineMarks(baselines, panel, x, y, [left, right], points) {
  const taken = points.map((point) => [x(point.value) - 6, y(point.accuracy), 12]);
  return baselines.map((baseline) => {
    const [cx, cy] = [x(baseline.value), y(baseline.accuracy)];
    const name = fitted(baseline.name, 120);
    const size = widthOf(name) * 0.9;
    /** @param {number[]} place */
    const hidden = ([from, level]) =>
      (from < left || from + size > right ? taken.length + 1 : 0) +
      taken.filter(
        ([start, middle, wide]) => Math.abs(middle - level) < 11 && from < start + wide && start < from + size,
      ).length;
    const places = [0, -11, 11, -22, 22].flatMap((down) => [
      [cx + 8, cy + down],
      [cx - 8 - size, cy + down],
    ]);
    const [from, level] = places.reduce((best, place) => (hidden(place) < hidden(best) ? place : best));
    taken.push([from, level, size]);
    const figures = `accuracy ${fixed(baseline.accuracy, 3)}; ${named(panel.metric).toLowerCase()} ${fixed(baseline.value, 3)}`;
    const splits = baseline.splits > 1 ? `\nthe mean over ${baseline.splits} test sets` : "";
    const tip = `Baseline: ${baseline.name}\n${figures}\n${baseline.source}${splits}`;
    return [
      mark(tip, null, target(cx - 6, cy - 6, 12, 12), cross(cx, cy)),
      smallText(from, level, name, { fill: INK, "pointer-events": "none" }),
    ];
  });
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
        rowLabel(0, y, row, labels - 8),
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
