// The address holds all that is on screen, so any view, filter or flag can be linked to: #/run?id=…&flag=…

/** @import { Run } from "./page_data.js" */
/** @import { Group, Query, QueryChanges } from "./types.js" */

/** @returns {{ view: string, query: Query }} */
export function currentRoute() {
  const [, view, query] = location.hash.match(/^#\/(\w*)\??(.*)$/s) ?? [];
  return { view: view || "", query: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * @param {string} view
 * @param {QueryChanges} [query]
 */
export function link(view, query = {}) {
  const text = new URLSearchParams(
    Object.entries(query).flatMap(([key, value]) => (value == null ? [] : [[key, String(value)]])),
  ).toString();
  return `#/${view}${text && "?"}${text}`;
}

/** @type {string | null} */
let drawn = null;

/** Whether the view on screen is the one that the address names. It is not while the next one is unpacked. */
export const isDrawn = () => drawn === location.hash;

export function markDrawn() {
  drawn = location.hash;
}

/**
 * Keep a change within a view in the address, without drawing the view again. Null removes a key.
 * Back undoes a change that is `undoable`, such as a new filter.
 * @param {QueryChanges} changes
 */
export function remember(changes, { undoable = false } = {}) {
  const { view, query } = currentRoute();
  const address = link(view, { ...query, ...changes });
  if (undoable && address !== location.hash) history.pushState(null, "", address);
  else history.replaceState(history.state, "", address);
  markDrawn();
  return currentRoute().query;
}

/**
 * @param {Run} run
 * @param {QueryChanges} [query]
 */
export const runLink = (run, query = {}) => link("run", { id: run.id, ...query });

/**
 * The runs of a group that give one answer to a question: those behind a figure.
 * @param {Group} group
 * @param {string | null} [question]
 * @param {string} [answer]
 */
export const runsLink = (group, question = null, answer = "y") =>
  link("runs", { ...group.filters, where: question, is: question && answer !== "y" ? answer : null });
