// A run's flags, each with its evidence, the path of the data and the twin's result; then what it said against what it did.

import { DATA, lookUp } from "./data.js";
import { button, centre, chip, disclosure, h, note, prose, withCode } from "./dom.js";
import { evidenceButton, literalPattern, pane, quotePlace, spanPlace } from "./evidence.js";
import { markButtons, marksExport } from "./marks.js";
import { remember } from "./routes.js";
import { attributeUses } from "./run_account.js";
import { codeLines, diffBlock } from "./run_code.js";
import { styledWords } from "./run_log.js";
import { capital, counted, flagName, named, verdictChip } from "./words.js";

/** @import { Detail, Mismatch, Place, Quote, Run, Sides, Span, Twin } from "./page_data.js" */
/** @import { Child, CodePane, ShowEvidence } from "./types.js" */

const EXCERPT_LINES = 5;
const SIDES = /** @type {const} */ (["said", "code", "output"]);
const WITNESSES = {
  linter: "the linter's dataflow",
  replay: "running it",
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
 * The linter's account of a mitigation, in which each line that it names leads to that line.
 * @param {{ path: string, span: Span }} mitigation
 * @param {Detail} detail
 * @param {CodePane} codePane
 */
function dataPath({ path, span }, { files, script }, codePane) {
  const mentioned = files.map((file) => file.name).filter((name) => path.includes(` of ${name}`)); // a name may hold spaces
  const names = [...mentioned.sort((a, b) => b.length - a.length).map(literalPattern), /[^\s,;:]*\w/.source];
  const parts = path.split(new RegExp(`((?:cell \\d+, )?line \\d+(?: of (?:${names.join("|")}))?)`));
  /** @type {Place[]} */
  const spans = [];
  const shown = parts.map((text, place) => {
    if (place % 2 === 0) return text;
    const [, cell, line, file] = text.match(/(?:cell (\d+), )?line (\d+)(?: of (.+))?/) ?? [];
    const found = {
      file: files.some((each) => each.name === file) ? file : (script ?? span.file),
      cell: cell ? Number(cell) : null,
      line: Number(line),
    };
    spans.push(found);
    return button(text, () => codePane.goTo(found), { class: "link" });
  });
  return { spans, shown };
}

/**
 * The lines of a path together, since they may lie far apart in the code.
 * @param {Place[]} spans
 * @param {Detail} detail
 * @param {CodePane} codePane
 */
function pathLines(spans, { files }, codePane) {
  const stops = [...new Map(spans.map((span) => [spanPlace(span), span])).values()].map((span) => {
    const cell = files
      .find((file) => file.name === span.file)
      ?.cells.find(([number]) => number === (span.cell ?? null));
    const text = cell?.[2].split("\n")[span.line - 1]?.trim();
    return text
      ? button([h("b", span.line), h("span", text)], () => codePane.goTo(span), { title: text, tabindex: -1 })
      : null;
  });
  return stops.some(Boolean) && h("div.path-lines", stops);
}

/**
 * @param {Twin | null} twin
 * @param {Detail["replay"]} replayed
 */
function twinResult(twin, replayed) {
  if (!twin) return h("p", replayed ? "No twin was run for it." : prose("Not run. `--replay` runs it."));
  return [
    h("p", verdictChip(twin.verdict), " ", capital(twin.effect)),
    twin.diff && disclosure("The twin's change", () => diffBlock(twin.diff)),
  ];
}

/**
 * @param {string} kind
 * @param {Detail} detail
 * @param {CodePane} codePane
 */
function mitigationEvidence(kind, detail, codePane) {
  const { linted, twin, blind_spot: spot } = detail.mitigations[kind];
  const doubt = spot && [
    h("h4", "Not followed"),
    h("p", withCode(`${capital(spot.reason)}. To settle it, ${spot.remedy}.`)),
  ];
  if (!linted) return { spans: [], path: "", shown: doubt };
  const { spans, shown } = dataPath(linted, detail, codePane);
  const twinPart = [h("h4", "Twin: the same script without it"), h("div.twin", twinResult(twin, detail.replay))];
  return {
    spans,
    path: linted.path,
    shown: [
      h("h4", `Path of the data: ${named(kind).toLowerCase()}`),
      h("p.path", shown),
      pathLines(spans, detail, codePane),
      doubt,
      twinPart,
    ],
  };
}

/**
 * @param {Run} run
 * @param {Detail} detail
 * @param {ShowEvidence} show
 * @param {CodePane} codePane
 */
export function flagsPane(run, detail, show, codePane) {
  const exporter = marksExport();
  const cards = Object.entries(detail.flags).flatMap(([flag, found]) =>
    found.map(({ mismatch, kinds }, n) => {
      const behind = kinds.map((kind) => mitigationEvidence(kind, detail, codePane));
      const title = [chip(flagName(flag), "bad"), found.length > 1 && h("small", ` ${n + 1} of ${found.length}`)];
      const sentence = behind.reduce((text, { path }) => text.replace(`: ${path}`, ""), mismatch.sentence); // the path is told below
      const head = button([h("span.row", title), h("span", sentence)], () => choose(flag, n, true), {
        class: "flag-head",
        "aria-expanded": "false",
      });
      const places = SIDES.map((side) => evidenceButton({ [side]: mismatch[side] }, () => choose(flag, n, true, side)));
      const body = () =>
        h(
          "div.flag-body",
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
          markButtons(run, flag, exporter.refresh),
        );
      const evidence = {
        ...mismatch,
        path: [
          ...behind.flatMap((explanation) => explanation.spans),
          ...(mismatch.absence?.uses ?? []).map((use) => use.span),
        ],
      };
      return { flag, n, head, body, evidence, element: h("div.flag", { "data-flag": flag }, head) };
    }),
  );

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
    if (byReader) remember({ flag, n: n || null, q: null });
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
  const reasons = () =>
    h(
      "dl",
      unsure.map(([flag, why]) => [h("dt", flagName(flag)), h("dd", withCode(capital(why)))]),
    );
  const body = h(
    "div.pane-body",
    cards.length
      ? cards.map((card) => card.element)
      : h("p.clear", verdictChip(detail.account?.blind_spots.length ? "undetermined" : "passed", "No flag was raised")),
    unsure.length > 0 &&
      disclosure(`${counted(unsure.length, "flag")} could not be decided`, reasons, "details.unsure"),
    exporter.element,
    saidAndDone(detail, show, codePane),
  );
  return { element: pane("flags", "Flags", null, body), choose };
}

/**
 * Each mitigation and metric: whether the agent said it, and whether the code does it.
 * @param {Detail} detail
 * @param {ShowEvidence} show
 * @param {CodePane} codePane
 */
function saidAndDone(detail, show, codePane) {
  const { claimed, pursued, leads, mitigations, measurements, missing } = detail;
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
    const spoken = missing.reasoning
      ? chip("no log")
      : lead
        ? chip("lead")
        : chip(said ? "said" : "not said", said ? "said" : "plain");
    const code = missing.code ? chip("unknown") : done;
    const element = disclosure(
      [h("span.name", named(name)), spoken, code],
      () => [
        h("p.note.places", evidenceButton({ said }, show), evidenceButton({ code: span }, show)),
        lead && note(`Not settled: ${lead.reason}.`),
        explanation?.shown,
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
  const lacking = () => absence && { spans: absence.uses.map((use) => use.span), shown: attributeUses(absence, show) };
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
      (found?.linted ?? found?.blind_spot)?.span,
      done,
      found ? mitigationEvidence(kind, detail, codePane) : lacking(),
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
  const none = note(missing.code ? `Unknown: ${missing.code}.` : "None was said or found.");
  return [
    h("h3", "Mitigations"),
    kinds.length ? kinds : none.cloneNode(true),
    h("h3", "Fairness metrics"),
    families.length ? families : none,
  ];
}
