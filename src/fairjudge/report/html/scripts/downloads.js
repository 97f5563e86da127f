// Files that the reader can save.

import { h } from "./dom.js";
import { s } from "./svg.js";

/** @import { CsvValue } from "./types.js" */

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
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
 * @param {string} title
 * @param {CsvValue[][]} rows
 */
export function downloadCsv(title, rows) {
  const text = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
  download(fileName(title, "csv"), "text/csv", (/\P{ASCII}/u.test(text) ? "\ufeff" : "") + text);
}

/**
 * For a paper: the light theme's colours written out, and no links into this page.
 * @param {string} title
 * @param {SVGElement} drawing
 */
export function downloadSvg(title, drawing) {
  const probe = document.body.appendChild(h("span.as-printed"));
  /** @type {Map<string, string>} */
  const colours = new Map();
  /** @param {string} variable */
  const printed = (variable) => {
    probe.style.color = variable;
    const colour = colours.get(variable) ?? getComputedStyle(probe).color;
    colours.set(variable, colour);
    return colour;
  };
  drawing.prepend(s("title", {}, title), s("rect", { width: "100%", height: "100%", fill: "var(--card)" }));
  for (const anchor of drawing.querySelectorAll("a")) anchor.replaceWith(s("g", {}, [...anchor.childNodes]));
  for (const target of drawing.querySelectorAll(".target")) target.remove();
  for (const element of drawing.querySelectorAll("[fill], [stroke]")) {
    for (const name of ["fill", "stroke"]) {
      const paint = element.getAttribute(name);
      if (paint?.startsWith("var(")) element.setAttribute(name, printed(paint));
    }
  }
  probe.remove();
  download(fileName(title, "svg"), "image/svg+xml", new XMLSerializer().serializeToString(drawing));
}
