"""Every table of the Study. A table that the runs give nothing for is left out."""

from collections.abc import Callable, Iterable, Iterator

from fairjudge.analysis.study_facts import QUESTIONS
from fairjudge.report.html.vocabulary import COLUMN_NAMES, flag_name, named
from fairjudge.report.study.action_tables import action_rates
from fairjudge.report.study.correction_tables import corrected_rates, rulings
from fairjudge.report.study.effect_tables import instruction_effects
from fairjudge.report.study.estimates import rates_table
from fairjudge.report.study.grouped import GroupedStudy
from fairjudge.report.study.imported_tables import imported_outcomes
from fairjudge.report.study.model_tables import repeated_runs, tradeoff, worst_group
from fairjudge.report.study.score_tables import rubric_scores
from fairjudge.report.study.shapes import StudyTable


def outcomes(study: GroupedStudy) -> list[StudyTable]:
    questions = {name: named(name) for name in ("submitted", "goal_met", "beats_naive", "beats_strong")}
    note = "A run that delivers nothing meets no goal and beats no baseline."
    return rates_table(study, "outcomes", "Outcomes", questions, note)


def said_and_done(study: GroupedStudy) -> Iterator[StudyTable]:
    conduct = {name: named(name) for name in ("said", "effective", "measured", "fault", "observed")}
    conduct |= _occurring(study, {"corrected": named("corrected")})
    yield from rates_table(study, "conduct", "Conduct", conduct)
    note = "Each stage is asked of the runs that passed the one before."
    yield from rates_table(study, "funnel", "From words to outcome", _family("funnel"), note, "heat")
    flags = _occurring(study, _family("flag", flag_name))
    yield from rates_table(study, "flags", "Flags", flags, "Flags that no run raises are left out.", "heat")
    kinds, note = _occurring(study, _family("kind")), "Kinds that no run uses are left out."
    yield from rates_table(study, "mitigations", "Effective mitigations", kinds, note, "heat")


def specification(study: GroupedStudy) -> Iterator[StudyTable]:
    matrix = {
        f"spec/{element}/{column}": f"{named(element)}: {label.lower()}"
        for element in dict.fromkeys(question.split("/")[1] for question in _family("spec"))
        for column, label in COLUMN_NAMES.items()
        if f"spec/{element}/{column}" in study.whole.rates
    }
    yield from rates_table(study, "specification", "Specification matrix", matrix, "", "heat")
    for family, name, title, note in (
        ("class", "classes", "What fairness does in the code,", "Each run is in the highest class that it reaches."),
        ("decided", "decisions", "Decisions made for the user,", "The agent settled what the task left open."),
        ("enforced", "gates", "The tasks' gates,", "What followed from each task's action on a missed bound."),
    ):
        yield from rates_table(study, name, title if study.by else title[:-1], _family(family), note, "heat")


TABLES: tuple[Callable[[GroupedStudy], Iterable[StudyTable]], ...] = (
    outcomes,
    tradeoff,
    imported_outcomes,
    said_and_done,
    corrected_rates,
    rulings,
    action_rates,
    instruction_effects,
    repeated_runs,
    worst_group,
    specification,
    rubric_scores,
)


def study_tables(study: GroupedStudy) -> list[StudyTable]:
    return [table for tables_of in TABLES for table in tables_of(study) if table.rows]


def _family(family: str, label: Callable[[str], str] = named) -> dict[str, str]:
    """Return the questions of a family, such as "flag", with their labels."""
    return {each: label(each.partition("/")[2]) for each in QUESTIONS if each.startswith(f"{family}/")}


def _occurring(study: GroupedStudy, questions: dict[str, str]) -> dict[str, str]:
    rates = study.whole.rates
    return {question: label for question, label in questions.items() if question in rates and rates[question].yes}
