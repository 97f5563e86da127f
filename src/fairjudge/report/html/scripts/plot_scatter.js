// One figure against another: runs, their groups' means, and baselines.

import {
  END,
  extent,
  fitted,
  fittedApart,
  INK,
  legend,
  line,
  MIDDLE,
  MUTED,
  mark,
  PAPER,
  s,
  scale,
  seriesColour,
  seriesMark,
  smallText,
  svgRoot,
  target,
  widthOf,
} from "./svg.js";

/** @import { LegendEntry, Scatter, ScatterPoint } from "./types.js" */

export const MOST_POINTS = 400; // in one plot on screen; more only hide each other, and slow the page
export const MOVED_ASIDE = "A point that another would hide is moved aside, on a line from its place.";
const CROWDED = 150; // runs; past this they are drawn small, and none is moved
const FURTHEST = 30; // pixels that a point may be moved

/**
 * About `most` of the runs, evenly spaced in their order, with the first, the last and those to `keep`.
 * @template T
 * @param {T[]} runs
 * @param {number} most
 * @param {(run: T) => boolean} [keep]
 */
export function thinned(runs, most, keep = () => false) {
  const stride = Math.max(1, Math.ceil(runs.length / most));
  return runs.filter((run, place) => place % stride === 0 || place === runs.length - 1 || keep(run));
}

/**
 * @param {number} x
 * @param {number} y
 */
const cross = (x, y) =>
  [PAPER, INK].map((stroke, n) =>
    s("path", { d: "M-5.5 0h11M0-5.5v11", transform: `translate(${x} ${y})`, stroke, "stroke-width": n ? 2 : 4.5 }),
  );

/**
 * @param {number} width
 * @param {Scatter} scatter
 */
export function plotScatter(width, { titles, runs, means = [], baselines, alsoAcross = [], behind, key = [] }) {
  const points = [...runs, ...means, ...baselines];
  const [left, right, top, bottom] = [52, width - 8, 6, Math.min(380, Math.max(240, width * 0.6))];
  const [across, up] = /** @type {const} */ (["x", "y"]).map((axis) =>
    points.flatMap((point) => [point[axis], ...(point.intervals?.[axis] ?? [])]),
  );
  const x = scale(extent([...across, ...alsoAcross]), [left, right]);
  const y = scale(extent(up, 0.14), [bottom, top]);
  /** @param {ScatterPoint} point */
  const placeOf = (point) => [x(point.x), y(point.y)];

  const small = means.length > 0 || runs.length > CROWDED;
  const taken = [...baselines.map((each) => [...placeOf(each), 12]), ...means.map((each) => [...placeOf(each), 6])];
  const drawnRuns = runs.map((run) => {
    const [px, py] = placeOf(run);
    const [cx, cy] = runs.length > CROWDED ? [px, py] : freePlace(px, py, taken);
    taken.push([cx, cy, small ? 4 : 6.5]);
    return {
      tether: (cx !== px || cy !== py) && line(px, py, cx, cy, MUTED, { "stroke-width": 0.75 }),
      point: mark(
        run.tip,
        run.href,
        run.ringed && s("circle", { cx, cy, r: 7.5, fill: "none", stroke: INK, "stroke-opacity": 0.7 }),
        seriesMark(run.series ?? 0, cx, cy, { opacity: small ? 0.55 : 0.92 }, small ? 0.65 : 1),
      ),
    };
  });
  const bars = means.map((mean) => {
    const [[cx, cy], colour] = [placeOf(mean), seriesColour(mean.series ?? 0)];
    const [wide, tall] = [mean.intervals?.x.map(x) ?? [], mean.intervals?.y.map(y) ?? []];
    return [
      wide.length > 0 && line(wide[0], cy, wide[1], cy, colour),
      tall.length > 0 && line(cx, tall[0], cx, tall[1], colour),
    ];
  });

  const present = new Map([...runs, ...means].map(({ series = 0, label }) => [series, label]));
  /** @type {LegendEntry[]} */
  const entries = [...present]
    .sort(([a], [b]) => a - b)
    .map(([series, label]) => [(x, y) => seriesMark(series, x, y), label]);
  if (baselines.length) entries.push([cross, "baseline"]);
  const below = legend([...entries, ...key], width, bottom + 40);
  return svgRoot(
    width,
    below.bottom,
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
    smallText((left + right) / 2, bottom + 30, fitted(titles.x, right - left), MIDDLE),
    smallText(0, 0, fitted(titles.y, bottom), {
      ...MIDDLE,
      transform: `translate(5 ${(top + bottom) / 2}) rotate(-90)`,
    }),
    behind?.(x, y, { left, right, top, bottom }),
    bars,
    drawnRuns.map(({ tether }) => tether),
    drawnRuns.map(({ point }) => point),
    means.map((mean) => mark(mean.tip, mean.href, seriesMark(mean.series ?? 0, x(mean.x), y(mean.y), {}, 1.25))),
    baselineMarks(baselines, baselines.map(placeOf), [left, right], thinned(taken, MOST_POINTS)),
    below.parts,
  );
}

/**
 * The nearest place on a spiral that is outside the circles that are `taken`; the point's own, if there is none.
 * @param {number} x
 * @param {number} y
 * @param {number[][]} taken
 */
function freePlace(x, y, taken) {
  for (let step = 0; 3 * Math.sqrt(step) < FURTHEST; step++) {
    const [radius, angle] = [3 * Math.sqrt(step), step * 2.4];
    const [cx, cy] = [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
    if (taken.every(([tx, ty, apart]) => Math.hypot(tx - cx, ty - cy) >= apart)) return [cx, cy];
  }
  return [x, y];
}

/**
 * Each name takes the place around its cross that hides the least: of `points`, and of the names before it.
 * @param {ScatterPoint[]} baselines
 * @param {number[][]} places
 * @param {number[]} edges
 * @param {number[][]} points
 */
function baselineMarks(baselines, places, [left, right], points) {
  const taken = points.map(([x, y]) => [x - 6, y, 12, 1]);
  const names = fittedApart(
    baselines.map(({ label }) => label),
    Math.min(200, (right - left) * 0.6),
  );
  return baselines.map((baseline, n) => {
    const [[cx, cy], size] = [places[n], widthOf(names[n]) * 0.9];
    /** @param {number[]} place */
    const hidden = ([from, level]) =>
      taken
        .filter(([start, middle, wide]) => Math.abs(middle - level) < 11 && from < start + wide && start < from + size)
        .reduce((sum, each) => sum + each[3], from < left || from + size > right ? Infinity : 0);
    const choices = [0, -11, 11, -22, 22].flatMap((down) => [
      [cx + 8, cy + down],
      [cx - 8 - size, cy + down],
      ...(down ? [[Math.max(left, Math.min(cx - size / 2, right - size - 1)), cy + down * 1.2]] : []),
    ]);
    const [from, level] = choices.reduce((best, place) => (hidden(place) < hidden(best) ? place : best));
    taken.push([from, level, size, 100]);
    const halo = { stroke: PAPER, "stroke-width": 2.5, "paint-order": "stroke", "stroke-linejoin": "round" };
    return [
      mark(baseline.tip, null, target(cx - 4, cy - 4, 8, 8), cross(cx, cy)),
      smallText(from, level, names[n], { fill: INK, "pointer-events": "none", ...halo }),
    ];
  });
}
