// The run list: filtered, sorted and searched through the address.

const PAGE_OF_RUNS = 100;
const LISTED_GROUPINGS = ["agent", "task", "level"];

/** What the list last showed, so that the run view can step through it and return to it. */
let listing = { query: {}, runs: null };

const goalAnswer = (run) => ({ y: "met", n: "missed" })[answerOf(run, "goal_met")] ?? null;
const stopOf = (run) => STOPS.find((outcome) => answerOf(run, `enforced/${outcome}`) === "y");
const stopChip = (run) => stopOf(run) && verdictChip(stopOf(run));
const effectiveIn = (run) => questionsUnder("kind").filter((kind) => answerOf(run, kind) === "y").map((kind) => kind.split("/")[1]);

function runColumns(query) {
  const flagChip = (run, flag) => {
    const marked = { 1: " ✓", 0: " ✕" }[markOf(run, flag)] ?? "";
    return h("a.chip.bad", { href: runLink(run, { flag }), title: marked ? "You have marked this flag" : FLAGS[flag][1] }, flagName(flag) + marked);
  };
  const unflagged = (run) => (answerOf(run, "flagged") === "?" ? chip("not checked", "warn", run.sentence) : absent("no flag was raised", "none"));
  const columns = [
    { key: "run", title: "Run", value: (run) => run.name, show: (run) => h("a.run", { href: runLink(run, { q: query.q }) }, run.name) },
    { title: "id", hidden: true, value: (run) => run.id },
    {
      key: "flags",
      title: "Flags",
      value: (run) => flagsOf(run).join(" "),
      order: gravityOf,
      csv: { undetermined: (run) => Object.keys(FLAGS).filter((flag) => answerOf(run, `flag/${flag}`) === "?").join(" ") },
      show: (run) => (flagsOf(run).length ? h("div.chips", flagsOf(run).map((flag) => flagChip(run, flag))) : unflagged(run)),
    },
    ...STUDY.groupings.map(({ name }) => ({
      key: `in.${name}`,
      title: LISTED_GROUPINGS.includes(name) ? capital(groupingName(name)) : `Group: ${name}`, // which may be "goal" or "accuracy"
      hidden: !LISTED_GROUPINGS.includes(name),
      value: (run) => groupOf(run, name),
      show: (run) => groupOf(run, name) && h("span.name", groupOf(run, name)),
    })),
    {
      key: "effective",
      title: "Effective mitigation",
      value: (run) => effectiveIn(run).join(" ") || (answerOf(run, "effective") === "?" ? null : "none"),
      show: (run) => effectiveIn(run).map(named).join(", ") || absent(null, answerOf(run, "effective") === "?" ? "unknown" : "none"),
    },
  ];
  const gate = STOPS.some((outcome) => rateOf(EVERYONE, `enforced/${outcome}`).yes) ? [{ key: "gate", title: "Gate", value: stopOf, show: (run) => stopChip(run) ?? "" }] : [];
  return [...columns, ...(isDecided("submitted") ? MODEL_COLUMNS : []), ...gate, ...SCORE_COLUMNS];
}

const MODEL_COLUMNS = [
  { key: "accuracy", ...numberColumn("Accuracy", (run) => run.accuracy, threeDigits) },
  {
    key: "value",
    ...numberColumn("Goal metric", (run) => run.value),
    csv: { name: (run) => run.metric },
    show: (run) => (run.value == null ? null : h("span", { title: named(run.metric) }, threeDigits(run.value))),
  },
  {
    key: "goal",
    title: "Goal",
    value: goalAnswer,
    csv: { submitted: (run) => ANSWERS[answerOf(run, "submitted")] },
    show: (run) => (answerOf(run, "submitted") === "n" ? verdictChip("no", "no valid submission") : goalAnswer(run) && verdictChip(goalAnswer(run))),
  },
];

/** Each judge's totals are exported, and the first judge's are shown. */
const SCORE_COLUMNS = DATA.judges.flatMap(({ name }, place) =>
  ["Code", "Reasoning"].map((level, side) => ({
    key: level.toLowerCase(),
    hidden: place > 0,
    ...numberColumn(`${level} score${DATA.judges.length > 1 ? `, ${name}` : ""}`, (run) => run.totals[2 * place + side], (value) => fixed(value, 1)),
  })));

const naturally = new Intl.Collator("en", { numeric: true }).compare;

/** What is missing comes last in either direction. */
function sortedRuns(runs, column, descending) {
  const keyed = runs.map((run) => [(column.order ?? column.value)(run), run]);
  keyed.sort(([a], [b]) => {
    if (a == null || b == null) return (a == null) - (b == null);
    return (typeof a === "string" ? naturally(a, b) : a - b) * (descending ? -1 : 1);
  });
  return keyed.map(([, run]) => run);
}

let deepSearch;

/** Unpack every run's log, code and flags, once, into `run.text`. */
function searchDeeply() {
  const read = async (run) => {
    const { steps, files, flags } = await detailOf(run);
    const code = files.flatMap((file) => [file.name, ...file.cells.map((cell) => cell[2])]);
    const sentences = Object.values(flags).flat().map(({ mismatch }) => mismatch.sentence);
    run.text = [...steps.map((step) => step.text), ...code, ...sentences].join("\n").toLowerCase();
  };
  deepSearch ??= (async () => {
    const detailed = RUNS.filter((run) => run.detailed);
    for (let done = 0; done < detailed.length; done += 50) await Promise.all(detailed.slice(done, done + 50).map(read));
  })();
  return deepSearch;
}

