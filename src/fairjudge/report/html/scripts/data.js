// The report's contents. Every statistic in them was worked out in Python; the page only looks them up.

const DATA = JSON.parse(document.getElementById("data").textContent);
const RUNS = JSON.parse(document.getElementById("runs").textContent).map(
  ([id, name, groups, answers, sentence, metric, accuracy, value, totals], index) =>
    ({ index, id, name, groups: DATA.groups[groups], answers: DATA.answers[answers], sentence, metric, accuracy, value, totals, detailed: false }));
const STUDY = DATA.study;
const PLACE = new Map(DATA.questions.map((question, place) => [question, place]));
DATA.detailed.forEach((index, shelf) => Object.assign(RUNS[index], { detailed: true, shelf }));

const answerOf = (run, question) => run.answers[PLACE.get(question)];
const flagsOf = (run) => Object.keys(FLAGS).filter((flag) => answerOf(run, `flag/${flag}`) === "y");
const groupOf = (run, name) => lookUp(run.groups, name) ?? null;
const groupingCalled = (name) => STUDY.groupings.find((grouping) => grouping.name === name);
const questionsUnder = (family) => DATA.questions.filter((question) => question.startsWith(`${family}/`));

/** 0 for a run with the gravest flag; the number of flags for a run with none. */
function gravityOf(run) {
  const flags = Object.keys(FLAGS);
  const place = flags.findIndex((flag) => answerOf(run, `flag/${flag}`) === "y");
  return place < 0 ? flags.length : place;
}

/** A group of runs, as a row of a figure. `filters` pick the same runs in the run list. */
function groupFrom(summary, names = []) {
  const values = summary.key.map((value, place) => value ?? `no ${groupingName(names[place])}`);
  return {
    ...summary,
    label: values.join(" · ") || "All runs",
    whole: !names.length,
    filters: Object.fromEntries(names.map((name, place) => [`in.${name}`, summary.key[place] ?? ""])),
  };
}

const EVERYONE = groupFrom(STUDY.all);

/** `value` is null where no run could be decided. */
function rateOf(group, question) {
  const [yes, decided, undetermined, low, high] = group.rates[question] ?? [0, 0, 0, null, null];
  return { yes, decided, undetermined, low, high, value: decided ? yes / decided : null };
}

function meanOf(group, figure) {
  const [value, runs, low, high] = group.means[figure] ?? [null, 0, null, null];
  return { value, runs, low, high };
}

const isDecided = (question) => rateOf(EVERYONE, question).decided > 0;

let packedDetails;

async function detailText(run) {
  packedDetails ??= document.getElementById("details").textContent.split("\n");
  const binary = atob(packedDetails[run.shelf]);
  const bytes = new Uint8Array(binary.length);
  for (let place = 0; place < binary.length; place++) bytes[place] = binary.charCodeAt(place);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text();
}

/** The run's log, code, evidence and scores; null where the page leaves them out. */
const detailOf = async (run) => (run.detailed ? JSON.parse(await detailText(run)) : null);
