// How often the judges answer Yes to the questions about what the agents did.

import { ASKED } from "./data.js";
import { h, section } from "./dom.js";
import { ratesFigure, WILSON } from "./plot_intervals.js";
import { actionVerdict } from "./trust.js";

/** @import { Chosen } from "./types.js" */

/** @param {Chosen} chosen */
export function actionsSection({ rows, by }) {
  const figures = [...ASKED.values()].map(({ name, judge, item, title }) => {
    const validation = `The judge's validation on this item: ${actionVerdict(judge, item)}. `;
    return ratesFigure(`${title} Yes${by}: ${judge}`, rows, [name], [validation, WILSON], validation);
  });
  return section(
    "What the agents did",
    "A judge read each whole log. A run whose log is missing or incomplete never counts as No.",
    h("div.pair", figures),
  );
}
