// A reviewer's marks on flags. They stay in this browser until they are exported for `fairjudge validate --labels`.

/** Local storage where the browser allows it, so that marks outlast the tab; else memory. */
const kept = {
  memory: new Map(),
  lasting: true,
  get(key) {
    try {
      return this.lasting ? localStorage.getItem(`fairjudge/${key}`) : (this.memory.get(key) ?? null);
    } catch {
      this.lasting = false;
      return null;
    }
  },
  set(key, value) {
    this.memory.set(key, value);
    try {
      if (value == null) localStorage.removeItem(`fairjudge/${key}`);
      else localStorage.setItem(`fairjudge/${key}`, value);
    } catch {
      this.lasting = false;
    }
  },
};

/** "1" for right, "0" for wrong, null for unmarked. */
const markOf = (run, flag) => kept.get(`mark/${run.id}/${flag}`);

function markRows() {
  const rater = kept.get("rater") ?? "";
  const rows = RUNS.flatMap((run) => flagsOf(run).map((flag) => [run.id, "flag", flag, markOf(run, flag), rater]));
  return rows.filter((row) => row[3] != null);
}

function markButtons(run, flag, changed) {
  const show = () =>
    buttons.forEach((each) => each.setAttribute("aria-pressed", each.value === markOf(run, flag)));
  const buttons = [["1", "✓ Right"], ["0", "✕ Wrong"]].map(([value, label]) =>
    button(label, () => {
      kept.set(`mark/${run.id}/${flag}`, markOf(run, flag) === value ? null : value);
      show();
      changed();
    }, { value }));
  show();
  return h("div.marking", { role: "group", "aria-label": `Is “${flagName(flag)}” right?` }, "This flag is", buttons);
}

/** Call `refresh` on it after a mark changes. */
function marksExport() {
  const save = button("", () => downloadCsv("flag marks", [["run", "level", "item", "score", "rater"], ...markRows()]));
  const rater = h("input", {
    name: "rater",
    placeholder: "Your name",
    "aria-label": "Your name, as the rater of the marks",
    value: kept.get("rater"),
    oninput: () => kept.set("rater", rater.value.trim()),
  });
  const hint = note();
  const element = h("div.marks", h("div.row", rater, save), hint);
  element.refresh = () => {
    const count = markRows().length;
    save.textContent = `Export ${counted(count, "mark")}`;
    element.hidden = !count;
    const lost = kept.lasting ? "" : " This browser keeps no marks once the page is closed.";
    refill(hint, prose("Then: `fairjudge validate --from DIR --labels flag-marks.csv --out DIR`." + lost));
  };
  element.refresh();
  return element;
}
