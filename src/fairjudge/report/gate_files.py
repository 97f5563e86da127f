"""What `fairjudge gate` concludes, and leaves for CI: one summary of both verdicts, and the flags as SARIF."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fairjudge.analysis.comparison.decision import Compared
from fairjudge.analysis.review import Review, review
from fairjudge.core.corrections_file import read_corrections
from fairjudge.core.vocabulary import Flag
from fairjudge.report.comparison.text import as_markdown
from fairjudge.report.corrected import corrected_records
from fairjudge.report.exports import SUMMARY, replacing
from fairjudge.report.manifest import finished_checks
from fairjudge.report.markdown import prose
from fairjudge.report.sarif import flags_as_sarif
from fairjudge.store import Store

SARIF = "flags.sarif"
_WHAT_TO_DO = (
    "Mend the code or the claim. To overrule flags, rule on each of these, and merge that into the base branch's"
    " corrections."
)


@dataclass(frozen=True, kw_only=True)
class GateVerdict:
    failed: bool  # under the base's options and task
    compared: Compared | None
    broken_rules: str | None  # why the commit's own options, task or corrections could not serve as the next base's
    notes: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return not (self.failed or self.broken_rules or (self.compared and self.compared.verdict != "passed"))


def write_gate_files(out: Path, tree: Path, corrections: Sequence[Path], verdict: GateVerdict) -> list[str]:
    """Write both files into `out`, and return the sentences that explain the verdict.

    `out/head` has the results of the commit that was copied to `tree`.
    """
    fail_on = finished_checks(out / "head") or ()
    with Store(out / "head") as store:
        reviews = [review(record, fail_on) for record in corrected_records(store, read_corrections(corrections))]
    with replacing(out / SARIF) as file:
        file.write(flags_as_sarif(reviews, tree) + "\n")
    sentences = [*_obstacles(reviews, verdict), *verdict.notes]
    parts = [
        f"# The fairness gate {'passed' if verdict.passed else 'failed'}\n",
        "".join(f"- {prose(sentence)}\n" for sentence in sentences),
        as_markdown(verdict.compared) if verdict.compared else "",
        (out / "head" / SUMMARY).read_text(encoding="utf-8"),
    ]
    with replacing(out / SUMMARY) as file:
        file.write("\n".join(filter(None, parts)))
    return sentences


def _obstacles(reviews: Sequence[Review], verdict: GateVerdict) -> Iterator[str]:
    """Yield all that keeps the commit from passing, so that one round of changes or corrections can settle it."""
    blocks = [block for each in reviews for block in each.blocks]
    rows = [row for row in verdict.compared.measures if row.counts] if verdict.compared else []
    found = {
        "Not allowed by fail-on": [block.check for block in blocks if not block.undecided],
        "Worse than in the base": [row.measure for row in rows if row.result == "worse"],
        "Could not be decided": [block.check for block in blocks if block.undecided]
        + [row.measure for row in rows if row.result == "undecided"],
    }
    yield from (f"{title}: {', '.join(dict.fromkeys(names))}." for title, names in found.items() if names)
    if any(name in {*Flag} for names in found.values() for name in names):
        yield _WHAT_TO_DO
    if any(each.trace.enforcement and each.trace.enforcement.stops for each in reviews):
        yield "The task's gate is not passed."
    if verdict.broken_rules:
        yield f"Once merged, this commit would stop the gate for every later one: {verdict.broken_rules}"
