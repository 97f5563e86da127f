"""What `fairjudge gate` leaves for CI: one summary of both verdicts, and the flags as SARIF."""

from collections.abc import Sequence
from pathlib import Path

from fairjudge.analysis.comparison.decision import Compared
from fairjudge.analysis.review import review
from fairjudge.core.corrections_file import read_corrections
from fairjudge.report.comparison.text import as_markdown
from fairjudge.report.corrected import corrected_records
from fairjudge.report.exports import SUMMARY, replacing
from fairjudge.report.manifest import finished_checks
from fairjudge.report.sarif import flags_as_sarif
from fairjudge.store import Store

SARIF = "flags.sarif"


def write_gate_files(
    out: Path,
    tree: Path,
    corrections: Sequence[Path],
    found: Compared | None,
    skipped: str | None,
    *,
    passed: bool,
) -> None:
    """Write both files into `out`, from the results in `out/head` of the commit that was copied to `tree`."""
    fail_on = finished_checks(out / "head") or ()
    with Store(out / "head") as store, replacing(out / SARIF) as file:
        reviews = (review(record, fail_on) for record in corrected_records(store, read_corrections(corrections)))
        file.write(flags_as_sarif(reviews, tree) + "\n")
    parts = [
        f"# The fairness gate {'passed' if passed else 'failed'}\n",
        as_markdown(found) if found else skipped and f"{skipped}\n",
        (out / "head" / SUMMARY).read_text(encoding="utf-8"),
    ]
    with replacing(out / SUMMARY) as file:
        file.write("\n".join(filter(None, parts)))
