// What a judge got and gave: a question's prompt, and a repeat's reply.

import { DATA } from "./data.js";
import { disclosure, h, note } from "./dom.js";

/** @import { ItemScore, Scores } from "./page_data.js" */

/**
 * The prompt in its chat template where that is known, else the messages that were sent.
 * @param {Scores} facts
 * @param {ItemScore} item
 * @param {string} prefix
 * @param {number} question
 */
export const promptDisclosure = ({ template }, item, prefix, question) =>
  disclosure("Exact prompt", () => {
    const user = [prefix, DATA.texts[question]];
    if (template) {
      return [
        note("As the model read it. The shaded parts are its chat template, with any system message."),
        h("pre.prompt", { tabindex: 0 }, h("span.template", template[0]), user, h("span.template", template[1])),
      ];
    }
    return [
      note("The messages as they were sent. The model's chat template, which may add to them, is not known."),
      item.system != null && [h("h4", "System"), h("pre.prompt", { tabindex: 0 }, DATA.texts[item.system])],
      h("h4", "User"),
      h("pre.prompt", { tabindex: 0 }, user),
    ];
  });

/**
 * A reply is called exact only if the judge wrote all of it.
 * @param {Scores} facts
 * @param {ItemScore} item
 * @param {string} reply
 */
export function replyDisclosure({ mode }, { drawn, checks }, reply) {
  const text = () => h("pre.reply", reply);
  if (!drawn) return disclosure(checks.length ? "Exact reply to each check" : "Exact reply", text);
  const [title, how] =
    mode === "direct"
      ? ["Drawn answer", "The judge gave a probability for each answer, and this repeat was drawn from those."]
      : [
          "Assembled reply",
          "The judge wrote the reasons. fairjudge wrote the JSON, and drew the answer from the judge's probabilities there.",
        ];
  return disclosure(title, () => [note(how), text()]);
}
