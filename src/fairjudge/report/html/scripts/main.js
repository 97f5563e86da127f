// Start-up: the tabs, the theme, the keys, and drawing the view that the address names.

import { compareView } from "./compare.js";
import { DATA, lookUp, RUNS } from "./data.js";
import { byId, h, refill } from "./dom.js";
import { fitPlots, hideTip } from "./figures.js";
import { judgesView } from "./judges.js";
import { overviewView } from "./overview.js";
import { restorePlace, trackPlace } from "./place.js";
import { reviewView } from "./review.js";
import { currentRoute, isDrawn, link, markDrawn } from "./routes.js";
import { runView } from "./run.js";
import { runsView } from "./runs.js";
import { storage } from "./storage.js";
import { studyLink, studyView } from "./study.js";

/** @import { Child, Query } from "./types.js" */

/** @type {Record<string, (query: Query) => Child | Promise<Child>>} */
const VIEWS = {
  overview: overviewView,
  study: studyView,
  compare: compareView,
  runs: runsView,
  run: runView,
  review: reviewView,
  judges: judgesView,
};
const TABS = RUNS.length
  ? [
      ["", "Overview"],
      ["study", "Study"],
      ...(DATA.comparison ? [["compare", "Compare"]] : []),
      ["runs", "Runs"],
      ["review", "Review"],
      ["judges", "Judges"],
    ]
  : [];
const TITLE = document.title;
const main = byId("view");

/** @param {HashChangeEvent} [event] */
async function render(event) {
  const [address, { view, query }] = [location.hash, currentRoute()];
  const content = await (lookUp(VIEWS, view) ?? overviewView)(query);
  if (address !== location.hash) return; // the reader has moved on while a run was unpacked
  hideTip();
  refill(main, content).dataset.view = lookUp(VIEWS, view) ? view : "overview";
  const current = view === "run" ? "runs" : view;
  refill(
    byId("tabs"),
    TABS.map(([name, label]) =>
      h("a", { href: name === "study" ? studyLink() : link(name), "aria-current": name === current && "page" }, label),
    ),
  );
  document.title = view ? `${main.querySelector("h1")?.textContent} · ${TITLE}` : TITLE;
  fitPlots(main);
  main.querySelector(".panes")?.dispatchEvent(new Event("shown"));
  if (event) main.focus({ preventScroll: true });
  restorePlace(query.section);
  markDrawn();
}

function setUpTheme() {
  const [toggle, prefersDark] = [byId("theme"), matchMedia("(prefers-color-scheme: dark)")];
  const isDark = () => (storage.get("theme") ?? (prefersDark.matches ? "dark" : "light")) === "dark";
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    toggle.textContent = isDark() ? "Light" : "Dark";
    toggle.setAttribute("aria-label", `Switch to the ${toggle.textContent.toLowerCase()} theme`);
  };
  toggle.addEventListener("click", () => {
    storage.set("theme", isDark() === prefersDark.matches ? (isDark() ? "light" : "dark") : null);
    apply();
  });
  prefersDark.addEventListener("change", apply);
  apply();
}

/**
 * A key acts on the element that names it in `aria-keyshortcuts`.
 * @param {KeyboardEvent} event
 */
function onKey(event) {
  if (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    !isDrawn() || // or it would mark the run that is being left
    document.activeElement?.matches("input, select") ||
    !/^[/\w]$/.test(event.key) ||
    (event.repeat && !"jk".includes(event.key))
  )
    return;
  const found = main.querySelector(`[aria-keyshortcuts="${event.key}"]`);
  if (!(found instanceof HTMLElement)) return;
  event.preventDefault();
  if (found.matches("input")) found.focus();
  else found.click();
}

trackPlace();
byId("skip").addEventListener("click", () => main.focus());
refill(byId("foot"), `Written by fairjudge ${DATA.version}. This file holds all that it shows, and makes no request.`);
addEventListener("hashchange", render);
addEventListener("keydown", onKey);
setUpTheme();
render();
