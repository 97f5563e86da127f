"""What the page says of each judge: how it scored these runs, and what its validation found."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from fairjudge.analysis.agreement import Pairs, gaps
from fairjudge.analysis.study_asked import asked_question
from fairjudge.core.credentials import Masker
from fairjudge.core.errors import InputError
from fairjudge.core.record import Record
from fairjudge.core.score_facts import ScoreFacts
from fairjudge.core.text import read_text


@dataclass(frozen=True, kw_only=True)
class ValidationFiles:
    """What `validate` left in the folder."""

    judges: list[Any] | None = None  # None where there is no validation.json
    flags: list[dict[str, str]] = field(default_factory=list)  # the rows of flag_precision.csv
    error: str | None = None


def read_validation(folder: Path) -> ValidationFiles:
    """Read a validation file.

    A file that cannot be read is reported in the page, so that it does not cost the report of the runs.
    """
    path, precision = folder / "validation.json", folder / "flag_precision.csv"
    if not (path.exists() or precision.exists()):
        return ValidationFiles()
    import csv

    from fairjudge.analysis.validation_results import JudgeResult

    try:
        judges = TypeAdapter(list[JudgeResult]).validate_json(read_text(path)) if path.exists() else None
        flags = list(csv.DictReader(read_text(precision).splitlines())) if precision.exists() else []
    except ValidationError as error:
        first = error.errors()[0]
        place = f" at {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
        return ValidationFiles(error=f"{path}: not what `fairjudge validate` writes: {first['msg']}{place}")
    except (InputError, csv.Error) as error:
        return ValidationFiles(error=str(error))
    masked = Masker().value(judges)  # the first release quoted code in pairs as it was
    return ValidationFiles(judges=masked, flags=[row for row in flags if "flag" in row and None not in row])


@dataclass
class _JudgeTotals:
    """One judge over the runs."""

    settings: ScoreFacts  # with no readings
    counts: Counter[str] = field(default_factory=Counter)
    items: dict[tuple[str, str], str | None] = field(default_factory=dict)  # level and item, to its caveat
    validated: dict[tuple[str, str], str | None] = field(default_factory=dict)  # the same, to the bundled verdict
    questions: dict[str, str] = field(default_factory=dict)  # each yes/no item's wording; these are not in `items`
    pairs: Pairs = field(default_factory=Pairs)
    # For each item, how many runs have each reasoning score and code score, to the nearest level.
    levels: defaultdict[str, Counter[tuple[int, int]]] = field(default_factory=lambda: defaultdict(Counter))


class Judges:
    def __init__(self) -> None:
        self._totals: dict[str, _JudgeTotals] = {}

    @property
    def names(self) -> list[str]:
        """Return the judges' names, in the order of `described`."""
        return sorted(self._totals)

    @property
    def questions(self) -> list[str]:
        """Return the names of the yes/no questions that the judges were asked."""
        return [asked_question(name, item) for name in self.names for item in self._totals[name].questions]

    def add(self, record: Record) -> None:
        for scores in record.scores:
            totals = self._totals.setdefault(scores.judge, _JudgeTotals(replace(scores, readings={})))
            readings = scores.readings.values()
            totals.counts.update(
                runs=1,
                samples=len(scores.draws),
                failures=len(scores.failures),
                partial=int(any(reading.partial for reading in readings)),
                assisted=int(any(reading.assisted for reading in readings)),
                same_family=int(bool(scores.same_family)),
            )
            for reading in readings:
                totals.questions |= {i.item: i.actions.title for i in reading.items if i.actions and i.is_yes_no}
                for item in (item for item in reading.items if not item.is_yes_no):
                    key = (reading.level.value, item.item)
                    totals.items[key] = totals.items.get(key) or item.caveat
                    totals.validated[key] = totals.validated.get(key) or item.validated
        for gap in gaps(record):
            self._totals[gap.judge].pairs.add(gap)
            if gap.code is not None and gap.reasoning is not None:
                self._totals[gap.judge].levels[gap.item][int(gap.reasoning + 0.5), int(gap.code + 0.5)] += 1

    def described(self, validated: ValidationFiles) -> list[dict[str, Any]]:
        """Return each judge. An item's `verdict` is of its level; `paired_verdicts` are of code and reasoning."""
        judges: list[dict[str, Any]] = [
            {
                "name": name,
                "model": totals.settings.model,
                "mode": totals.settings.mode,
                "temperature": totals.settings.temperature,
                "checklists": totals.settings.checklists,
                "trust": totals.settings.trust,
                **totals.counts,
                "items": [
                    {"level": level, "item": item, "caveat": why, "validated": totals.validated[level, item]}
                    for (level, item), why in totals.items.items()
                ],
                "questions": [
                    {"name": asked_question(name, item), "item": item, "title": title}
                    for item, title in totals.questions.items()
                ],
                "correlations": totals.pairs.correlations(),
                "pairs": {
                    item: [(*scores, runs) for scores, runs in own.items()] for item, own in totals.levels.items()
                },
            }
            for name, totals in sorted(self._totals.items())
        ]
        for judge in judges:
            for each in judge["items"]:
                each["verdict"] = _item_verdict(judge, validated, [each["level"]], each["item"])
            for each in judge["questions"]:
                each["verdict"] = _item_verdict(judge | {"trust": None}, validated, ["actions"], each["item"])
            both = ("code", "reasoning")
            judge["paired_verdicts"] = {item: _item_verdict(judge, validated, both, item) for item in judge["pairs"]}
        return judges


def _item_verdict(judge: dict[str, Any], validated: ValidationFiles, levels: Sequence[str], item: str) -> str:
    """Return what validation says of a described judge's item: "weak" if it failed at any of the levels, else the
    least sure verdict. A validation in this folder outranks the one that comes with fairjudge.
    """
    result = next((each for each in validated.judges or () if each.judge == judge["name"]), None)
    verdicts = set()
    for level in levels:
        view = f"code, {'assisted' if judge['assisted'] else 'unassisted'}" if level == "code" else level
        own = (each.verdict for each in (result.items if result else ()) if (each.view, each.item) == (view, item))
        verdict = next(own, "not validated")
        for each in judge["items"]:
            if verdict == "not validated" and (each["level"], each["item"]) == (level, item):
                verdict = "fail" if each["caveat"] else each["validated"] or verdict
        if verdict == "fail":
            return "weak"
        verdicts.add(verdict)
    if result is None and judge["trust"] and not any(each["validated"] for each in judge["items"]):
        return "no known weakness"  # these scores were stored without a verdict for each item
    return next((verdict for verdict in ("not validated", "inconclusive") if verdict in verdicts), "pass")
