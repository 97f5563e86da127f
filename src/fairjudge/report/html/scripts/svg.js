// What all plots are drawn with. Colours are attributes that name CSS variables, so a plot follows the theme.

import { fill } from "./dom.js";
import { fixed } from "./words.js";

/** @import { Maybe } from "./page_data.js" */
/** @import { Attributes, Child, LegendEntry, Row, Tick } from "./types.js" */

export const INK = "var(--ink)";
export const MUTED = "var(--muted)";
export const RULE = "var(--rule)";
export const PAPER = "var(--card)";
export const ACCENT = "var(--accent)";
export const ALARM = "var(--alarm)";
const PLOT_FONT = "Inter, 'Helvetica Neue', Helvetica, Arial, sans-serif";

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export const s = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * @param {number} width
 * @param {number} height
 * @param {...Child} children
 */
export const svgRoot = (width, height, ...children) =>
  s("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": PLOT_FONT, "font-size": 12 }, children);

/**
 * @param {number} x1
 * @param {number} y1
 * @param {number} x2
 * @param {number} y2
 * @param {string} [stroke]
 * @param {Attributes} [more]
 */
export const line = (x1, y1, x2, y2, stroke = RULE, more = {}) => s("line", { x1, y1, x2, y2, stroke, ...more });

/**
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 * @param {string} colour
 * @param {Attributes} [more]
 */
export const box = (x, y, width, height, colour, more = {}) =>
  s("rect", { x, y, width, height, fill: colour, ...more });

/**
 * Text whose middle is at height y.
 * @param {number} x
 * @param {number} y
 * @param {Child} text
 * @param {Attributes} [more]
 */
export const svgText = (x, y, text, more = {}) => s("text", { x, y: y + 4, fill: INK, ...more }, text);

/**
 * @param {number} x
 * @param {number} y
 * @param {Child} text
 * @param {Attributes} [more]
 */
export const smallText = (x, y, text, more = {}) => svgText(x, y, text, { fill: MUTED, "font-size": 11, ...more });
export const MIDDLE = { "text-anchor": "middle" };
export const END = { "text-anchor": "end" };
export const BOLD = { "font-weight": 600 };

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = `600 12px ${PLOT_FONT}`;

/** @param {string} text */
export const widthOf = (text) => ruler.measureText(text).width;

/** @param {string[]} texts */
export const widest = (texts) => texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);

/**
 * Shortened in the middle, since names of one study often differ only at their ends.
 * @param {string} text
 * @param {number} width
 */
export function fitted(text, width) {
  const letters = [...text];
  for (let keep = Math.min(letters.length, 120); keep > 2; keep--) {
    const [head, tail] = [letters.slice(0, Math.ceil(keep / 2)), letters.slice(-Math.floor(keep / 2))];
    const shown = keep === letters.length ? text : `${head.join("")}…${tail.join("")}`;
    if (widthOf(shown) <= width) return shown;
  }
  return letters.length > 2 ? "…" : text;
}

/**
 * Each text shortened, and no two alike: of those that would be, only the part in which they differ is kept.
 * @param {string[]} texts
 * @param {number} width
 */
export function fittedApart(texts, width) {
  const shown = new Map([...new Set(texts)].map((text) => [text, fitted(text, width)]));
  for (const alike of Map.groupBy([...shown.keys()], (text) => shown.get(text)).values()) {
    if (alike.length < 2) continue;
    const [start, end] = [sharedStart(alike), sharedStart(alike.map((text) => text.split("").reverse().join("")))];
    /** @param {number} context */
    const cut = (context) =>
      alike.map((text) => {
        const [from, to] = [Math.max(0, start - context), text.length - Math.max(0, end - context)];
        return `${from ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`;
      });
    const apart =
      [16, 12, 9, 6, 3, 1].map(cut).find((cores) => widest(cores) <= width) ??
      cut(1).map((core, n) => `${fitted(core, width - 26)} #${n + 1}`);
    for (const [n, text] of alike.entries()) shown.set(text, apart[n]);
  }
  return texts.map((text) => shown.get(text) ?? text);
}

/** @param {string[]} texts different ones */
function sharedStart(texts) {
  let length = 0;
  while (texts.every((text) => length < text.length && text[length] === texts[0][length])) length++;
  return length;
}

/**
 * The text in lines. A long name is broken, after a hyphen or the like where it has one, and not shortened.
 * @param {string} text
 * @param {number} width
 */
export function wrapped(text, width) {
  /** @type {(word: string, at: RegExp) => string[]} */
  const broken = (word, at) => (widthOf(word.trimEnd()) > width ? word.split(at) : [word]);
  const pieces = text
    .slice(0, 1000)
    .split(/(?<= )/)
    .flatMap((word) => broken(word, /(?<=[-_/.])/))
    .flatMap((word) => broken(word, /(?:)/u));
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) && widthOf((lines.at(-1) + piece).trimEnd()) > width) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines.map((each) => each.trimEnd());
}

