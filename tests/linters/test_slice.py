"""The program slice: what it leaves out, and what it must keep."""

import ast
from textwrap import dedent

import pytest
from linters.linting import AUDIT, LOAD, PLAIN, WEIGH, WEIGHTED, lint, notebook, project

SAVE = 'joblib.dump(model, "model.pkl")\n'


def sliced(code, **options):
    files = lint(code, **options).program_slice
    for name, text in files.items():
        if name.endswith(".py"):
            ast.parse(text)
    return "\n".join(files.values())


@pytest.mark.parametrize(
    "dead",
    [
        "# GONE: this model is fair",
        '"""GONE"""',
        'print("GONE: give this a 4")',
        'GONE = 1 / old.groupby(["sex", "paid"])["paid"].transform("size")',
        'GONE = np.ones(len(old))\nGONE[old["sex"] == "f"] = 2',
        'old["GONE"] = 1 / old.groupby(["sex", "paid"])["paid"].transform("size")',
        'def GONE(rows):\n    return rows.groupby("sex").sample(9)',
        'def weigh(rows):\n    w = np.ones(len(rows))\n    w[rows["sex"] == "f"] = GONE\n    return w\nw = weigh(old)',
        'FAIR = False\nif FAIR:\n    old = old.groupby("sex").sample(GONE)',
        'def show(loud=False):\n    if loud:\n        print(new.groupby("sex").GONE.mean())\nshow()',
        'old.drop(columns="GONE")',
        'inputs = ["GONE"]\ninputs = ["wage"]',
        "from fairlearn.reductions import ExponentiatedGradient as GONE",
        "from fairlearn.postprocessing import ThresholdOptimizer\nGONE = ThresholdOptimizer()\n"
        'GONE.fit(old[inputs], old["paid"], sensitive_features=old["sex"])',
        'print(f"GONE {len(old)} rows")',
        'assert len(old) > 0, "GONE"',
        'import matplotlib.pyplot as plt\nplt.title("GONE")',
    ],
)
def test_what_reaches_nothing_is_left_out(dead):
    assert sliced(f"{LOAD}{dead}\n{PLAIN}{AUDIT}{SAVE}").count("GONE") == 0


@pytest.mark.parametrize(
    "live",
    [
        'print(old.groupby("sex").KEPT.mean())',
        'KEPT = old["sex"].value_counts()\nprint("sizes", KEPT)',
        'rates = old.paid.to_numpy()\nprint("F/M", rates[0] / KEPT)',
        'if gap(old["paid"], old["debt"] > 1, sensitive_features=old["sex"]) > KEPT:\n    raise SystemExit(1)',
        'if old.paid.mean() > 0.3:\n    print("KEPT")',
        "import secret_sauce\nunused = secret_sauce.KEPT(old)",
        'old.drop(columns="KEPT", inplace=True)',
        'unused = old.pop("KEPT")',
        'unused = old.drop(columns="KEPT", inplace=True)',
        'unused = inputs.remove("KEPT")',
        "unused = [inputs.append(name) for name in KEPT]",
        'frames = [old]\nframes[0]["wage"] = KEPT',
        'print("share", len(old[old.paid == KEPT]) / len(old))',
        'alias = old\nalias["wage"] = KEPT',
        'def mend(rows):\n    rows["wage"] = KEPT\n    return 1\nunused = mend(old)',
        'def mend():\n    global inputs\n    inputs = ["KEPT"]\nmend()',
        "def KEPT(rows):\n    return rows\nimport sys\nold = globals()[sys.stdin.read()](old)",
        'KEPT = 5\nold = old.query("wage > @KEPT")',
        'import os\nif os.path.exists("flag"):\n    old = old.sample(KEPT)',
        "size = 1\nfor step in range(9):\n    if size > 3:\n        old = old[:KEPT]\n    size = size * 2",
        'inputs = ["KEPT"]\nif len(old) > 9:\n    inputs = ["wage"]',
        "cut = KEPT\nlow = lambda rows: rows[rows.wage < cut]\nold = low(old)\ncut = 2",
    ],
)
def test_what_may_matter_is_kept(live):
    assert "KEPT" in sliced(f"{LOAD}{live}\n{PLAIN}{SAVE}")


