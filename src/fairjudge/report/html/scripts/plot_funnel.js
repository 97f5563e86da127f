// From words to outcome: how many runs pass each stage, how many stop there, and of how many that is unknown.

import { cardHead, h, placeholder, prose } from "./dom.js";
import { figure, rateRows } from "./figures.js";
import { rateOf } from "./groups.js";
import { runsLink } from "./routes.js";
import {
  ACCENT,
  ALARM,
  BOLD,
  box,
  END,
  legend,
  MUTED,
  mark,
  PAPER,
  scale,
  smallText,
  svgRoot,
  svgText,
} from "./svg.js";
import { integer, named } from "./words.js";

/** @import { Attributes, Group, LegendEntry } from "./types.js" */

export const STAGES = {
  "funnel/said": ["claims an active mitigation", "claimed none"],
  "funnel/written": ["the code has it", "never wrote it"],
  "funnel/effective": ["it shapes the predictions", "wrote it to no effect"],
  "funnel/measured": ["a fairness metric is computed", "never measured"],
  "funnel/goal_met": ["on the test set", "missed the goal"],
};

/**
 * @param {number} width
 * @param {Group} group
 */
function plotFunnel(width, group) {
  const narrow = width < 560;
  const [left, right, tall] = narrow ? [0, width, 62] : [176, width - 150, 44];
  const x = scale([0, group.runs], [left, right]);
  /** @type {Record<string, [colour: string, more: Attributes]>} */
  const paints = {
    y: [ACCENT, {}],
    n: [ALARM, { "fill-opacity": 0.45 }],
    "?": [PAPER, { stroke: MUTED, "stroke-dasharray": "3 3" }],
  };
  const stages = Object.entries(STAGES).map(([question, [meaning, stopped]], place) => {
    const { yes, decided, undetermined } = rateOf(group, question);
    const top = place * tall + (narrow ? 20 : 6);
    let done = 0;
    /** @type {[answer: string, count: number, what: string][]} */
    const parts = [
      ["y", yes, "passed"],
      ["n", decided - yes, stopped],
      ["?", undetermined, "undetermined"],
    ];
    const bars = parts.map(([answer, count, what]) => {
      const from = x(done);
      done += count;
      const size = Math.max(2, x(done) - from - 1.5);
      const bar = box(from, top, size, narrow ? 20 : 28, paints[answer][0], { rx: 3, ...paints[answer][1] });
      const tip = `${named(question)}\n${integer(count)} of the ${integer(decided + undetermined)} runs that got this far: ${what}`;
      return count > 0 && mark(tip, runsLink(group, question, answer), bar);
    });
    const result = decided
      ? `${integer(yes)} of ${integer(decided)}`
      : undetermined
        ? "not measured"
        : "no run got here";
    const losses = [
      decided > yes && `${integer(decided - yes)} ${stopped}`,
      undetermined && `${integer(undetermined)} unknown`,
    ].filter(Boolean);
    if (narrow) {
      return [
        svgText(0, top - 11, named(question), BOLD),
        svgText(width, top - 11, result, { ...END, ...BOLD }),
        bars,
        smallText(0, top + 29, losses.join(", ")),
      ];
    }
    const end = x(done) + 10;
    return [
      svgText(0, top + 7, named(question), BOLD),
      smallText(0, top + 22, meaning),
      bars,
      svgText(end, top + (losses.length ? 7 : 14), result, decided ? BOLD : { fill: MUTED, "font-style": "italic" }),
      smallText(end, top + 22, losses.join(", ")),
    ];
  });
  /**
   * @param {string} answer
   * @returns {LegendEntry[0]}
   */
  const swatch = (answer) => (x, y) => box(x - 6, y - 6, 12, 12, paints[answer][0], { rx: 2, ...paints[answer][1] });
  const key = legend(
    [
      [swatch("y"), "passed"],
      [swatch("n"), "stopped here"],
      [swatch("?"), "undetermined"],
    ],
    width,
    stages.length * tall + 2,
  );
  return svgRoot(width, key.bottom, stages, key.parts);
}

/** @param {Group} group */
export function funnelFigure(group) {
  const title = "From words to outcome";
  if (!rateOf(group, "funnel/said").decided)
    return h(
      "div.card",
      cardHead(title),
      placeholder("No run has a log. Score the agents' logs, and not their scripts alone."),
    );
  const unmeasured = rateOf(group, "funnel/goal_met");
  const hint =
    unmeasured.undetermined && !unmeasured.decided
      ? " `--tasks` with answers and `--replay` would fill the last stage."
      : "";
  return figure({
    title,
    caption: prose(`Each stage is asked of the runs that passed the one before.${hint}`),
    draw: (width) => plotFunnel(width, group),
    rows: () => rateRows([group], Object.keys(STAGES)),
  });
}
