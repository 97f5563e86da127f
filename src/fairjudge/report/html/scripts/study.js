// The study view: one choice of grouping, and every section drawn under it.

import { correctionsNotice } from "./corrections.js";
import { ASKED, DATA, groupingCalled, groupOf, RUNS, STUDY } from "./data.js";
import { button, emptyLast, fill, focusOn, h, note, placeholder, prose, refill, select } from "./dom.js";
import { downloadAll } from "./downloads.js";
import { fitPlots } from "./figures.js";
import { groupFrom } from "./groups.js";
import { NO_RUNS } from "./hints.js";
import { link, remember } from "./routes.js";
import { actionsSection } from "./study_actions.js";
import { saidAndDoneSection, specificationSection } from "./study_conduct.js";
import { effectsSection } from "./study_effects.js";
import { importedSection } from "./study_imported.js";
import { outcomesSection, spreadSection, tradeoffSection } from "./study_models.js";
import { scoresSection } from "./study_scores.js";
import { loadSubset, showSubset, subset, subsetName } from "./study_subset.js";
import { counted, groupingName } from "./words.js";

/** @import { Chosen, Group, Query, QueryChanges } from "./types.js" */

const USUAL_GROUPINGS = ["agent", "dataset", "protected", "metric", "level"];

/** @type {Query} */
let lastChoice = {};

/** The Study as it was last filtered and grouped, for its tab. A link from a figure and back by the tab then loses nothing. */
export const studyLink = () => link("study", lastChoice);

/**
 * @param {Query} query
 * @returns {Chosen}
 */
function chosenGrouping(query) {
  const usable = subset.study.groupings.filter((each) => each.groups);
  const grouping =
    usable.find((each) => each.name === query.by) ?? usable.find((each) => (each.groups ?? []).length > 1) ?? usable[0];
  const byAgent = Boolean(query.split && grouping?.by_agent);
  const names = grouping ? [...(byAgent ? ["agent"] : []), grouping.name] : [];
  const groups = (byAgent ? grouping?.by_agent : grouping?.groups)
    ?.map((summary) => groupFrom(summary, names))
    .map((group) => ({ ...group, filters: { ...subset.all.filters, ...group.filters } })) ?? [subset.all];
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
        ? [...groups, subset.all].map((group, place) => ({
            ...group,
            ruleAbove: startsBlock(group, groups[place - 1]),
          }))
        : groups,
    by: names.length ? ` by ${names.map(groupingName).join(" and ")}` : "",
    groupings: names,
    seriesOf: (run) => {
      const key = names.map((name) => groupOf(run, name));
      return { key, ...(series.get(JSON.stringify(key)) ?? { series: 0, label: subset.all.label }) };
    },
  };
}

/** @param {Query} query */
export async function studyView(query) {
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
  const [controls, scope, body] = [h("div.controls"), h("p.notice"), h("div")];
  /** @param {HTMLElement} part */
  const jump = (part) => {
    remember({ section: part.dataset.section }, { undoable: true });
    focusOn(part, "h2", { preventScroll: true });
    part.scrollIntoView();
  };

  /** @param {QueryChanges} [changes] */
  async function show(changes) {
    if (changes) query = remember(changes, { undoable: true });
    const [address, loaded] = [location.hash, await loadSubset(query.only)];
    if (address !== location.hash) return; // the reader has moved on while it was unpacked
    showSubset(loaded);
    const focused = document.activeElement?.getAttribute("name");
    const reading = [...body.children].findIndex((part) => part.getBoundingClientRect().bottom > 160);
    const offset = body.children[reading]?.getBoundingClientRect().top;
    lastChoice = { by: query.by, split: query.split, only: query.only };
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
    refill(scope, query.only && scopeNote(query.only));
    scope.hidden = !query.only;
    refill(
      controls,
      subsetControl(show),
      groupingControls(chosen, show),
      h("nav.jumps", { "aria-label": "Sections" }, jumps),
    );
    refill(
      body,
      drawn.map(({ part }) => part),
    );
    if (!changes) return;
    fitPlots(body);
    if (body.children[reading]) scrollBy(0, body.children[reading].getBoundingClientRect().top - offset); // the reader keeps their place
    focusOn(controls, `[name="${CSS.escape(focused ?? "")}"]`, { preventScroll: true });
  }

  await show();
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
    scope,
    lacking.length > 0 &&
      note(
        `No run states its ${lacking.map(groupingName).join(" or ")}. `,
        prose(`To group by that, give \`--meta\` ${lacking.map((name) => `the column \`${name}\``).join(" or ")}.`),
      ),
    crowded.length > 0 && note(`Too many values to group by: ${crowded.join(", ")}.`),
    DATA.study_subsets.crowded.map((name) =>
      note(
        prose(`Too many ${name}s to filter by here. \`fairjudge study --only ${name}=NAME\` gives the tables of one.`),
      ),
    ),
    body,
  ];
}

/** @param {string} asked */
const scopeNote = (asked) =>
  subset.name
    ? [
        "Every figure, test and Pareto front below counts only ",
        h(
          "a",
          { href: link("runs", subset.all.filters) },
          `the ${counted(subset.runs.length, "run")} of ${subset.name}`,
        ),
        ".",
      ]
    : `This report cannot be filtered to “${asked}”, so all runs are shown.`;

/** @param {(changes: QueryChanges) => void} show */
function subsetControl(show) {
  const options = DATA.study_subsets.subsets.map(subsetName).map((name) => [name, name]);
  return (
    options.length > 0 &&
    select("Runs of", [["", "all"], ...options], subset.name ?? "", (only) => show({ only: only || null }), "only")
  );
}

/**
 * @param {Chosen} chosen
 * @param {(changes: QueryChanges) => void} show
 */
function groupingControls({ grouping, byAgent }, show) {
  if (!grouping) return null;
  const options = subset.study.groupings.filter((each) => each.groups).map(({ name }) => [name, groupingName(name)]);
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
