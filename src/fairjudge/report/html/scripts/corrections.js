// The corrections that this page was written with, and what became of each.

import { DATA, FLAGS } from "./data.js";
import { chip, h } from "./dom.js";
import { link } from "./routes.js";
import { capital, flagName, named } from "./words.js";

/** @import { Correction, Detail, Ruled, RulingSubject } from "./page_data.js" */

const STATES = {
  applied: ["good", "It changes what fairjudge found."],
  confirms: ["plain", "It agrees with what fairjudge found."],
  disputed: ["warn", "Another reviewer rules otherwise, so it clears nothing."],
  lapsed: ["warn", "Its evidence has changed, so it no longer counts."],
  untied: ["warn", "It names no evidence, so it does not count. `fairjudge correct --merge` ties it."],
};

/** @param {Ruled} ruled */
export const stateChip = ({ state }) => chip(state, STATES[state][0], STATES[state][1]);

/** @param {Correction} correction */
export function subjectName({ about }) {
  const [fact, kind] = about.split(":");
  if (kind) return `${capital(fact)}: ${named(kind).toLowerCase()}`;
  return about in FLAGS ? flagName(about) : "The whole run, for the sample";
}

/** @param {Ruled} ruled */
const rulingLine = (ruled) => {
  const { ruling, by, reason } = ruled.correction;
  return [stateChip(ruled), ` ${by}: ${ruling}`, reason && `. ${reason}`];
};

/**
 * @param {Detail} detail
 * @param {string} about
 */
export const subjectOf = (detail, about) => detail.subjects.find((each) => each.about === about);

/**
 * @param {Detail} detail
 * @param {RulingSubject | null} subject
 */
export const rulingsOn = (detail, subject) =>
  detail.rulings.filter(({ correction }) => subject && correction.evidence === subject.evidence);

/**
 * @param {Detail} detail
 * @param {RulingSubject | null} subject
 */
export const rulingLines = (detail, subject) =>
  rulingsOn(detail, subject).map((ruled) => h("small.ruling", rulingLine(ruled)));

/**
 * A run's corrections, but for those that the cards of these subjects show.
 * @param {Detail} detail
 * @param {(RulingSubject | null)[]} shown
 */
export function otherRulings(detail, shown) {
  const onCards = new Set(shown.flatMap((subject) => rulingsOn(detail, subject)));
  const rest = detail.rulings.filter((ruled) => !onCards.has(ruled));
  /** @param {Ruled} ruled */
  const line = (ruled) =>
    h(
      "p.ruling",
      h("b", subjectName(ruled.correction)),
      " ",
      rulingLine(ruled),
      ruled.state === "lapsed" && h("small", `Its evidence has changed. It was about: ${ruled.correction.finding}`),
    );
  return rest.length > 0 && [h("h3", "Corrections"), rest.map(line)];
}

/** Says, above figures, that corrections have shaped them or have failed to. */
export const correctionsNotice = () =>
  DATA.review.counts &&
  h(
    "p.notice.corrected",
    `Corrections: ${DATA.review.counts}. The figures here are after those that count. `,
    h("a", { href: link("review") }, "See them, and the raw rates"),
  );
