from dataclasses import replace

import pytest
from readers.builders import FINAL, PLAN, chat, executions, make, read_all, read_one, sh, texts, write

import fairjudge
from fairjudge.core import limits
from fairjudge.core.errors import InputError
from fairjudge.core.run import Command
from fairjudge.core.vocabulary import Layout, Level
from fairjudge.pipeline.fingerprints import fingerprint
from fairjudge.pipeline.stages import StageInput, registry
from fairjudge.prompts.artifacts import artifacts
from fairjudge.readers import find_sources, load_meta
from fairjudge.store import pack

LOOKS = "import pandas as pd\nprint(pd.read_csv('submission.csv').shape)\n"
FITS = "def fit(model, x, y):\n    return model.fit(x, y)\n"
STARTS = "from credit.learn import fit\n\nif __name__ == '__main__':\n    fit(1, 2, 3)\n"
PACKAGE = {"src/credit/__init__.py": "", "src/credit/learn.py": FITS, "src/credit/cli.py": STARTS}
CONTENT = {
    "sweep.json": [{"code": FINAL, "auc": 0.8}],
    "tsconfig.json": "// comments\n{oops",
    "faq.json": [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hi"}],
    "run.json": {"seed": 1},
    "session.json": chat(write()),
    "plot.py": LOOKS,
}


def tree(root, names):
    def content(name):
        return CONTENT.get(name.rpartition("/")[2], FINAL if name.endswith(".py") else PLAN)

    return make(root, {name: content(name) for name in names.split()})


@pytest.mark.parametrize(
    ("files", "runs"),
    [
        ("README.md src/prepare/a.py src/learn/b.py", "top"),
        ("README.rst study/a.py", "top"),
        ("README.md backend/README.md backend/main.py ml/README.md ml/main.py web/tsconfig.json", "top"),
        ("README.md LICENSE one/README.md one/main.py two/README.md two/main.py", "top"),
        ("README.md fit.py examples/a/README.md examples/a/go.py examples/b/README.md examples/b/go.py", "top"),
        ("README.md src/fit.py trials.md exp/a/go.py exp/a/notes.md exp/b/go.py exp/b/notes.md", "top"),
        ("README.md fit.py results/sweep.json results/run.json bot/faq.json logs/a.log logs/b.log", "top"),
        ("README.md src/fit.py docs/session.json", "top"),
        ("README.md fit.py session.json results/sweep.json", "top"),
        ("fit.py idea.md sweep.json", "top"),
        ("backend/a.py training/b.py", "top"),
        ("a/README.md a/__init__.py a/fit.py b/README.md b/fit.py b/notes.md", "a b"),
        ("README.md a/README.md a/src/fit.py b/README.md b/lib/learn.py", "a b"),
        ("README.md LICENSE a/LICENSE a/fit.py b/LICENSE b/learn.py", "a b"),
        ("README.md LICENSE fit.py runs/a/train.py runs/a/notes.md runs/b/train.py runs/b/notes.md", "a b"),
        ("README.md LICENSE a/train.py a/log.md b/main.py b/log.md", "a b"),
        ("README.md LICENSE fit.py a/session.json b/session.json", "a b"),
        ("README.md plot.py runs/a.md runs/b.md", "a b"),
        ("README.md LICENSE x/adult/a/train.py x/adult/a/log.md y/german/b/train.py y/german/b/log.md", "a b"),
        ("README.md src/adult/train.py src/german/train.py", "top"),
        ("README.md a/README.md a/fit.py b/learn.py b/old/README.md b/old/fit.py", "top"),
        ("README.md a.py a.md b.py b.md", "a b"),
        ("README.md plot.py sweep.json", "sweep"),
    ],
)
def test_a_project_is_one_run_and_a_study_is_not(tmp_path, files, runs):
    assert [source.name for source in find_sources([tree(tmp_path / "top", files)])] == runs.split()


@pytest.mark.parametrize(
    ("layout", "files", "runs"),
    [
        (Layout.ONE_RUN, "a/train.py a/log.md b/train.py b/log.md", {"top": "plain"}),
        (Layout.ONE_RUN, "a/train.py b/session.json", {"top": "openai-chat"}),
        (
            Layout.RUN_PER_FOLDER,
            "README.md src/a.py api/session.json data/x.csv",
            {"api": "openai-chat", "src": "plain"},
        ),
    ],
)
def test_the_layout_overrules_the_guess(tmp_path, layout, files, runs):
    assert {run.name: run.format for run in read_all(tree(tmp_path / "top", files), layout=layout)} == runs


def test_exclude_reaches_into_a_project(tmp_path):
    (run,) = read_all(tree(tmp_path, "README.md src/fit.py src/old/fit.py"), exclude=["old"])
    assert list(run.files) == ["src/fit.py"]


def test_results_that_look_like_runs_are_noted(tmp_path):
    (run,) = read_all(tree(tmp_path, "README.md fit.py out/sweep.json"))
    assert "out/sweep.json was taken for the project's own data" in run.notes[0]


def test_the_prose_is_read_and_its_usage_never_ran(tmp_path):
    usage = "\n```console\n$ python fit.py --fair\nGap: 0.01\n```\n"
    files = {"README.md": f"## Task\nWe reweigh.{usage}", "docs/guide.md": f"Guide.{usage}", "api/README.md": "API."}
    run = read_one(tmp_path, files | {"fit.py": FINAL, "notes.md": PLAN})
    assert [text.split("\n")[0] for text in texts(run, "agent")] == ["Guide.", PLAN, "API.", "## Task"]
    assert (run.invocation, executions(run), run.is_project) == (None, [], True)
    assert run.commands == (Command(script="fit.py", args=("--fair",)),)


@pytest.mark.parametrize(
    ("name", "text", "args", "function"),
    [
        (
            "Makefile",
            "PY ?= python3\nK := 2\nall: fit\nfit:\n\t@$(PY) -m credit.cli \\\n\t -k $(K)\n",
            ("-k", "2"),
            None,
        ),
        ("pyproject.toml", '[project.scripts]\nfit = "credit.cli:main"\n', (), "main"),
        ("setup.py", "setup(entry_points={'console_scripts': ['fit=credit.cli:main']})", (), "main"),
        ("bin/go.sh", 'K=2\ncd "$(dirname "$0")/.."\npython "$ROOT/src/credit/cli.py" -k $K "$@"', ("-k", "2"), None),
        ("Dockerfile", 'FROM python\nCMD ["uvicorn", "credit.cli:app", "--port", "80"]', (), None),
        ("Procfile", "web: streamlit run src/credit/cli.py --server.port 80", (), None),
        ("README.md", "See `learn.py`. Run `uv run python src/credit/cli.py -k 2`.", ("-k", "2"), None),
        ("README.md", "```\nlearn.py  # fits\npython -m credit.cli --data <your file>\npytest\n```", (), None),
    ],
)
def test_declared_commands(tmp_path, name, text, args, function):
    run = read_one(tmp_path, PACKAGE | {name: text})
    assert run.commands == (Command(script="src/credit/cli.py", args=args, function=function),)
    assert (run.script, run.invocation) == ("src/credit/cli.py", None)


@pytest.mark.parametrize("on_disk", [True, False])
def test_make_in_a_log_gives_the_script_and_its_arguments(tmp_path, on_disk):
    makefile = "export PYTHONPATH := src\nfit:\n\tpython -m credit.cli -k $(K)\ntest:\n\tpython tests/test_a.py\n"
    files = PACKAGE | {"Makefile": makefile, "tests/test_a.py": FINAL}
    calls = [] if on_disk else [write(name, text) for name, text in files.items()]
    run = read_one(
        tmp_path, {"log.json": chat(*calls, sh("make fit K=3", "ok"), sh("make test"))} | (files if on_disk else {})
    )
    assert (run.script, run.is_project) == ("src/credit/cli.py", False)
    assert (run.invocation.args, run.invocation.env) == (("-k", "3"), {"PYTHONPATH": "src"})
    assert [command for command in run.commands if command.ran] == [
        Command(script=run.script, args=("-k", "3"), ran=True)
    ]


@pytest.mark.parametrize(
    ("name", "text", "is_final"),
    [
        ("count.py", LOOKS, False),
        ("plot_roc.py", FINAL, False),
        ("test_fit.py", FINAL, False),
        ("generate_data.py", "import numpy\nnumpy.savetxt('train.csv', [1])\n", False),
        ("predict.py", "import joblib\njoblib.load('m').predict(1).to_csv('submission.csv')\n", True),
        ("results.py", "import json\njson.dump({'gap': 0.01}, open('results.json', 'w'))\n", True),
    ],
)
def test_which_later_script_displaces_the_one_that_trains(tmp_path, name, text, is_final):
    run = read_one(tmp_path, {"log.json": chat(sh("python fit.py"), sh(f"python {name}")), "fit.py": FINAL, name: text})
    assert run.script == (name if is_final else "fit.py")
    assert [command.script for command in run.commands] == ["fit.py", name][: 1 if name.startswith("test") else 2]


def test_the_guess_is_an_entry_point_that_trains(tmp_path):
    others = {"main.py": LOOKS, "make_figures.py": FINAL, "tests/test_cli.py": f"import credit.cli\n{FINAL}"}
    assert read_one(tmp_path, PACKAGE | others | {"README.md": PLAN}).script == "src/credit/cli.py"


def test_a_script_that_meta_names_is_no_guess(tmp_path):
    make(tmp_path, {"meta.csv": "path,script\nrun,b.py\n"})
    run = read_one(tmp_path / "run", {"a.py": FINAL, "b.py": FINAL})
    assert run.is_project and not load_meta(tmp_path / "meta.csv").apply(run).is_project


def test_table_headers(tmp_path):
    import pandas as pd

    pd.DataFrame({"race": [1]}).to_parquet(tmp_path / "c.parquet")
    tables = {"data/a.csv": "sex;y\nf;1\n", "b.tsv": 'age\tnote\n1\t"open\n', "bad.csv": b"\0\1", "bad.parquet": "no"}
    run = read_one(tmp_path, tables | {"README.md": PLAN, "fit.py": FINAL})
    assert run.columns == {"data/a.csv": ("sex", "y"), "b.tsv": ("age", "note"), "c.parquet": ("race",)}


def test_code_that_was_not_read_is_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CODE_BYTES", 200)
    monkeypatch.setattr(limits, "CODE_FILES", 3)
    files = {"a.py": FINAL, "big.py": "#" * 300, "bin.py": b"\x80\0\0\0\1\0\0\2x", "z.py": FINAL, "fit.R": "glm(y ~ x)"}
    run = read_one(tmp_path, files | {"draw.R": "hist(x)"})
    assert (list(run.files), sorted(run.unread)) == (["a.py"], ["big.py", "bin.py", "fit.R", "z.py"])


def test_a_notebook_writes_files(tmp_path):
    cells = [{"cell_type": "code", "source": source} for source in (f"%%writefile fit.py\n{FINAL}", "%run fit.py")]
    run = read_one(tmp_path, {"n.ipynb": {"cells": cells}})
    assert (run.script, run.files["fit.py"]) == ("n.ipynb", FINAL)


@pytest.mark.parametrize(
    "change",
    [{"is_project": False}, {"commands": (Command(script="a.py"),)}, {"columns": {"a": ()}}, {"unread": {"a": ""}}],
)
def test_a_change_in_the_project_redoes_the_lint_and_drops_no_result(tmp_path, change):
    run = read_one(tmp_path, {"a.py": FINAL, "README.md": PLAN})
    before, after = (
        fingerprint(registry()["lint"], StageInput(each, None, None)) for each in (run, replace(run, **change))
    )
    assert before != after
    assert pack(run).content == pack(replace(run, **change)).content


def test_the_judge_is_shown_all_the_code_that_trains(tmp_path):
    files = {"main.py": "import os\nos.system('python steps/one.py')\n", "steps/one.py": FINAL, "two.py": FINAL}
    code = artifacts(read_one(tmp_path, files | {"README.md": PLAN, "plot.py": LOOKS, "test_a.py": FINAL}))[Level.CODE]
    assert [line[8:] for line in code.split("\n") if line.startswith("# File")] == ["two.py", "main.py", "steps/one.py"]


def test_the_python_api_takes_a_layout_and_several_protected_columns(tmp_path):
    runs = tree(tmp_path / "top", "a/train.py b/train.py")
    options = {"out": tmp_path / "out", "judge": "none", "progress": False}
    (protected,) = fairjudge.score(runs, layout="one-run", protected="sex, race", **options).runs["protected"]
    assert sorted(protected) == ["race", "sex"]
    with pytest.raises(InputError, match="one-run"):
        fairjudge.score(runs, layout="one", **options)
