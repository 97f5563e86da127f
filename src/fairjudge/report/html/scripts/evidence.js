// What the run view's parts share: the frame of a pane, and the names of places in the log and code.

import { button, h } from "./dom.js";

/** @import { Place, Quote } from "./page_data.js" */
/** @import { Child, Evidence, ShowEvidence } from "./types.js" */

/**
 * @param {string} name
 * @param {string} label
 * @param {Child} head
 * @param {Child} body
 */
export const pane = (name, label, head, body) =>
  h(`section.card.pane.${name}`, { "aria-label": label }, h("div.pane-head", h("h2", label), head), body);

/**
 * @param {string} label
 * @param {...Child} children
 */
export const paneBody = (label, ...children) =>
  h("div.pane-body", { tabindex: 0, role: "group", "aria-label": label }, children);

/** @param {Place} place */
export const spanPlace = ({ file, cell, line }) => `${file}${cell == null ? "" : `, cell ${cell}`}:${line}`;

/** @param {Quote} quote */
export const quotePlace = (quote) =>
  quote.step == null ? `${quote.file}${quote.line ? `:${quote.line}` : ""}` : `step ${quote.step}`;

/**
 * A button that shows a piece of evidence in the panes.
 * @param {Evidence} evidence
 * @param {ShowEvidence} show
 * @param {string | null} [label]
 */
export function evidenceButton(evidence, show, label = null) {
  const { said, output, code } = evidence;
  const places = [said && quotePlace(said), code && spanPlace(code), output && quotePlace(output)].filter(Boolean);
  return (
    places.length > 0 &&
    button(label ?? [...new Set(places)].join(", "), () => show(evidence, { scroll: true }), { class: "link" })
  );
}

/** @param {string} text */
export const literalPattern = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
