// The evidence on one mitigation: the path of the data, what was not followed, its twin and the probes.

import { button, disclosure, h, prose, withCode } from "./dom.js";
import { literalPattern, spanPlace } from "./evidence.js";
import { diffBlock } from "./run_code.js";
import { probeEvidence } from "./run_probes.js";
import { capital, named, verdictChip } from "./words.js";

/** @import { Detail, Place, Span, Twin } from "./page_data.js" */
/** @import { CodePane } from "./types.js" */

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
export function mitigationEvidence(kind, detail, codePane) {
  const { linted, twin, blind_spot: spot } = detail.mitigations[kind];
  const doubt = spot && [
    h("h4", "Not followed"),
    h("p", withCode(`${capital(spot.reason)}. To settle it, ${spot.remedy}.`)),
  ];
  if (!linted) return { spans: [], path: "", shown: [doubt, probeEvidence(kind, detail)] };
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
      probeEvidence(kind, detail),
    ],
  };
}
