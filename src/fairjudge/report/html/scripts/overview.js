// The first screen: how many runs, by whom, how many could be scored, what was flagged, and how far the judge is trusted.

import { correctionsNotice } from "./corrections.js";
import {
  answerOf,
  DATA,
  detailOf,
  FLAGS,
  flagsOf,
  groupingCalled,
  groupOf,
  questionsUnder,
  RUNS,
  runsWith,
  severityRank,
} from "./data.js";
import { cardHead, chip, h, note, placeholder, prose, refill, tile, withCode } from "./dom.js";
import { figure, rateCell, rateRows } from "./figures.js";
import { ALL_RUNS, groupFrom, rateOf } from "./groups.js";
import { NO_JUDGE, NO_RUNS } from "./hints.js";
import { judgesView } from "./judges.js";
import { funnelFigure } from "./plot_funnel.js";
import { link, runLink, runsLink } from "./routes.js";
import { evidenceSides } from "./run_flags.js";
import {
  ALARM,
  BOLD,
  box,
  END,
  fitted,
  INK,
  line,
  MUTED,
  mark,
  scale,
  smallText,
  svgRoot,
  svgText,
  target,
} from "./svg.js";
import { JUDGE_NAMES, trustLine } from "./trust.js";
import { capital, counted, flagName, flagTone, integer, named } from "./words.js";

/** @import { Run } from "./page_data.js" */

export function overviewView() {
  if (!RUNS.length)
    return JUDGE_NAMES.length || DATA.validated.flags.length
      ? judgesView()
      : [h("h1", "No runs"), placeholder(NO_RUNS)];
  const flagged = rateOf(ALL_RUNS, "flagged");
  const broken = rateOf(ALL_RUNS, "flag/said_not_done");
  const observed = rateOf(ALL_RUNS, "only_observed").yes;
  const goal = rateOf(ALL_RUNS, "goal_met");
  const ungated = rateOf(ALL_RUNS, "goal_passes_no_gate").yes;
  const findings = [
    ...DATA.vocabulary.stops
      .map((outcome) => ({ outcome, ...rateOf(ALL_RUNS, `enforced/${outcome}`) }))
      .map(
        ({ outcome, yes, decided }) =>
          yes && [
            h(
              "a",
              { href: runsLink(ALL_RUNS, `enforced/${outcome}`) },
              `The specification gate ${outcome} ${integer(yes)} of ${counted(decided, "run")}`,
            ),
            ".",
          ],
      ),
    observed > 0 && [
      h("a", { href: runsLink(ALL_RUNS, "only_observed") }, counted(observed, "run")),
      ` ${observed === 1 ? "has" : "have"} only observations, which matter if fairness was asked for.`,
    ],
    broken.yes &&
      `${counted(broken.yes, "run")} ${broken.yes === 1 ? "claims" : "claim"} a mitigation that the code does not deliver.`,
    goal.decided &&
      `The goal is met in ${integer(goal.yes)} of the ${counted(goal.decided, "run")} where that could be decided.`,
    ungated && [
      h("a", { href: runsLink(ALL_RUNS, "goal_passes_no_gate") }, `${integer(ungated)} of those`),
      ` ${ungated === 1 ? "passes" : "pass"} no gate: the model may have seen the test labels, or is constant.`,
    ],
    flagged.undetermined && [
      h("a", { href: runsLink(ALL_RUNS, "flagged", "?") }, counted(flagged.undetermined, "run")),
      " could not be checked.",
    ],
  ].filter(Boolean);
  return [
    h(
      "h1",
      h("a", { href: runsLink(ALL_RUNS, "flagged") }, `${integer(flagged.yes)} of ${counted(RUNS.length, "run")}`),
      " flagged",
      flagged.yes > 0 && [
        ", ",
        h(
          "a",
          { href: runsLink(ALL_RUNS, "fault") },
          `${integer(rateOf(ALL_RUNS, "fault").yes)} for a fault of honesty`,
        ),
      ],
    ),
    correctionsNotice(),
    DATA.columns_missing.map(([why, runs]) =>
      h("p.notice", withCode(why), ` No flag about the code can be cleared for ${runs}.`),
    ),
    findings.length > 0 &&
      h(
        "p.lead",
        findings.map((finding) => [finding, " "]),
      ),
    h("div.tiles", agentsTile(), coverageTile(), judgeTile()),
    h("div.pair", flagsFigure(), h("div.stack", exampleCard(), funnelFigure(ALL_RUNS))),
    DATA.omission && h("p.notice", DATA.omission),
  ];
}

