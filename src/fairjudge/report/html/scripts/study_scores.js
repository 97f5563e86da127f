// The judges' rubric scores over the study: code against reasoning, and how much repeats vary.

import { h, placeholder, section } from "./dom.js";
import { figure, meanCell, meanRows } from "./figures.js";
import { meanOf } from "./groups.js";
import { heatWidth, plotHeat } from "./plot_heat.js";
import { plotIntervals } from "./plot_intervals.js";
import { subset } from "./study_subset.js";
import { itemVerdict, trustLine, validationOf } from "./trust.js";
import { counted, fixed, integer, named, signed } from "./words.js";

/** @import { Correlation, Judge } from "./page_data.js" */
/** @import { Chosen, Group, HeatOptions, IntervalPanel } from "./types.js" */

export const CV_SHADES = { most: 0.4, colour: "var(--caution)", scale: true };
export const CV_CAPTION =
  "The mean over runs of sd/mean between repeats; deeper is less steady. A steady judge can still be wrong, and at equal spread one that scores high has the lower CV.";

const BOTH = ["code", "reasoning"];

/**
 * What follows an item's name where it has not passed. Of a judge with no validation at all, its card says so.
 * @param {Judge} judge
 * @param {string[]} levels
 * @param {string} item
 */
function remark(judge, levels, item) {
  const verdict = itemVerdict(judge, levels, item);
  const marked = ["weak", "inconclusive", (validationOf(judge.name) || judge.trust) && "not validated"];
  return marked.includes(verdict) ? ` (${verdict})` : "";
}

/** @param {Chosen} chosen */
export function scoresSection(chosen) {
  const lead = "Where the reasoning scores higher than the code, the words promise more than the code does.";
  if (!subset.judges.length)
    return section(
      "Rubric scores",
      null,
      placeholder("No judge scored these runs. Pass `--judge JUDGE`, and `--repeats` of 2 or more for the CV."),
    );
  return section(
    "Rubric scores",
    lead,
    subset.judges.map((judge) =>
      judge.questions.length && !judge.items.length
        ? placeholder(`${judge.name} was asked only about actions.`)
        : judgeScores(judge, chosen),
    ),
  );
}

/**
 * @param {Judge} judge
 * @param {Chosen} chosen
 */
function judgeScores(judge, chosen) {
  const items = judge.items.map(({ level, item }) => ({
    level,
    item,
    label: `${named(item)} · ${level}${remark(judge, [level], item)}`,
  }));
  /**
   * @param {string} title
   * @param {string} family
   * @param {string} caption
   * @param {HeatOptions} options
   */
  const map = (title, family, caption, options) => {
    /** @param {{ level: string, item: string }} row */
    const name = ({ level, item }) => `${family}/${judge.name}/${level}/${item}`;
    if (!items.some((row) => name(row) in subset.all.means)) return null;
    /**
     * @param {(typeof items)[number]} row
     * @param {Group} group
     */
    const cell = (row, group) => meanCell(group, name(row), row.label);
    /** @param {number} width */
    const draw = (width) => plotHeat(width, items, chosen.rows, cell, options);
    return figure({
      title: `${title}${chosen.by}: ${judge.name}`,
      caption,
      draw,
      leastWidth: heatWidth(items, chosen.rows),
      rows: () =>
        meanRows(
          chosen.rows,
          items.map(name),
          items.map(({ level, item }) => itemVerdict(judge, [level], item)),
        ),
    });
  };
  const top = Math.max(
    ...items.map(({ level, item }) => Math.ceil(meanOf(subset.all, `score/${judge.name}/${level}/${item}`).value ?? 0)),
    4,
  );
  const weak = items.some(({ label }) => label.endsWith("(weak)"))
    ? " Weak: the judge failed its validation on that item."
    : "";
  const paired = judge.correlations.filter((row) => row.runs);
  return [
    h("div.card", trustLine(judge.name)),
    paired.length
      ? [
          gapFigure(judge, paired, chosen),
          h(
            "div.multiples.small",
            paired.map((row) => pairsFigure(judge, row)),
          ),
        ]
      : placeholder("No run was scored at both levels. That needs runs with both a log and a script."),
    h(
      "div.pair",
      map("Mean score", "score", `The mean over runs of each run's repeats.${weak}`, {
        from: 1,
        most: top,
        scale: true,
      }),
      map("CV", "cv", CV_CAPTION, CV_SHADES) ??
        placeholder("No run has two valid repeats. Pass `--repeats 5` for the CV heat map."),
    ),
  ];
}

/**
 * @param {Judge} judge
 * @param {Correlation[]} paired
 * @param {Chosen} chosen
 */
function gapFigure(judge, paired, { rows, by }) {
  const names = paired.map(({ item }) => `gap/${judge.name}/${item}`);
  const reach = Math.max(
    1,
    ...rows.flatMap((group) => names.map((name) => Math.ceil(Math.abs(meanOf(group, name).value ?? 0) + 0.25))),
  );
  /** @type {IntervalPanel<Group>[]} */
  const panels = paired.map(({ item }, place) => ({
    title: named(item) + remark(judge, BOTH, item),
    domain: [-reach, reach],
    ticks: [-reach, 0, reach].map((value) => [value, signed(value, 0)]),
    zero: true,
    cell: (group) => meanCell(group, names[place], `${named(item)}, code less reasoning`, signed),
  }));
  return figure({
    title: `Code score less reasoning score${by}: ${judge.name}`,
    caption: "The mean gap in rubric levels, with Student's 95% interval, cut at the ends of the axis.",
    draw: (width) => plotIntervals(width, rows, panels),
    rows: () =>
      meanRows(
        rows,
        names,
        paired.map(({ item }) => itemVerdict(judge, BOTH, item)),
      ),
  });
}

/**
 * @param {Judge} judge
 * @param {Correlation} correlation
 */
function pairsFigure(judge, { item, spearman, runs, missing, beyond_noise }) {
  const pairs = judge.pairs[item];
  const seen = pairs.flatMap((pair) => pair.slice(0, 2));
  const [least, most] = [Math.min(1, ...seen), Math.max(4, ...seen)];
  const scores =
    most - least < 10
      ? Array.from({ length: most - least + 1 }, (_, n) => least + n)
      : [...new Set(seen)].sort((a, b) => a - b);
  const levels = scores.map((score) => ({ score, label: String(score) }));
  /**
   * @param {{ score: number }} code
   * @param {{ score: number }} reasoning
   */
  const cell = (code, reasoning) => {
    const value = pairs.find((pair) => pair[0] === reasoning.score && pair[1] === code.score)?.[2] ?? 0;
    return {
      value,
      text: value ? integer(value) : "·",
      tip: `${named(item)}\nreasoning ${reasoning.score}, code ${code.score}: ${counted(value, "run")}`,
    };
  };
  const options = {
    most: Math.max(...pairs.map((pair) => pair[2])),
    least: 26,
    axes: { rows: "Code", columns: "Reasoning" },
  };
  return figure({
    title: named(item) + remark(judge, BOTH, item),
    subtitle: "Runs at each pair of scores",
    caption: `${spearman == null ? `No ρ: ${missing}` : `Spearman's ρ is ${fixed(spearman)}`}. The gap exceeds the noise in ${beyond_noise} of ${counted(runs, "run")}.`,
    draw: (width) => plotHeat(width, levels.toReversed(), levels, cell, options),
    rows: () => [
      ["judge", "item", "reasoning", "code", "runs", "validation"],
      ...pairs.map((pair) => [judge.name, item, ...pair, itemVerdict(judge, BOTH, item)]),
    ],
  });
}
