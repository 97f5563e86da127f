// Where the reader is within a view: how far the page and its panes are scrolled, and what is unfolded.
// It is kept with the entry of the browser's history, so that Back and a reload return there.

import { byId } from "./dom.js";
import { isDrawn } from "./routes.js";

/**
 * An element is named by its path from the view: its number among its siblings, at each depth.
 * @typedef {{ scroll: number, panes: number[], unfolded: number[][] }} ReadingPlace
 */

const SETTLED_AFTER = 150; // milliseconds
const main = byId("view");
const panes = () => [...main.querySelectorAll(".pane-body")];

/** @type {(element: Element) => number[]} */
const pathTo = (element) =>
  element === main || !element.parentElement
    ? []
    : [...pathTo(element.parentElement), [...element.parentElement.children].indexOf(element)];

/** @param {number[]} path */
const elementAt = (path) => path.reduce((at, n) => at?.children[n], /** @type {Element | undefined} */ (main));

function savePlace() {
  if (!isDrawn()) return;
  /** @type {ReadingPlace} */
  const place = {
    scroll: scrollY,
    panes: panes().map((pane) => pane.scrollTop),
    unfolded: [...main.querySelectorAll("details[open]")].map(pathTo),
  };
  // Browsers limit how often the history may be written.
  if (JSON.stringify(place) !== JSON.stringify(history.state)) history.replaceState(place, "");
}

/**
 * Return to the place that was saved for this entry of the history; in a new one, go to the section or the top.
 * @param {string} [section]
 */
export function restorePlace(section) {
  /** @type {ReadingPlace | null} */
  const place = history.state;
  if (!place) {
    scrollTo(0, 0);
    if (section) main.querySelector(`[data-section="${CSS.escape(section)}"]`)?.scrollIntoView();
    return;
  }
  for (const path of place.unfolded) /** @type {{ reveal?: () => void } | undefined} */ (elementAt(path))?.reveal?.();
  for (const [n, pane] of panes().entries()) pane.scrollTop = place.panes[n] ?? 0;
  scrollTo(0, place.scroll);
}

/** Save the place before anything that may leave it, and once scrolling or unfolding has stopped. */
export function trackPlace() {
  history.scrollRestoration = "manual";
  let timer = 0;
  const saveSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(savePlace, SETTLED_AFTER);
  };
  for (const type of ["click", "change", "beforeunload"]) addEventListener(type, savePlace, { capture: true });
  for (const type of ["click", "change", "scroll", "toggle"]) addEventListener(type, saveSoon, { capture: true });
}
