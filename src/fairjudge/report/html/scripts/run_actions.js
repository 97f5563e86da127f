// What the judges say that the agent did: each answer, the steps that it cites, and its exact prompt and replies.

import { button, cardHead, chip, disclosure, h, section } from "./dom.js";
import { itemBody } from "./run_scores.js";
import { actionVerdict, caveatOf } from "./trust.js";
import { counted, fixed, verdictChip } from "./words.js";

/** @import { Detail, ItemScore, Reading, Scores, Step } from "./page_data.js" */
/** @import { ShowEvidence } from "./types.js" */

const STEPS_SHOWN = 12;

/**
 * @param {Detail} detail
 * @param {ShowEvidence} show
 */
export function runActionsSection({ scores, steps }, show) {
  const cards = scores
    .filter(({ readings }) => readings.actions)
    .map((facts) => {
      const {
        judge,
        readings: { actions },
      } = facts;
      return h(
        "div.card",
        cardHead([
          judge,
          h("small", actions.windows.length > 1 && ` read ${counted(actions.windows.length, "window")}`),
        ]),
        actions.items.map((item) => answerBlock(facts, actions, item, steps, show)),
      );
    });
  const lead = "A judge's reading of the whole log, with its calls and their output. Check the steps that it cites.";
  return cards.length > 0 && section("What it did", lead, cards);
}

/**
 * @param {Scores} facts
 * @param {Reading} reading
 * @param {ItemScore} item
 * @param {Step[]} steps
 * @param {ShowEvidence} show
 */
function answerBlock(facts, reading, item, steps, show) {
  if (!item.actions) return null;
  const { title, steps: cited, window: place, means, unseen } = item.actions;
  const deciding = place == null ? null : reading.windows[place];
  /** @param {number} step */
  const link = (step) => {
    const [text] = steps[step]?.text.trim().split("\n", 1) ?? [""]; // marks the step; the judge quoted nothing
    return [" ", button(`step ${step}`, () => show({ said: { step, text } }, { scroll: true }), { class: "link" })];
  };
  const grounds = () => {
    if (cited.length > STEPS_SHOWN)
      return ["It cites", cited.slice(0, STEPS_SHOWN).map(link), ` and ${cited.length - STEPS_SHOWN} more.`];
    if (cited.length) return ["It cites", cited.map(link)];
    if (!deciding) return null;
    if (item.answer === "no") return ["It found nothing from", link(0), " to", link(steps.length - 1)];
    const [first, last] = new Set(means).size > 1 ? [deciding.first, deciding.last] : [0, steps.length - 1];
    return ["It named no step. Its answer is about", link(first), " to", link(last)];
  };
  const windows = reading.windows.map(
    ({ first, last }, n) => `steps ${first} to ${last}: ${means[n] == null ? "failed" : fixed(means[n])}`,
  );
  const verdict = actionVerdict(facts.judge, item.item);
  const answer = item.mean == null ? "missing" : (item.answer ?? fixed(item.mean, 1));
  return h(
    "div.entry.answer",
    h("p", h("b", title), " ", chip(answer), " ", verdict !== "pass" && verdictChip("warned", verdict)),
    h("p", grounds()),
    unseen && h("p.note", `${deciding ? "Not all was read" : "Why"}: ${unseen}`),
    deciding &&
      disclosure("Repeats and exact prompt", () => [
        windows.length > 1 && h("p", `The mean score in each window: ${windows.join("; ")}.`),
        itemBody(
          facts,
          { ...reading, prefix: reading.prefix + deciding.text },
          item,
          caveatOf(facts.judge, "actions", item.item, false),
          false,
        ),
      ]),
  );
}
