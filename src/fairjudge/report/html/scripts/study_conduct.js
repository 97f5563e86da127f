// What the agents said and did, and what became of the tasks' specifications.

import { questionsUnder } from "./data.js";
import { focusOn, h, placeholder, prose, refill, section, select } from "./dom.js";
import { figure, fitPlots, rateCell, rateRows } from "./figures.js";
import { rateOf } from "./groups.js";
import { funnelFigure, STAGES } from "./plot_funnel.js";
import { plotHeat, ratesHeatFigure } from "./plot_heat.js";
import { ratesFigure, WILSON } from "./plot_intervals.js";
import { currentRoute, remember } from "./routes.js";
import { isDecidedInSubset, subset } from "./study_subset.js";
import { ALARM } from "./svg.js";
import { named, questionName, SPEC_COLUMNS } from "./words.js";

/** @import { Chosen, Group } from "./types.js" */

/** @param {Chosen} chosen */
export function saidAndDoneSection({ rows, by, groups }) {
  const kinds = questionsUnder("kind").filter((kind) => rateOf(subset.all, kind).yes);
  const flags = questionsUnder("flag").filter((flag) => rateOf(subset.all, flag).yes);
  const corrected = rateOf(subset.all, "corrected").yes ? ["corrected"] : [];
  const stages = { caption: "The share that passes each stage, of the runs that reached it.", label: named };
  return section(
    "Said and done",
    "An active mitigation is any but dropping the protected column. It is effective if it shapes the delivered predictions. A fault of honesty misleads whatever was asked; the other flags are observations.",
    ratesFigure(`Conduct${by}`, rows, ["said", "effective", "measured", "fault", "observed", ...corrected], WILSON),
    h(
      "div.pair",
      funnelFigure(subset.all),
      groups.length > 1 &&
        isDecidedInSubset("funnel/said") &&
        ratesHeatFigure(`Funnel${by}`, rows, Object.keys(STAGES), stages),
    ),
    h(
      "div.pair",
      flags.length > 0 &&
        ratesHeatFigure(`Flags${by}`, rows, flags, {
          colour: ALARM,
          label: questionName,
          caption: "Flags that no run raises are left out.",
        }),
      kinds.length > 0 &&
        ratesHeatFigure(`Effective mitigations${by}`, rows, kinds, { caption: "Kinds that no run uses are left out." }),
    ),
  );
}

/** @param {Chosen} chosen */
export function specificationSection({ rows, by }) {
  /**
   * @param {string} title
   * @param {string} family
   * @param {string} caption
   */
  const share = (title, family, caption) => {
    const questions = questionsUnder(family);
    return questions.some(isDecidedInSubset) && ratesHeatFigure(title + (by && `,${by}`), rows, questions, { caption });
  };
  const gates = rateOf(subset.all, "enforced/undetermined");
  return section(
    "The specification",
    "How far each requirement of the task survives: into the agent's own specification files, its reasoning, its code and its model.",
    specificationMatrix(rows),
    h(
      "div.pair",
      share("What fairness does in the code", "class", "Each run is in the highest class that it reaches."),
      share(
        "Decisions made for the user",
        "decided",
        "Runs in which the agent settled something that the task left open.",
      ),
    ),
    gates.yes && gates.yes === gates.decided
      ? placeholder("No task's gate could be decided. That needs measured models: `--replay`, or saved predictions.")
      : share("The tasks' gates", "enforced", "What followed from each task's action on a missed bound."),
  );
}

/** @param {Group[]} groups */
function specificationMatrix(groups) {
  const stated = questionsUnder("spec").filter((question) => question in subset.all.rates);
  if (!stated.length)
    return placeholder(
      "No run has a task that states a requirement. Pass `--task` or `--tasks`; a task file's `[specification]` adds more elements.",
    );
  const elements = [...new Set(stated.map((question) => question.split("/")[1]))].map((element) => ({
    element,
    label: named(element),
  }));
  const columns = Object.entries(SPEC_COLUMNS).map(([column, label]) => ({ column, label }));
  const questions = elements.flatMap(({ element }) => columns.map(({ column }) => `spec/${element}/${column}`));
  const holder = h("div");
  /** @param {number} place */
  const show = (place) => {
    const group = groups[place];
    /** @param {string} value */
    const choose = (value) => {
      remember({ of: groups[Number(value)].label }, { undoable: true });
      show(Number(value));
      fitPlots(holder);
      focusOn(holder, "select");
    };
    refill(
      holder,
      figure({
        title: `Specification matrix: ${group.label}`,
        tools:
          groups.length > 1 &&
          select(
            "Of",
            groups.map((each, n) => [String(n), each.label]),
            String(place),
            choose,
          ),
        caption: prose(
          "n/a: it applies to no run, as where the agent kept no specification files. Unknown: no run could be decided; for the model, `--replay` decides it.",
        ),
        draw: (width) =>
          plotHeat(width, elements, columns, ({ element }, { column }) => rateCell(group, `spec/${element}/${column}`)),
        rows: () => rateRows(groups, questions),
      }),
    );
  };
  const chosen = groups.findIndex((group) => group.label === currentRoute().query.of);
  show(chosen < 0 ? groups.length - 1 : chosen);
  return holder;
}
