// Files that the reader can save.

import { h, notYetShown } from "./dom.js";
import { subsetOnScreen } from "./study_subset.js";
import { zip } from "./zip.js";

/** @import { CsvValue } from "./types.js" */

/**
 * @param {string} name
 * @param {string} type
 * @param {string | Blob} text
 */
export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  const part = subsetOnScreen();
  h("a", { href, download: part ? fileName(part, name) : name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} title
 * @param {string} suffix
 */
const fileName = (title, suffix) =>
  `${
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 80) || "fairjudge"
  }.${suffix}`;

/**
 * What is missing is an empty cell. Text that a spreadsheet would run as a formula gets a leading apostrophe.
 * @param {CsvValue} value
 */
function csvCell(value) {
  if (value == null) return "";
  if (typeof value !== "string") return String(value);
  // Where the list separator is a semicolon or a tab, a spreadsheet starts a cell after one, whatever the quotes say.
  const text = value.replace(/(?<=^|[;\t\r\n])(?=[ "]*[=+\-@])|^(?=[\t\r])/g, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * `rows` starts with the header. The byte-order mark tells Excel that the file is UTF-8.
 * @param {CsvValue[][]} rows
 */
export function csvText(rows) {
  const text = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
  return (/\P{ASCII}/u.test(text) ? "\ufeff" : "") + text;
}

/**
 * @param {string} title
 * @param {CsvValue[][]} rows
 */
export const downloadCsv = (title, rows) => download(fileName(title, "csv"), "text/csv", csvText(rows));

/**
 * @param {string} title
 * @param {string} drawing
 */
export const downloadSvg = (title, drawing) => download(fileName(title, "svg"), "image/svg+xml", drawing);

/**
 * For each card of a figure or table, its files: the folder or "", the title, the suffix and the text.
 * @type {WeakMap<Element, () => [folder: string, title: string, suffix: string, text: string][]>}
 */
export const filesOfCard = new WeakMap();

/**
 * Save the files of every card under `root` as one archive, with those that a "Show all" button still hides.
 * @param {string} title
 * @param {Element} root
 */
export async function downloadAll(title, root) {
  /** @type {Map<string, string>} */
  const files = new Map();
  const cards = [...root.querySelectorAll(".card, .multiples + .more")].flatMap((each) =>
    notYetShown.has(each) ? [...h("div", notYetShown.get(each)?.()).children] : each,
  );
  for (const [folder, name, suffix, text] of cards.flatMap((card) => filesOfCard.get(card)?.() ?? [])) {
    let path = folder + fileName(name, suffix);
    for (let n = 2; files.has(path); n++) path = folder + fileName(name, `${n}.${suffix}`);
    files.set(path, text);
  }
  download(fileName(title, "zip"), "application/zip", await zip([...files]));
}
