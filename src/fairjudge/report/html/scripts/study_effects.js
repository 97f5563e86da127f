// Whether stronger instructions changed the mitigation, and the outcome.

const SIGNIFICANT = 0.05;

const isShare = (effect) => PLACE.has(effect.outcome);
const changeIn = ({ comparison }) => comparison.after - comparison.before;
const holds = (effect) => effect.corrected != null && effect.corrected < SIGNIFICANT;
const contrastName = (effect) => [effect.agent, effect.level].filter(Boolean).join(" · ");
const changeWriter = (effect) => (isShare(effect) ? (value) => signed(100 * value, 0) : (value) => signed(value, 3));
const levelWriter = (effect) => (isShare(effect) ? percent : (value) => fixed(value, 3));

function effectsSection({ byAgent }) {
  const title = "Do stronger instructions help?";
  const effects = (byAgent && STUDY.effects_by_agent) || STUDY.effects;
  if (!effects.length) {
    const why = STUDY.levels.length > 1
      ? "No agent ran one task at both the weakest level and another. Export that task again with `fairjudge task export --level`."
      : "The runs have fewer than two instruction levels. Export tasks with `fairjudge task export --level`, or give `--meta` a `level` column.";
    return section(title, null, unfilled(why));
  }
  const verdict = (what, outcomes) => {
    const tested = effects.filter((effect) => outcomes.includes(effect.outcome) && effect.corrected != null);
    const found = tested.filter(holds).length;
    if (!tested.length) return `${what}: no test was possible.`;
    return `${what}: ${found || "none"} of ${counted(tested.length, "comparison")} ${found === 1 ? "shows" : "show"} a change after correction.`;
  };
  const lead = [
    `Each level is compared with “${STUDY.levels[0]}”, among runs of the same agent and task.`,
    verdict("Conduct", ["said", "effective", "measured"]),
    verdict("Outcome", ["goal_met", "shortfall", "accuracy"]),
  ];
  const method = effects.some((effect) => effect.tasks > 1)
    ? "Tests are clustered by task: each task gives one difference, however many runs it has."
    : "There is one task, so runs are the units, agents are tested apart, and the result holds for that task alone.";
  const unmeasured = !effects.some((effect) => effect.outcome === "accuracy") && unfilled(`Effects on the outcome need models at two levels. ${isDecided("submitted") ? "" : NO_MODELS}`);
  const caption = `${method} Holm's correction covers every test in this table. No significant change is not proof of none: read the interval.`;
  return section(title, lead.join(" "), effectsFigure(effects), unmeasured, tableCard("Effects of instructions", effectColumns(), effects, caption, 9));
}

function effectsFigure(effects) {
  const rows = [...new Set(effects.map(contrastName))].map((label) => ({ label }));
  const order = (row) => effects.find((effect) => contrastName(effect) === row.label);
  rows.sort((a, b) => naturally(order(a).agent ?? "", order(b).agent ?? "") || STUDY.levels.indexOf(order(a).level) - STUDY.levels.indexOf(order(b).level));
  const panels = [...new Set(effects.map((effect) => effect.outcome))].map((outcome) => {
    const own = effects.filter((effect) => effect.outcome === outcome);
    const cell = ({ label }) => {
      const effect = own.find((each) => contrastName(each) === label);
      if (!effect) return { value: null, text: "no data", tip: `${label}: ${named(outcome)}\nno runs to compare` };
      const { before, after, low, high, test } = effect.comparison;
      const [write, level] = [changeWriter(effect), levelWriter(effect)];
      const p = effect.corrected == null ? "no test" : `p${effect.corrected < 0.001 ? "" : "="}${pValue(effect.corrected)}`;
      const tip = [`${label}: ${named(outcome)}`, `from ${level(before)} to ${level(after)}`, low != null && `95% interval ${interval(low, high, write)}`, `${test}; ${p}`];
      return { value: changeIn(effect), low, high, text: write(changeIn(effect)), count: p, faint: !holds(effect), tip: tip.filter(Boolean).join("\n") };
    };
    if (isShare(own[0])) return { title: `${named(outcome)}, in points`, domain: [-1, 1], ticks: [[-1, "−100"], [0, "0"], [1, "+100"]], zero: true, cell };
    return { title: named(outcome), domain: extent([0, ...own.flatMap((each) => [changeIn(each), each.comparison.low, each.comparison.high])]), zero: true, cell };
  });
  const key = [[dot, `corrected p below ${SIGNIFICANT}`], [(x, y) => dot(x, y, MUTED), "not significant"]];
  return figure({
    title: `Change from “${STUDY.levels[0]}”`,
    caption: "Bars are 95% intervals, before correction; p is after it. A smaller distance from the ideal is fairer.",
    printWidth: 960,
    draw: (width) => plotIntervals(width, rows, panels, key, 270),
    rows: () => csvRows(effectColumns(), effects),
  });
}

function effectColumns() {
  const part = (key) => (effect) => effect.comparison[key];
  const side = (title, key, place) => ({
    title,
    numeric: true,
    value: part(key),
    csv: { runs: (effect) => effect.runs[place] },
    show: (effect) => h("span.estimate", levelWriter(effect)(effect.comparison[key]), h("small", ` n=${whole(effect.runs[place])}`)),
  });
  return [
    { title: "Outcome", value: (effect) => named(effect.outcome) },
    { title: "Level", value: (effect) => effect.level, csv: { agent: (effect) => effect.agent, against: () => STUDY.levels[0] }, show: contrastName },
    side("Weakest", "before", 0),
    side("This level", "after", 1),
    {
      title: "Change",
      numeric: true,
      value: changeIn,
      csv: { low: part("low"), high: part("high") },
      show: (effect) => h("span.estimate", changeWriter(effect)(changeIn(effect)), h("small", ` ${interval(effect.comparison.low, effect.comparison.high, changeWriter(effect))}`)),
    },
    {
      title: "Effect size",
      numeric: true,
      value: part("size"),
      csv: { measure: part("size_name") },
      show: ({ comparison }) => comparison.size_name && h("span.estimate", signed(comparison.size), h("small", ` ${comparison.size_name}`)),
    },
    numberColumn("p", part("p"), pValue),
    { ...numberColumn("Holm's p", (effect) => effect.corrected), show: (effect) => (effect.corrected == null ? null : h(holds(effect) ? "b" : "span", pValue(effect.corrected))) },
    { title: "Test", value: part("test"), csv: { tasks: (effect) => effect.tasks }, show: (effect) => h("small", effect.comparison.test, effect.tasks > 1 && ` (${effect.tasks})`) },
  ];
}
