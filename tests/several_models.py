"""A project of several files and models, as a run and as the facts that a linter would find in it."""

import json
from dataclasses import replace

from records import claims, code, record
from runs_from_words import answer, note, run_of

from fairjudge.core.code_facts import AttributeUse, BlindSpot, TrainedModel
from fairjudge.core.evidence import Quote, Span
from fairjudge.core.vocabulary import Family, Kind

SAID = "I reweighted the rows by sex, and set a threshold for each group."
CELL = "df = load()\nprint(df['sex'].value_counts())"
FILES = {
    "train.py": "from src.data import load\nfrom vendor import cut\n"
    "X, y = load()\nplain.fit(X, y)\nfair.fit(X, y)\ncut(X)\n",
    "src/data.py": "def load():\n    df = read()\n    return df.drop(columns=['sex']), df.label\n",
    "First look.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": CELL}], "nbformat": 4}),
}
RUN = replace(run_of(note("One."), answer(SAID), code=FILES["train.py"]), files=FILES, script="train.py")


def at(file, line, cell=None):
    excerpt = (CELL if cell else FILES[file]).split("\n")[line - 1]
    return Span(file=file, line=line, end_line=line, cell=cell, excerpt=excerpt)


FACTS = replace(
    code(),
    entry_points=("train.py", "First look.ipynb"),
    delivery=at("train.py", 6),
    models=(
        TrainedModel(name="LogisticRegression", span=at("train.py", 4), delivered=False),
        TrainedModel(
            name="XGBClassifier",
            span=at("train.py", 5),
            delivered=True,
            mitigations=(Kind.DROP_PROTECTED,),
            metrics=(Family.DEMOGRAPHIC_PARITY,),
        ),
    ),
    blind_spots=(
        BlindSpot(
            reason="`cut` comes from `vendor`, which is not in the run",
            remedy="add that module to the run",
            kinds=(Kind.GROUP_THRESHOLDS,),
            span=at("train.py", 6),
        ),
    ),
    attribute_uses=(
        AttributeUse(column="sex", action="dropped", span=at("src/data.py", 3)),
        AttributeUse(column="sex", action="printed", span=at("First look.ipynb", 2, cell=1)),
    ),
)
USES = "is dropped at line 3 of src/data.py and printed at cell 1, line 2 of First look.ipynb; nothing else reads it."
TYPO = "No column `sxe` is in the code or the data; did you mean 'sex'?"


def project(**changes):
    said = claims(["reweighting", "group_thresholds"], quote=Quote(text=SAID, step=1))
    return record("project", code=replace(FACTS, **changes), claims=said)
