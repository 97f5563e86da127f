"""Derive a judge's verdict from its figures, item by item and as a whole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fairjudge.analysis.validation_results import (
    ItemResult,
    JudgeResult,
    JudgeView,
    ThresholdCheck,
    Verdict,
    ViewResult,
)
from fairjudge.core.vocabulary import Level
from fairjudge.validation.figures import figures, subscores
from fairjudge.validation.minimal_pairs import ITEM
from fairjudge.validation.scoresheet import VIEWS, Scoresheet, level_of
from fairjudge.validation.sensitivity import sensitivity
from fairjudge.validation.thresholds import (
    AGREEMENT,
    ALPHA,
    FAILURES,
    FEWEST_RUNS,
    MOST_NEEDED,
    failed_outright,
    over_runs,
    pair_checks,
    to_settle,
    worst,
)
from fairjudge.validation.yes_no import yes_no_checks

_FEWEST_TO_VARY = 3  # runs


def judge_result(sheet: Scoresheet, others: Sequence[Scoresheet], precision: float) -> JudgeResult:
    observed = sheet.observed
    if not any(map(sheet.items, VIEWS)):
        error = observed.error or "no run has anything that it could be asked about"
        return JudgeResult(judge=observed.judge, verdict="inconclusive", summary=f"Not judged: {error}", error=error)
    pairs = sensitivity(observed, sheet.runs)
    views = [view for view in VIEWS if sheet.items(view)]
    on_pairs = () if views == ["actions"] else tuple(pair_checks(pairs))  # a pair is an edit of code
    items = [_item(sheet, view, item, others, precision, on_pairs) for view in views for item in sheet.items(view)]
    pooled = [
        ViewResult(
            view=view,
            default=sheet.is_default(view),
            figures=figures(sheet, view, sheet.items(view), others, precision),
        )
        for view in views
    ]
    validated = [item for item in items if item.default and item.verdict != "not validated"]
    whole = (*on_pairs, *(() if validated else _unlabelled_checks(sheet, pooled)))
    deciding = [(f"{i.item} ({i.view}): ", c) for i in validated for c in i.checks if c not in on_pairs]
    deciding += [("", check) for check in whole]
    verdict = worst([*(c.outcome for _, c in deciding), "inconclusive" if observed.error or not validated else "pass"])
    reasons = [where + check.reason for where, check in deciding if check.outcome == verdict != "pass"]
    if verdict != "fail":
        reasons += dict.fromkeys(check.reason for _, check in deciding if check.outcome == "not measured")
    undecided = [check for _, check in deciding if check.outcome == verdict == "inconclusive"]
    first = next(iter(observed.scores.values()))
    runs_needed = to_settle([check for check in undecided if check not in on_pairs])
    if verdict == "inconclusive" and not validated:
        runs_needed = FEWEST_RUNS
    result = JudgeResult(
        judge=observed.judge,
        verdict=verdict,
        summary="",
        reasons=tuple(reasons),
        runs_needed=runs_needed,
        error=observed.error,
        model=first.model,
        mode=first.mode or None,
        temperature=first.temperature or None,
        repeats=sheet.repeats,
        assisted=sheet.assisted,
        sliced=sheet.sliced,
        checklists=first.checklists,
        runs=len(observed.scores),
        labels=sheet.labels.source,
        precision=precision,
        checks=whole,
        items=tuple(items),
        pooled=tuple(pooled),
        subscores=tuple(found for view in views for found in subscores(sheet, view)),
        sensitivity=pairs,
    )
    return replace(result, summary=" ".join(_summary(result, validated, undecided, on_pairs)))


def _item(
    sheet: Scoresheet,
    view: JudgeView,
    item: str,
    others: Sequence[Scoresheet],
    precision: float,
    on_pairs: Sequence[ThresholdCheck],
) -> ItemResult:
    found = figures(sheet, view, [item], others, precision)
    asked = ~np.isnan(sheet.each(view, [item], lambda score: len(score.draws)))
    labels = sheet.truth(view, [item])[asked]
    labels = labels[~np.isnan(labels)]
    usable = len(set(labels)) > 1
    checks = [
        *_never_varies(sheet, [(view, item)]),
        *yes_no_checks(found.yes_no, len(labels), required=usable),
        over_runs(AGREEMENT, found.labels, required=usable),
        over_runs(ALPHA, found.alpha, required=usable),
        over_runs(FAILURES, found.failure_rate),
    ]
    if (view, item) == (sheet.default_view(Level.CODE), ITEM):
        checks += on_pairs
    verdict = worst(check.outcome for check in checks)
    reason = next(check.reason for check in checks if check.outcome == verdict) if usable else ""
    undecided = [check for check in checks if check.outcome == verdict == "inconclusive" and check not in on_pairs]
    return ItemResult(
        view=view,
        level=level_of(view).value,
        item=item,
        default=sheet.is_default(view),
        verdict=verdict if usable else "not validated",
        reason=reason or ("Its labels are all the same." if len(labels) else "It has no labels."),
        runs_needed=to_settle(undecided) if usable else None,
        checks=tuple(checks),
        figures=found,
    )


def _never_varies(sheet: Scoresheet, cells: Sequence[tuple[JudgeView, str]]) -> Iterator[ThresholdCheck]:
    """Yield a judge that always says 3 has a CV of 0 and no correlation, so no interval would catch it."""
    draws = [sheet.draws(view, [item]) for view, item in cells]
    scores = [np.unique(each[~np.isnan(each)]) for each in draws]
    scored = max(int((~np.isnan(each)).any(axis=(1, 2)).sum()) for each in draws)
    if not scored:
        yield failed_outright("scores", "The judge gave no valid score.", 0)
    elif scored >= _FEWEST_TO_VARY and all(len(each) <= 1 for each in scores):
        always = f": they are always {scores[0][0]:g}" if len(cells) == 1 else " from run to run"
        yield failed_outright("spread", f"The scores never vary{always}.", scored)


def _unlabelled_checks(sheet: Scoresheet, pooled: Sequence[ViewResult]) -> Iterator[ThresholdCheck]:
    """Yield the checks that need no labels. With no labels a judge cannot pass, but it can still fail."""
    default = [each for each in pooled if each.default]
    labelled = any(not np.isnan(sheet.truth(each.view, sheet.items(each.view))).all() for each in default)
    for check in _never_varies(sheet, [(each.view, item) for each in default for item in sheet.items(each.view)]):
        if not (labelled and check.measure == "spread"):  # labels that are all the same excuse scores that are
            yield check
    for each in default:
        for check in (over_runs(ALPHA, each.figures.alpha), over_runs(FAILURES, each.figures.failure_rate)):
            yield replace(check, reason=f"All items ({each.view}): {check.reason}")


def _summary(
    result: JudgeResult,
    validated: Sequence[ItemResult],
    undecided: Sequence[ThresholdCheck],
    on_pairs: Sequence[ThresholdCheck],
) -> Iterator[str]:
    def listed(verdict: Verdict) -> str:
        return ", ".join(f"{item.item} ({item.view})" for item in validated if item.verdict == verdict)

    if result.verdict == "pass":
        yield f"It can be trusted on {listed('pass')}."
        if any(check.outcome != "pass" for check in on_pairs):
            yield "That rests on labels and repeats: too few minimal pairs were scored to show how it takes an edit."
    elif result.verdict == "fail":
        yield f"Do not trust it on {listed('fail')}." if listed("fail") else f"Do not trust it. {result.reasons[0]}"
    elif result.error:
        yield f"It stopped early, with {result.runs} of the runs scored: {result.error.rstrip('.')}."
    elif not validated:
        yield f"Nothing here shows whether it is right: that takes labels which vary, on {FEWEST_RUNS} runs or more."
    else:
        yield f"The evidence does not settle {listed('inconclusive') or 'the minimal pairs'}."
        yield _what_it_takes(result.runs_needed, undecided, on_pairs)
    if result.verdict != "pass" and listed("pass"):
        yield f"It passes on {listed('pass')}."
    if validated and (rest := sum(item.default for item in result.items) - len(validated)):
        yield f"Its other items ({rest}) are not validated."


def _what_it_takes(runs: int | None, undecided: Sequence[ThresholdCheck], on_pairs: Sequence[ThresholdCheck]) -> str:
    pairs = to_settle([check for check in undecided if check in on_pairs])
    needs = {"labelled runs": runs, "pairs (--pairs)": pairs}
    wanted = [f"{'at least' if n >= MOST_NEEDED else 'about'} {n} {unit}" for unit, n in needs.items() if n]
    return f"That should take {' and '.join(wanted)}." if wanted else "A check lacks data, as its reason says."
