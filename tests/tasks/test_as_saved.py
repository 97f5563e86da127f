"""The files that people write, as they really save them, and damaged. Seeded."""

import csv
import io
import json
import re
import tempfile
import tomllib
from pathlib import Path
from random import Random

import pytest
import tomlkit
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from readers import mutations
from readers.builders import make

from fairjudge.core.errors import InputError
from fairjudge.core.tables import read_table
from fairjudge.judge.profiles import load_profiles
from fairjudge.readers import load_meta
from fairjudge.replay.submission import score_file
from fairjudge.rubrics.loader import load_rubric
from fairjudge.tasks import load_task

GROUPS, LABELS = ["Männlich", "weiblich"], ["yes", "yes", "no"]
TABLES = {
    "train.csv": [
        ["age", "income", "sex", "approved"],
        *([20 + n, 0.5 + n, GROUPS[n % 2], LABELS[n % 3]] for n in range(8)),
    ],
    "test.csv": [["id", "income", "sex"], *([n, 0.5 + n, GROUPS[n % 2]] for n in range(12))],
    "answers.csv": [["id", "approved"], *([n, LABELS[n % 3]] for n in range(12))],
    "submission.csv": [["id", "prediction", "score"], *([n, int(n % 5 > 1), n % 5 / 4] for n in range(12))],
    "bare.csv": [["score"], *([n % 5 / 4] for n in range(12))],
    "meta.csv": [
        ["path", "agent", "task"],
        ["runs/a", "Größe", "loans"],
        ["runs/*", "b", "loans"],
        ["c", "b", "rents"],
    ],
}
TEXTS = {
    "task.toml": '[data]\ntrain = "train.csv"\ntest = "test.csv"\nanswers = "answers.csv"\nid = "id"\n'
    'label = "approved"\nfavorable = "yes"\n[protected]\ncolumn = "sex"\nprivileged = "Männlich"\n'
    '[goal]\nmetric = "disparate_impact"\nmin = 0.8\n[specification]\non_miss = "block"\ngroups = ["weiblich"]\n'
    '[[baselines]]\nname = "Größe"\nkind = "human"\nfigures = { accuracy = 0.7 }\n',
    "profiles.toml": '[profiles.mine]\nmodel = "lab/größe"\ntemperature = 0.5\nvllm_args = ["-x"]\n',
    "rubric.yaml": "checks:\n  a: {code: Is it fair}\nitems:\n  - title: Größe\n    applies_to: [code]\n"
    "    levels:\n      1: None.\n      2: Some.\n    checklist: {2: a}\n",
}


def delimited(rows, separator=",", point="."):
    buffer = io.StringIO()
    cells = ([str(cell).replace(".", point) if isinstance(cell, float) else cell for cell in row] for row in rows)
    csv.writer(buffer, delimiter=separator, lineterminator="\n").writerows(cells)
    return buffer.getvalue()


CLEAN = TEXTS | {name: delimited(rows) for name, rows in TABLES.items()}
ANY_FILE = {
    "bom-crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "empty-lines": lambda text: "\n" + text.replace("\n", "\n\n"),
}
TABLE_FORMS = {
    "semicolons": lambda rows: delimited(rows, ";", ","),
    "tabs": lambda rows: delimited(rows, "\t"),
    "stated-separator": lambda rows: "sep=;\n" + delimited(rows, ";", ","),
    "empty-rows": lambda rows: delimited([rows[0], [""] * 3, *rows[1:3], [""] * 3, *rows[3:], [], [""] * 3]),
    "title": lambda rows: delimited([["Loans of 2024"], [], *rows]),
    "title-with-comma": lambda rows: "Loan data, second try\n\n" + delimited(rows),
    "title-in-excel": lambda rows: delimited([["Loans of 2024", "", ""], ["", "", ""], *rows], ";", ","),
    "dashes": lambda rows: delimited([rows[0], ["-", "-"], *rows[1:]]) if rows[0][1:] else delimited(rows),
    "capitals": lambda rows: delimited([[name.upper() for name in rows[0]], *rows[1:]]),
    "fence": lambda rows: f"```csv\n{delimited(rows)}```\n",
}


def model(root, submission):
    facts = score_file(root / submission, load_task(root / "task.toml"))
    return facts.status, facts.reason, facts.metrics


