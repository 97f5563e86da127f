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
  rowLabel,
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
 * The plot grows past `width` where its columns need it.
 * @template {Row} Down
 * @template {Row} Across
 * @param {number} width
 * @param {Down[]} rows
 * @param {Across[]} columns
 * @param {(row: Down, column: Across) => Cell} cell
 * @param {HeatOptions} [options]
 */
export function plotHeat(
  width,
  rows,
  columns,
  cell,
  { from = 0, most = 1, colour = ACCENT, least, labelShare = 0.3, axes, scale } = {},
) {
  /** @param {number} value */
  const shade = (value) => ({
    "fill-opacity": (0.05 + 0.5 * Math.max(0, Math.min(1, (value - from) / (most - from)))).toFixed(3),
  });
  const narrowest = columnWidth(columns, least);
  const spare = width - columns.length * narrowest; // where too little is, the plot scrolls, and its labels may be whole
  const labels = Math.min(labelsWidth(rows), Math.max(width * labelShare, spare < 110 ? 160 : spare)) + (axes ? 18 : 0);
  const each = Math.min(columns.length < 4 ? 170 : 280, Math.max(narrowest, (width - labels) / columns.length));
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
      return mark(found.tip, found.href, tile(colour, shade(found.value)), text);
    });
    return [row.ruleAbove && line(0, y, labels - 8, y), rowLabel(axes ? 18 : 0, y + tall / 2, row, labels - 8), cells];
  });
  const [right, bottom] = [labels + columns.length * each, top + rows.length * tall];
  const titles = axes && [
    smallText((labels + right) / 2, 6, axes.columns, MIDDLE),
    smallText(0, 0, axes.rows, { ...MIDDLE, transform: `translate(5 ${(top + bottom) / 2}) rotate(-90)` }),
  ];
  /** @type {LegendEntry[]} */
  const shades = [from, (from + most) / 2, most].map((value) => [
    (x, y) => box(x - 6, y - 6, 12, 12, colour, { rx: 2, ...shade(value) }),
    `${value}${value === most ? " or more" : ""}`,
  ]);
  const key = scale ? legend(shades, right, bottom + 4) : null;
  return svgRoot(Math.ceil(right - 0.01), key?.bottom ?? bottom + 2, titles, head, body, key?.parts);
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
