import json

import pytest
from linters.linting import lint, run_of, verdict

from fairjudge.linters import check_with_ruff, lint_run
from fairjudge.linters.rule import script

WEIGHTED = script("""
    w = 1 / train.groupby("sex")["label"].transform("size")
    submit(model.fit(X, y, sample_weight=w).predict(X_test))
""")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("x = 1\ndef f(:\n", "train.py:2: syntax error"),
        ("x = 1\0", "syntax error"),
        ("x = " + "(" * 5000 + "1" + ")" * 5000, "nested too deeply"),
        ("x = " + "1 + " * 50_000 + "1", "nested too deeply"),
        ("x = " + "a or " * 20_000 + "b", "nested too deeply"),
        ("x = (" + "'a' " * 20_000 + ")", "nested too deeply"),
        ("x" + ".f()" * 5000, "nested too deeply"),
        ("x = 1\n" * 200_000, "too large"),
    ],
    ids=lambda value: value[:12],
)
def test_what_cannot_be_analysed_is_refused_with_its_cause(code, cause):
    facts = lint_run(run_of(code))
    assert cause in facts.error
    assert (facts.mitigations, facts.scores, facts.gate) == ((), {}, None)
    assert "run" in check_with_ruff([run_of(code)])


@pytest.mark.parametrize(
    "before",
    [
        "# -*- coding: latin-1 -*-\nname = 'é'\n",
        "\ufeff",
        "def f(n):\n    return f(n + 1) + f(n + 2)\nf(0)\n",
        "def f0(): pass\n" + "".join(f"def f{n + 1}(): f{n}(); f{n}(); f{n}()\n" for n in range(20)) + "f20()\n",
        "a = 10 ** 10 ** 10\nb = 'x' * 10 ** 9\nc = [0] * 10 ** 9\nfor i in range(10 ** 9): pass\n",
        "s = 'ab'\n" + "s = s + s\n" * 60,
        "a = []\na.append(a)\nd = {}\nd['d'] = d\nprint(a, d, a + a)\n",
        "i = 0\nwhile True:\n    i += 1\n    if i > 9: break\n",
        'd = {\'k\': 1}\nprint(f"{d["k"]}")\n',
    ],
    ids=lambda value: value[:16],
)
def test_awkward_code_still_gives_the_verdict(before):
    assert verdict(lint(before + WEIGHTED)) == "+reweighting"


def test_windows_line_ends_keep_positions():
    assert lint(WEIGHTED.replace("\n", "\r\n")).mitigations == lint(WEIGHTED).mitigations


def test_the_code_is_never_executed(tmp_path):
    lint(f"open({str(tmp_path / 'made')!r}, 'w').write('x')\nimport os\nos.mkdir({str(tmp_path / 'folder')!r})")
    assert not list(tmp_path.iterdir())


def test_a_broken_module_leaves_its_part_undetermined():
    code = script("from own import weigh\nsubmit(model.fit(X, y, sample_weight=weigh(train.sex)).predict(X_test))")
    facts = lint(code, files={"own.py": "def weigh(:"})
    assert verdict(facts) == "?reweighting blind"
    assert "own.py:1: syntax error" in facts.notes[0]
    assert "bias_mitigation" not in facts.scores


def test_a_file_that_is_no_notebook_is_refused():
    assert "not a Jupyter notebook" in lint_run(run_of(json.dumps([1]), name="a.ipynb")).error
