// How far each judge can be trusted: by a validation in this folder, else by the one that comes with fairjudge.

const VALIDATED = DATA.validated.judges ?? [];
const HOW_TO_VALIDATE = "`fairjudge validate --judge JUDGE --out DIR`, with this folder as DIR, tests it against labelled runs.";
const JUDGE_NAMES = [...new Set([...VALIDATED.map((each) => each.judge), ...DATA.judges.map((each) => each.name)])];

const validationOf = (name) => VALIDATED.find((each) => each.judge === name);

/** {verdict, label, text, cautions}; the cautions are about this judge's scores in this report. */
function trustOf(name) {
  const [use, result] = [DATA.judges.find((each) => each.name === name), validationOf(name)];
  const cautions = [
    use?.failures && `${whole(use.failures)} of its ${whole(use.samples)} samples gave no score, and are left out.`,
    use?.partial && `It read ${counted(use.partial, "run")} only in part (--max-tokens).`,
    use?.same_family && `It is of the same model family as the agent of ${counted(use.same_family, "run")}, which it may favour.`,
    use && result?.mode && (result.mode !== use.mode || result.temperature !== use.temperature) &&
      `It was validated in ${result.mode} mode at temperature ${result.temperature}, but scored these runs in ${use.mode} mode at ${use.temperature}.`,
  ].filter(Boolean);
  if (result) return { verdict: result.verdict, label: result.verdict, text: result.summary, cautions };
  const weak = use.items.filter((item) => item.caveat).length;
  if (!use.trust && !weak) return { verdict: "not validated", label: "not validated", text: prose(HOW_TO_VALIDATE), cautions };
  const text = use.trust ?? `It failed its own validation on ${counted(weak, "item")}.`;
  if (!weak) return { verdict: "bundled", label: "tested on the bundled set", text, cautions };
  return { verdict: "inconclusive", label: `weak on ${counted(weak, "item")}`, text, cautions };
}

/** Why a judge's scores on an item should not be relied on, if there is a reason. */
function caveatOf(name, level, item, assisted) {
  const view = level === "code" ? `code, ${assisted ? "assisted" : "unassisted"}` : level;
  const found = validationOf(name)?.items.find((each) => each.view === view && each.item === item);
  if (found && found.verdict !== "not validated") return found.verdict === "fail" ? found.reason : null;
  const use = DATA.judges.find((each) => each.name === name);
  return use?.items.find((each) => each.level === level && each.item === item)?.caveat ?? null;
}

function trustLine(name) {
  const { verdict, label, text, cautions } = trustOf(name);
  return h("div.trust", h("div.row", h("b", name), verdictChip(verdict, label)), h("p", text, cautions.map((each) => ` ${each}`)));
}

const NO_JUDGE = "The flags need none: they rest on rules, the linter and any replay. `--judge JUDGE` adds rubric scores.";