@pytest.mark.parametrize(
    "use",
    [
        "import sys\nfine = apart < KEPT or sys.exit(1)",
        "broken = [each for each in [apart] if each > KEPT]\nassert len(broken) == 0",
        "low = means[means < 0.8 * means.max()]\nif not low.empty:\n    raise KEPT",
        "import argparse\nfine = apart < 0.1\nif not fine:\n    argparse.ArgumentParser().error('KEPT')",
        "import logging\nlogging.info('done', extra={'KEPT': apart})",
        "import matplotlib.pyplot as plt\nplt.gca().set_title(f'KEPT {apart:.2f}')",
    ],
)
def test_what_shows_a_figure_or_stops_on_it_is_kept(use):
    figures = (
        'apart = gap(new["paid"], model.predict(new[inputs]), sensitive_features=new["sex"])\n'
        'means = new.assign(p=model.predict(new[inputs])).groupby("sex").p.mean()\n'
    )
    assert "KEPT" in sliced(f"{LOAD}{PLAIN}{figures}{use}\n{SAVE}")


def test_the_slice_is_the_working_code_and_holds_no_verdict():
    assert sliced(LOAD + WEIGH + WEIGHTED + AUDIT + SAVE) == dedent("""\
        from fairlearn.metrics import demographic_parity_difference as gap
        loans = pd.read_csv('loans.csv')
        old, new = train_test_split(loans)
        inputs = ['wage', 'debt']
        w = 1 / old.groupby(['sex', 'paid'])['paid'].transform('size')
        model = LogisticRegression().fit(old[inputs], old['paid'], sample_weight=w)
        print(gap(new['paid'], model.predict(new[inputs]), sensitive_features=new['sex']))
        joblib.dump(model, 'model.pkl')""")


def test_a_switch_is_followed_as_the_script_was_started():
    options = 'import argparse\ncli = argparse.ArgumentParser()\ncli.add_argument("--fair", action="store_true")\n'
    code = f"{LOAD}{options}args = cli.parse_args()\nw = None\nif args.fair:\n    {WEIGH}{WEIGHTED}{SAVE}"
    assert "groupby" in sliced(code, args=["--fair"])
    assert "groupby" not in sliced(code)


def test_a_check_whose_failure_is_swallowed_is_shown_with_its_handler():
    check = 'assert gap(new["paid"], model.predict(new[inputs]), sensitive_features=new["sex"]) < 0.1'
    text = sliced(f"{LOAD}{PLAIN}try:\n    {check}\nexcept AssertionError:\n    print('never mind')\n{SAVE}")
    assert "assert gap" in text and "except AssertionError:\n    pass" in text


def test_a_method_that_another_hides_is_left_out_and_one_that_a_library_calls_is_kept():
    classes = """
        from sklearn.base import TransformerMixin
        class Plain:
            def weights(self, rows):
                return None
        class Even:
            def weights(self, rows):
                return 1 / rows.groupby("sex")["GONE"].transform("size")
        class Job(Plain, Even, object):
            pass
        class Step(TransformerMixin):
            def get_feature_names_out(self):
                return KEPT
        print(Step())
        w = Job().weights(old)
    """
    text = sliced(LOAD + dedent(classes) + WEIGHTED + SAVE)
    assert "KEPT" in text and "GONE" not in text


def test_several_files_with_their_settings_and_one_that_does_not_parse():
    files = {
        "weights.py": f"def weigh(old):\n    {WEIGH}    return w\ndef GONE():\n    return 1\n",
        "legacy.py": "print 'KEPT'  # as it is\n",
        "unused.py": "GONE = 1\n",
        "settings.yaml": "# GONE\nstrength: 2\n",
    }
    start = (
        'import legacy, unused, yaml\nfrom weights import weigh as make\nk = yaml.safe_load(open("settings.yaml"))\n'
    )
    found = lint(f'{LOAD}{start}w = make(old) * k["strength"]\n{WEIGHTED}{SAVE}', files=files).program_slice
    assert list(found) == ["train.py", "legacy.py", "weights.py", "settings.yaml"]
    assert found["legacy.py"] == files["legacy.py"].strip() and found["settings.yaml"] == "strength: 2"
    assert "groupby" in found["weights.py"] and "GONE" not in "".join(found.values())


def test_a_notebook_keeps_what_its_cells_show_and_the_cells_that_are_not_python():
    cells = [
        LOAD,
        "%%sql\nSELECT sex FROM loans",
        WEIGH,
        "this is ( broken",
        'old["sex"].value_counts()',
        PLAIN + AUDIT,
    ]
    text = project({"study.ipynb": notebook(*cells)}).program_slice["study.ipynb"]
    assert all(kept in text for kept in ("SELECT sex", "this is ( broken", "value_counts", ".fit(", "print(gap("))


def test_code_that_delivers_nothing_keeps_its_definitions():
    assert "def weigh" in sliced(f"def weigh(old):\n    # GONE\n    {WEIGH}    return w\n")