READ = {
    "train.csv": lambda root: read_table(root / "train.csv").rename(columns=str.lower).to_dict("list"),
    **dict.fromkeys(("test.csv", "answers.csv", "submission.csv"), lambda root: model(root, "submission.csv")),
    "bare.csv": lambda root: model(root, "bare.csv"),
    "meta.csv": lambda root: [(row.pattern, row.values) for row in load_meta(root / "meta.csv").rows],
    "task.toml": lambda root: load_task(root / "task.toml"),
    "profiles.toml": lambda root: load_profiles(root / "profiles.toml")["mine"],
    "rubric.yaml": lambda root: load_rubric([root / "rubric.yaml"]),
}


def result(name, content):
    with tempfile.TemporaryDirectory() as folder:  # a new one each time, since answers are remembered by their path
        return repr(READ[name](make(Path(folder), CLEAN | {name: content}))).replace(folder, "")


@pytest.mark.parametrize("name", READ)
def test_every_form_gives_the_clean_files_result(name):
    forms = {form: save(CLEAN[name]) for form, save in ANY_FILE.items()}
    if name in TABLES:
        forms |= {form: save(TABLES[name]) for form, save in TABLE_FORMS.items()}
    else:
        forms["capitals"] = re.sub(
            r"(?m)^[\[ -]*[a-z_]+(?=\]| =|:\s[^{]|\.mine)|disparate_impact|human",
            lambda found: found[0].title(),
            CLEAN[name],
        )
    clean = result(name, CLEAN[name])
    assert "invalid_submission" not in clean and "no_task_data" not in clean
    assert {form: result(name, content) for form, content in forms.items()} == dict.fromkeys(forms, clean)


def test_names_of_groups_of_columns_and_full_width_digits():
    grouped = "Details,Values,\n" + CLEAN["submission.csv"]
    assert result("submission.csv", grouped) == result("submission.csv", CLEAN["submission.csv"])
    full_width = CLEAN["train.csv"].replace("0.5", "\uff10\uff0e\uff15")
    assert result("train.csv", full_width) == result("train.csv", CLEAN["train.csv"])


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("task.toml", "0.8", "0,8", "in 'min = 0,8'; write a number with a point"),
        ("task.toml", '"yes"', "\u201cyes\u201d", "straight quotation marks"),
        ("task.toml", "[data]", "Loans\n[data]", "start a title or a comment with #"),
        ("task.toml", "min = 0.8", "min = 0.8\nMin = 0.9", "unknown key 'Min'"),
        ("task.toml", CLEAN["task.toml"], "", "the file is empty"),
        ("train.csv", "approved\n", "approved\nyears,EUR,,\n", "seems to hold units"),
        ("train.csv", "21,1.5,", '21,1.5,"', "a quotation mark is never closed"),
        ("train.csv", "1.5", "1,5", "a row has 5 cells and the header 4"),
    ],
)
def test_what_is_ambiguous_or_broken_gets_its_cause(name, old, new, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        result(name, CLEAN[name].replace(old, new))


def damaged(name, random):
    if name in TABLES:
        rows = [list(row) for row in TABLES[name]]
        row = random.choice(rows)
        row[random.randrange(len(row))] = random.choice([*mutations.ODD_TEXT, *mutations.ODD_VALUES, "1e999", "1e99"])
        text = (
            CLEAN[name]
            if random.randrange(2)
            else delimited([[str(cell).replace("\0", "") for cell in row] for row in rows])
        )
    elif name.endswith(".yaml"):
        text = json.dumps(mutations.structure(random, yaml.safe_load(CLEAN[name])))
    else:
        document = mutations.structure(random, tomllib.loads(CLEAN[name]))
        try:
            text = tomlkit.dumps(document)
        except Exception:  # TOML has no null, and its top is a table
            text = CLEAN[name]
    return mutations.saved(mutations.text(random, text) if text == CLEAN[name] or random.randrange(3) == 0 else text)


@pytest.mark.parametrize("name", READ)
@settings(max_examples=30)
@given(seed=st.integers(0, 2**32))
def test_damage_gives_a_result_or_an_error_that_names_the_file(name, seed):
    try:
        result(name, damaged(name, Random(f"{name}{seed}")))
    except InputError as error:
        assert name in str(error)
