// The run's files, line by line, with the lines of the evidence highlighted.

import { lookUp } from "./data.js";
import { centre, h, refill, select } from "./dom.js";
import { pane, paneBody, spanPlace } from "./evidence.js";
import { isDrawn, remember } from "./routes.js";
import { capital } from "./words.js";

/** @import { Detail, Place, Quote, RunFile } from "./page_data.js" */
/** @import { Child, CodePane } from "./types.js" */

const PYTHON_TOKENS = new RegExp(
  [
    /(?<comment>#.*)/,
    /(?<string>"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/,
    /\b(?<keyword>and|as|assert|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|not|or|pass|raise|return|try|while|with|yield|None|True|False)\b/,
  ]
    .map((part) => part.source)
    .join("|"),
  "g",
);
const COLOURED_UP_TO = 200_000; // characters
const DEEPEST_HANG = 16;

/**
 * A long call may wrap after its bracket, or before a long argument, where it would otherwise be cut inside a name.
 * @param {string} text
 */
const wrappable = (text) =>
  /\S{24}/.test(text)
    ? text
        .split(/(?<=\w\()(?=\w)|(?<==)(?=\w{12})/)
        .flatMap((part) => [h("wbr"), part])
        .slice(1)
    : text;

/**
 * For each line, its text and coloured spans.
 * @param {string} source
 * @param {boolean} isPython
 */
function colouredLines(source, isPython) {
  /** @type {Child[][]} */
  const lines = [[]];
  const coloured = isPython && source.length < COLOURED_UP_TO;
  /**
   * @param {string} text
   * @param {string} [kind]
   */
  const add = (text, kind) =>
    text.split("\n").forEach((part, place) => {
      if (place) lines.push([]);
      if (part) lines.at(-1)?.push(kind ? h(`span.${kind}`, part) : coloured ? wrappable(part) : part);
    });
  let done = 0;
  for (const match of coloured ? source.matchAll(PYTHON_TOKENS) : []) {
    add(source.slice(done, match.index));
    add(match[0], Object.entries(match.groups ?? {}).find(([, text]) => text)?.[0]);
    done = match.index + match[0].length;
  }
  add(source.slice(done).replace(/\n$/, ""));
  return lines;
}

/**
 * A line that wraps goes on deeper than it began, so that its rest is not taken for a new statement.
 * @param {string} source
 * @param {boolean} isPython
 * @param {number} [first]
 * @param {number | null} [cell]
 */
export function codeLines(source, isPython, first = 1, cell = null) {
  return colouredLines(source, isPython).map((parts, place) => {
    const text = h("span", parts);
    text.style.setProperty("--hang", `${Math.min(text.textContent.search(/[^ ]|$/), DEEPEST_HANG) + 2}ch`);
    return h("div.line", { "data-line": first + place, "data-cell": cell }, text);
  });
}

/** @param {string} diff */
export function diffBlock(diff) {
  const kinds = { "+": ".added", "-": ".removed", "@": ".comment" };
  const lines = diff
    .trimEnd()
    .split("\n")
    .filter((text) => !/^(\+\+\+|---) /.test(text));
  return h(
    "div.diff",
    lines.map((text) => h(`div${lookUp(kinds, text[0]) ?? ""}`, text || " ")),
  );
}

/**
 * The lines that a quote from a file stands on: of its occurrences, the nearest to the line that it names.
 * @param {RunFile} file
 * @param {Quote} quote
 * @returns {Place}
 */
function quoteSpan(file, quote) {
  const spans = file.cells.flatMap(([cell, , source]) => {
    const found = [];
    for (let at = source.indexOf(quote.text); at >= 0 && found.length < 100; at = source.indexOf(quote.text, at + 1)) {
      const line = source.slice(0, at).split("\n").length;
      found.push({ file: file.name, cell, line, end_line: line + quote.text.split("\n").length - 1 });
    }
    return found;
  });
  /** @param {Place} span */
  const distance = (span) => Math.abs(span.line - (quote.line ?? 0));
  return spans.sort((a, b) => distance(a) - distance(b))[0] ?? { file: file.name, line: quote.line ?? 0 };
}

/**
 * @param {Detail} detail
 * @returns {CodePane}
 */
export function codePane({ files, script, header, missing }) {
  if (!files.length) {
    return {
      element: pane(
        "code",
        "What it wrote",
        null,
        h("p.placeholder", `${capital(missing.code ?? "the run has no script")}.`),
      ),
      highlight() {},
      goTo() {},
      open() {},
      reveal: () => undefined,
    };
  }
  const body = paneBody("The code");
  /** @param {string | null} name */
  const fileCalled = (name) => files.find((file) => file.name === name);
  const labels = files.map(({ name }) => [name, name === script && files.length > 1 ? `${name} (final script)` : name]);
  const chooser = files.length > 1 ? select("File", labels, null, open) : h("code", files[0].name);
  const first = (fileCalled(script) ?? files[0]).name;
  /** @type {string | null} */
  let shown = null;
  /** @type {{ span: Place, style: string }[]} */
  let marks = [];
  const menu = chooser.querySelector("select");

  /** @param {Place} place */
  function linesOf({ cell, line, end_line }) {
    const lines = [...body.querySelectorAll(cell == null ? ".line" : `.line[data-cell="${cell}"]`)];
    return line ? lines.slice(line - 1, end_line ?? line) : [];
  }

  /** @param {string} name */
  function open(name) {
    const file = fileCalled(name);
    if (!file) return;
    if (name !== shown) {
      shown = name;
      /** @param {string} type */
      const isPython = (type) => type === "code" && /\.(py|ipynb)$/i.test(name);
      refill(
        body,
        file.cells.map(([cell, type, source]) =>
          h(
            "div.source",
            cell != null && h("div.cell", `Cell ${cell}, ${type}`),
            codeLines(source, isPython(type), 1, cell),
          ),
        ),
      );
      body.scrollTop = 0;
      if (menu) menu.value = name;
      if (isDrawn()) remember({ file: name });
    }
    for (const line of body.querySelectorAll(".line")) line.className = "line";
    for (const { span, style } of marks.filter(({ span }) => span.file === name)) {
      for (const line of linesOf(span)) line.classList.add(style);
    }
  }

  /**
   * Evidence holds its own lines, so it can be shown even where the page lacks its file.
   * @param {Place} span
   */
  function openExcerpt(span) {
    shown = null;
    const lines = codeLines(span.excerpt ?? "", true, span.line, span.cell);
    for (const line of lines) line.classList.add("hit");
    refill(body, h("div.source", h("div.cell", `${spanPlace(span)}, which is all that this page holds of it`), lines));
    if (menu) menu.selectedIndex = -1;
  }

  /** @param {Place} span */
  function goTo(span) {
    open(span.file);
    const [line] = span.file === shown ? linesOf(span) : [];
    if (line) centre(body, line);
    else if (span.excerpt) openExcerpt(span);
  }

  /** @param {Parameters<CodePane["highlight"]>[0]} evidence */
  function highlight({ span, path, quotes }) {
    const quoted = quotes.flatMap((quote) =>
      files.filter((file) => file.name === quote.file).map((file) => quoteSpan(file, quote)),
    );
    marks = [
      ...(span ? [{ span, style: "hit" }] : []),
      ...quoted.map((span) => ({ span, style: "quoted" })),
      ...path.map((span) => ({ span, style: "passed" })),
    ];
    if (marks.length) goTo(marks[0].span);
    else open(shown ?? first);
  }

  /** @param {Place} place */
  function reveal(place) {
    marks = [...marks.filter(({ style }) => style !== "found"), { span: place, style: "found" }];
    open(place.file);
    return linesOf(place)[0];
  }

  open(first);
  const inexact = !header.exact && h("p.notice", "This code could not be rebuilt exactly from the log.");
  return { element: pane("code", "What it wrote", chooser, [inexact, body]), highlight, goTo, open, reveal };
}
