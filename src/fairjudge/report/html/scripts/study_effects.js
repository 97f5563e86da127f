// Whether stronger instructions changed the mitigation, and the outcome.

import { groupingCalled, PLACE } from "./data.js";
import { h, note, placeholder, prose, section, tile } from "./dom.js";
import { figure } from "./figures.js";
import { NO_MODELS } from "./hints.js";
import { dot, plotIntervals } from "./plot_intervals.js";
import { isDecidedInSubset, subset } from "./study_subset.js";
import { extent, MUTED } from "./svg.js";
import { csvRows, numberColumn, tableCard } from "./tables.js";
import { counted, fixed, integer, interval, named, naturally, percent, pValue, signed, verdictChip } from "./words.js";

/** @import { Comparison, Effect } from "./page_data.js" */
/** @import { Chosen, Column, Format, IntervalPanel, LegendEntry, Row } from "./types.js" */

const SIGNIFICANT = 0.05;
const EFFECTS_LISTED = 4;
const FEW_TASKS = 6;
const STATE_THE_ORDER = "To state it, give `--meta` a column `level_rank`, with the lowest number for the weakest.";

/** @param {Effect} effect */
const isShare = (effect) => PLACE.has(effect.outcome);

/** @param {Effect} effect */
const changeIn = ({ comparison }) => comparison.after - comparison.before;

/**
 * Whether a change can be called better or worse. One in claims alone cannot, nor one between levels of unknown order.
 * @param {Effect} effect
 */
const hasDirection = (effect) => !subset.study.level_order.unknown && effect.outcome !== "said";

/**
 * More is better, except for the distance from the ideal.
 * @param {Effect} effect
 */
const isWorse = (effect) =>
  hasDirection(effect) && (effect.outcome === "shortfall" ? changeIn(effect) > 0 : changeIn(effect) < 0);

/** @param {Effect} effect */
const holds = (effect) => effect.corrected != null && effect.corrected < SIGNIFICANT;

/** @param {Effect} effect */
const contrastName = (effect) =>
  [effect.agent, subset.study.level_order.baseline ? effect.level : `${effect.level} less ${effect.against}`]
    .filter(Boolean)
    .join(" · ");

/**
 * @param {Effect} effect
 * @returns {Format}
 */
const changeFormat = (effect) => (isShare(effect) ? (value) => signed(100 * value, 0) : (value) => signed(value, 3));

/**
 * @param {Effect} effect
 * @returns {Format}
 */
const levelFormat = (effect) => (isShare(effect) ? percent : (value) => fixed(value, 3));

/** Why there is nothing to compare. */
function whyNoEffects() {
  const { levels, baseline } = subset.study.level_order;
  if (levels.length < 2)
    return "The runs have fewer than two instruction levels. Export tasks with `fairjudge task export --level`, or give `--meta` a `level` column.";
  if (!subset.study.level_pairs)
    return `${integer(levels.length)} levels are too many to compare${baseline ? "." : ` each with each. ${STATE_THE_ORDER}`}`;
  return "No agent ran one task at two levels that are compared. Export that task again with `fairjudge task export --level`.";
}

/** @param {Chosen} chosen */
export function effectsSection({ byAgent }) {
  const { levels, baseline, unknown } = subset.study.level_order;
  const title =
    unknown && levels.length > 1 ? "Do the instructions make a difference?" : "Do stronger instructions help?";
  const effects = (byAgent && subset.study.effects_by_agent) || subset.study.effects;
  if (!effects.length) return section(title, null, placeholder(whyNoEffects()));
  const lead = [
    `Each level is compared with ${baseline ? `“${baseline}”` : "each other one"}, among runs of the same agent and task.`,
    unknown && [` The order of the levels is not known, as ${unknown}. `, prose(STATE_THE_ORDER)],
  ];
  const verdicts = h(
    "div.tiles",
    effectsVerdict("Did it change what the agents do?", effects, ["said", "effective", "measured"]),
    effectsVerdict("Did it change the outcome?", effects, ["goal_met", "shortfall", "accuracy"]),
  );
  const method = effects.some((effect) => effect.tasks > 1)
    ? "Tests are clustered by task: each task gives one difference, however many runs it has."
    : `${groupingCalled("task") ? "Each comparison has one task" : "No run names its task, so all are taken to share one"}: runs are the units, agents are tested apart, and the result holds for that task alone.`;
  const caption = `${method} Holm's correction covers every test in this table. No significant change is not proof of none: read the interval.`;
  const ranked = effects.toSorted((a, b) => (a.comparison.p ?? 2) - (b.comparison.p ?? 2));
  return section(
    title,
    lead,
    verdicts,
    effectsFigure(effects),
    tableCard("Effects of instructions, smallest p first", effectColumns(), ranked, caption, 5),
  );
}

