// The run view: its flags, the agent's words and its code side by side, and all else that is known of it below.

async function runView(query) {
  const run = RUNS.find((each) => each.id === query.id) ?? RUNS.find((each) => each.name === query.id);
  if (!run) return [h("h1", "No such run"), h("p", `This report has no run “${query.id ?? ""}”. `, h("a", { href: link("runs") }, "See all runs"))];
  const detail = await detailOf(run);
  if (!detail) return [runHeading(run), briefRun(run)];
  if (detail.header.error) return [runHeading(run), h("p.notice", `This run could not be read: ${detail.header.error}`)];

  const [log, code] = [logPane(detail), codePane(detail)];

  /** Highlight evidence: {said, output} are quotes, `code` is a span, and `path` the other lines that the data pass. */
  function show({ said, output, code: span, path = [] }, { scroll = false } = {}) {
    const quotes = [said, output].filter(Boolean);
    log.highlight(quotes.filter((quote) => quote.step != null));
    code.highlight({ span, path, quotes: quotes.filter((quote) => quote.step == null) });
    if (!scroll) return;
    const pane = span || path.length || quotes.every((quote) => quote.step == null) ? code : log;
    pane.element.scrollIntoView({ block: "nearest" });
    pane.element.querySelector(".pane-body")?.focus({ preventScroll: true });
  }

  const flags = flagsPane(run, detail, show, code);
  const desk = h("div.desk", flags.element, log.element, code.element);
  desk.onShown = () => (query.q && !query.flag && showSought(detail, query.q, show)) || flags.choose(query.flag, Number(query.n ?? 0));
  const sections = [accountSection(detail, show), modelSection(detail, show), runScoresSection(detail), traceSection(detail, show), findingsSection(detail, show), aboutSection(detail)];
  const missing = detail.account?.protected_missing;
  const warning = missing && h("p.notice", withCode(missing), " No flag about the code can be cleared.");
  return [runHeading(run, detail), warning, desk, sections.filter(Boolean).sort(vacantLast)];
}

const literalPattern = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Highlight the first place where the text that was searched for occurs, if it does. */
function showSought({ steps, files }, sought, show) {
  const pattern = new RegExp(literalPattern(sought.trim()), "i");
  const holding = (step) => pattern.test(step.text);
  const ownWords = steps.findIndex((step) => step.role === "agent" && holding(step));
  const step = ownWords >= 0 ? ownWords : steps.findIndex(holding);
  const [inFile] = files.flatMap((file) => file.cells.map((cell) => ({ file: file.name, text: cell[2].match(pattern)?.[0] }))).filter((quote) => quote.text);
  show({ said: step >= 0 && { step, text: steps[step].text.match(pattern)[0] }, output: inFile });
  return step >= 0 || inFile;
}

function runHeading(run, detail) {
  const order = listing.runs?.includes(run) ? listing.runs : sortedRuns(RUNS, { order: gravityOf });
  const place = order.indexOf(run);
  const step = (label, key, other) =>
    other ? h("a.button", { href: runLink(other), "aria-keyshortcuts": key, title: `Key: ${key}` }, label) : h("span.button.disabled", label);
  const about = LISTED_GROUPINGS.filter((name) => groupOf(run, name))
    .map((name) => h("a.chip.plain", { href: link("runs", { [`in.${name}`]: groupOf(run, name) }), title: groupingName(name) }, groupOf(run, name)));
  const goal = goalAnswer(run) && verdictChip(goalAnswer(run), `goal ${goalAnswer(run)}`);
  const stopped = detail?.header.finished === false && chip("no final answer", "warn", detail.header.stop_reason);
  return h("div.title-row.run-heading",
    h("div.row", h("a", { href: link("runs", listing.query) }, "← Runs"), h("h1", run.name), about, goal, stopChip(run), stopped),
    h("nav.row", { "aria-label": "Other runs" }, h("small", `${whole(place + 1)} of ${whole(order.length)}`), step("Previous", "k", order[place - 1]), step("Next", "j", order[place + 1])));
}

/** A run whose detail the page leaves out. */
function briefRun(run) {
  const questions = ["said", "effective", "measured", "submitted", "goal_met", "beats_naive", "beats_strong", ...questionsUnder("flag")];
  const columns = [
    { title: "Question", value: questionName },
    { title: "Answer", value: (question) => ANSWERS[answerOf(run, question)] ?? "does not apply" },
  ];
  return [
    h("p.notice", DATA.omission, prose(" This run's evidence is in `runs.jsonl`, under the id "), h("code", run.id), "."),
    run.sentence && h("p.lead", run.sentence),
    tableCard(`What is known of ${run.name}`, columns, questions, null, Infinity),
  ];
}

const pane = (name, label, head, body) =>
  h(`section.card.pane.${name}`, { "aria-label": label }, h("div.pane-head", h("h2", label), head), body);

const paneBody = (label, ...children) => h("div.pane-body", { tabindex: 0, role: "group", "aria-label": label }, children);

const spanPlace = ({ file, cell, line }) => `${file}${cell == null ? "" : `, cell ${cell}`}:${line}`;
const quotePlace = (quote) => (quote.step == null ? `${quote.file}${quote.line ? `:${quote.line}` : ""}` : `step ${quote.step}`);

/** A button that shows a piece of evidence in the panes. */
function evidenceButton(evidence, show, label = null) {
  const { said, output, code } = evidence;
  const places = [said && quotePlace(said), code && spanPlace(code), output && quotePlace(output)].filter(Boolean);
  return places.length > 0 && button(label ?? [...new Set(places)].join(", "), () => show(evidence, { scroll: true }), { class: "link" });
}
