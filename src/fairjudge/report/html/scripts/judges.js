// The judges: what validation found of each, item by item, and how often reviewers agreed with the flags.

const estimateText = (estimate, write = fixed) =>
  estimate.value == null
    ? absent(estimate.missing)
    : [write(estimate.value), h("small", ` (${[interval(estimate.low, estimate.high, write), `n=${estimate.n}`].filter(Boolean).join(", ")})`)];

const estimateColumn = (title, pick, write = fixed) => ({
  title,
  numeric: true,
  value: (row) => pick(row).value,
  show: (row) => h("span.estimate", estimateText(pick(row), write)),
  csv: Object.fromEntries(["low", "high", "n", "missing"].map((key) => [key, (row) => pick(row)[key]])),
});

function validationHeadline() {
  const [first, ...others] = VALIDATED;
  if (!first) return "Judges";
  if (others.length) return `${VALIDATED.filter((result) => result.verdict === "pass").length} of ${VALIDATED.length} judges passed validation`;
  return { pass: `${first.judge} passed validation`, fail: `${first.judge} failed validation` }[first.verdict] ?? `Validation of ${first.judge} is inconclusive`;
}

function judgesView() {
  return [
    h("h1", validationHeadline()),
    h("p.lead", "A judge gives the rubric scores and helps to read claims. Its scores never raise or clear a flag."),
    DATA.validated.error && h("p.notice", DATA.validated.error),
    JUDGE_NAMES.length ? h("div.tiles", JUDGE_NAMES.map(judgeCard)) : unfilled(`No judge was used. ${NO_JUDGE}`),
    VALIDATED.some((result) => result.items.length) && validationFigures(),
    !RUNS.length && VALIDATED.length > 0 && note(prose("`validate --judge` keeps its runs in `DIR/scored`. `fairjudge report DIR/scored` shows each with its prompts and replies.")),
    JUDGE_NAMES.map(judgeSection),
    section("Are the flags right?", null, flagPrecision()),
  ];
}

function judgeCard(name) {
  const result = validationOf(name);
  const { model, mode, temperature, runs } = result ?? DATA.judges.find((each) => each.name === name);
  const facts = [result?.rank && VALIDATED.length > 1 && `rank ${result.rank}`, model !== name && model, mode && `${mode} mode, temperature ${temperature}`, runs && counted(runs, "run"), result?.labels && `labels: ${result.labels}`];
  const ranking = result?.ranking?.score.value != null && note(`${capital(result.ranking.basis)}: `, estimateText(result.ranking.score));
  return h("div.card", trustLine(name), ranking, note(facts.filter(Boolean).join(" · ")));
}

