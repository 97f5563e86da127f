// A figure as an SVG file for a paper: at a column's width, with its title and caption, in the light theme.

import { h } from "./dom.js";
import { subsetOnScreen } from "./study_subset.js";
import { BOLD, s, smallText, svgRoot, svgText, wrapped } from "./svg.js";

/** @import { Figure } from "./types.js" */

/** In inches: one column of two, and a whole page. */
export const PRINT_WIDTHS = { column: 3.3, page: 6.5 };
const PIXELS_PER_INCH = 103; // so the smallest text, of 10.5 pixels, is 7.3 points
const MARGIN = 3;
const LINE = 14;

/**
 * @param {Figure} figure
 * @param {number} inches
 */
export function printed({ title, subtitle, caption, printedCaption, draw }, inches) {
  const drawing = draw(Math.floor(inches * PIXELS_PER_INCH) - 2 * MARGIN, true);
  const [drawn, height] = ["width", "height"].map((name) => Number(drawing.getAttribute(name)));
  const width = Math.max(drawn + 2 * MARGIN, inches * PIXELS_PER_INCH);
  const told =
    printedCaption ??
    [subtitle, caption]
      .map((part) => h("p", part).textContent)
      .filter(Boolean)
      .join(". ");
  const only = subsetOnScreen();
  const unsure = /\+[\d,]+\?/.test(drawing.textContent ?? "") && "+n? counts the runs that could not be decided.";
  const words = [only && `Only the runs of ${only}.`, told, unsure].filter(Boolean).join(" ");
  const [above, below] = [wrapped(title, width - 2 * MARGIN), words ? wrapped(words, width * 1.1) : []];
  const top = above.length * LINE + 10;
  const whole = top + height + below.length * LINE + 8;
  const sheet = svgRoot(
    width,
    whole,
    s("title", {}, title),
    s("rect", { width: "100%", height: "100%", fill: "var(--card)" }),
    above.map((text, n) => svgText(MARGIN, 9 + n * LINE, text, BOLD)),
    s("g", { transform: `translate(${MARGIN} ${top})` }, [...drawing.childNodes]),
    below.map((text, n) => smallText(MARGIN, top + height + 10 + n * LINE, text)),
  );
  sheet.setAttribute("width", `${(width / PIXELS_PER_INCH).toFixed(2)}in`);
  sheet.setAttribute("height", `${(whole / PIXELS_PER_INCH).toFixed(2)}in`);
  for (const anchor of sheet.querySelectorAll("a")) anchor.replaceWith(s("g", {}, [...anchor.childNodes]));
  for (const target of sheet.querySelectorAll(".target")) target.remove();
  writeColoursOut(sheet);
  return new XMLSerializer().serializeToString(sheet);
}

/** @param {SVGElement} drawing */
function writeColoursOut(drawing) {
  const probe = document.body.appendChild(h("span.as-printed"));
  /** @type {Map<string, string>} */
  const colours = new Map();
  for (const element of drawing.querySelectorAll("[fill], [stroke]")) {
    for (const name of ["fill", "stroke"]) {
      const paint = element.getAttribute(name);
      if (!paint?.startsWith("var(")) continue;
      if (!colours.has(paint)) {
        probe.style.color = paint;
        colours.set(paint, getComputedStyle(probe).color);
      }
      element.setAttribute(name, colours.get(paint) ?? paint);
    }
  }
  probe.remove();
}
