// The study view: one choice of grouping, and every section drawn under it.

import { correctionsNotice } from "./corrections.js";
import { ASKED, groupingCalled, groupOf, RUNS, STUDY } from "./data.js";
import { button, emptyLast, fill, focusOn, h, note, placeholder, prose, refill, select } from "./dom.js";
import { downloadAll } from "./downloads.js";
import { fitPlots } from "./figures.js";
import { ALL_RUNS, groupFrom } from "./groups.js";
import { NO_RUNS } from "./hints.js";
import { link, remember } from "./routes.js";
import { actionsSection } from "./study_actions.js";
import { saidAndDoneSection, specificationSection } from "./study_conduct.js";
import { effectsSection } from "./study_effects.js";
import { importedSection } from "./study_imported.js";
import { outcomesSection, spreadSection, tradeoffSection } from "./study_models.js";
import { scoresSection } from "./study_scores.js";
import { groupingName } from "./words.js";

/** @import { Chosen, Group, Query, QueryChanges } from "./types.js" */

const USUAL_GROUPINGS = ["agent", "dataset", "protected", "metric", "level"];

/** @type {Query} */
let lastChoice = {};

/** The Study as it was last grouped, for its tab. A link from a figure and back by the tab then loses nothing. */
export const studyLink = () => link("study", lastChoice);

/**
 * @param {Query} query
 * @returns {Chosen}
 */
function chosenGrouping(query) {
  const usable = STUDY.groupings.filter((each) => each.groups);
  const grouping =
    usable.find((each) => each.name === query.by) ?? usable.find((each) => (each.groups ?? []).length > 1) ?? usable[0];
  const byAgent = Boolean(query.split && grouping?.by_agent);
  const names = grouping ? [...(byAgent ? ["agent"] : []), grouping.name] : [];
  const groups = (byAgent ? grouping?.by_agent : grouping?.groups)?.map((summary) => groupFrom(summary, names)) ?? [
    ALL_RUNS,
  ];
  const series = new Map(
    groups.map((group, place) => [JSON.stringify(group.key), { series: place, label: group.label }]),
  );
  /**
   * @param {Group} group
   * @param {Group | undefined} above
   */
  const startsBlock = (group, above) => group.whole || (byAgent && above && group.key[0] !== above.key[0]);
  return {
    grouping,
    byAgent,
    groups,
    rows:
      groups.length > 1
        ? [...groups, ALL_RUNS].map((group, place) => ({ ...group, ruleAbove: startsBlock(group, groups[place - 1]) }))
        : groups,
    by: names.length ? ` by ${names.map(groupingName).join(" and ")}` : "",
    groupings: names,
    seriesOf: (run) => {
      const key = names.map((name) => groupOf(run, name));
      return { key, ...(series.get(JSON.stringify(key)) ?? { series: 0, label: ALL_RUNS.label }) };
    },
  };
}

/** @param {Query} query */
export function studyView(query) {
  if (!RUNS.length) return [h("h1", "Study"), placeholder(NO_RUNS)];
  const parts = {
    Outcomes: outcomesSection,
    "Trade-off": tradeoffSection,
    Imported: importedSection,
    "Said and done": saidAndDoneSection,
    ...(ASKED.size > 0 && { Actions: actionsSection }),
    Instructions: effectsSection,
    Spread: spreadSection,
    Specification: specificationSection,
    Scores: scoresSection,
  };
  const [controls, body] = [h("div.controls"), h("div")];
  /** @param {HTMLElement} part */
  const jump = (part) => {
    remember({ section: part.dataset.section }, { undoable: true });
    focusOn(part, "h2", { preventScroll: true });
    part.scrollIntoView();
  };

  /** @param {QueryChanges} [changes] */
  function show(changes) {
    const focused = document.activeElement?.getAttribute("name");
    const reading = [...body.children].findIndex((part) => part.getBoundingClientRect().bottom > 160);
    const offset = body.children[reading]?.getBoundingClientRect().top;
    if (changes) query = remember(changes, { undoable: true });
    lastChoice = { by: query.by, split: query.split };
    const chosen = chosenGrouping(query);
    const drawn = Object.entries(parts)
      .flatMap(([name, build]) => {
        const part = build(chosen);
        return part ? { name, part: fill(part, { "data-section": name.toLowerCase() }, []) } : [];
      })
      .sort((a, b) => emptyLast(a.part, b.part));
    const jumps = drawn.map(({ name, part }) =>
      button(name, () => jump(part), { class: part.matches(".empty") ? "quiet empty" : "quiet" }),
    );
    refill(controls, groupingControls(chosen, show), h("nav.jumps", { "aria-label": "Sections" }, jumps));
    refill(
      body,
      drawn.map(({ part }) => part),
    );
    if (!changes) return;
    fitPlots(body);
    if (reading >= 0) scrollBy(0, body.children[reading].getBoundingClientRect().top - offset); // the reader keeps their place
    focusOn(controls, `[name="${CSS.escape(focused ?? "")}"]`, { preventScroll: true });
  }

  show();
  const lacking = USUAL_GROUPINGS.filter((name) => !groupingCalled(name));
  const crowded = STUDY.groupings.filter((each) => !each.groups).map((each) => groupingName(each.name));
  return [
    h(
      "div.title-row",
      h("h1", "Study"),
      button("Save all figures and tables", () => downloadAll("study", body), {
        title: "A ZIP archive, with each figure at the width of a column and of a page",
      }),
    ),
    h(
      "p.lead",
      "Every rate gives its counts, and opens the runs behind it. Runs that could not be decided are left out of a rate, and never count as 0.",
    ),
    correctionsNotice(),
    h("div.sticky", controls),
    lacking.length > 0 &&
      note(
        `No run states its ${lacking.map(groupingName).join(" or ")}. `,
        prose(`To group by that, give \`--meta\` ${lacking.map((name) => `the column \`${name}\``).join(" or ")}.`),
      ),
    crowded.length > 0 && note(`Too many values to group by: ${crowded.join(", ")}.`),
    body,
  ];
}

/**
 * @param {Chosen} chosen
 * @param {(changes: QueryChanges) => void} show
 */
function groupingControls({ grouping, byAgent }, show) {
  if (!grouping) return null;
  const options = STUDY.groupings.filter((each) => each.groups).map(({ name }) => [name, groupingName(name)]);
  const split = h("input", {
    type: "checkbox",
    name: "split",
    checked: byAgent,
    onchange: () => show({ split: split.checked ? 1 : null }),
  });
  return [
    select("Group by", options, grouping.name, (by) => show({ by }), "by"),
    grouping.by_agent && h("label.check", split, "for each agent"),
  ];
}
