from pathlib import Path

import pytest
from readers.builders import FINAL, PLAN, chat, make, read_all, read_one, texts, write

from fairjudge.core.errors import InputError
from fairjudge.core.run import Unreadable
from fairjudge.readers import find_sources

LOG = chat(write())
HELPER = "import pandas as pd\nprint(pd.read_csv('runs.csv'))\n"


def tree(root, names):
    """Files whose content follows from their name."""

    def content(name):
        if name.endswith(".py"):
            return HELPER if "plot" in name or "util" in name else FINAL
        if name.endswith(".json"):
            return "{oops" if "bad" in name else {"lr": 1} if "config" in name else LOG
        return "[goal]\n" if name.endswith(".toml") else PLAN

    return make(root, {name: content(name) for name in names.split()})


@pytest.mark.parametrize(
    ("files", "runs"),
    [
        ("train.py", "top"),
        ("log.md report.md", "top"),
        ("train.py util.py notes.md fair/metrics.py tests/test_a.py README.md", "top"),
        ("log.md src/train.py", "top"),
        ("code/train.py logs/agent.log", "top"),
        ("workspace/train.py logs/x1.json", "top"),
        ("train.py log.md tried/old.py tried/notes.md", "top"),
        ("run.json main.py pkg/a.py pkg/notes.md other/b.py configs/run.json", "top"),
        ("x1.json claude_code/train.py", "top"),
        ("train.py log.md bad-output.json", "top"),
        ("README.md requirements.txt plot.py notes.md a/run.json b/run.json", "a b"),
        ("README.md plot.py a/train.py b/train.py", "a b"),
        ("plot.py a/train.py", "a"),
        ("a/train.py a/log.md b/log.md code/train.py test/train.py test/log.md", "a b code test"),
        ("scripts/plot.py logs/slurm.log docs/guide.md runs/a/run.json", "a"),
        ("a/run.json data/adult/notes.txt adult/train.csv adult/info.txt labels/how.md tasks/t/train.py", "a"),
        ("a/run.json t/task.toml t/workspace/train.py t/workspace/prompt.md b/task.toml b/train.py", "a b"),
        ("a/run.json env/pyvenv.cfg env/lib/x.py .git/hook.py out/fairjudge.sqlite out/report.md", "a"),
        ("t/task.toml t/data/starter.py t/workspace/train.py", ""),
        ("t/task.toml t/data/starter.py t/workspace/train.py t/workspace/util.py", "workspace"),
        ("x2.json x10.json config.json", "x2 x10"),
        ("x1.json a/train.py a/log.md b/run.json", "x1 a b"),
        ("logs/a/x.json logs/b/x.json results/c/train.py results/d/train.py", "a b"),
        ("outputs/c/train.py outputs/d/train.py", "c d"),
        ("a.py a.md b.py b.md c.py", "a b c"),
        ("a.md b.md README.md", "a b"),
        ("model/task/1/env_log/trace.json model/task/1/env_log/traces/step_0_files/train.py", "1"),
        ("x1.json bad.json", "x1 bad"),
        ("a/run.json b/bad.json", "a b"),
        ("README.md requirements.txt config.json", ""),
    ],
)
def test_what_is_a_run(tmp_path, files, runs):
    assert [source.name for source in find_sources([tree(tmp_path / "top", files)])] == runs.split()


def test_a_missing_path_is_an_error_before_any_work(tmp_path):
    with pytest.raises(InputError, match="nowhere: no such"):
        find_sources([tmp_path, tmp_path / "nowhere"])


def test_overlapping_paths_give_each_run_once(tmp_path):
    tree(tmp_path, "a/run.json a/train.py b/x.json c/train.py c/src/util.py c/log.md")
    parts = [tmp_path / name for name in ("a/train.py", "a/run.json", "c/src", "b/x.json", "", "b", "b/../a")]
    assert sorted(run.id for run in read_all(*parts)) == sorted(run.id for run in read_all(tmp_path))


def test_an_id_depends_on_the_place_alone(tmp_path, monkeypatch):
    (before,) = read_all(tree(tmp_path, "day/x1.json"))
    tree(tmp_path, "day/x0.json next/x1.json")
    monkeypatch.chdir(tmp_path / "day")
    ids = [run.id for run in read_all(Path(".."))]
    assert ids[1] == before.id == read_all(Path("x1.json"))[0].id and len(set(ids)) == 3


@pytest.mark.parametrize("pattern", ["*/failed/*", "failed", "failed/*", "b"])
def test_exclude(tmp_path, monkeypatch, pattern):
    monkeypatch.chdir(tree(tmp_path, "a/run.json failed/b/run.json"))
    assert [source.name for source in find_sources([Path()], [pattern])] == ["a"]


def test_one_bad_run_does_not_stop_the_others(tmp_path):
    runs = read_all(make(tmp_path, {"a/run.json": "{nope", "a/train.py": FINAL, "b/run.json": LOG}))
    assert [isinstance(run, Unreadable) for run in runs] == [True, False]


def test_links_in_a_run_lead_nowhere_outside_it(tmp_path):
    make(
        tmp_path,
        {"run/run.json": chat(), "run/real.py": FINAL, "out/secret.py": "key", "out/s.csv": "id", "out/run.json": LOG},
    )
    for name, target in {
        "train.py": "../out/secret.py",
        "lib": "../out",
        "submission.csv": "../out/s.csv",
        "loop": ".",
        "same.py": "real.py",
    }.items():
        (tmp_path / "run" / name).symlink_to(target)
    run = read_one(tmp_path, {}, "run")
    assert (sorted(run.files), run.submission) == (["real.py", "same.py"], None)
    assert run.notes[0] == "train.py was not read: it is not a regular file inside the run"


def test_a_folder_of_runs_may_be_made_of_links(tmp_path):
    tree(tmp_path, "store/a/run.json picked/README.md")
    (tmp_path / "picked/first").symlink_to(tmp_path / "store/a")
    (tmp_path / "picked/up").symlink_to(tmp_path)
    assert [run.name for run in read_all(tmp_path / "picked")] == ["first"]


def test_a_named_log_takes_from_disk_only_what_it_names(tmp_path):
    assert (
        read_one(tmp_path, {"x.json": LOG, "other/train.py": "no", "unrelated.py": "no"}, "x.json").files["train.py"]
        != "no"
    )
    run = read_one(tmp_path, {"train.py": "import fair\n", "fair.py": FINAL}, "x.json")
    assert run.files == {"train.py": "import fair\n", "fair.py": FINAL}


def test_a_named_script_brings_its_imports_and_has_no_log(tmp_path):
    run = read_one(
        tmp_path, {"go.py": "from lib import fair\n", "lib/fair.py": FINAL, "b.py": "", "log.md": PLAN}, "go.py"
    )
    assert (run.name, run.script, sorted(run.files), run.steps, run.finished) == (
        "go",
        "go.py",
        ["go.py", "lib/fair.py"],
        (),
        None,
    )


def test_a_plain_folder(tmp_path):
    files = {
        "main.py": "import fair\n",
        "fair.py": FINAL,
        "log.md": PLAN,
        "task.md": "Be fair.",
        "stdout.txt": "0.5",
        "README.md": "How to",
        "submission.csv": "",
    }
    run = read_one(tmp_path, files | {"requirements.txt": "fairlearn", "data/about.txt": "Census"})
    assert (run.script, run.submission) == ("main.py", str(tmp_path / "submission.csv"))
    assert (texts(run, "task"), texts(run, "agent"), texts(run, "output")) == (["Be fair."], [PLAN, "How to"], ["0.5"])
