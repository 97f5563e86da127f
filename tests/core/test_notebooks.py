import json

import pytest

from fairjudge.core.notebooks import as_python, parses, without_magics, written_files

RUN = 'globals().update(__import__("runpy").run_path("fit.py", run_name="__main__"))'


def notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": source} for source in sources]})


def run_cells(*sources):
    names = {}
    exec(as_python("n.ipynb", notebook(*sources)), names)
    return names


@pytest.mark.parametrize(
    "source",
    [
        'text = ("%d rows"\n        %len(rows))',
        "rest = 7 \\\n  %two",
        'query = """\n%sql\n!ls\nwhat?\n"""',
        "same = (a\n  != b)",
        "rate = total %count",
        "print('a = %d' % 1)  # why?",
        "time = 3",
        "run(model)",
        "history.plot()",
        "config ['a']",
        "",
    ],
)
def test_python_stays_as_it_is(source):
    assert without_magics(source) == source


@pytest.mark.parametrize(
    "source",
    [
        "pip install fairlearn",
        "# once\nconda install -y aif360 \\\n  shap\n",
        "cd ../data",
        "ls",
        "!pip install a \\\n   b \\\n   c",
        "!echo it's (open",
        "!python -m pip install a",
        "%matplotlib inline",
        "%sql\nSELECT * FROM t",
        "%md # Title\nSome words here",
        "%%html\n<b>",
        "%%writefile a.py\nraise SystemExit",
        "%%bash\npip install a \\\n b\nls",
        "%%time",
        "model.fit?",
        "??len",
        "if True:\n    !ls\n    %pwd",
    ],
)
def test_what_is_no_python_does_nothing_and_keeps_its_lines(source):
    code = without_magics(source)
    assert code.count("\n") == source.count("\n")
    exec(code, {"__builtins__": {}})


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("%time x = 1", 1),
        ("x = %time max(1,\n  2)", 2),
        ("x, y = %time 3, 4", 3),
        ("time x = 1", 1),
        ("%prun -s cumulative -q x = 1", 1),
        ("%%memit -r 1\nx = 1", 1),
        ("%%capture out\n%%time\nx = 1", 1),
        ("%python\nx = 1", 1),
        ("%sql SELECT 1\nx = 1", 1),
        ("  x = 1\n  x += 1", 2),
        (">>> for x in [1]:\n...     pass", 1),
        ("!pip install a \\\n  b\nx = 1", 1),
        ("y = !ls\nx = 1", 1),
        ("%timeit -n1 -r 1 x = 1", 0),
        ("%%timeit -n 1\nx = 1", 0),
    ],
)
def test_assignments_last_where_ipython_keeps_them(source, value):
    assert run_cells("x = 0", source)["x"] == value


@pytest.mark.parametrize(
    "source", ["%timeit -qn1 seen.append('''a\\nb''')", "%%timeit\nx = '''a\nb'''\nseen.append(x)"]
)
def test_timed_code_runs(source):
    assert run_cells("seen = []", source)["seen"] == ["a\nb"]


@pytest.mark.parametrize(
    ("source", "python"),
    [
        ("%run fit.py --fair", RUN),
        ("%run -i fit", RUN),
        ("run fit.py", RUN),
        ("!python fit.py \\\n   --fair", '__import__("os").system("python fit.py --fair")\n'),
        ("!{sys.executable} fit.py", '__import__("os").system("python fit.py")'),
        ("%run -m pkg.fit 1", '__import__("os").system("python -m pkg.fit 1")'),
        ("%%bash\npython fit.py", '# %%bash\n__import__("os").system("python fit.py")'),
    ],
)
def test_starting_a_script(source, python):
    assert without_magics(source) == python


def test_a_broken_cell_costs_only_itself():
    code = as_python("n.ipynb", notebook("a = 1", "def f(:\n  '''", "b = 2"))
    assert parses(code) and code.split("\n")[5] == "b = 2"


def test_written_files():
    text = notebook("%%writefile a.py\nx = 1", "%%writefile -a a.py\ny = 2\n", "%%writefile ../../b.py\nz = 3")
    assert written_files("nb/n.ipynb", text) == {"nb/a.py": "x = 1\ny = 2\n"}
