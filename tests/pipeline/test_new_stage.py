"""The stage that docs/extending.md gives as its example, dropped into the package as one file."""

import re
import sys
from pathlib import Path

import pytest

from fairjudge.pipeline import stages

EXAMPLE = re.search(
    r"```python\n(.*?STAGE = .*?)```", (Path(__file__).parents[2] / "docs/extending.md").read_text(), re.S
)[1]


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setattr(stages, "__path__", [*stages.__path__, str(tmp_path)])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        sys.modules.pop(f"{stages.__name__}.size", None)
        stages.registry.cache_clear()

    yield lambda text: ((tmp_path / "size.py").write_text(text), forget())
    forget()


def test_it_is_computed_stored_reported_and_redone_for_a_new_version(install, cli, runs, out, rows):
    def score(text, *more, path=runs):
        install(text)
        return cli("score", path, "--out", out, "--judge", "none", "--claims", "rules", *more)[1]

    score(EXAMPLE)
    sizes = [{"lines": len((runs / row["run"] / "train.py").read_text().splitlines())} for row in rows()]
    assert [row["evidence"]["size"] for row in rows()] == sizes and "claims: 0 runs" in score(EXAMPLE, "--dry-run")

    newer = EXAMPLE.replace('version="1"', 'version="2"')
    assert "claims: 3 runs" in score(newer, "--dry-run")
    score(newer.replace("return Size(", "return 1 / 0, Size("), path=runs / "sound")
    *others, sound = rows()
    assert sound["failure_kinds"] == {"size": "internal"} and "ZeroDivisionError" in sound["missing"]["size"]
    assert all(row["outdated"] == ["size"] and row["evidence"]["size"] for row in others)

    score(newer.replace("lines: int", "count: int").replace("lines=", "count="), path=runs / "sound")
    assert [row["failure_kinds"] for row in rows()] == [{"size": "outdated"}, {"size": "outdated"}, {}]