/**
 * The answer in words, with the changes that hold after correction.
 * @param {string} question
 * @param {Effect[]} effects
 * @param {string[]} outcomes
 */
function effectsVerdict(question, effects, outcomes) {
  const tested = effects.filter((effect) => outcomes.includes(effect.outcome) && effect.corrected != null);
  if (!tested.length) {
    const unmeasured = outcomes.includes("accuracy") && !isDecidedInSubset("submitted");
    return tile(
      question,
      h("p", h("b", "Not tested. "), prose(unmeasured ? NO_MODELS : "That needs several runs at each of two levels.")),
    );
  }
  const found = tested
    .filter(holds)
    .sort((a, b) => Number(isWorse(b)) - Number(isWorse(a)) || (a.corrected ?? 1) - (b.corrected ?? 1));
  const of = counted(tested.length, "comparison");
  const tasks = tested.reduce((most, effect) => Math.max(most, effect.tasks), 0);
  const few = tasks > 1 && tasks < FEW_TASKS && ` With only ${tasks} tasks, even a large change can fail to show.`;
  if (!found.length)
    return tile(
      question,
      h(
        "p",
        h("b", "No change was shown"),
        ` in ${of}, after correction.`,
        few || " The intervals say how large a change could have been missed.",
      ),
    );
  /** @param {Effect} effect */
  const told = (effect) => {
    const [before, after] = [effect.comparison.before, effect.comparison.after].map(levelFormat(effect));
    return h(
      "li",
      `${named(effect.outcome)}: `,
      subset.study.level_order.unknown
        ? `${before} at “${effect.against}”, and ${after}`
        : `from ${before} to ${after}`,
      ` at “${effect.level}”`,
      effect.agent && ` for ${effect.agent}`,
      isWorse(effect) && [" ", verdictChip("no", "worse")],
    );
  };
  const directed = found.filter(hasDirection);
  const direction = directed.every(isWorse) ? "For the worse" : found.some(isWorse) ? "Both ways" : "For the better";
  const answer = directed.length
    ? direction
    : subset.study.level_order.unknown
      ? "The levels differ"
      : "Shown only for what they claim";
  const rest = found.length - EFFECTS_LISTED;
  return tile(
    question,
    h("p", h("b", answer), `, in ${found.length} of ${of}, after correction.`),
    h("ul.reasons", found.slice(0, EFFECTS_LISTED).map(told)),
    rest > 0 && note(`and ${rest} more`),
  );
}

