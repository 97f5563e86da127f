// A reviewer's marks on flags. They stay in this browser until they are exported for `fairjudge validate --labels`.

import { flagsOf, RUNS } from "./data.js";
import { button, h, note, prose, refill } from "./dom.js";
import { downloadCsv } from "./downloads.js";
import { storage } from "./storage.js";
import { counted, flagName } from "./words.js";

/** @import { Run } from "./page_data.js" */

/**
 * "1" for right, "0" for wrong, null for unmarked.
 * @param {Run} run
 * @param {string} flag
 */
export const markOf = (run, flag) => storage.get(`mark/${run.id}/${flag}`);

function markRows() {
  const rater = storage.get("rater") ?? "";
  const rows = RUNS.flatMap((run) => flagsOf(run).map((flag) => [run.id, "flag", flag, markOf(run, flag), rater]));
  return rows.filter((row) => row[3] != null);
}

/**
 * @param {Run} run
 * @param {string} flag
 * @param {() => void} changed
 */
export function markButtons(run, flag, changed) {
  const show = () => {
    for (const each of buttons) each.ariaPressed = String(each.value === markOf(run, flag));
  };
  const buttons = [
    ["1", "✓ Right"],
    ["0", "✕ Wrong"],
  ].map(([value, label]) =>
    button(
      label,
      () => {
        storage.set(`mark/${run.id}/${flag}`, markOf(run, flag) === value ? null : value);
        show();
        changed();
      },
      { value },
    ),
  );
  show();
  return h("div.marking", { role: "group", "aria-label": `Is “${flagName(flag)}” right?` }, "This flag is", buttons);
}

/** The button that exports the marks. Call `refresh` after a mark changes. */
export function marksExport() {
  const save = button("", () => downloadCsv("flag marks", [["run", "level", "item", "score", "rater"], ...markRows()]));
  const rater = h("input", {
    name: "rater",
    placeholder: "Your name",
    "aria-label": "Your name, as the rater of the marks",
    value: storage.get("rater"),
    oninput: () => storage.set("rater", rater.value.trim()),
  });
  const hint = note();
  const element = h("div.marks", h("div.row", rater, save), hint);
  const refresh = () => {
    const count = markRows().length;
    save.textContent = `Export ${counted(count, "mark")}`;
    element.hidden = !count;
    const lost = storage.lasting ? "" : " This browser keeps no marks once the page is closed.";
    refill(hint, prose(`Then: \`fairjudge validate --from DIR --labels flag-marks.csv --out DIR\`.${lost}`));
  };
  refresh();
  return { element, refresh };
}