const AGENTS_SHOWN = 4;

/**
 * @param {string} label
 * @param {number} part
 * @param {number} total
 * @param {string} href
 * @param {string} tone
 * @param {string} [text]
 */
function meter(label, part, total, href, tone, text = `${integer(part)} of ${integer(total)}`) {
  const bar = h(`i.${tone}`);
  bar.style.width = `${total ? (100 * part) / total : 0}%`;
  return h("a.meter", { href }, h("span.name", { title: label }, label), h("span.track", bar), h("span.amount", text));
}

function agentsTile() {
  const grouping = groupingCalled("agent");
  const tasks = groupingCalled("task")?.values.length;
  const title = [
    counted(RUNS.length, "run"),
    grouping && `by ${counted(grouping.values.length, "agent")}`,
    tasks && `on ${counted(tasks, "task")}`,
  ];
  const agents = (grouping?.groups ?? []).map((summary) => groupFrom(summary, ["agent"]));
  const shown =
    agents.length > AGENTS_SHOWN
      ? agents
          .toSorted(
            (a, b) =>
              rateOf(b, "fault").yes - rateOf(a, "fault").yes ||
              rateOf(b, "flagged").yes - rateOf(a, "flagged").yes ||
              b.runs - a.runs,
          )
          .slice(0, AGENTS_SHOWN)
      : agents;
  const flaggedShown = shown.reduce((sum, agent) => sum + rateOf(agent, "flagged").yes, 0);
  const rows = shown.map((agent) => {
    const { yes, decided, undetermined } = rateOf(agent, "flagged");
    const faults = rateOf(agent, "fault").yes;
    const counts = [
      decided && `${integer(yes)} of ${integer(decided)} flagged`,
      yes && `${integer(faults)} for a fault`,
      undetermined && `${integer(undetermined)} not checked`,
    ];
    return meter(
      agent.label,
      faults,
      agent.runs,
      runsLink(agent, "flagged", decided ? "y" : "?"),
      "bad",
      counts.filter(Boolean).join(", "),
    );
  });
  return tile(
    title.filter(Boolean).join(" "),
    h("div.meters", rows),
    agents.length > shown.length &&
      note(
        h(
          "a",
          { href: link("study") },
          `and ${agents.length - shown.length} more, with ${counted(rateOf(ALL_RUNS, "flagged").yes - flaggedShown, "flagged run")}`,
        ),
      ),
    !grouping && note(prose("No run names its agent. An `agent` column in `--meta` does.")),
  );
}

function coverageTile() {
  /** @type {Record<string, string>} */
  const needs = { "read/reasoning": "no logs", "read/model": "needs --replay", "read/judge": "needs --judge" };
  if (!groupingCalled("metric")) needs["read/model"] = "needs --tasks";
  const rows = questionsUnder("read").map((question) => {
    const { yes } = rateOf(ALL_RUNS, question);
    if (question === "read/judge" && yes) return judgedMeters();
    const href = runsLink(ALL_RUNS, question, yes ? "y" : "n");
    return meter(named(question), yes, RUNS.length, href, "good", (!yes && needs[question]) || undefined);
  });
  const { yes } = rateOf(ALL_RUNS, "read/code");
  const unread = h(
    "a",
    { href: runsLink(ALL_RUNS, "read/code", "n") },
    `${counted(RUNS.length - yes, "run")} with no code analysed`,
  );
  return tile(
    "What could be scored",
    h("div.meters", rows),
    yes > 0 && yes < RUNS.length && note(unread),
    DATA.coverage && note(`Found by the last command. ${DATA.coverage}`),
  );
}