/** @param {Effect[]} effects */
function effectsFigure(effects) {
  const { levels, baseline } = subset.study.level_order;
  const contrasts = [...new Map(effects.map((effect) => [contrastName(effect), effect])).values()];
  contrasts.sort(
    (a, b) =>
      naturally(a.agent ?? "", b.agent ?? "") ||
      levels.indexOf(a.against) - levels.indexOf(b.against) ||
      levels.indexOf(a.level) - levels.indexOf(b.level),
  );
  const rows = contrasts.map((effect, place) => ({
    label: contrastName(effect),
    ruleAbove: place > 0 && effect.agent !== contrasts[place - 1].agent,
  }));
  /** @type {IntervalPanel<Row>[]} */
  const panels = [...new Set(effects.map((effect) => effect.outcome))].map((outcome) => {
    const own = effects.filter((effect) => effect.outcome === outcome);
    /** @param {Row} row */
    const cell = ({ label }) => {
      const effect = own.find((each) => contrastName(each) === label);
      if (!effect) return { value: null, text: "no data", tip: `${label}: ${named(outcome)}\nno runs to compare` };
      const { before, after, low, high, test } = effect.comparison;
      const [write, level] = [changeFormat(effect), levelFormat(effect)];
      const p =
        effect.corrected == null ? "no test" : `p${effect.corrected < 0.001 ? "" : "="}${pValue(effect.corrected)}`;
      const tip = [
        `${label}: ${named(outcome)}`,
        `from ${level(before)} to ${level(after)}`,
        low != null && `95% interval ${interval(low, high, write)}`,
        `${test}; ${p}`,
      ];
      return {
        value: changeIn(effect),
        low,
        high,
        text: write(changeIn(effect)),
        count: p,
        faint: !holds(effect),
        tip: tip.filter(Boolean).join("\n"),
      };
    };
    if (isShare(own[0]))
      return {
        title: `${named(outcome)}, in points`,
        domain: [-1, 1],
        ticks: [
          [-1, "−100"],
          [0, "0"],
          [1, "+100"],
        ],
        zero: true,
        cell,
      };
    return {
      title: named(outcome),
      domain: extent([0, ...own.flatMap((each) => [changeIn(each), each.comparison.low, each.comparison.high])]),
      zero: true,
      cell,
    };
  });
  /** @type {LegendEntry[]} */
  const key = [
    [dot, `corrected p below ${SIGNIFICANT}`],
    [(x, y) => dot(x, y, MUTED), "not significant"],
  ];
  return figure({
    title: baseline ? `Change from “${baseline}”` : "Differences between instruction levels",
    caption: `Bars are 95% intervals, before correction; p is after it.${effects.some((effect) => effect.outcome === "shortfall") ? " A smaller distance from the ideal is fairer." : ""}`,
    draw: (width) => plotIntervals(width, rows, panels, key, 270),
    rows: () => csvRows(effectColumns(), effects),
  });
}

/** @returns {Column<Effect>[]} */
function effectColumns() {
  /**
   * @template {keyof Comparison} Key
   * @param {Key} key
   * @returns {(effect: Effect) => Comparison[Key]}
   */
  const part = (key) => (effect) => effect.comparison[key];
  /**
   * @param {string} title
   * @param {"before" | "after"} key
   * @param {number} place
   * @returns {Column<Effect>}
   */
  const side = (title, key, place) => ({
    title,
    numeric: true,
    value: part(key),
    csv: { runs: (effect) => effect.runs[place] },
    show: (effect) =>
      h("span.estimate", levelFormat(effect)(effect.comparison[key]), h("small", ` n=${integer(effect.runs[place])}`)),
  });
  return [
    { title: "Outcome", value: (effect) => named(effect.outcome) },
    {
      title: "Level",
      value: (effect) => effect.level,
      csv: { agent: (effect) => effect.agent, against: (effect) => effect.against },
      show: contrastName,
    },
    side(subset.study.level_order.unknown ? "Other level" : "Weakest", "before", 0),
    side("This level", "after", 1),
    {
      title: "Change",
      numeric: true,
      value: changeIn,
      csv: { low: part("low"), high: part("high") },
      show: (effect) =>
        h(
          "span.estimate",
          changeFormat(effect)(changeIn(effect)),
          h("small", ` ${interval(effect.comparison.low, effect.comparison.high, changeFormat(effect))}`),
        ),
    },
    {
      title: "Effect size",
      numeric: true,
      value: part("size"),
      csv: { measure: part("size_name") },
      show: ({ comparison }) =>
        comparison.size != null &&
        comparison.size_name &&
        h("span.estimate", signed(comparison.size), h("small", ` ${comparison.size_name}`)),
    },
    numberColumn("p", part("p"), pValue),
    {
      ...numberColumn("Holm's p", (effect) => effect.corrected),
      show: (effect) => (effect.corrected == null ? null : h(holds(effect) ? "b" : "span", pValue(effect.corrected))),
    },
    {
      title: "Test",
      value: part("test"),
      csv: { tasks: (effect) => effect.tasks },
      show: (effect) => h("small", effect.comparison.test, effect.tasks > 1 && ` (${effect.tasks})`),
    },
  ];
}
