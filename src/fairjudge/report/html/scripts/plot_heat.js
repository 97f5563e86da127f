// A heat map with the figure written in each cell. A cell with no figure is an outline, never the colour of zero.

import { figure, rateCell, rateRows } from "./figures.js";
import {
  ACCENT,
  BOLD,
  box,
  legend,
  line,
  MIDDLE,
  MUTED,
  mark,
  RULE,
  rowLabels,
  s,
  smallText,
  svgRoot,
  svgText,
  target,
  widest,
  wrapped,
} from "./svg.js";
import { named } from "./words.js";

/** @import { Attributes, Cell, Child, Group, HeatOptions, LegendEntry, Row } from "./types.js" */

const LEAST_COLUMN = 62;
const LEAST_LABELS = 130;
const BAND_GAP = 12;

/** @param {Row[]} rows */
const labelsWidth = (rows) => widest(rows.map((row) => row.label)) + 14;

/**
 * @param {Row[]} columns
 * @param {number} [least]
 */
const columnWidth = (columns, least = LEAST_COLUMN) =>
  Math.max(least, Math.min(110, widest(columns.flatMap((column) => column.label.split(" "))) + 6));

/**
 * @param {Row[]} rows
 * @param {Row[]} columns
 */
export const heatWidth = (rows, columns) => labelsWidth(rows) + columns.length * columnWidth(columns);

/**
 * @param {number} value
 * @param {HeatOptions} options
 */
const shade = (value, { from = 0, most = 1 }) => ({
  "fill-opacity": (0.05 + 0.5 * Math.max(0, Math.min(1, (value - from) / (most - from)))).toFixed(3),
});

/**
 * Columns that do not fit the width are continued below.
 * @template {Row} Down
 * @template {Row} Across
 * @param {number} width
 * @param {Down[]} rows
 * @param {Across[]} columns
 * @param {(row: Down, column: Across) => Cell} cell
 * @param {HeatOptions} [options]
 */
export function plotHeat(width, rows, columns, cell, options = {}) {
  const room = width - Math.min(labelsWidth(rows), LEAST_LABELS) - (options.axes ? 18 : 0);
  const bands = Math.ceil(columns.length / Math.max(1, Math.floor(room / columnWidth(columns, options.least))));
  const across = Math.ceil(columns.length / bands);
  let top = 0;
  const parts = Array.from({ length: Math.ceil(columns.length / across) }, (_, n) => {
    const band = heatBand(width, rows, columns, [n * across, across], cell, options);
    top += band.height + (n ? BAND_GAP : 0);
    return s("g", { transform: `translate(0 ${top - band.height})` }, band.parts);
  });
  const { from = 0, most = 1, colour = ACCENT, scale } = options;
  /** @type {LegendEntry[]} */
  const shades = [from, (from + most) / 2, most].map((value) => [
    (x, y) => box(x - 6, y - 6, 12, 12, colour, { rx: 2, ...shade(value, options) }),
    `${value}${value === most ? " or more" : ""}`,
  ]);
  const key = scale ? legend(shades, width, top + 2) : null;
  return svgRoot(width, key?.bottom ?? top, parts, key?.parts);
}

/**
 * @template {Row} Down
 * @template {Row} Across
 * @param {number} width
 * @param {Down[]} rows
 * @param {Across[]} all
 * @param {number[]} part the first of the columns to draw, and how many
 * @param {(row: Down, column: Across) => Cell} cell
 * @param {HeatOptions} options
 */
function heatBand(width, rows, all, [first, across], cell, options) {
  const { colour = ACCENT, least, axes } = options;
  const columns = all.slice(first, first + across);
  const indent = axes ? 18 : 0;
  const labels = Math.min(labelsWidth(rows), width - indent - across * columnWidth(all, least)) + indent;
  const each = Math.min(across < 4 ? 170 : 280, (width - labels) / across);
  const label = rowLabels(rows, labels - 8 - indent);
  const heads = columns.map((column) => wrapped(column.label, each - 4));
  const top = Math.max(...heads.map((lines) => lines.length)) * 14 + 8 + (axes ? 16 : 0);
  const inline = each >= 96 || axes;
  const tall = inline ? 28 : 36;
  const head = heads.map((lines, place) =>
    lines.map((text, n) =>
      svgText(labels + (place + 0.5) * each, top - 13 - (lines.length - 1 - n) * 14, text, MIDDLE),
    ),
  );
  const body = rows.map((row, down) => {
    const y = top + down * tall;
    const cells = columns.map((column, place) => {
      const found = cell(row, column);
      const [x, middle] = [labels + place * each, labels + (place + 0.5) * each];
      /**
       * @param {string} paint
       * @param {Attributes} more
       */
      const tile = (paint, more) => box(x + 1, y + 1, each - 2, tall - 2, paint, { rx: 3, ...more });
      if (found.value == null) {
        const outline = tile("none", { stroke: RULE, "stroke-dasharray": "3 3" });
        return mark(
          found.tip,
          found.href,
          target(x, y, each, tall),
          outline,
          smallText(middle, y + tall / 2, found.text, MIDDLE),
        );
      }
      const count =
        found.count &&
        s(
          "tspan",
          { "font-size": 10.5, "font-weight": 400, ...(inline ? { dx: 5 } : { x: middle, dy: 13 }) },
          found.count,
        );
      const text = svgText(middle, y + tall / 2 - (count && !inline ? 6.5 : 0), [found.text, count], {
        ...MIDDLE,
        ...(found.value ? BOLD : { fill: MUTED }),
      });
      return mark(found.tip, found.href, tile(colour, shade(found.value, options)), text);
    });
    return [row.ruleAbove && line(0, y, labels - 8, y), label(indent, y + tall / 2, down), cells];
  });
  const [right, bottom] = [labels + columns.length * each, top + rows.length * tall];
  const titles = axes && [
    smallText((labels + right) / 2, 6, axes.columns, MIDDLE),
    smallText(0, 0, axes.rows, { ...MIDDLE, transform: `translate(5 ${(top + bottom) / 2}) rotate(-90)` }),
  ];
  return { height: bottom + 2, parts: [titles, head, body] };
}

/**
 * Groups down, questions across.
 * @param {string} title
 * @param {Group[]} groups
 * @param {string[]} questions
 * @param {{ caption?: Child, colour?: string, label?: (question: string) => string }} [options]
 */
export function ratesHeatFigure(
  title,
  groups,
  questions,
  { caption, colour, label = (question) => named(question.replace(/.*\//, "")) } = {},
) {
  const columns = questions.map((question) => ({ question, label: label(question) }));
  return figure({
    title,
    caption,
    leastWidth: heatWidth(groups, columns),
    draw: (width) => plotHeat(width, groups, columns, (group, { question }) => rateCell(group, question), { colour }),
    rows: () => rateRows(groups, questions),
  });
}
