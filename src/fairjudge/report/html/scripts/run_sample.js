// Reviewing a run of the random sample: a key for each raised flag, one for each that was missed, and one to finish.

import { rulingsOn, subjectOf } from "./corrections.js";
import { DATA, detailOf, FLAGS, RUNS } from "./data.js";
import { button, h, note } from "./dom.js";
import { isMarked, ownMark, setMark } from "./marks.js";
import { link, runLink } from "./routes.js";
import { flagName, integer } from "./words.js";

/** @import { Detail, Run, RulingSubject } from "./page_data.js" */

const { sample, reviewed } = DATA.review;

/** @param {Run} run */
export const sampleLink = (run) => runLink(run, { review: 1 });

/**
 * Whether somebody has ruled on the subject: in this browser, or in the corrections that the page was written with.
 * @param {Run} run
 * @param {Detail} detail
 * @param {RulingSubject} subject
 */
export const isRuled = (run, detail, subject) => isMarked(run, subject) || rulingsOn(detail, subject).length > 0;

/**
 * The first run of the sample that nobody has reviewed as it now is, from a place on.
 * @param {number} [start]
 */
export async function nextInSample(start = 0) {
  for (const index of sample.slice(start).filter((each) => !reviewed.includes(each))) {
    const detail = await detailOf(RUNS[index]);
    const whole = detail && subjectOf(detail, "sample");
    if (!whole || !isMarked(RUNS[index], whole)) return RUNS[index];
  }
}

/**
 * The panel that ends a run's review. Call `refresh` after a mark changes.
 * @param {Run} run
 * @param {Detail} detail
 * @param {RulingSubject[]} cards
 * @param {() => void} changed
 */
export function samplePanel(run, detail, cards, changed) {
  const [place, whole] = [sample.indexOf(run.index), subjectOf(detail, "sample")];
  if (place < 0 || !whole) return null;
  const missed = Object.keys(FLAGS).flatMap((flag, n) => {
    const subject = detail.subjects.find((each) => each.about === flag && each.found === false);
    if (!subject) return [];
    const key = n < 10 ? String((n + 1) % 10) : null; // each flag has the same key in every run
    const isRaised = () => ownMark(run, subject)?.ruling === "raised";
    const toggle = () => {
      setMark(run, detail, subject, isRaised() ? null : "raised");
      changed();
    };
    const about = { "aria-keyshortcuts": key, title: FLAGS[flag][1] };
    return [{ isRaised, element: button([h("kbd", key), ` ${flagName(flag)}`], toggle, about) }];
  });
  const finish = async () => {
    setMark(run, detail, whole, "reviewed");
    // A key that is typed ahead is meant for the next run.
    for (const each of document.querySelectorAll(".flags [aria-keyshortcuts]"))
      each.removeAttribute("aria-keyshortcuts");
    const next = await nextInSample(place + 1);
    location.hash = next?.detailLine == null ? link("review") : sampleLink(next);
  };
  const [done, hint] = [button([h("kbd", "d"), " Done, next run"], finish, { "aria-keyshortcuts": "d" }), note()];
  const refresh = () => {
    for (const { isRaised, element } of missed) element.ariaPressed = String(isRaised());
    done.disabled = !cards.every((card) => isRuled(run, detail, card));
    hint.textContent = done.disabled ? "First mark each flag below: r for right, w for wrong." : "";
  };
  const element = h(
    "div.sample",
    h("div.row", h("a", { href: link("review") }, `Sample: run ${integer(place + 1)}`), done),
    hint,
    missed.length > 0 && [
      note("Press any flag that holds and was missed:"),
      h(
        "div.marking",
        missed.map((each) => each.element),
      ),
    ],
  );
  return { element, refresh };
}
