// A reviewer's marks on flags. They stay in this browser until they are exported for `fairjudge validate --labels`.

import { flagsOf, RUNS } from "./data.js";
import { button, h, note, prose, refill } from "./dom.js";
import { downloadCsv } from "./downloads.js";
import { storage } from "./storage.js";
import { counted, flagName } from "./words.js";

/** @import { Run } from "./page_data.js" */

/**
 * A flag that is raised several times in a run has a card for each, counted from 0.
 * @typedef {{ card: number, rater: string, right: boolean }} Mark
 */

const currentRater = () => storage.get("rater") ?? "";

/**
 * Every rater's marks on a flag of a run.
 * @param {Run} run
 * @param {string} flag
 * @returns {Mark[]}
 */
function marksOn(run, flag) {
  const stored = storage.get(`marks/${run.id}/${flag}`);
  if (stored) return JSON.parse(stored);
  const earlier = storage.get(`mark/${run.id}/${flag}`); // the pages of fairjudge 0.1 stored one mark, as 1 or 0
  return earlier ? [{ card: 0, rater: currentRater(), right: earlier === "1" }] : [];
}

/**
 * @param {Run} run
 * @param {string} flag
 * @param {Mark[]} marks
 */
const saveMarks = (run, flag, marks) => storage.set(`marks/${run.id}/${flag}`, JSON.stringify(marks));

/**
 * The current rater's marks on a flag, or on one card of it.
 * @param {Run} run
 * @param {string} flag
 * @param {number} [card]
 */
const ownMarks = (run, flag, card) =>
  marksOn(run, flag).filter((mark) => mark.rater === currentRater() && mark.card === (card ?? mark.card));

/**
 * A tick or a cross for each of `ownMarks`.
 * @param {Run} run
 * @param {string} flag
 * @param {number} [card]
 */
export const markSigns = (run, flag, card) =>
  ownMarks(run, flag, card)
    .map((mark) => (mark.right ? " ✓" : " ✕"))
    .join("");

const markedFlags = () =>
  RUNS.flatMap((run) => flagsOf(run).map((flag) => ({ run, flag, marks: marksOn(run, flag) }))).filter(
    ({ marks }) => marks.length,
  );

/** A label is about a flag as a whole, which is right if the rater found any of its cards right. */
const labelRows = () =>
  markedFlags().flatMap(({ run, flag, marks }) =>
    [...Map.groupBy(marks, (mark) => mark.rater)].map(([rater, own]) => [
      run.id,
      "flag",
      flag,
      Number(own.some((mark) => mark.right)),
      rater,
    ]),
  );

/**
 * Marks that have no name yet take this one. The others keep theirs.
 * @param {string} name
 */
function changeRater(name) {
  for (const { run, flag, marks } of markedFlags()) {
    const signed = marks.map((mark) => ({ ...mark, rater: mark.rater || name }));
    saveMarks(run, flag, [...new Map(signed.map((mark) => [`${mark.card} ${mark.rater}`, mark])).values()]);
  }
  storage.set("rater", name);
}

/**
 * @param {Run} run
 * @param {string} flag
 * @param {number} card
 * @param {() => void} changed
 */
export function markButtons(run, flag, card, changed) {
  /** @param {boolean} right */
  const isMarked = (right) => ownMarks(run, flag, card).some((mark) => mark.right === right);
  const buttons = [true, false].map((right) => {
    const toggle = () => {
      const rater = currentRater();
      const others = marksOn(run, flag).filter((mark) => mark.card !== card || mark.rater !== rater);
      saveMarks(run, flag, isMarked(right) ? others : [...others, { card, rater, right }]);
      changed();
    };
    return button(right ? "✓ Right" : "✕ Wrong", toggle);
  });
  const refresh = () => {
    for (const [place, each] of buttons.entries()) each.ariaPressed = String(isMarked(place === 0));
  };
  const about = { role: "group", "aria-label": `Is “${flagName(flag)}” right?` };
  return { element: h("div.marking", about, "This flag is", buttons), refresh };
}

/**
 * The field for the rater's name, and the button that exports the marks. Call `refresh` after a mark changes.
 * @param {() => void} renamed
 */
export function marksExport(renamed) {
  const save = button("", () =>
    downloadCsv("flag marks", [["run", "level", "item", "score", "rater"], ...labelRows()]),
  );
  const rater = h("input", {
    name: "rater",
    placeholder: "Your name",
    "aria-label": "Your name, as the rater of the marks",
    value: storage.get("rater"),
    onchange() {
      changeRater(rater.value.trim());
      renamed();
    },
  });
  const hint = note();
  const element = h("div.marks", h("div.row", rater, save), hint);
  const refresh = () => {
    const count = markedFlags().flatMap(({ marks }) => marks).length;
    save.textContent = `Export ${counted(count, "mark")}`;
    element.hidden = !count;
    const lost = storage.lasting ? "" : " This browser keeps no marks once the page is closed.";
    refill(hint, prose(`Then: \`fairjudge validate --from DIR --labels flag-marks.csv --out DIR\`.${lost}`));
  };
  refresh();
  return { element, refresh };
}