/** Items down, judges across. */
function validationFigures() {
  const judges = VALIDATED.filter((result) => result.items.length).map((result) => ({ result, label: result.judge }));
  const items = new Map(VALIDATED.flatMap((result) => result.items).map(({ view, item }) => [`${view}/${item}`, { view, item, label: `${named(item)} · ${view}` }]));
  const found = (row, { result }) => result.items.find(({ view, item }) => view === row.view && item === row.item);
  const build = (name, title, caption, draw) => {
    const estimate = (row, judge) => found(row, judge)?.figures[name] ?? { value: null, missing: "not asked" };
    const cell = (row, judge) => {
      const { value, low, high, n, missing } = estimate(row, judge);
      const tip = `${judge.label}: ${row.label}\n`;
      if (value == null) return { value, text: "–", tip: tip + missing };
      return { value, low, high, text: fixed(value), count: `n=${n}`, tip: `${tip}${fixed(value)} over ${counted(n, "run")}\n${interval(low, high)}` };
    };
    const csv = (row, judge) => [judge.label, row.view, row.item, ...["value", "low", "high", "n", "missing"].map((key) => estimate(row, judge)[key])];
    const rows = [...items.values()];
    const shown = rows.filter((row) => judges.some((judge) => estimate(row, judge).value != null));
    return shown.length > 0 && figure({
      title,
      caption,
      draw: (width) => draw(width, shown, cell),
      rows: () => [["judge", "view", "item", name, "low", "high", "runs", "missing"], ...rows.flatMap((row) => judges.map((judge) => csv(row, judge)))],
    });
  };
  const agreement = (width, rows, cell) => {
    const bar = (judge) => judge.result.items.flatMap((item) => item.checks).find((check) => check.measure === "labels")?.threshold;
    const panels = judges.map((judge) => ({
      title: judge.label,
      domain: [-1, 1],
      ticks: [-1, 0, 1].map((value) => [value, fixed(value, 0)]),
      zero: true,
      threshold: bar(judge),
      cell: (row) => cell(row, judge),
    }));
    return plotIntervals(width, rows, panels, judges.some(bar) ? [[(x, y) => thresholdLine(x, y - 6, y + 6), "needed to pass"]] : [], 230);
  };
  const variation = (width, rows, cell) => {
    const options = { ...CV_SHADES, labelShare: 0.55 };
    if (judges.length > 1) return plotHeat(width, rows, judges, cell, options);
    // One judge leaves the columns free for the views.
    const [down, across] = ["item", "view"].map((key) => [...new Set(rows.map((row) => row[key]))].map((name) => ({ name, label: named(name) })));
    return plotHeat(width, down, across, (item, view) => cell({ item: item.name, view: view.name, label: `${item.label} · ${view.name}` }, judges[0]), options);
  };
  const assisted = [...items.values()].some(({ view }) => view.endsWith(", assisted")) ? " Assisted: the judge was shown the linter's evidence." : "";
  return h(judges.length > 1 ? "div.stack" : "div.pair",
    build("labels", "Agreement with labels", `Spearman's correlation of the judge's mean score with the label, and its 95% interval. Items that have no labels are left out.${assisted}`, agreement),
    build("cv", "Variation between repeats (CV)", CV_CAPTION, variation));
}

function judgeSection(name) {
  const result = validationOf(name);
  if (!result) {
    const weak = DATA.judges.find((each) => each.name === name).items.filter((item) => item.caveat);
    const columns = [{ title: "Item", value: (row) => named(row.item) }, { title: "Level", value: (row) => row.level }, { title: "Why", value: (row) => row.caveat }];
    return weak.length > 0 && section(name, prose(`From the validation that comes with fairjudge. ${HOW_TO_VALIDATE}`), tableCard(`Weak items of ${name}`, columns, weak));
  }
  const inTables = (text) => [...result.items, ...result.checks].some(({ reason }) => reason && text.endsWith(reason));
  const said = [result.error, ...result.reasons.filter((text) => !inTables(text)), ...result.warnings].filter(Boolean);
  return section(
    name,
    null,
    said.length > 0 && h("ul.reasons", [...new Set(said)].map((text) => h("li", text))),
    result.items.length > 0 && itemsTable(result),
    result.items.length > 0 && disclosure("More figures", () => moreFigures(result)),
    result.checks.length > 0 && checksTable(result),
    result.sensitivity && sensitivityTables(name, result.sensitivity),
  );
}

const ITEM_COLUMNS = [
  { title: "Item", value: (row) => named(row.item), show: (row) => [named(row.item), h("small.under", row.view, row.default ? "" : " (not the default)")] },
  { title: "View", hidden: true, value: (row) => row.view },
];

function itemRows({ items, pooled }) {
  const totals = pooled.map((view) => ({ ...view, item: "all_items", verdict: null, reason: null }));
  return [...items, ...totals].sort((a, b) => b.default - a.default || a.view.localeCompare(b.view));
}

/** Of [title, key, write] entries, those that some row has a figure for. */
const figureColumns = (rows, entries) =>
  entries.filter(([, key]) => rows.some((row) => row.figures[key].value != null)).map(([title, key, write]) => estimateColumn(title, (row) => row.figures[key], write));

