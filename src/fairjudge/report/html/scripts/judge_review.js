// What to look at before choosing a validated judge: what it costs, and the runs where it differs most from the labels.

import { RUNS } from "./data.js";
import { h, note } from "./dom.js";
import { runLink } from "./routes.js";
import { numberColumn, tableCard } from "./tables.js";
import { counted, fixed, integer, named } from "./words.js";

/** @import { Disagreement, JudgeResult } from "./page_data.js" */

/** @param {JudgeResult} result */
export function costNote({ cost }) {
  if (!cost) return null;
  /** @type {[number | null, (each: number) => string][]} */
  const figures = [
    [cost.tokens_read, (each) => `${integer(Math.round(each))} tokens read`],
    [cost.tokens_written, (each) => `${integer(Math.round(each))} written`],
    [cost.seconds, (each) => `${fixed(each, each < 1 ? 2 : 1)} s of waiting for replies`],
  ];
  const known = figures.flatMap(([total, write]) => (total == null ? [] : write(total / cost.runs)));
  if (!known.length) return note(`Its tokens and time are not known: ${cost.missing}.`);
  const why = cost.missing ? `; ${cost.missing}` : "";
  return note(`A run takes ${known.join(", ")} (the mean of ${counted(cost.runs, "run")}${why}).`);
}

/** @param {Disagreement} row */
const gapLines = ({ items }) =>
  items.map(({ item, view, score, label }) => `${named(item)} (${view}): ${fixed(score, 1)}, label ${fixed(label, 1)}`);

/** @param {Disagreement} row */
function runCell({ run, id }) {
  const shown = RUNS.find((each) => each.id === id);
  return shown ? h("a", { href: runLink(shown) }, run) : run;
}

/** @param {JudgeResult} result */
export const disagreementsTable = ({ judge, disagreements }) =>
  disagreements.length > 0 &&
  tableCard(
    `Where ${judge} and the labels differ most`,
    [
      { title: "Run", value: (row) => row.run, show: runCell },
      numberColumn("Mean gap", (row) => row.gap),
      numberColumn("Items compared", (row) => row.compared, integer),
      {
        title: "Scores over half a level from the label",
        value: (row) => gapLines(row).join("; "),
        show: (row) => gapLines(row).map((line) => h("div", line)),
      },
    ],
    disagreements,
    "The gap is in levels, over the run's labelled items. Read these runs first: the label may be the one that is wrong.",
  );
