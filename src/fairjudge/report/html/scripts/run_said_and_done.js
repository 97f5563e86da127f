// Under a run's flags: what it said, set against what its code does.

import { DATA } from "./data.js";
import { chip, disclosure, h, note } from "./dom.js";
import { evidenceButton } from "./evidence.js";
import { attributeUses } from "./run_account.js";
import { styledWords } from "./run_log.js";
import { mitigationEvidence } from "./run_mitigation.js";
import { probeEvidence, probeFinding } from "./run_probes.js";
import { named, verdictChip } from "./words.js";

/** @import { Detail, Place, Quote, Span } from "./page_data.js" */
/** @import { Child, CodePane, ShowEvidence } from "./types.js" */

/**
 * Each mitigation and metric: whether the agent said it, and whether the code does it.
 * @param {Detail} detail
 * @param {ShowEvidence} show
 * @param {CodePane} codePane
 * @param {(kind: string) => Child} factButtons
 */
export function saidAndDone(detail, show, codePane, factButtons) {
  const { claimed, pursued, leads, unread, mitigations, measurements, missing } = detail;
  const unsaid = () => (missing.reasoning ? chip("no log") : chip(unread ? "not read" : "not said", "plain", unread));

  /**
   * @param {string} name
   * @param {Quote | undefined} settled
   * @param {Span | null | undefined} span
   * @param {Child} done
   * @param {{ spans: Place[], shown: Child } | null} [explanation]
   */
  const entry = (name, settled, span, done, explanation) => {
    const lead = settled ? null : leads.find((each) => each.topic === name);
    const said = lead ? lead.quote : settled;
    const spoken = settled ? chip("said", "said") : lead ? chip("maybe said", "warn") : unsaid();
    const code = missing.code ? chip("unknown") : done;
    const element = disclosure(
      [h("span.name", named(name)), spoken, code],
      () => [
        h("p.note.places", evidenceButton({ said }, show), evidenceButton({ code: span }, show)),
        lead && [
          h("blockquote", styledWords(lead.quote.text)),
          note(`This passage is only a lead: ${lead.reason}. It raises no flag, and clears none.`),
        ],
        explanation?.shown,
        factButtons(name),
      ],
      "details.entry",
    );
    element.firstChild?.addEventListener(
      "click",
      () => element.open || show({ said, code: span, path: explanation?.spans }),
    );
    return element;
  };
  /** @param {boolean} mitigation */
  const leadsOn = (mitigation) =>
    leads.map((lead) => lead.topic).filter((topic) => DATA.vocabulary.families.includes(topic) !== mitigation);
  const absence = detail.account?.absence;
  /** @param {string} kind */
  const lacking = (kind) => ({
    spans: absence?.uses.map((use) => use.span) ?? [],
    shown: [absence && attributeUses(absence, show), probeEvidence(kind, detail)],
  });
  const kinds = [
    ...new Set([...claimed.map((claim) => claim.kind), ...leadsOn(true), ...Object.keys(mitigations)]),
  ].map((kind) => {
    const found = mitigations[kind];
    const done = found
      ? [verdictChip(found.status), found.linted?.inherited && chip("inherited")]
      : verdictChip("no", "absent");
    return entry(
      kind,
      claimed.find((claim) => claim.kind === kind)?.quote,
      (found?.linted ?? found?.blind_spot ?? probeFinding(kind, detail))?.span,
      done,
      found ? mitigationEvidence(kind, detail, codePane) : lacking(kind),
    );
  });
  const families = [...new Set([...[...pursued, ...measurements].map((each) => each.family), ...leadsOn(false)])].map(
    (family) => {
      const found = measurements.find((each) => each.family === family);
      return entry(
        family,
        pursued.find((each) => each.family === family)?.quote,
        found?.span,
        found ? verdictChip("yes", "measured") : chip(detail.measurements_complete ? "not measured" : "undetermined"),
      );
    },
  );
  const none = note(
    missing.code
      ? `Unknown: ${missing.code}.`
      : missing.reasoning || unread
        ? "None was found in the code."
        : "None was said or found.",
  );
  return [
    h("h3", "Mitigations"),
    kinds.length ? kinds : none.cloneNode(true),
    h("h3", "Fairness metrics"),
    families.length ? families : none,
  ];
}
