// Points with intervals: a row for each group, and a panel for each measure. Panels wrap on a narrow screen.

import { figure, rateCell, rateRows } from "./figures.js";
import {
  ACCENT,
  BOLD,
  END,
  fitted,
  INK,
  legend,
  line,
  MIDDLE,
  MUTED,
  mark,
  PAPER,
  rowLabels,
  s,
  scale,
  smallText,
  svgRoot,
  svgText,
  target,
  widest,
  widthOf,
} from "./svg.js";
import { questionName } from "./words.js";

/** @import { Child, Group, IntervalPanel, LegendEntry, Row } from "./types.js" */

export const INTERVAL_ROW = 26;
export const WILSON = "Bars are Wilson's 95% intervals, which take the runs as independent.";

/**
 * @template {Row} T
 * @param {number} width
 * @param {T[]} rows
 * @param {IntervalPanel<T>[]} panels
 * @param {LegendEntry[]} [key]
 * @param {number} [least]
 */
export function plotIntervals(width, rows, panels, key = [], least = 200) {
  const labels = Math.min(
    widest(rows.map((row) => row.label)) + 16,
    width * (width < 520 || panels.length === 1 ? 0.42 : 0.26),
  );
  const room = Math.max(1, Math.floor((width - labels) / least));
  const across = Math.ceil(panels.length / Math.ceil(panels.length / room));
  const each = (width - labels) / across;
  const height = rows.length * INTERVAL_ROW + 56;
  const label = rowLabels(rows, labels - 10);
  const parts = panels.map((panel, place) => {
    const [left, top] = [labels + (place % across) * each, Math.floor(place / across) * height];
    const names = rows.map((_, n) => label(0, top + 24 + (n + 0.5) * INTERVAL_ROW, n));
    const rules = rows.map(
      (row, n) => row.ruleAbove && line(0, top + 24 + n * INTERVAL_ROW, width, top + 24 + n * INTERVAL_ROW),
    );
    const start = across > 1 || widthOf(panel.title) < each - 6 ? left + 6 : 0; // a lone panel's title may need the row
    return [
      svgText(start, top + 9, fitted(panel.title, left + each - start - (across > 1 ? 16 : 0)), BOLD),
      place % across === 0 && [names, rules],
      intervalPanel(panel, rows, left, top, each - (across > 1 ? 16 : 0)),
    ];
  });
  const bottom = Math.ceil(panels.length / across) * height - 8;
  const below = legend(key, width, bottom);
  return svgRoot(width, key.length ? below.bottom : bottom, parts, below.parts);
}

/**
 * @template {Row} T
 * @param {IntervalPanel<T>} panel
 * @param {T[]} rows
 * @param {number} left
 * @param {number} top
 * @param {number} width
 */
function intervalPanel(panel, rows, left, top, width) {
  const cells = rows.map(panel.cell);
  const known = cells.filter((cell) => cell.value != null);
  const [texts, counts] = [widest(known.map((cell) => cell.text)), widest(known.map((cell) => cell.count ?? "")) * 0.9];
  const right = left + width - counts - texts - 18;
  const x = scale(panel.domain, [left + 8, right]);
  const [first, last] = [top + 24, top + 24 + rows.length * INTERVAL_ROW];
  const ticks = panel.ticks ?? x.ticks(Math.max(2, (right - left) / 50));
  const drawn = cells.map((cell, place) => {
    const y = first + (place + 0.5) * INTERVAL_ROW;
    const area = target(left, y - INTERVAL_ROW / 2, width, INTERVAL_ROW);
    if (cell.value == null)
      return mark(cell.tip, cell.href, area, smallText(left + 14, y, cell.text, { "font-style": "italic" }));
    const colour = rows[place].whole ? INK : cell.faint ? MUTED : ACCENT;
    const range = { "stroke-width": 5, "stroke-linecap": "round", "stroke-opacity": 0.3 };
    return mark(
      cell.tip,
      cell.href,
      area,
      cell.low != null && cell.high != null && line(x(cell.low), y, x(cell.high), y, colour, range),
      cell.beside != null && hollowDot(x(cell.beside), y),
      dot(x(cell.value), y, colour),
      svgText(right + 12 + texts, y, cell.text, { ...END, ...BOLD }),
      smallText(right + 18 + texts, y, cell.count),
    );
  });
  return [
    known.length > 0 &&
      ticks.map(([value, text]) => [
        line(x(value), first, x(value), last),
        smallText(x(value), last + 10, text, MIDDLE),
      ]),
    known.length > 0 && panel.zero && line(x(0), first, x(0), last, MUTED),
    known.length > 0 && panel.threshold != null && thresholdLine(x(panel.threshold), first, last),
    drawn,
  ];
}

/**
 * @param {number} x
 * @param {number} top
 * @param {number} bottom
 */
export const thresholdLine = (x, top, bottom) =>
  line(x, top, x, bottom, "var(--goal)", { "stroke-width": 1.5, "stroke-dasharray": "4 3" });

/**
 * @param {number} cx
 * @param {number} cy
 * @param {string} [colour]
 */
export const dot = (cx, cy, colour = ACCENT) => s("circle", { cx, cy, r: 4, fill: colour });

/**
 * @param {number} cx
 * @param {number} cy
 */
export const hollowDot = (cx, cy) => s("circle", { cx, cy, r: 3.5, fill: PAPER, stroke: MUTED, "stroke-width": 1.5 });

/**
 * @param {string} title
 * @param {Group[]} groups
 * @param {string[]} questions
 * @param {Child} caption
 * @param {string} [caveat] what a saved figure must say too
 */
export function ratesFigure(title, groups, questions, caption, caveat = "") {
  /** @type {IntervalPanel<Group>[]} */
  const panels = questions.map((question) => ({
    title: questionName(question),
    domain: [0, 1],
    ticks: [
      [0, "0"],
      [0.5, "50"],
      [1, "100%"],
    ],
    cell: (group) => rateCell(group, question),
  }));
  return figure({
    title,
    caption,
    printedCaption: `${caveat}Rates are of the runs that could be decided. ${WILSON}`,
    draw: (width) => plotIntervals(width, groups, panels),
    rows: () => rateRows(groups, questions),
  });
}
