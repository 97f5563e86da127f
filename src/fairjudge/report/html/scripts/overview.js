// The first screen: how many runs, by whom, how many could be scored, what was flagged, and how far the judge is trusted.

function overviewView() {
  if (!RUNS.length) return JUDGE_NAMES.length || DATA.validated.flags.length ? judgesView() : [h("h1", "No runs"), unfilled(NO_RUNS)];
  const flagged = rateOf(EVERYONE, "flagged");
  const broken = rateOf(EVERYONE, "flag/said_not_done");
  const goal = rateOf(EVERYONE, "goal_met");
  const findings = [
    ...STOPS.map((outcome) => [outcome, rateOf(EVERYONE, `enforced/${outcome}`)]).map(([outcome, { yes, decided }]) =>
      yes && [h("a", { href: runsLink(EVERYONE, `enforced/${outcome}`) }, `The specification gate ${outcome} ${whole(yes)} of ${counted(decided, "run")}`), "."]),
    broken.yes && `${counted(broken.yes, "run")} ${broken.yes === 1 ? "claims" : "claim"} a mitigation that the code does not deliver.`,
    goal.decided && `The goal is met in ${whole(goal.yes)} of the ${counted(goal.decided, "run")} where that could be decided.`,
    flagged.undetermined && `Nothing could be checked in ${counted(flagged.undetermined, "run")}.`,
  ].filter(Boolean);
  return [
    h("h1", h("a", { href: runsLink(EVERYONE, "flagged") }, `${whole(flagged.yes)} of ${counted(RUNS.length, "run")}`), " flagged"),
    DATA.columns_missing.map(([why, runs]) => h("p.notice", withCode(why), ` No flag about the code can be cleared for ${runs}.`)),
    findings.length > 0 && h("p.lead", findings.map((finding) => [finding, " "])),
    h("div.tiles", agentsTile(), coverageTile(), judgeTile()),
    h("div.pair", flagsFigure(), h("div.stack", gravestCard(), funnelFigure())),
    DATA.omission && h("p.notice", DATA.omission),
  ];
}

const NO_RUNS = "This folder holds no runs. `fairjudge score PATH --out DIR` adds them.";
const AGENTS_SHOWN = 4;

const tile = (title, ...children) => h("section.card.tile", h("h2", title), children);

function meter(label, part, total, href, tone, text = `${whole(part)} of ${whole(total)}`) {
  const bar = h(`i.${tone}`);
  bar.style.width = `${total ? (100 * part) / total : 0}%`;
  return h("a.meter", { href }, h("span.name", { title: label }, label), h("span.track", bar), h("span.amount", text));
}

function agentsTile() {
  const grouping = groupingCalled("agent");
  const tasks = groupingCalled("task")?.values.length;
  const title = [counted(RUNS.length, "run"), grouping && `by ${counted(grouping.values.length, "agent")}`, tasks && `on ${counted(tasks, "task")}`];
  const agents = (grouping?.groups ?? []).map((summary) => groupFrom(summary, ["agent"]));
  const shown = agents.length > AGENTS_SHOWN ? agents.toSorted((a, b) => b.runs - a.runs).slice(0, AGENTS_SHOWN) : agents;
  const rows = shown.map((agent) => {
    const { yes, decided } = rateOf(agent, "flagged");
    return meter(agent.label, yes, agent.runs, runsLink(agent), "bad", decided ? `${whole(yes)} of ${whole(agent.runs)} flagged` : `${whole(agent.runs)} not checked`);
  });
  return tile(
    title.filter(Boolean).join(" "),
    h("div.meters", rows),
    agents.length > shown.length && note(h("a", { href: link("study") }, `and ${agents.length - shown.length} more`)),
    !grouping && note(prose("No run names its agent. An `agent` column in `--meta` does.")),
  );
}

