// Tables, on screen and as CSV.

import { absent, button, cardHead, firstFew, h, note } from "./dom.js";
import { csvText, downloadCsv, filesOfCard } from "./downloads.js";
import { fixed } from "./words.js";

/** @import { Maybe } from "./page_data.js" */
/** @import { Child, Column, CsvValue, Format } from "./types.js" */

/**
 * @template T
 * @param {Column<T>} column
 * @param {T} row
 * @param {boolean} first
 */
function tableCell(column, row, first) {
  const shown = column.show ? column.show(row) : column.value(row);
  return h(
    first ? "th" : "td",
    { scope: first && "row", class: column.numeric && "numeric" },
    typeof shown === "boolean" ? null : (shown ?? absent("missing")),
  );
}

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T} row
 */
export const tableRow = (columns, row) =>
  h(
    "tr",
    columns.map((column, place) => tableCell(column, row, !place)),
  );

/**
 * @param {string} label
 * @param {...Child} children
 */
export const scrollRegion = (label, ...children) =>
  h("div.scrolling", { tabindex: 0, role: "region", "aria-label": label }, children);

/**
 * @template T
 * @param {string} label
 * @param {Column<T>[]} columns
 * @param {T[]} rows
 * @param {number} [few]
 */
function table(label, columns, rows, few = Infinity) {
  const shown = columns.filter((column) => !column.hidden);
  const head = shown.map((column) => h("th", { scope: "col", class: column.numeric && "numeric" }, column.title));
  const [body, more] = [firstFew(h("tbody"), rows, few, (row) => tableRow(shown, row), "rows", label)].flat();
  return [scrollRegion(label, h("table", h("thead", h("tr", head)), body)), more];
}

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T[]} rows
 */
export function csvRows(columns, rows) {
  const flat = columns.flatMap((column) => [
    column,
    ...Object.entries(column.csv ?? {}).map(([title, value]) => ({ title: `${column.title}: ${title}`, value })),
  ]);
  return [flat.map(({ title }) => title), ...rows.map((row) => flat.map(({ value }) => value(row)))];
}

/**
 * @param {string} title
 * @param {() => CsvValue[][]} rows
 */
export const csvButton = (title, rows) =>
  button("CSV", () => downloadCsv(title, rows()), { class: "quiet", "aria-label": `Save “${title}” as CSV` });

/**
 * @template T
 * @param {string} title
 * @param {Column<NoInfer<T>>[]} columns
 * @param {T[]} rows
 * @param {Child} [caption]
 * @param {number} [few]
 */
export function tableCard(title, columns, rows, caption = null, few = 15) {
  const head = cardHead(
    title,
    csvButton(title, () => csvRows(columns, rows)),
  );
  const card = h("div.card", head, table(title, columns, rows, few), caption && note(caption));
  filesOfCard.set(card, () => [["", title, "csv", csvText(csvRows(columns, rows))]]);
  return card;
}

/**
 * @template T
 * @param {string} title
 * @param {(row: T) => Maybe} value
 * @param {Format} [write]
 * @returns {Column<T>}
 */
export const numberColumn = (title, value, write = fixed) => ({
  title,
  value,
  numeric: true,
  show(row) {
    const figure = value(row);
    return figure == null ? null : write(figure);
  },
});
