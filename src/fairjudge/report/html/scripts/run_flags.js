// A run's flags, each with its evidence and the buttons that mark it.

import { otherRulings, rulingLines, subjectOf } from "./corrections.js";
import { answerOf, lookUp } from "./data.js";
import { button, centre, chip, disclosure, h, note, withCode } from "./dom.js";
import { evidenceButton, pane, quotePlace, spanPlace } from "./evidence.js";
import { markButtons, markSign, marksExport, ownMark } from "./marks.js";
import { currentRoute, remember } from "./routes.js";
import { attributeUses } from "./run_account.js";
import { codeLines } from "./run_code.js";
import { styledWords } from "./run_log.js";
import { mitigationEvidence } from "./run_mitigation.js";
import { saidAndDone } from "./run_said_and_done.js";
import { isRuled, samplePanel } from "./run_sample.js";
import { capital, counted, flagName, flagTone, verdictChip } from "./words.js";

/** @import { Detail, Mismatch, Place, Quote, Run, Sides } from "./page_data.js" */
/** @import { Child, CodePane, ShowEvidence } from "./types.js" */

const EXCERPT_LINES = 5;
const SIDES = /** @type {const} */ (["said", "code", "output"]);
/** @type {Record<string, [ruling: string, label: string, key?: string][]>} */
const CHOICES = {
  raised: [
    ["raised", "✓ Right", "r"],
    ["clear", "✕ Wrong", "w"],
  ],
  undetermined: [
    ["raised", "Raise"],
    ["clear", "Clear"],
  ],
  fact: [
    ["yes", "Yes"],
    ["no", "No"],
  ],
};
const WITNESSES = {
  reviewer: "a reviewer",
  linter: "the linter's dataflow",
  replay: "running it",
  probes: "running it on shuffled groups",
  rules: "rules over the log",
  model: "the small model",
  "rules+model": "the rules and the small model",
};

/**
 * In results that were stored without the attribute's uses, a flag about what the code lacks points at its delivery.
 * @param {Place | null} span
 * @param {Detail} detail
 */
const isDelivery = (span, { delivery }) => span != null && delivery != null && spanPlace(span) === spanPlace(delivery);

/**
 * Both sides of a mismatch, as small excerpts.
 * @param {Mismatch} mismatch
 * @param {Detail} detail
 */
export function evidenceSides({ said, code, output, absence }, detail) {
  /**
   * @param {string} name
   * @param {string} title
   * @param {Child} body
   */
  const side = (name, title, body) => h(`div.side.${name}`, h("small", title), body);
  /**
   * @param {string} name
   * @param {string} title
   * @param {Quote | null} quote
   */
  const quoted = (name, title, quote) =>
    quote && side(name, `${title}, ${quotePlace(quote)}`, h("blockquote", styledWords(quote.text)));
  const lines = code?.excerpt.split("\n").slice(0, EXCERPT_LINES) ?? [];
  const indent = Math.min(...lines.filter((text) => text.trim()).map((text) => text.search(/\S/)));
  const excerpt =
    code && h("div.source", codeLines(lines.map((text) => text.slice(indent)).join("\n"), true, code.line));
  const wrote =
    code && side("wrote", `${isDelivery(code, detail) ? "Delivers at" : "Wrote,"} ${spanPlace(code)}`, excerpt);
  const uses = !code && absence && side("uses", "Every use of the attribute", h("p", withCode(absence.sentence)));
  return [quoted("said", "Said", said), wrote, uses, quoted("printed", "Printed", output)];
}

/**
 * What stands in place of the flags of a run that has none. It is ticked only if all were decided.
 * @param {Run} run
 * @param {Detail} detail
 */
function noFlag(run, { undetermined, account, missing, rulings }) {
  if (answerOf(run, "flagged") === "?")
    return [verdictChip("warned", "Not checked"), missing.code && [" ", withCode(missing.code)]];
  const allDecided = !Object.keys(undetermined).length && !account?.blind_spots.length;
  return verdictChip(
    allDecided ? "passed" : "undetermined",
    rulings.some(({ state }) => state === "applied") ? "No flag is left after corrections" : "No flag was raised",
  );
}

/**
 * @param {Run} run
 * @param {Detail} detail
 * @param {ShowEvidence} show
 * @param {CodePane} codePane
 */
