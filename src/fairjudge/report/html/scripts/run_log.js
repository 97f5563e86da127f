// The log: the agent's words in full, with its task, calls and their output folded between them.

const STEP_NAMES = { thought: "Agent", answer: "Final answer", report: "Report", execution: "Output", tool: "Tool", review: "Review" };
const TURNS_UNFOLDED = 300;

function markedText(text, sought) {
  const ranges = sought.map((each) => [text.indexOf(each), each.length]).filter(([start]) => start >= 0).sort((a, b) => a[0] - b[0]);
  let done = 0;
  const parts = ranges.map(([start, length]) => {
    const [before, from] = [done, Math.max(start, done)];
    done = Math.max(done, start + length);
    return [text.slice(before, from), done > from && h("mark", text.slice(from, done))];
  });
  return [parts, text.slice(done)];
}

function logPane({ steps, missing }) {
  if (!steps.length) {
    const why = h("p.unfilled", `${capital(missing.reasoning ?? "the run has no log")}. Score the agent's log, and not its script alone.`);
    return { element: pane("log", "What it said", null, why), highlight() {} };
  }
  const texts = [];
  const textOf = (index) => (texts[index] ??= h(steps[index].role === "agent" ? "div.words" : "pre", steps[index].text));
  let turns = 0;
  const entries = steps.map((step, index) => {
    const name = [h("b", STEP_NAMES[step.kind] ?? capital(step.role)), h("small", `step ${index}`)];
    if (step.role === "agent" && turns++ < TURNS_UNFOLDED) return h("article.step", h("header", name), textOf(index));
    const remarks = [step.ok === false && verdictChip("fail", "failed"), step.aside && chip("other branch")];
    const gist = h("span.gist", step.text.trim().slice(0, 160).replace(/\s+/g, " "));
    return disclosure([name, remarks, gist], () => textOf(index), "details.step");
  });
  const body = paneBody("The log", entries);
  const unfold = button("Unfold all", () => {
    const open = unfold.textContent === "Unfold all";
    for (const entry of entries) if (entry.reveal) open ? entry.reveal() : (entry.open = false);
    unfold.textContent = open ? "Fold all" : "Unfold all";
  }, { class: "quiet" });
  let marked = [];

  function highlight(quotes) {
    for (const index of marked) refill(textOf(index), steps[index].text);
    marked = [...new Set(quotes.map((quote) => quote.step))].filter((index) => index in steps);
    for (const index of marked) {
      entries[index].reveal?.();
      refill(textOf(index), markedText(steps[index].text, quotes.filter((quote) => quote.step === index).map((quote) => quote.text)));
    }
    if (marked.length) centre(body, entries[marked[0]].querySelector("mark") ?? entries[marked[0]]);
  }

  return { element: pane("log", "What it said", unfold, body), highlight };
}
