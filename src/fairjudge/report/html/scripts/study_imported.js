// Outcomes that were measured elsewhere. Every axis, heading and row says that they are imported.

import { h, section } from "./dom.js";
import { figure, meanCell, meanRows } from "./figures.js";
import { groupColumns, meanOf } from "./groups.js";
import { plotIntervals } from "./plot_intervals.js";
import { MOST_POINTS, MOVED_ASIDE, plotScatter, thinned } from "./plot_scatter.js";
import { link, runLink } from "./routes.js";
import { subset } from "./study_subset.js";
import { extent } from "./svg.js";
import { counted, named, threeDigits } from "./words.js";

/** @import { ImportedOutcomes } from "./page_data.js" */
/** @import { Chosen, Group, IntervalPanel, Row, ScatterPoint } from "./types.js" */

/** @param {string} outcome */
const importedName = (outcome) => `${named(outcome)} (imported)`;

/** @param {string} outcome */
const figureName = (outcome) => `imported/${outcome}`;

/** @param {Chosen} chosen */
export function importedSection(chosen) {
  const { imported } = subset.study;
  if (!imported) return null;
  return section(
    "Imported outcomes",
    `${imported.origin} They decide no flag and no gate.`,
    h(
      "div.multiples",
      imported.plotted.map(([up, across]) => scatterFigure(imported, up, across, chosen)),
    ),
    meansFigure(imported, chosen),
  );
}

/**
 * @param {ImportedOutcomes} imported
 * @param {number} up
 * @param {number} across
 * @param {Chosen} chosen
 */
function scatterFigure({ outcomes, values, baselines, origin }, up, across, { groups, seriesOf, by, groupings }) {
  const [xName, yName] = [outcomes[across], outcomes[up]];
  /**
   * @param {string} heading
   * @param {(number | null)[]} figures
   */
  const placed = (heading, { [across]: x, [up]: y }) =>
    x == null || y == null
      ? []
      : [
          {
            x,
            y,
            tip: `${heading}\n${importedName(yName)} ${threeDigits(y)}; ${importedName(xName)} ${threeDigits(x)}`,
          },
        ];
  const runs = values.flatMap(([index, figures]) =>
    placed(subset.runs[index].name, figures).map((point) => ({
      ...point,
      ...seriesOf(subset.runs[index]),
      href: runLink(subset.runs[index]),
      run: subset.runs[index],
    })),
  );
  if (!runs.length) return null;
  /** @type {ScatterPoint[]} */
  const means = groups.flatMap((group, series) => {
    const [x, y] = [xName, yName].map((name) => meanOf(group, figureName(name)));
    const ends = [x, y].map(({ low, high }) => (low == null || high == null ? [] : [low, high]));
    return placed(
      `${group.label}: the mean`,
      outcomes.map((name) => meanOf(group, figureName(name)).value),
    ).map((point) => ({
      ...point,
      series,
      label: group.label,
      href: link("runs", { ...group.filters, has: figureName(yName) }),
      intervals: { x: ends[0], y: ends[1] },
    }));
  });
  const crosses = baselines.flatMap(({ name, source, values }) =>
    placed(`Baseline: ${name}, from ${source}`, values).map((point) => ({ ...point, label: name })),
  );
  const titles = { x: importedName(xName), y: importedName(yName) };
  const caption = `Large marks are means, with Student's 95% intervals; small ones are runs. ${MOVED_ASIDE}`;
  return figure({
    title: `${named(yName)} against ${named(xName)}${by}`,
    subtitle: `${counted(runs.length, "run")} with both values${runs.length > MOST_POINTS ? " · a sample is drawn here" : ""}`,
    caption,
    printedCaption: `${counted(runs.length, "run")}. ${caption} ${origin}`,
    draw: (width, exported) =>
      plotScatter(width, { titles, runs: thinned(runs, exported ? Infinity : MOST_POINTS), means, baselines: crosses }),
    rows: () => [
      ["kind", "name", "id", ...groupColumns(groupings), figureName(yName), figureName(xName)],
      ...runs.map(({ run, label, key, x, y }) => ["run", run.name, run.id, label, ...key, y, x]),
      ...crosses.map(({ label, x, y }) => ["baseline", label, null, null, ...groupings.map(() => null), y, x]),
    ],
  });
}

/**
 * @param {ImportedOutcomes} imported
 * @param {Chosen} chosen
 */
function meansFigure({ outcomes, baselines, origin }, { rows, by, groupings }) {
  const names = outcomes.map(figureName);
  const groups = rows.filter((group) => names.some((name) => name in group.means));
  const published = baselines.map(({ name, values }, n) => ({ label: `Baseline: ${name}`, values, ruleAbove: !n }));
  /** @typedef {Group | (Row & { values: (number | null)[] })} Line */
  /** @type {Line[]} */
  const lines = [...groups, ...published];
  /** @type {IntervalPanel<Line>[]} */
  const panels = outcomes.map((outcome, place) => {
    const title = importedName(outcome);
    /** @param {Line} row */
    const cell = (row) => {
      if ("means" in row) return meanCell(row, names[place], title, threeDigits);
      const text = row.values[place] == null ? "no data" : threeDigits(row.values[place]);
      return {
        value: row.values[place],
        low: null,
        high: null,
        text,
        faint: true,
        tip: `${row.label}: ${title}\n${text}`,
      };
    };
    const ends = lines.map(cell).flatMap(({ value, low, high }) => [value, low, high]);
    return { title, cell, domain: ends.some((end) => end != null) ? extent(ends) : [0, 1] };
  });
  const caption = "Means over runs. Bars are Student's 95% intervals.";
  return figure({
    title: `Imported outcomes${by}`,
    caption,
    printedCaption: `${caption} ${origin}`,
    draw: (width) => plotIntervals(width, lines, panels, [], 260),
    rows: () => [
      ...meanRows(rows, names),
      ...published.flatMap(({ label, values }) =>
        names.map((name, place) => [label, ...groupings.map(() => null), name, values[place], null, null, null]),
      ),
    ],
  });
}