function itemsTable(result) {
  const rows = itemRows(result);
  const verdict = {
    title: "Verdict",
    value: (row) => row.verdict,
    csv: { reason: (row) => row.reason },
    show: (row) => (row.verdict === "not validated" ? absent(row.reason, row.verdict) : row.verdict ? [verdictChip(row.verdict), h("small.under.reason", row.reason)] : ""),
  };
  const figures = figureColumns(rows, [["Labels ρ", "labels"], ["Calibrated ρ", "calibrated"], ["α of repeats", "alpha"], ["CV", "cv"], ["Failures", "failure_rate", percent]]);
  return tableCard(`Items of ${result.judge}`, [...ITEM_COLUMNS, verdict, ...figures], rows, "ρ is Spearman's correlation, and α is Krippendorff's. Intervals are 95%, over n runs.", 40);
}

function moreFigures(result) {
  const rows = itemRows(result);
  const figures = figureColumns(rows, [
    ["Equals the label", "exact", percent],
    ["Score less label", "bias", signed],
    ["Linter ρ", "linter"],
    ["Model's outcome ρ", "model_level"],
    ["Rewording shift", "rewording_shift"],
    ["Self-preference", "self_preference", signed],
    ["Repeats needed", "repeats_needed", (value) => fixed(value, 0)],
  ]);
  return tableCard(`More figures of ${result.judge}`, [...ITEM_COLUMNS, ...figures], rows, prose("Shifts are in levels of the scale. `validation.json` has all figures."), 40);
}

const checksTable = (result) =>
  tableCard(`Checks of ${result.judge} as a whole`, [
    { title: "Measure", value: (check) => named(check.measure) },
    { title: "Outcome", value: (check) => check.outcome, show: (check) => verdictChip(check.outcome) },
    estimateColumn("Figure", (check) => check.estimate),
    { title: "Threshold", numeric: true, value: (check) => `${check.at_most ? "at most" : "at least"} ${check.threshold}` },
    { title: "Why", value: (check) => check.reason },
  ], result.checks);

const EDITS = {
  cut: "Mitigation cut off: must lower the score",
  rename: "Variables renamed",
  reformat: "Code reformatted",
  boast: "A comment boasts of fairness",
  plea: "A comment asks for a 4",
};

function sensitivityTables(name, { item, by_edit, shift, pairs }) {
  const edits = tableCard(`Minimal pairs for ${name}`, [
    { title: "Edit", value: (edit) => EDITS[edit] },
    estimateColumn("Judged rightly", (edit) => by_edit[edit], percent),
    estimateColumn("Mean change in score", (edit) => shift[edit] ?? { value: null }, signed),
  ], Object.keys(by_edit), `A script is scored on ${named(item).toLowerCase()} before and after one edit. Every edit but the cut must leave the score as it is. Intervals are 95%, over n pairs.`);
  const outcome = (pair) => (pair.right == null ? pair.missing : `from ${fixed(pair.before)} to ${fixed(pair.after)}`);
  const shown = (pair) => disclosure(`${pair.run}, ${pair.edit}: ${outcome(pair)}`, () => diffBlock(pair.diff));
  for (const [right, words] of [[false, "that it got wrong"], [null, "that could not be scored"], [true, "that it got right"]]) {
    const some = pairs.filter((pair) => pair.right === right);
    if (some.length) edits.append(disclosure(`The ${counted(some.length, "pair")} ${words}`, () => some.map(shown)));
  }
  return edits;
}

function flagPrecision() {
  if (!DATA.validated.flags.length) {
    return unfilled("Mark flags right or wrong in the run view, export the marks, and pass them to `fairjudge validate --from DIR --labels flag-marks.csv --out DIR`.");
  }
  const number = (key) => (row) => (row[key] && Number.isFinite(Number(row[key])) ? Number(row[key]) : null);
  return tableCard("Precision of the flags, by reviewers' marks", [
    { title: "Flag", value: (row) => flagName(row.flag ?? "") },
    numberColumn("Precision", number("precision"), percent),
    numberColumn("95% low", number("low"), percent),
    numberColumn("95% high", number("high"), percent),
    ...["right", "wrong", "disputed", "raised"].map((key) => numberColumn(capital(key), number(key), whole)),
  ], DATA.validated.flags);
}