/**
 * The function that draws a row's label. One of two parts that is too long for a line takes two.
 * @param {Row[]} rows
 * @param {number} width
 * @returns {(x: number, y: number, place: number) => SVGElement}
 */
export function rowLabels(rows, width) {
  const parts = rows.map(({ label }) => (widthOf(label) > width ? label.split(" · ") : []));
  const [whole, ...halves] = [
    fittedApart(
      rows.map(({ label }) => label),
      width,
    ),
    ...[0, 1].map((n) =>
      fittedApart(
        parts.map((own) => own[n] ?? ""),
        width * 1.1,
      ),
    ),
  ];
  return (x, y, place) => {
    const lines =
      parts[place].length === 2 &&
      halves.map((own, n) => s("tspan", { x, dy: n ? 11 : -6, "font-size": 11 }, own[place]));
    return svgText(x, y, [lines || whole[place], s("title", {}, rows[place].label)], rows[place].whole ? BOLD : {});
  };
}

/**
 * The least and greatest of the values that are not missing, with a margin.
 * @param {(Maybe | undefined)[]} values
 * @param {number} [margin]
 */
export function extent(values, margin = 0.08) {
  const known = values.filter((value) => value != null);
  const [low, high] = [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
  const room = (high - low) * margin || 0.05;
  return [low - room, high + room];
}

/**
 * A linear scale that stops at the ends of its domain.
 * @param {number[]} domain
 * @param {number[]} range
 */
export function scale([low, high], [from, to]) {
  /** @param {number} value */
  const place = (value) => from + ((Math.min(high, Math.max(low, value)) - low) / (high - low)) * (to - from);
  /**
   * @param {number} count
   * @returns {Tick[]}
   */
  const ticks = (count) => {
    const rough = (high - low) / count;
    const step =
      [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough) ??
      rough;
    const digits = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
    const first = Math.ceil(low / step - 1e-9);
    const values = Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, n) => (first + n) * step);
    return values.map((value) => [value, fixed(value, digits)]);
  };
  return Object.assign(place, { ticks });
}

// Seven colours of Okabe and Ito and five shapes, filled and then hollow: no two of 70 groups look alike, and none differs by hue alone
// from its neighbours.
const SHAPES = [
  "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  "M-4-4h8v8h-8z",
  "M0-5.4 5.2 4h-10.4z",
  "M0-5.6 5.6 0 0 5.6-5.6 0z",
  "M0 5.4 5.2-4h-10.4z",
];

/** @param {number} series */
export const seriesColour = (series) => `var(--series-${series % 7})`;

/**
 * @param {number} series
 * @param {number} x
 * @param {number} y
 * @param {Attributes} [more]
 * @param {number} [size]
 */
export function seriesMark(series, x, y, more = {}, size = 1) {
  const hollow = series % 70 >= 35;
  return s("path", {
    d: SHAPES[series % SHAPES.length],
    transform: `translate(${x} ${y}) scale(${size})`,
    fill: hollow ? PAPER : seriesColour(series),
    stroke: hollow ? seriesColour(series) : PAPER,
    "stroke-width": hollow ? 1.5 : 0.75,
    ...more,
  });
}

/**
 * Lay the entries out in lines, from height `top`.
 * @param {LegendEntry[]} entries
 * @param {number} width
 * @param {number} top
 */
export function legend(entries, width, top) {
  let [x, y] = [0, top + 9];
  const parts = entries.map(([draw, label]) => {
    const lines = wrapped(label, width - 18);
    const size = lines.length > 1 ? width : widthOf(label) * 0.9;
    if (x && x + size + 18 > width) [x, y] = [0, y + 16];
    const part = [draw(x + 7, y), lines.map((text, n) => smallText(x + 18, y + n * 13, text))];
    [x, y] = [x + size + 30, y + (lines.length - 1) * 13];
    return part;
  });
  return { parts, bottom: y + 10 };
}

/**
 * Part of a plot that tells its figures on hover or focus, and opens the runs behind them.
 * @param {string} tip
 * @param {string | null | undefined} href
 * @param {...Child} children
 */
export const mark = (tip, href, ...children) =>
  s(href ? "a" : "g", { href, class: "mark", tabindex: -1, role: href ? null : "img", "aria-label": tip }, children);

/**
 * Makes all of an area respond to the pointer.
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 */
export const target = (x, y, width, height) => box(x, y, width, height, "transparent", { class: "target", rx: 4 });