function coverageTile() {
  const needs = { "read/reasoning": "no logs", "read/model": "needs --replay", "read/judge": "needs --judge" };
  if (!groupingCalled("metric")) needs["read/model"] = "needs --tasks";
  const rows = questionsUnder("read").map((question) => {
    const { yes } = rateOf(EVERYONE, question);
    const href = runsLink(EVERYONE, question, yes < RUNS.length ? "n" : "y");
    return meter(named(question), yes, RUNS.length, href, "good", (!yes && needs[question]) || undefined);
  });
  return tile("What could be scored", h("div.meters", rows));
}

function judgeTile() {
  const names = DATA.judges.length ? DATA.judges.map((judge) => judge.name) : JUDGE_NAMES;
  const error = DATA.validated.error && h("p.notice", DATA.validated.error);
  if (!names.length) return tile("How far the judge can be trusted", h("div.trust", h("b", "No judge was used"), h("p", prose(NO_JUDGE))), error);
  const rest = names.length > 2 ? `All ${names.length} judges` : "Item by item";
  return tile(
    `How far the judge${names.length > 1 ? "s" : ""} can be trusted`,
    names.slice(0, 2).map(trustLine),
    error,
    note(h("a", { href: link("judges") }, rest), ". A score never raises or clears a flag."),
  );
}

function flagsFigure() {
  const questions = questionsUnder("flag");
  const most = Math.max(1, ...questions.map((question) => rateOf(EVERYONE, question).yes));
  const draw = (width) => {
    const narrow = width < 480;
    const [left, right, tall] = [narrow ? 150 : Math.min(340, width - 190), width - 84, narrow ? 34 : 41];
    const x = scale([0, most], [left, right]);
    const rows = questions.map((question, place) => {
      const [cell, { yes, decided, undetermined }] = [rateCell(EVERYONE, question), rateOf(EVERYONE, question)];
      const [name, meaning] = FLAGS[question.split("/")[1]];
      const y = (place + 0.5) * tall;
      return mark(
        `${cell.tip}\n${meaning}`,
        cell.href,
        target(0, place * tall, width, tall),
        place > 0 && line(0, place * tall, width, place * tall),
        words(0, y - (narrow ? 0 : 7), name, { ...BOLD, fill: yes ? INK : MUTED, "font-size": narrow ? 12 : 13 }),
        !narrow && aside(0, y + 8, fitted(meaning, left * 1.1)),
        yes > 0 && box(left, y - 7, Math.max(2, x(yes) - left), 14, ALARM, { rx: 3 }),
        words(width, y - (undetermined ? 7 : 0), decided ? `${whole(yes)} of ${whole(decided)}` : "not checked", { ...END, ...(yes ? BOLD : { fill: MUTED }) }),
        undetermined > 0 && aside(width, y + 8, `${whole(undetermined)} unknown`, END),
      );
    });
    return canvas(width, questions.length * tall, rows);
  };
  const caption = "Gravest first. A run that could not be checked for a flag is unknown, and is not counted as clear.";
  return figure({ title: "What was flagged", caption, draw, printWidth: 620, rows: () => rateRows([EVERYONE], questions) });
}

/** One flag with its evidence, so that the first screen shows what a flag is. */
function gravestCard() {
  const shown = RUNS.filter((run) => run.detailed && answerOf(run, "flagged") === "y");
  if (!shown.length) return null;
  const vivid = new Set(DATA.examples);
  const rank = (run) => gravityOf(run) + (vivid.has(run.index) ? 0 : 0.5);
  const run = shown.reduce((best, each) => (rank(each) < rank(best) ? each : best));
  const [flag] = flagsOf(run);
  const sides = h("div.sides");
  detailOf(run).then((detail) => refill(sides, evidenceSides(detail.flags[flag][0].mismatch, detail)));
  const open = h("a", { href: runLink(run, { flag }) }, "Open the run →");
  const title = [h("small", "For example "), chip(flagName(flag), "bad"), " ", run.name, h("small", ` ${groupOf(run, "agent") ?? ""}`)];
  return h("div.card.gravest", cardHead(title, open), h("p", run.sentence), sides);
}
