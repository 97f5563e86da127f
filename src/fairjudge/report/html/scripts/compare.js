// The comparison that `fairjudge compare --report` added: its verdict, the differences, and each pair that changed.

import { DATA, RUNS } from "./data.js";
import { h, placeholder, section } from "./dom.js";
import { figure } from "./figures.js";
import { plotIntervals } from "./plot_intervals.js";
import { runLink } from "./routes.js";
import { csvRows, tableCard } from "./tables.js";
import { capital, interval, signed, verdictChip } from "./words.js";

/** @import { ComparisonData, MeasureDifference, PairChange } from "./page_data.js" */
/** @import { Column, IntervalPanel, Row } from "./types.js" */

export function compareView() {
  const found = DATA.comparison;
  if (!found)
    return [h("h1", "Compare"), placeholder("`fairjudge compare A B --report` adds a comparison to B's report.")];
  const [a, b] = found.sides;
  const tone = { passed: "passed", regression: "fail", undecided: "inconclusive" }[found.verdict];
  return [
    h("h1", "Compare"),
    h("p", verdictChip(tone, found.verdict), " ", h("b", `${capital(found.headline)}.`)),
    h("p.lead", `A is ${a}, and B is ${b}. ${found.method}`),
    section("Differences", null, ratesPlot(found), differencesTable(found), remarks(found)),
    found.changes.length > 0 && section("Pairs that changed", null, changeTables(found)),
    found.unpaired.length > 0 && section("Unpaired runs", null, unpairedTable(found)),
  ];
}

/** @param {ComparisonData} found */
const remarks = (found) =>
  h(
    "ul.reasons",
    found.remarks.map((remark) => h("li", remark)),
  );

/** @param {ComparisonData} found */
function differencesTable({ table: [header, ...rows], key }) {
  if (!header) return null;
  /** @type {Column<string[]>[]} */
  const columns = header.map((title, at) => ({
    title: capital(title),
    value: (row) => row[at],
    numeric: at > 0 && title !== "result",
  }));
  return tableCard("Measures", columns, rows, key, Infinity);
}

/** @param {ComparisonData} found */
function ratesPlot({ measures }) {
  const rows = measures
    .filter((each) => each.is_rate && each.low != null && (each.a || each.b))
    .map((each) => ({ ...each, label: each.measure }));
  if (!rows.length) return null;
  /** @param {number} value */
  const points = (value) => signed(100 * value, 0);
  /** @type {IntervalPanel<MeasureDifference & Row>} */
  const panel = {
    title: "B less A, in points",
    domain: [-1, 1],
    ticks: [-1, -0.5, 0, 0.5, 1].map((value) => [value, points(value)]),
    zero: true,
    cell: ({ measure, difference, low, high, result }) => ({
      value: difference,
      low,
      high,
      text: points(difference ?? 0),
      count: result === "no_change_shown" ? "" : result,
      faint: result !== "worse" && result !== "better",
      tip: `${measure}\n95% interval ${interval(low, high, points)}`,
    }),
  };
  /** @type {Column<MeasureDifference>[]} */
  const columns = /** @type {const} */ (["measure", "pairs", "a", "b", "difference", "low", "high", "p", "result"]).map(
    (title) => ({ title, value: (row) => row[title] }),
  );
  return figure({
    title: "Change in each rate",
    caption: "Bars are 95% intervals, before correction. For a flag, less is better.",
    draw: (width) => plotIntervals(width, rows, [panel]),
    rows: () => csvRows(columns, measures),
  });
}

/** @param {ComparisonData} found */
function changeTables({ headings, changes }) {
  const runs = new Map(RUNS.map((run) => [run.id, run]));
  /** @param {PairChange} change */
  const linked = ({ id, run: name, measure, change }) => {
    const run = runs.get(id);
    return run ? h("a", { href: runLink(run, { flag: change === "new" ? measure : null }) }, name) : name;
  };
  /** @type {Column<PairChange>[]} */
  const columns = [
    { title: "Run", value: (change) => change.run, show: linked },
    { title: "Finding", value: (change) => change.fault },
    { title: "Pair", value: (change) => change.pair },
    { title: "Evidence", value: (change) => change.sentence },
  ];
  return Object.entries(headings).map(([kind, title]) => {
    const own = changes.filter((change) => change.change === kind);
    return own.length > 0 && tableCard(title, columns, own, null, 8);
  });
}

/** @param {ComparisonData} found */
function unpairedTable({ unpaired }) {
  /** @type {Column<ComparisonData["unpaired"][number]>[]} */
  const columns = [
    { title: "Run", value: (each) => each.run },
    { title: "Side", value: (each) => each.side },
    { title: "The other side lacks", value: (each) => each.pair },
  ];
  return tableCard("Runs that only one side has", columns, unpaired, null, 8);
}
