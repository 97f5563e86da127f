// The judges: what validation found of each, item by item, and how often reviewers agreed with the flags.

const estimateText = (estimate, write = fixed) =>
  estimate.value == null
    ? absent(estimate.missing)
    : [write(estimate.value), estimate.low != null && h("small", ` ${interval(estimate.low, estimate.high, write)}`), h("small", ` n=${estimate.n}`)];

const estimateColumn = (title, pick, write = fixed) => ({
  title,
  numeric: true,
  value: (row) => pick(row).value,
  show: (row) => h("span.estimate", estimateText(pick(row), write)),
  csv: Object.fromEntries(["low", "high", "n", "missing"].map((key) => [key, (row) => pick(row)[key]])),
});

function judgesView() {
  const passed = VALIDATED.filter((result) => result.verdict === "pass").length;
  return [
    h("h1", VALIDATED.length ? `${passed} of ${counted(VALIDATED.length, "judge")} passed validation` : "Judges"),
    h("p.lead", "A judge gives the rubric scores and helps to read claims. Its scores never raise or clear a flag."),
    DATA.validated.error && h("p.notice", DATA.validated.error),
    JUDGE_NAMES.length ? h("div.tiles", JUDGE_NAMES.map(judgeCard)) : unfilled(`No judge was used. ${NO_JUDGE}`),
    VALIDATED.some((result) => result.items.length) && validationMaps(),
    JUDGE_NAMES.map(judgeSection),
    section("Are the flags right?", null, flagPrecision()),
  ];
}

function judgeCard(name) {
  const result = validationOf(name);
  const { model, mode, temperature, runs } = result ?? DATA.judges.find((each) => each.name === name);
  const facts = [result?.rank && VALIDATED.length > 1 && `rank ${result.rank}`, model, mode && `${mode} mode, temperature ${temperature}`, runs && counted(runs, "run")];
  const ranking = result?.ranking?.score.value != null && note(`${capital(result.ranking.basis)}: `, estimateText(result.ranking.score));
  return h("div.card", trustLine(name), ranking, note(facts.filter(Boolean).join(" · ")));
}

/** Items down, judges across. */
function validationMaps() {
  const judges = VALIDATED.filter((result) => result.items.length).map((result) => ({ result, label: result.judge }));
  const items = new Map(VALIDATED.flatMap((result) => result.items).map(({ view, item }) => [`${view}/${item}`, { view, item, label: `${named(item)} · ${view}` }]));
  const rows = [...items.values()];
  const map = (title, name, caption, options) => {
    const estimate = (row, { result }) =>
      result.items.find(({ view, item }) => view === row.view && item === row.item)?.figures[name] ?? { value: null, missing: "not asked" };
    const cell = (row, column) => {
      const { value, low, high, n, missing } = estimate(row, column);
      const tip = `${column.label}: ${row.label}\n`;
      if (value == null) return { value, text: "–", tip: tip + missing };
      return { value: Math.max(0, value), text: fixed(value), count: `n=${n}`, tip: `${tip}${fixed(value)} over ${counted(n, "run")}\n${interval(low, high)}` };
    };
    const csv = (row, column) => [column.label, row.view, row.item, ...["value", "low", "high", "n", "missing"].map((key) => estimate(row, column)[key])];
    const shown = rows.filter((row) => judges.some((column) => estimate(row, column).value != null));
    return shown.length > 0 && figure({
      title,
      caption,
      draw: (width) => plotHeat(width, shown, judges, cell, { ...options, labelShare: 0.55 }),
      rows: () => [["judge", "view", "item", name, "low", "high", "runs", "missing"], ...rows.flatMap((row) => judges.map((column) => csv(row, column)))],
    });
  };
  return h("div.pair",
    map("Agreement with labels", "labels", "Spearman's correlation of the judge's mean score with the label. Items that have no labels are left out."),
    map("Variation between repeats (CV)", "cv", CV_CAPTION, CV_SHADES));
}

function judgeSection(name) {
  const result = validationOf(name);
  if (!result) {
    const weak = DATA.judges.find((each) => each.name === name).items.filter((item) => item.caveat);
    const columns = [{ title: "Item", value: (row) => named(row.item) }, { title: "Level", value: (row) => row.level }, { title: "Why", value: (row) => row.caveat }];
    return weak.length > 0 && section(name, prose(`From the validation that comes with fairjudge. ${HOW_TO_VALIDATE}`), tableCard(`Weak items of ${name}`, columns, weak));
  }
  const said = [result.error, ...result.reasons, ...result.warnings, result.labels && `Labels: ${result.labels}`].filter(Boolean);
  return section(
    name,
    null,
    said.length > 0 && h("ul.reasons", [...new Set(said)].map((text) => h("li", text))),
    result.items.length > 0 && itemsTable(result),
    result.checks.length > 0 && checksTable(result),
    result.sensitivity && sensitivityTables(name, result.sensitivity),
  );
}

function itemsTable(result) {
  const figures = [["Labels ρ", "labels"], ["Calibrated ρ", "calibrated"], ["Linter ρ", "linter"], ["α of repeats", "alpha"], ["CV", "cv"], ["Rewording shift", "rewording_shift"], ["Failures", "failure_rate", percent]];
  const pooled = result.pooled.map((view) => ({ ...view, item: "all_items", verdict: null, reason: null }));
  const rows = [...result.items, ...pooled].sort((a, b) => b.default - a.default || a.view.localeCompare(b.view));
  const columns = [
    { title: "Item", value: (row) => named(row.item), show: (row) => [named(row.item), h("small.under", row.view, row.default ? "" : " (not the default)")] },
    { title: "View", hidden: true, value: (row) => row.view },
    {
      title: "Verdict",
      value: (row) => row.verdict,
      csv: { reason: (row) => row.reason },
      show: (row) => (row.verdict ? [verdictChip(row.verdict), row.verdict !== "not validated" && h("small.under", row.reason)] : ""),
    },
    ...figures.filter(([, key]) => rows.some((row) => row.figures[key].value != null)).map(([title, key, write]) => estimateColumn(title, (row) => row.figures[key], write)),
  ];
  return tableCard(`Items of ${result.judge}`, columns, rows, "ρ is Spearman's correlation, and α is Krippendorff's. Intervals are 95%, over n runs.", 40);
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

function sensitivityTables(name, { by_edit, shift, pairs }) {
  const edits = tableCard(`Minimal pairs for ${name}`, [
    { title: "Edit", value: (edit) => EDITS[edit] },
    estimateColumn("Judged rightly", (edit) => by_edit[edit], percent),
    estimateColumn("Mean change in score", (edit) => shift[edit] ?? { value: null }, signed),
  ], Object.keys(by_edit), "Every edit but the cut must leave the score as it is.");
  const wrong = pairs.filter((pair) => pair.right === false);
  const shown = (pair) => disclosure(`${pair.run}, ${pair.edit}: from ${fixed(pair.before)} to ${fixed(pair.after)}`, () => diffBlock(pair.diff));
  if (wrong.length) edits.append(disclosure(`The ${counted(wrong.length, "pair")} that it got wrong`, () => wrong.map(shown)));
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