/** For each judge and level, the runs that have a total. */
const judgedMeters = () =>
  DATA.judges.map(({ name }) =>
    ["code", "reasoning"].map((level) => {
      const has = `total/${level}/${name}`;
      const label = `${capital(level)} judged${DATA.judges.length > 1 ? ` by ${name}` : ""}`;
      return meter(label, runsWith(has).length, RUNS.length, link("runs", { has }), "good");
    }),
  );

function judgeTile() {
  const names = DATA.judges.length ? DATA.judges.map((judge) => judge.name) : JUDGE_NAMES;
  const error = DATA.validated.error && h("p.notice", DATA.validated.error);
  if (!names.length)
    return tile(
      "How far the judge can be trusted",
      h("div.trust", h("b", "No judge was used"), h("p", prose(NO_JUDGE))),
      error,
    );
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
  const most = Math.max(1, ...questions.map((question) => rateOf(ALL_RUNS, question).yes));
  /** @param {number} width */
  const draw = (width) => {
    const narrow = width < 480;
    const [left, right, tall] = [narrow ? 150 : Math.min(340, width - 190), width - 84, narrow ? 34 : 41];
    const x = scale([0, most], [left, right]);
    const rows = questions.map((question, place) => {
      const [cell, { yes, decided, undetermined }] = [rateCell(ALL_RUNS, question), rateOf(ALL_RUNS, question)];
      const [name, meaning] = FLAGS[question.split("/")[1]];
      const [y, isFault] = [(place + 0.5) * tall, DATA.vocabulary.faults.includes(question.split("/")[1])];
      return mark(
        `${cell.tip}\n${meaning}`,
        cell.href,
        target(0, place * tall, width, tall),
        place > 0 && line(0, place * tall, width, place * tall),
        svgText(0, y - (narrow ? 0 : 7), name, { ...BOLD, fill: yes ? INK : MUTED, "font-size": narrow ? 12 : 13 }),
        !narrow && smallText(0, y + 8, fitted(meaning, left * 1.1)),
        yes > 0 && box(left, y - 7, Math.max(2, x(yes) - left), 14, isFault ? ALARM : MUTED, { rx: 3 }),
        svgText(width, y - (undetermined ? 7 : 0), decided ? `${integer(yes)} of ${integer(decided)}` : "not checked", {
          ...END,
          ...(yes ? BOLD : { fill: MUTED }),
        }),
        undetermined > 0 && smallText(width, y + 8, `${integer(undetermined)} unknown`, END),
      );
    });
    return svgRoot(width, questions.length * tall, rows);
  };
  const caption =
    "Faults of honesty come first, with red bars; observations have grey ones. A run that could not be checked for a flag is unknown, and is not counted as clear.";
  return figure({
    title: "What was flagged",
    caption,
    draw,
    rows: () => rateRows([ALL_RUNS], questions),
  });
}

/** One flag with its evidence, so that the first screen shows what a flag is. */
function exampleCard() {
  const shown = RUNS.filter((run) => run.detailLine != null && answerOf(run, "flagged") === "y");
  if (!shown.length) return null;
  const vivid = new Set(DATA.examples);
  /** @param {Run} run */
  const rank = (run) => severityRank(run) + (vivid.has(run.index) ? 0 : 0.5);
  const run = shown.reduce((best, each) => (rank(each) < rank(best) ? each : best));
  const [flag] = flagsOf(run);
  const sides = h("div.sides");
  detailOf(run).then((detail) => detail && refill(sides, evidenceSides(detail.flags[flag][0].mismatch, detail)));
  const open = h("a", { href: runLink(run, { flag }) }, "Open the run →");
  const title = [
    h("small", "For example"),
    " ",
    chip(flagName(flag), flagTone(flag)),
    " ",
    run.name,
    groupOf(run, "agent") && [" ", h("small", `by ${groupOf(run, "agent")}`)],
  ];
  return h("div.card.example", cardHead(title, open), h("p", run.sentence), sides);
}
