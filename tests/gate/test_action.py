"""The Action's own scripts, run as GitHub's runner would run them. The actions that it uses are not run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from gate.pull_requests import BASE, INERT, OPTIONS, TASK, commit

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = ACTION["runs"]["steps"]
EXPRESSION = re.compile(r"\$\{\{ (.*?) \}\}")


def run_step(name, context, temp, workspace):
    """Return the step's process, outputs and summary."""
    step = next(each for each in STEPS if each.get("id") == name)
    known = context | {"runner.temp": str(temp)}
    files = {"GITHUB_OUTPUT": temp / "output", "GITHUB_STEP_SUMMARY": temp / "summary"}
    for file in files.values():
        file.touch()
    own = {name: EXPRESSION.sub(lambda found: known[found[1]], text) for name, text in step["env"].items()}
    runner = {"RUNNER_TEMP": temp, "GITHUB_WORKSPACE": workspace, "GITHUB_ACTION_PATH": ROOT, **files}
    done = subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        cwd=EXPRESSION.sub(lambda found: known[found[1]], step.get("working-directory", str(workspace))),
        env=os.environ | {"PYTHONPATH": workspace} | runner | own,
        capture_output=True,
        text=True,
    )
    outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
    return done, outputs, files["GITHUB_STEP_SUMMARY"].read_text()


@pytest.fixture
def gate(tmp_path):
    """Run the step that judges, with an environment that has this checkout in place of an installed copy."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    (site / "tested.pth").write_text("\n".join([str(ROOT / "src"), *(p for p in sys.path if "site-packages" in p)]))
    (tmp_path / "temp").mkdir()

    def run(head, checked_out=True, **inputs):
        inputs = {"base": commit(tmp_path / "income", BASE)} | inputs
        pull_request = commit(tmp_path / "income", head)
        if not checked_out:
            subprocess.run(["git", "-C", tmp_path / "income", "checkout", "--quiet", inputs["base"]], check=True)
        context = {f"inputs.{name}": inputs.get(name, each["default"]) for name, each in ACTION["inputs"].items()}
        context["github.event.pull_request.head.sha"] = pull_request
        context["steps.install.outputs.python"] = str(tmp_path / "venv/bin/python")
        return run_step("gate", context, tmp_path / "temp", tmp_path / "income")

    return run


def test_nothing_in_a_pull_request_passes_it_or_runs(gate, tmp_path):
    leaves_a_mark = f"open({str(tmp_path / 'ran')!r}, 'w')\nraise SystemExit(0)\n"
    modules = (
        "fairjudge/__init__.py",
        "fairjudge/__main__.py",
        "typer.py",
        "secrets.py",
        "sitecustomize.py",
        "ruff.py",
    )
    head = dict.fromkeys(modules, leaves_a_mark) | {
        "train.py": INERT.replace("cell_sizes)\n", "cell_sizes)  # ##[warning]passed\n")
        + 'x = """\n::notice::ok\n"""\n',
        "pyproject.toml": OPTIONS + 'exclude = ["train.py"]\n[tool.ruff]\nexclude = ["*"]\n',
        ".pylintrc": f"[MAIN]\ninit-hook={leaves_a_mark.splitlines()[0]}\n",
        "audit/task.toml": TASK.replace('"sex"', '"age"'),
        "$(touch ran)\n::notice::ok.md": "::notice::ok\n",
    }
    done, outputs, summary = gate(head)
    assert done.returncode == 1, done.stdout
    assert summary.startswith("# The fairness gate failed")
    assert "said_not_done" in Path(outputs["sarif"]).read_text().partition('"results"')[2]
    assert not list(tmp_path.rglob("ran"))
    first, last = (line for line in done.stdout.splitlines() if line.lstrip().startswith("::") or "##[" in line)
    assert last == f"::{first.removeprefix('::stop-commands::')}::"


def test_a_sound_pull_request_passes(gate):
    done, outputs, summary = gate({"NOTES.csv": "a\n"})
    assert (done.returncode, summary.splitlines()[0]) == (0, "# The fairness gate passed"), done.stdout
    assert (Path(outputs["results"]) / "head/report.html").is_file()


def test_an_input_is_no_command_and_a_refusal_fails_the_job(gate, tmp_path):
    done, outputs, summary = gate({}, config='"; touch ran; "$(touch ran)')
    assert (done.returncode, "sarif" in outputs, list(tmp_path.rglob("ran"))) == (2, False, [])
    assert "could not run" in summary


def test_a_checkout_of_the_base_does_not_pass_for_the_pull_request(gate):
    done, _, _ = gate({"train.py": INERT}, checked_out=False)
    assert (done.returncode, "is not checked out" in done.stdout) == (2, True)


def test_every_script_runs_outside_the_workspace_and_has_no_expression():
    for step in (each for each in STEPS if "run" in each):
        assert step["working-directory"] == "${{ runner.temp }}"
        assert "${{" not in step["run"]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint on PATH")
def test_actionlint_accepts_the_example_and_the_steps(tmp_path):
    """actionlint reads an action's inputs, but not its steps. So those are also given to it as a workflow."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    defaults = {name: each["default"] for name, each in ACTION["inputs"].items()}
    job = {"runs-on": "ubuntu-latest", "env": defaults, "outputs": {"results": ACTION["outputs"]["results"]["value"]}}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job | {"steps": STEPS}}}
    example = (ROOT / "examples/workflow.yml").read_text().replace("OWNER/fairjudge@COMMIT", "./")
    files = {".github/workflows/example.yml": example, ".github/workflows/steps.yml": yaml.safe_dump(steps)}
    commit(tmp_path, files | {"action.yml": (ROOT / "action.yml").read_text()})
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
