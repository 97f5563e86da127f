"""A judge's verdict stands when a later validation, in the same folder, asks another judge about other runs."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from fairjudge.analysis.validation_results import JudgeResult
from fairjudge.pipeline.validation_sources import SCORED
from fairjudge.report.exports import replacing
from fairjudge.report.validation_files import VERDICTS
from fairjudge.store.codec import decode, encode
from fairjudge.validation.labels import Labels

_KEPT = Path(SCORED, "verdicts.json")  # unlike validation.json, it outlasts a command that fails
_OTHER_RUNS = "Its verdict is from an earlier command, on other runs or labels, so it is not ranked with the others."


def earlier_verdicts(folder: Path) -> list[JudgeResult]:
    """Return the results of the last validation that asked judges in this folder."""
    for name in (_KEPT, VERDICTS):
        with suppress(OSError, ValueError):
            return decode((folder / name).read_bytes(), list[JudgeResult])
    return []


def keep_verdicts(folder: Path, judged: Sequence[JudgeResult]) -> None:
    if judged and (folder / SCORED).is_dir():
        with replacing(folder / _KEPT) as file:
            file.write(encode(judged))


def standing(
    earlier: Sequence[JudgeResult], runs_now: dict[str, int], asked: Collection[str], labels: Labels
) -> list[JudgeResult]:
    """Return the earlier results of the judges that were not asked now, and whose runs or labels are now left out."""
    return [
        replace(each, rank=None, ranking=None, warnings=tuple(dict.fromkeys([_OTHER_RUNS, *each.warnings])))
        for each in earlier
        if each.judge not in asked and (each.runs > runs_now.get(each.judge, 0) or (each.labels and not labels.source))
    ]
