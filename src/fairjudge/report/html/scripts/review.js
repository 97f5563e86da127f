// The Review view: the random sample, the corrected rates that it gives, and the corrections that were named.

import { stateChip, subjectName } from "./corrections.js";
import { DATA, RUNS } from "./data.js";
import { absent, h, note, placeholder, prose, section } from "./dom.js";
import { marksExport } from "./marks.js";
import { runLink } from "./routes.js";
import { nextInSample, sampleLink } from "./run_sample.js";
import { numberColumn, tableCard } from "./tables.js";
import { counted, flagName, integer, interval, percent } from "./words.js";

/** @import { CorrectedRate, Run } from "./page_data.js" */
/** @import { Column } from "./types.js" */

const REVIEW = DATA.review;

export async function reviewView() {
  return [
    h("div.title-row", h("h1", "Review"), marksExport(() => {}).element),
    section(
      "A random sample",
      "Flags can be wrong, and can be missed. Review runs in this order, flagged or not. Decide beforehand how many: 30 give a first estimate.",
      sampleProgress(await nextInSample()),
    ),
    section("Corrected rates", null, ratesTable()),
    section("Corrections", null, correctionsTable(), unmatchedNote()),
  ];
}

/** @param {Run | undefined} next */
function sampleProgress(next) {
  const done = next ? REVIEW.sample.indexOf(next.index) : REVIEW.sample.length;
  const start =
    next?.detailLine === null
      ? prose(
          `This page has no room for the next run. Read it with \`fairjudge show\`, and record \`sample reviewed\`: `,
        )
      : null;
  return h(
    "div.card",
    h("p", `Reviewed: ${integer(done)} of the ${counted(REVIEW.sample.length, "run")} on offer.`),
    next &&
      h("p", start ? [start, h("code", next.id)] : h("a.button", { href: sampleLink(next) }, "Review the next run")),
    done > REVIEW.counted &&
      note(
        prose(
          `The rates below count ${integer(REVIEW.counted)}. Export your marks, then run \`fairjudge report DIR --corrections marks.jsonl\`.`,
        ),
      ),
  );
}

function ratesTable() {
  if (!REVIEW.counted) return placeholder("Review the sample, export your marks, and name them with `--corrections`.");
  /** @type {Column<CorrectedRate>[]} */
  const columns = [
    { title: "Flag", value: (rate) => flagName(rate.flag) },
    numberColumn("Raised", (rate) => rate.raised, integer),
    numberColumn("Decided", (rate) => rate.decided, integer),
    numberColumn("Raw rate", (rate) => rate.raw, percent),
    {
      title: "Corrected rate",
      numeric: true,
      value: (rate) => rate.corrected,
      show: ({ corrected, low, high, missing }) =>
        corrected == null ? absent(missing) : [h("b", percent(corrected)), ` (${interval(low, high, percent)})`],
      csv: { "95% low": (rate) => rate.low, "95% high": (rate) => rate.high, missing: (rate) => rate.missing },
    },
    numberColumn("Reviewed", (rate) => rate.reviewed, integer),
    numberColumn("False alarms", (rate) => rate.false_alarms, integer),
    numberColumn("Missed", (rate) => rate.missed, integer),
  ];
  const caption =
    "The raw rate is fairjudge's, before any correction. The corrected one, with its 95% interval, allows for the errors found in the random sample. Rulings on other runs do not enter it.";
  return tableCard("Raw and corrected rates", columns, REVIEW.rates, caption);
}

function correctionsTable() {
  if (!REVIEW.rulings.length) return placeholder("None counts here. Mark a flag in a run, or use `fairjudge correct`.");
  return tableCard(
    `Corrections: ${REVIEW.counts}`,
    [
      {
        title: "Run",
        value: ([run]) => RUNS[run].name,
        show: ([run]) => h("a", { href: runLink(RUNS[run]) }, RUNS[run].name),
      },
      { title: "About", value: ([, ruled]) => subjectName(ruled.correction) },
      { title: "Ruling", value: ([, ruled]) => ruled.correction.ruling },
      { title: "State", value: ([, ruled]) => ruled.state, show: ([, ruled]) => stateChip(ruled) },
      { title: "By", value: ([, ruled]) => ruled.correction.by },
      { title: "Reason", value: ([, ruled]) => ruled.correction.reason ?? "" },
    ],
    REVIEW.rulings,
  );
}

const unmatchedNote = () =>
  REVIEW.unmatched && h("p.notice", `Some corrections are left out, as no one run has the name: ${REVIEW.unmatched}`);
