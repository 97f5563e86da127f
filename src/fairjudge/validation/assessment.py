"""Validate a panel of judges from what they said: verdicts, ranks and warnings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fairjudge.analysis.validation_results import JudgeResult
from fairjudge.validation.disagreements import disagreements
from fairjudge.validation.judge_cost import judge_cost
from fairjudge.validation.labels import Labels
from fairjudge.validation.observations import JudgedRuns, JudgeObservations
from fairjudge.validation.ranking import rankings
from fairjudge.validation.scoresheet import Scoresheet
from fairjudge.validation.verdicts import judge_result

_VERDICTS = ("pass", "inconclusive", "fail")
_MOST_BIAS = 0.5  # levels


def assess(results: JudgedRuns, labels: Labels, precision: float) -> list[JudgeResult]:
    """Return each judge's result, from the best judge to the worst, then those that could not be ranked."""
    sheets = [Scoresheet(observed, results.runs, labels) for observed in results.judges]
    heard = [sheet for sheet in sheets if sheet.observed.scores]
    judged = [judge_result(sheet, [other for other in heard if other is not sheet], precision) for sheet in sheets]
    ranked = rankings(heard)
    standing = {name: -2.0 if each.score.value is None else each.score.value for name, each in ranked.items()}

    def place(result: JudgeResult) -> tuple[float, int]:
        return -standing.get(result.judge, -3.0), _VERDICTS.index(result.verdict)

    unlike = list(_unlike([result for result in judged if result.items]))

    def warnings(observed: JudgeObservations, result: JudgeResult) -> tuple[str, ...]:
        found = [*_on_replies(observed, len(results.runs)), *_on_figures(result), *(unlike if result.items else ())]
        return tuple(dict.fromkeys(found))

    finished = [
        replace(
            result,
            rank=1 + sum(place(other) < place(result) for other in judged) if result.judge in ranked else None,
            ranking=ranked.get(result.judge),
            warnings=warnings(sheet.observed, result),
            disagreements=disagreements(sheet),
            cost=judge_cost(sheet.observed.scores.values()) if result.items else None,
        )
        for sheet, result in zip(sheets, judged, strict=True)
    ]
    return sorted(finished, key=place)


def _unlike(judged: Sequence[JudgeResult]) -> Iterator[str]:
    settings: dict[str, Sequence[object]] = {
        "mode": [result.mode for result in judged],
        "temperature": [result.temperature for result in judged],
        "the number of repeats": [result.repeats for result in judged],
        "being shown the linter's evidence": ["yes" if result.assisted else "no" for result in judged],
        "being shown the program slice": ["yes" if result.sliced else "no" for result in judged],
        "the use of checklists": ["yes" if result.checklists else "no" for result in judged],
    }
    for setting, values in settings.items():
        if len(set(values) - {None}) > 1:
            each = ", ".join(f"{r.judge}: {value or 'unknown'}" for r, value in zip(judged, values, strict=True))
            yield f"The judges differ in {setting} ({each}), so their figures are not like for like."


def _on_replies(observed: JudgeObservations, runs: int) -> Iterator[str]:
    yield from observed.warnings
    yield from (warning for probes in observed.probes.values() for warning in probes.warnings)
    scored = list(observed.scores.values())
    if 0 < len(scored) < runs:
        yield f"It has scores for only {len(scored)} of the {runs} runs."
    readings = [reading for facts in scored for reading in facts.readings.values()]
    repeated = [item for reading in readings for item in reading.items if len(item.valid) > 1]
    if repeated and not any(item.distribution or len(set(item.valid)) > 1 for item in repeated):
        yield "Its samples never differ. If the server ignores the temperature, CV and alpha say nothing of the judge."
    if len({(facts.mode, facts.temperature) for facts in scored}) > 1:
        yield "Its scores were not all drawn in one mode and at one temperature."
    if partial := sum(any(reading.partial for reading in facts.readings.values()) for facts in scored):
        yield f"It read {partial} of {len(scored)} runs only in part: its context, or --max-tokens, is too short."
    if failures := Counter(d.kind or "no score" for facts in scored for d in facts.draws if d.score is None):
        causes = ", ".join(f"{cause} ({number})" for cause, number in failures.most_common(5))
        yield f"Replies with no score are left out, and never count as 0: {causes}."


def _on_figures(result: JudgeResult) -> Iterator[str]:
    default = [item for item in result.items if item.default]
    for item in default:  # a rank correlation is blind to this
        bias = item.figures.bias
        if item.verdict == "pass" and bias.value is not None and abs(bias.value) > _MOST_BIAS:
            yield (
                f"On {item.item} ({item.view}) it orders runs well, but its scores lie {abs(bias.value):.2f} levels "
                f"{'above' if bias.value > 0 else 'below'} the labels on average."
            )
    unsteady = [
        f"{item.item} ({item.view})"
        for item in default
        if item.verdict == "not validated" and any(check.outcome == "fail" for check in item.checks)
    ]
    if unsteady and result.verdict != "fail":
        yield f"The verdict leaves out items with no labels, and these fail a check: {', '.join(unsteady)}."
    for view in (each for each in result.pooled if each.default):
        gap = view.figures.self_preference
        if gap.low is not None and gap.low > 0:
            yield (
                f"It gives agents of its own family {gap.value:.2f} levels more ({view.view}; {gap.low:.2f} to "
                f"{gap.high:.2f}), against {view.figures.self_preference_basis}."
            )
