"""The built package, installed outside the checkout. Its dependencies are those of the running Python."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fairjudge.claims.reader.base_model import find_base_model

ROOT = Path(__file__).parents[2]
TOP_LEVEL = ("analysis", "judge", "linters", "prompts", "rubrics")


def files_in(folder):
    return {
        Path(place, name).relative_to(folder) for place, _, names in os.walk(folder, followlinks=True) for name in names
    }


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A copy of the sources, since a build leaves files behind, and the folder that their wheel is installed in."""
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name in ("src", *TOP_LEVEL):
        ignored = shutil.ignore_patterns("__pycache__", "*.egg-info", ".*")
        shutil.copytree(ROOT / name, source / name, symlinks=True, ignore=ignored)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *offline, "--target", site, source], check=True)
    return source, site


def test_the_wheel_holds_every_file_that_the_program_reads(built):
    source, site = built
    left_out = files_in(source / "src/fairjudge") - files_in(site / "fairjudge")
    assert {path for path in left_out if not path.name.endswith(".d.ts")} == set()


def test_the_installed_command_scores_a_bundled_run(built, tmp_path):
    _, site = built
    find_base_model()  # so that it is in the cache

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(site), "HF_HUB_OFFLINE": "1"}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert run(sys.executable, "-c", "import fairjudge.judge as j; print(j.__file__)").startswith(str(site))
    bundled = site / "fairjudge/demo/runs/said-not-done"
    run(site / "bin/fairjudge", "score", bundled, "--judge", "none", "--out", "results")
    row = json.loads((tmp_path / "results/runs.jsonl").read_text())
    assert "said_not_done" in row["flags"]
    assert (tmp_path / "results/report.html").is_file()