export function flagsPane(run, detail, show, codePane) {
  const exporter = marksExport(showMarks);
  const flags = [...new Set([...Object.keys(detail.flags), ...Object.keys(detail.cleared)])];
  const cards = flags.flatMap((flag) =>
    [...(detail.flags[flag] ?? []), ...(detail.cleared[flag] ?? [])].map((card, n, found) => {
      const { mismatch, kinds, subject } = card;
      const isCleared = detail.cleared[flag]?.includes(card);
      const behind = kinds.map((kind) => mitigationEvidence(kind, detail, codePane));
      const sign = h("small.marked");
      const marking = subject && markButtons(run, detail, subject, "This flag is", CHOICES.raised, afterMark);
      const title = [
        chip(flagName(flag) + (isCleared ? ": cleared" : ""), isCleared ? "plain" : flagTone(flag)),
        found.length > 1 && h("small", ` ${n + 1} of ${found.length}`),
        sign,
      ];
      const sentence = behind.reduce((text, { path }) => text.replace(`: ${path}`, ""), mismatch.sentence); // the path is told below
      const head = button(
        [h("span.row", title), h("span", sentence), rulingLines(detail, subject)],
        () => choose(flag, n, true),
        {
          class: "flag-head",
          "aria-expanded": "false",
        },
      );
      const places = SIDES.map((side) => evidenceButton({ [side]: mismatch[side] }, () => choose(flag, n, true, side)));
      const body = () =>
        h(
          "div.flag-body",
          marking?.element,
          // One pane cannot show both a claim that is made in a comment and the code that it is about.
          h(mismatch.said?.step === null ? "div.sides.in-code" : "div.sides", evidenceSides(mismatch, detail)),
          h(
            "p.note.places",
            places,
            h("span", `Decided by ${lookUp(WITNESSES, mismatch.witness) ?? mismatch.witness}.`),
          ),
          isDelivery(mismatch.code, detail) &&
            !behind.length &&
            note("No line shows what is missing, so the one marked is where the script delivers its result."),
          mismatch.absence && attributeUses(mismatch.absence, show),
          behind.map((explanation) => explanation.shown),
        );
      const evidence = {
        ...mismatch,
        path: [
          ...behind.flatMap((explanation) => explanation.spans),
          ...(mismatch.absence?.uses ?? []).map((use) => use.span),
        ],
      };
      return {
        flag,
        n,
        subject,
        sign,
        marking,
        head,
        body,
        evidence,
        element: h("div.flag", { "data-flag": flag }, head),
      };
    }),
  );

  const subjects = cards.flatMap((card) => card.subject ?? []);
  const sample = currentRoute().query.review ? samplePanel(run, detail, subjects, showMarks) : null;

  /**
   * In the sample, a mark opens the next card that has none.
   * @param {boolean} marked
   */
  function afterMark(marked) {
    showMarks();
    const next = sample && marked && cards.find(({ subject }) => subject && !isRuled(run, detail, subject));
    if (next) choose(next.flag, next.n, true);
  }

  function showMarks() {
    for (const { subject, sign, marking } of cards) {
      const mark = subject && ownMark(run, subject);
      sign.textContent = mark ? `marked${markSign(mark)}` : "";
      marking?.refresh();
    }
    sample?.refresh();
    exporter.refresh();
  }
  showMarks();

  /**
   * `side` brings one side of the evidence into view, where the two are far apart.
   * @param {string | undefined} flag
   * @param {number} n
   * @param {boolean} [byReader]
   * @param {keyof Sides | null} [side]
   */
  function choose(flag, n, byReader = false, side = null) {
    const chosen = cards.find((card) => card.flag === flag && card.n === n) ?? cards[0];
    if (!chosen) return;
    if (byReader) remember({ flag, n: n || null, hit: null });
    if (side)
      return show(
        { [side]: chosen.evidence[side], path: side === "code" ? chosen.evidence.path : [] },
        { scroll: true },
      );
    for (const card of cards) {
      card.head.ariaExpanded = String(card === chosen);
      card.element.querySelector(".flag-body")?.remove();
    }
    chosen.element.append(chosen.body());
    if (!byReader && chosen !== cards[0]) centre(body, chosen.element);
    show(chosen.evidence);
  }

  const unsure = Object.entries(detail.undetermined);
  /** @param {string} flag */
  const settle = (flag) => {
    const subject = subjectOf(detail, flag);
    return subject && markButtons(run, detail, subject, "Settle it:", CHOICES.undetermined, showMarks).element;
  };
  const reasons = () =>
    h(
      "dl",
      unsure.map(([flag, why]) => [h("dt", flagName(flag)), h("dd", withCode(capital(why)), settle(flag))]),
    );
  /** @param {string} kind */
  const factButtons = (kind) =>
    ["claimed", "effective"].map((fact) => {
      const subject = subjectOf(detail, `${fact}:${kind}`);
      // A claim that no reader found needs the agent's words, which `fairjudge correct --quote` takes.
      if (!subject || (fact === "claimed" && subject.found === false)) return null;
      return markButtons(run, detail, subject, `${capital(fact)}?`, CHOICES.fact, showMarks).element;
    });
  const body = h(
    "div.pane-body",
    sample?.element,
    !Object.keys(detail.flags).length && h("p.clear", noFlag(run, detail)),
    cards.map((card) => card.element),
    unsure.length > 0 &&
      disclosure(`${counted(unsure.length, "flag")} could not be decided`, reasons, "details.unsure"),
    exporter.element,
    otherRulings(detail, subjects),
    saidAndDone(detail, show, codePane, factButtons),
  );
  return { element: pane("flags", "Flags", null, body), choose };
}
