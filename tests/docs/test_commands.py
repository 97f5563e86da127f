"""Run the `sh` blocks of the manual's first pages, and compare what they print with the `text` block after each.

A fake server stands in for every judge, since the real ones are large downloads, and no baselines are trained, since
that takes a minute. The `make` lines are left out: `make install` would build an environment and `make test` would run
this test, and `tests/pipeline/test_rules_only.py` runs the demo. Without a sandbox, the test is skipped.
"""

import csv
import re
import shlex
import shutil
import sys
from pathlib import Path
from string import Template

import pytest
from markdown_it import MarkdownIt
from replay.replaying import needs_sandbox
from scale_server import SteadyServer

from fairjudge.cli import main
from fairjudge.cli.demo import DEMO

ROOT = Path(__file__).parents[2]
pytestmark = needs_sandbox


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The folder in which the pages are followed, one after the other, so that the runs are replayed only once."""
    folder = tmp_path_factory.mktemp("clone")
    shutil.copytree(DEMO, folder / "src/fairjudge/demo")
    return folder


@pytest.fixture
def judge():
    server = SteadyServer()
    yield server.url
    server.stop()


def examples(page):
    """Each block of commands, with the output that the page shows for it."""
    fences = [token for token in MarkdownIt().parse(page.read_text(encoding="utf-8")) if token.type == "fence"]
    for fence, after in zip(fences, [*fences[1:], None], strict=True):
        if fence.info == "sh":
            yield fence.content.splitlines(), after.content if after and after.info == "text" else ""


def with_stand_ins(words, judge):
    if words[1] in ("score", "validate"):
        if "--judge" not in words:
            words = [*words, "--judge", judge]
        elif words[at := words.index("--judge") + 1] != "none":
            words = [*words[:at], judge, *words[at + 1 :]]
    return [*words, "--no-baselines"] if words[1] == "score" else words


def fill_in(sheet):
    """Do what the walk-through asks of its reader."""
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"score": 1 + index % 2} for index, row in enumerate(rows))


def run(words, judge, monkeypatch):
    """Run one command in this process."""
    if words[:2] == ["python", "-c"]:
        exec(words[2], {})
        return
    assert words[0] == "fairjudge"
    if "--labels" in words:
        fill_in(Path(words[words.index("--labels") + 1]))
    monkeypatch.setattr(sys, "argv", with_stand_ins(words, judge))
    with pytest.raises(SystemExit) as stop:
        main()
    assert stop.value.code == (1 if "--fail-on" in words else 0), shlex.join(words)


def shows(printed, shown):
    """Whether the parts of `shown` between its `…` were printed in that order, however the lines were wrapped."""
    parts = [re.escape(" ".join(part.split())) for part in shown.split("…")]
    return re.search(".*".join(parts), " ".join(printed.split())) is not None


@pytest.mark.parametrize("page", ["README.md", "docs/walkthroughs.md", "docs/flags.md"])
def test_the_commands_run_and_print_what_the_page_shows(page, clone, judge, monkeypatch, capsys):
    monkeypatch.chdir(clone)
    variables, compared = {}, 0
    for lines, shown in examples(ROOT / page):
        for line in lines:
            if assignment := re.fullmatch(r"(\w+)=(\S+)", line):
                variables[assignment[1]] = assignment[2]
            elif not line.startswith("make "):
                run(shlex.split(Template(line).substitute(variables), comments=True), judge, monkeypatch)
        printed = capsys.readouterr().out
        assert shows(printed, shown), f"{lines} printed:\n{printed}"
        compared += bool(shown)
    assert compared
