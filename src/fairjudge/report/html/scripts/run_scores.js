// A run's rubric scores: every repeat, the judge's reasons, and the exact prompt and reply.

import { DATA, lookUp } from "./data.js";
import { absent, cardHead, disclosure, fill, h, note, placeholder, prose, section } from "./dom.js";
import { promptDisclosure, replyDisclosure } from "./run_exchange.js";
import { ACCENT, line, MIDDLE, s, scale, smallText, svgRoot } from "./svg.js";
import { csvButton } from "./tables.js";
import { caveatOf, trustOf } from "./trust.js";
import { capital, fixed, named, percent, verdictChip } from "./words.js";

/** @import { CheckAnswer, Detail, Draw, ItemScore, Reading, Scores } from "./page_data.js" */

/** @param {Detail} detail */
export function runScoresSection({ scores, linter_scores }) {
  if (!scores.length)
    return section("Rubric scores", null, placeholder("No judge scored this run. Pass `--judge JUDGE`."));
  const scored = scores.filter(({ readings }) => Object.keys(readings).join() !== "actions");
  if (!scored.length) return null;
  return section(
    "Rubric scores",
    "A dot is one repeat. Open an item for the judge's reasons, and its exact prompt and reply.",
    scored.map((facts) => {
      const { verdict, label } = trustOf(facts.judge);
      const about = `${facts.mode} mode, temperature ${facts.temperature}${facts.same_family ? "; of the agent's own model family" : ""}`;
      const head = cardHead(
        [facts.judge, " ", verdictChip(verdict, label), h("small", ` ${about}`)],
        csvButton(`scores by ${facts.judge}`, () => sampleRows(facts)),
      );
      return h(
        "div.card",
        head,
        h(
          "div.pair",
          Object.values(facts.readings)
            .filter(({ level }) => level !== "actions")
            .map((reading) => readingBlock(facts, reading, linter_scores)),
        ),
      );
    }),
  );
}

/** @param {Scores} scores */
const sampleRows = ({ judge, readings }) => [
  ["judge", "level", "item", "repeat", "score", "error", "rationale", "reply"],
  ...Object.values(readings).flatMap(({ level, items }) =>
    items.flatMap(({ item, draws }) =>
      draws.map((draw, repeat) => [judge, level, item, repeat, draw.score, draw.error, draw.rationale, draw.reply]),
    ),
  ),
];

/**
 * @param {Scores} facts
 * @param {Reading} reading
 * @param {Record<string, number>} linterScores
 */
function readingBlock(facts, reading, linterScores) {
  const remarks = [
    reading.total == null ? "no total: an item has no score" : `total ${fixed(reading.total)}`,
    reading.sliced && "shown the program slice, not the whole code",
    reading.assisted && "shown the linter's evidence",
    reading.share_read < 1 && `only ${percent(reading.share_read)} was read`,
  ];
  const entries = reading.items.map((item) => {
    const caveat = caveatOf(facts.judge, reading.level, item.item, reading.assisted);
    const failed = item.draws.filter((draw) => draw.score == null).length;
    const summary = [
      h(
        "span.name",
        named(item.item),
        " ",
        caveat && verdictChip("warned", "weak"),
        failed > 0 && verdictChip("fail", `${failed} failed`),
      ),
      repeatDots(item),
      h("b.numeric", item.mean == null ? absent("no repeat gave a score") : fixed(item.mean, 1)),
    ];
    const linter = reading.level === "code" && lookUp(linterScores, item.item);
    return disclosure(summary, () => itemBody(facts, reading, item, caveat, linter), "details.entry.item");
  });
  return h("div", h("h4", capital(reading.level), h("small", ` ${remarks.filter(Boolean).join(" · ")}`)), entries);
}

/**
 * Each repeat as a dot over its score.
 * @param {ItemScore} item
 */
function repeatDots({ draws, distribution }) {
  const scores = draws.map((draw) => draw.score).filter((score) => score != null);
  const levels = [...scores, ...(distribution ? Object.keys(distribution).map(Number) : [1, 4])];
  const [least, most] = [Math.min(...levels), Math.max(...levels)];
  const x = scale([least - 0.5, most + 0.5], [0, 148]);
  const dots = [...new Set(scores)].map((score) => {
    const count = scores.filter((each) => each === score).length;
    const gap = Math.min(6.5, (148 / (most - least + 1) - 8) / count);
    return Array.from({ length: count }, (_, n) =>
      s("circle", { cx: x(score) + (n - (count - 1) / 2) * gap, cy: 7, r: 3, fill: ACCENT }),
    );
  });
  const ticks = x
    .ticks(5)
    .filter(([value]) => Number.isInteger(value))
    .map(([value]) => smallText(x(value), 20, value, { ...MIDDLE, "font-size": 10 }));
  return fill(
    svgRoot(148, 26, line(4, 13, 144, 13), ticks, dots),
    { role: "img", "aria-label": `Repeats: ${scores.join(", ") || "none"}` },
    [],
  );
}

/**
 * @param {Scores} facts
 * @param {Reading} reading
 * @param {ItemScore} item
 * @param {string | null} caveat
 * @param {number | false | undefined} linter
 */
export function itemBody(facts, reading, item, caveat, linter) {
  const chances =
    item.distribution &&
    Object.entries(item.distribution)
      .map(([score, chance]) => `${item.answer ? ["No", "Yes"][Number(score)] : score} (${percent(chance)})`)
      .join(", ");
  const others = [
    chances && `The judge's probability of each score: ${chances}.`,
    item.calibrated != null && `Calibrated level: ${item.calibrated}.`,
    linter && `The linter's level: ${linter}.`,
  ];
  /** @param {number} question */
  const prompt = (question) => promptDisclosure(facts, item, reading.prefix, question);
  /** @param {CheckAnswer} answer */
  const check = ({ check, question, answers, yes }) => {
    const tally = `Yes in ${answers.filter(Boolean).length} of ${answers.filter((answer) => answer != null).length}${yes == null ? "" : `; probability ${percent(yes)}`}`;
    return disclosure([h("code", check), ` ${tally}`], () => [
      h("blockquote", DATA.texts[question]?.trim()),
      prompt(question),
    ]);
  };
  const alike = Map.groupBy(item.draws, ({ score, error, rationale, reply }) =>
    JSON.stringify([score, error, rationale, reply]),
  );
  /** @param {Draw[]} alike */
  const draw = ([{ score, error, rationale, reply }, ...same]) =>
    h(
      "li",
      h("b", score == null ? "No score" : item.answer ? ["No", "Yes"][score] : `Score ${score}`),
      " ",
      error ?? rationale,
      same.length > 0 && h("small", ` in ${same.length + 1} repeats, word for word`),
      reply && replyDisclosure(facts, item, reply),
    );
  const asked = item.question;
  const reasoned = item.draws.some((each) => each.rationale);
  return [
    caveat && h("p.notice", caveat),
    h("p", others.filter(Boolean).join(" ")),
    item.checks.length > 0 && [h("h4", "Checklist"), item.checks.map(check)],
    h("h4", "Repeats"),
    !reasoned &&
      item.mean != null &&
      note(
        prose(
          "The judge gave no rationale: in direct mode it answers with the score alone. `--mode reasoned` asks for one.",
        ),
      ),
    h("ul.draws", [...alike.values()].map(draw)),
    asked != null && prompt(asked),
  ];
}