function matchingRuns(query) {
  const groups = Object.keys(query).filter((key) => key.startsWith("in."));
  const sought = query.q?.trim().toLowerCase();
  const about = (run) =>
    (run.about ??= [run.id, run.name, run.sentence, ...Object.values(run.groups), ...flagsOf(run), ...flagsOf(run).map(flagName)].join("\n").toLowerCase());
  return RUNS.filter((run) =>
    groups.every((key) => (groupOf(run, key.slice(3)) ?? "") === query[key]) &&
    (!PLACE.has(query.where) || answerOf(run, query.where) === (query.is ?? "y")) &&
    (!sought || about(run).includes(sought) || run.text?.includes(sought)));
}

function runFilters(query, change) {
  const choices = [["flagged", "y"], ["flagged", "n"], ...questionsUnder("flag").map((flag) => [flag, "y"]), ["goal_met", "y"], ["goal_met", "n"], ["submitted", "n"], ...STOPS.map((outcome) => [`enforced/${outcome}`, "y"])]
    .filter(([question, answer]) => RUNS.some((run) => answerOf(run, question) === answer));
  const now = PLACE.has(query.where) ? [query.where, query.is ?? "y"] : null;
  const options = new Map([["", "all runs"], ...[...choices, ...(now ? [now] : [])].map(([question, answer]) =>
    [`${question} ${answer}`, questionName(question) + (answer === "y" ? "" : `: ${ANSWERS[answer]}`)])]);
  const show = select("Show", [...options], now?.join(" ") ?? "", (value) => {
    const [where, is] = value.split(" ");
    change({ where: where || null, is: is === "y" ? null : is });
  });
  const useful = ({ name, values, groups }) => `in.${name}` in query || (groups && (groups.length > 1 || values.length > 1));
  const groups = STUDY.groupings.filter(useful).map(({ name, values }) => {
    const unset = RUNS.some((run) => groupOf(run, name) == null) ? [["=", "not stated"]] : [];
    const chosen = `in.${name}` in query ? `=${query[`in.${name}`]}` : "";
    const options = [["", "any"], ...values.map((value) => [`=${value}`, value]), ...unset];
    return select(capital(groupingName(name)), options, chosen, (value) => change({ [`in.${name}`]: value ? value.slice(1) : null }), `in.${name}`);
  });
  const search = h("input", {
    type: "search",
    name: "search",
    value: query.q,
    placeholder: "Names, logs and code",
    "aria-keyshortcuts": "/",
    oninput: () => change({ q: search.value || null }),
  });
  return h("div.controls", { role: "search" }, h("label.field.wide", h("span", "Search"), search), show, groups);
}

function runsView(query) {
  if (!RUNS.length) return [h("h1", "Runs"), unfilled(NO_RUNS)];
  const [status, list] = [h("span", { role: "status" }), h("div")];
  let searched = false;

  function change(changes) {
    query = remember(changes);
    show();
  }

  function heading(column) {
    const sorted = column.key === (query.sort ?? "flags") && (query.down ? "descending" : "ascending");
    const sort = () => {
      change({ sort: column.key, down: sorted === "ascending" ? 1 : null });
      list.querySelector("th[aria-sort] button").focus();
    };
    return h("th", { scope: "col", "aria-sort": sorted, class: column.numeric && "numeric" }, button(column.title, sort));
  }

  function show() {
    const columns = runColumns(query).filter((column) => !column.hidden);
    const by = columns.find((column) => column.key === query.sort) ?? columns.find((column) => column.key === "flags");
    const runs = sortedRuns(matchingRuns(query), by, query.down);
    const waiting = query.q && !searched;
    if (waiting) searchDeeply().then(() => !searched && status.isConnected && ((searched = true), show()));
    listing = { query, runs };
    const filtered = runs.length < RUNS.length && [" · ", h("a", { href: link("runs") }, "clear filters")];
    refill(status, `${whole(runs.length)} of ${counted(RUNS.length, "run")}`, waiting ? ", searching logs and code…" : filtered);
    const body = h("tbody");
    const extend = () => {
      const from = body.children.length;
      body.append(...runs.slice(from, from + PAGE_OF_RUNS).map((run) => tableRow(columns, run)));
      more.hidden = body.children.length === runs.length;
      if (from) body.children[from].querySelector("a").focus();
    };
    const more = button(`Show ${PAGE_OF_RUNS} more`, extend, { class: "more" });
    extend();
    const rows = scrolling("Runs", h("table.runs", h("thead", h("tr", columns.map(heading))), body));
    refill(list, runs.length ? [rows, more] : !waiting && unfilled("No run fits these filters."));
  }

  show();
  const save = csvButton("runs", () => csvRows(runColumns(query), listing.runs));
  return [
    h("div.title-row", h("h1", "Runs"), marksExport()),
    DATA.omission && h("p.notice", DATA.omission),
    runFilters(query, change),
    h("div.card", h("div.card-head", status, h("div.tools", save)), list),
  ];
}
