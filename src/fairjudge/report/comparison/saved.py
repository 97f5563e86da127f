"""A comparison as JSON, and as `comparison.json`, from which the report in B's folder shows it."""

from pathlib import Path

from pydantic_core import to_json

from fairjudge.analysis.comparison.decision import Compared
from fairjudge.report.comparison.wording import HEADINGS, KEY, fault_of, headline, method, remarks, table_of
from fairjudge.report.exports import COMPARISON, replacing
from fairjudge.report.out_folder import check_ours
from fairjudge.store import write_lock


def as_json(found: Compared) -> str:
    return to_json(found, indent=1).decode()


def save_for_report(found: Compared, folder: Path) -> None:
    """Write the `ComparisonData` of page_data.d.ts. The next `score` into the folder removes it."""
    data = {
        "fairjudge_comparison": 1,
        "verdict": found.verdict,
        "sides": found.sides,
        "headline": headline(found),
        "method": method(found),
        "table": table_of(found),
        "key": KEY,
        "measures": found.measures,
        "remarks": list(remarks(found)),
        "headings": HEADINGS,
        "changes": [vars(change) | {"fault": fault_of(change), "mismatch": None} for change in found.changes],
        "unpaired": found.unpaired,
    }
    with write_lock(folder):
        check_ours(folder / COMPARISON)
        with replacing(folder / COMPARISON) as file:
            file.write(to_json(data).decode() + "\n")
