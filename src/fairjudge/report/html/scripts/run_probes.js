// What the script does when the protected values in its data are shuffled.

import { h, section, withCode } from "./dom.js";
import { evidenceButton } from "./evidence.js";
import { numberColumn, tableCard } from "./tables.js";
import { capital, integer, named, verdictChip } from "./words.js";

/** @import { Detail, ProbeFinding } from "./page_data.js" */
/** @import { ShowEvidence } from "./types.js" */

const ALTERED = {
  test: "Shuffled in the test rows",
  train: "Shuffled in the training rows",
  redrawn: "Drawn anew in the training rows",
};
const TONES = { acts: "yes", absent: "no", possible: "inconclusive" };

/** @param {ProbeFinding} finding */
const findingChip = ({ verdict }) => verdictChip(TONES[verdict], verdict);

/**
 * @param {string} kind
 * @param {Detail} detail
 */
export const probeFinding = (kind, { replay }) => replay?.probes?.findings.find((each) => each.kind === kind);

/**
 * What the probes say of one kind of mitigation, if anything.
 * @param {string} kind
 * @param {Detail} detail
 */
export function probeEvidence(kind, detail) {
  const finding = probeFinding(kind, detail);
  return finding
    ? [
        h("h4", "Probes: the same script on shuffled groups"),
        h("p.probe", findingChip(finding), " ", withCode(capital(finding.reason))),
      ]
    : null;
}

/**
 * @param {Detail} detail
 * @param {ShowEvidence} show
 */
export function probesSection({ replay }, show) {
  const probes = replay?.probes;
  if (!probes) return null;
  const { missing, columns, findings, people_altered, decisions_changed } = probes;
  if (!probes.probes.length) return section("Probes", null, h("p.note", withCode(`No result: ${missing}.`)));
  return section(
    "Probes",
    `The script was run again with ${columns.join(", ")} shuffled between the rows.`,
    missing && h("p.notice", withCode(`No further result: ${missing}.`)),
    people_altered != null &&
      decisions_changed != null &&
      h(
        "p.decisions-changed",
        `${integer(decisions_changed)} of ${integer(people_altered)} decisions change with the person's group alone.`,
      ),
    findings.length > 0 &&
      tableCard(
        "What acts",
        [
          { title: "Mitigation", value: (each) => each.kind, show: (each) => named(each.kind) },
          { title: "Finding", value: (each) => each.verdict, show: findingChip },
          {
            title: "Evidence",
            value: (each) => each.reason,
            show: (each) => [withCode(capital(each.reason)), " ", evidenceButton({ code: each.span }, show)],
          },
        ],
        findings,
        "Absent means that nothing moved. Alone, that never overturns a mitigation that was found effective.",
      ),
    tableCard(
      "Reruns",
      [
        { title: "The protected values", value: (each) => ALTERED[each.altered] },
        numberColumn("Predictions changed", (each) => each.changed, integer),
        { title: "Scores moved", value: (each) => (each.scores_moved ? "yes" : "no") },
        { title: "Held fixed", value: (each) => capital(each.held.join(", ") || "nothing") },
      ],
      probes.probes,
    ),
  );
}
