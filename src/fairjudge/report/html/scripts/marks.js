// A reviewer's marks. They stay in this browser until they are exported as a corrections file.

import { DATA, FLAGS, RUNS } from "./data.js";
import { button, h, note, prose, refill } from "./dom.js";
import { download } from "./downloads.js";
import { storage } from "./storage.js";
import { counted } from "./words.js";

/** @import { Correction, Detail, Run, RulingSubject } from "./page_data.js" */

const FILE = "marks.jsonl"; // only this browser's, so it must not take the place of a team's file

const currentRater = () => storage.get("rater") ?? "";

/**
 * Every rater's marks on a run.
 * @param {Run} run
 * @returns {Correction[]}
 */
function marksOn(run) {
  const stored = storage.get(`rulings/${run.id}`);
  if (stored) return JSON.parse(stored);
  // The pages of fairjudge 0.1 stored one mark a flag, as 1 or 0, with no evidence.
  return Object.keys(FLAGS).flatMap((about) => {
    const earlier = storage.get(`mark/${run.id}/${about}`);
    return earlier ? [{ run: run.id, about, ruling: earlier === "1" ? "raised" : "clear", by: currentRater() }] : [];
  });
}

/**
 * @param {Run} run
 * @param {Correction[]} marks
 */
const saveMarks = (run, marks) => storage.set(`rulings/${run.id}`, JSON.stringify(marks));

/**
 * Whether a mark is the current rater's, on this subject and its present evidence.
 * @param {Correction} mark
 * @param {RulingSubject} subject
 */
const isOwn = (mark, { about, evidence }) =>
  mark.by === currentRater() && mark.about === about && (mark.evidence ?? evidence) === evidence;

/**
 * @param {Run} run
 * @param {RulingSubject} subject
 */
export const ownMark = (run, subject) => marksOn(run).find((mark) => isOwn(mark, subject));

/**
 * Set the current rater's mark, or remove it with a null ruling.
 * @param {Run} run
 * @param {Detail} detail
 * @param {RulingSubject} subject
 * @param {string | null} ruling
 * @param {string} [reason]
 */
export function setMark(run, { label }, subject, ruling, reason = "") {
  const others = marksOn(run).filter((mark) => !isOwn(mark, subject));
  const { about, finding, evidence } = subject;
  const [named, by] = [{ run: label?.text ?? run.id, root: label?.root }, currentRater()];
  const date = new Date().toISOString().replace(/\.\d+Z$/, "Z");
  saveMarks(run, ruling ? [...others, { ...named, about, ruling, by, reason, date, finding, evidence }] : others);
}

/** @param {Correction} mark */
export const markSign = (mark) => (mark.ruling === "raised" ? " ✓" : " ✕");

/**
 * A tick or a cross for each of the current rater's marks on a flag.
 * @param {Run} run
 * @param {string} flag
 */
export const markSigns = (run, flag) =>
  marksOn(run)
    .filter((mark) => mark.about === flag && mark.by === currentRater())
    .map(markSign)
    .join("");

/**
 * Whether any rater has marked the subject, on its present evidence.
 * @param {Run} run
 * @param {RulingSubject} subject
 */
export const isMarked = (run, { about, evidence }) =>
  marksOn(run).some((mark) => mark.about === about && mark.evidence === evidence);

/** @param {Correction} mark */
const keyOf = (mark) => [mark.run, mark.about, mark.evidence, mark.by].join("\0");

/** The lines of a corrections file, as core/corrections_file.py writes them. */
const correctionLines = () =>
  RUNS.flatMap(marksOn)
    .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))
    .map((mark) => {
      const fields = Object.entries({ format: DATA.review.format, ...mark }).filter(([, value]) => value);
      return `{${fields.map((pair) => pair.map((part) => JSON.stringify(part)).join(": ")).join(", ")}}\n`;
    });

/**
 * Marks that have no name yet take this one. The others keep theirs.
 * @param {string} name
 */
function changeRater(name) {
  for (const run of RUNS) {
    const signed = marksOn(run).map((mark) => ({ ...mark, by: mark.by || name }));
    if (signed.length) saveMarks(run, [...new Map(signed.map((mark) => [keyOf(mark), mark])).values()]);
  }
  storage.set("rater", name);
}

/**
 * A button for each ruling on a subject, and a field for the reason. A second press takes a mark back.
 * @param {Run} run
 * @param {Detail} detail
 * @param {RulingSubject} subject
 * @param {string} lead
 * @param {[ruling: string, label: string, key?: string][]} choices
 * @param {(marked: boolean) => void} changed
 */
export function markButtons(run, detail, subject, lead, choices, changed) {
  const buttons = choices.map(([ruling, label, key]) => {
    const toggle = () => {
      const old = ownMark(run, subject);
      const marked = !(old?.evidence && old.ruling === ruling);
      setMark(run, detail, subject, marked ? ruling : null, old?.reason);
      refresh();
      changed(marked);
    };
    return button(label, toggle, { "aria-keyshortcuts": key, title: key && `Key: ${key}` });
  });
  const reason = h("input", {
    placeholder: "Reason",
    "aria-label": `Your reason, on ${subject.about}`,
    oninput: () => setMark(run, detail, subject, ownMark(run, subject)?.ruling ?? null, reason.value.toWellFormed()),
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && reason.blur(),
  });
  function refresh() {
    const mark = ownMark(run, subject);
    for (const [place, each] of buttons.entries()) each.ariaPressed = String(mark?.ruling === choices[place][0]);
    reason.hidden = !mark;
    reason.value = mark?.reason ?? "";
  }
  refresh();
  const about = { role: "group", "aria-label": `Your ruling on ${subject.about}` };
  return { element: h("div.marking", about, lead, buttons, reason), refresh };
}

/**
 * The field for the rater's name, and the button that exports the marks. Call `refresh` after a mark changes.
 * @param {() => void} renamed
 */
export function marksExport(renamed) {
  const save = button("", () => {
    if (RUNS.flatMap(marksOn).every((mark) => mark.by))
      return download(FILE, "application/jsonl", correctionLines().join(""));
    rater.setCustomValidity("A correction says who made it. Give your name first.");
    return rater.reportValidity();
  });
  const rater = h("input", {
    name: "rater",
    placeholder: "Your name",
    "aria-label": "Your name, as the rater of the marks",
    value: storage.get("rater"),
    oninput: () => rater.setCustomValidity(""),
    onchange() {
      changeRater(rater.value.trim());
      renamed();
    },
  });
  const hint = note();
  const element = h("div.marks", h("div.row", rater, save), hint);
  const refresh = () => {
    const count = RUNS.flatMap(marksOn).length;
    save.textContent = `Export ${counted(count, "mark")}`;
    element.hidden = !count;
    const lost = storage.lasting ? "" : " This browser keeps no marks once the page is closed.";
    refill(
      hint,
      prose(
        `Marks count once you give \`--corrections ${FILE}\`. \`fairjudge correct --merge\` adds them to your team's file.${lost}`,
      ),
    );
  };
  refresh();
  return { element, refresh };
}
