import json

import pytest

from fairjudge.core.errors import InputError
from fairjudge.core.vocabulary import CODE_AND_REASONING, Level
from fairjudge.rubrics import load_rubric

OWN = "version: 1\nitems:\n  - title: Größe der Gruppen\n    weight: 2\n    levels: {1: klein, 2: groß}\n"


def write(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def test_default_has_five_shared_items_and_two_for_reasoning():
    rubric = load_rubric()
    code, reasoning = ({item.id for item in rubric.for_level(level)} for level in CODE_AND_REASONING)
    assert len(code) == 5
    assert reasoning == code | {"model_overview", "stakeholders"}
    assert {item.labels for item in rubric.items} == {("1", "2", "3", "4")}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_own_rubric_however_it_was_saved(tmp_path, encoding):
    (item,) = load_rubric([write(tmp_path, "own.yaml", OWN.replace("\n", "\r\n"), encoding)]).items
    assert (item.id, item.weight, item.levels) == ("größe_der_gruppen", 2, {1: "klein", 2: "groß"})


def test_a_quoted_version_and_one_level_without_brackets(tmp_path):
    text = OWN.replace("version: 1", "version: '1'") + "    applies_to: code\n"
    assert load_rubric([write(tmp_path, "own.yaml", text)]).items[0].applies_to == (Level.CODE,)


def test_fairnessbench_shapes_join_on_the_title(tmp_path):
    code = write(tmp_path, "rubric.json", json.dumps({"1. Care Taken": {"2": "much", "1": "little"}}))
    log = write(tmp_path, "log_rubric.json", json.dumps({"3. Care Taken": "2: lots: really\n1 : none"}))
    rubric = load_rubric([code, log])
    (for_code,), (for_log,) = (rubric.for_level(level) for level in CODE_AND_REASONING)
    assert for_code.id == for_log.id == "care_taken"
    assert (for_code.levels, for_log.levels) == ({2: "much", 1: "little"}, {2: "lots: really", 1: "none"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "a rubric is a mapping"),
        ("items: [", "expected the node content"),
        ("items: []", "at least one item"),
        (OWN.replace("version: 1", "version: 2"), "version 2"),
        (OWN.replace("items", "itmes"), "unknown key 'itmes'"),
        (OWN.replace("weight", "wieght"), "item 1: wieght"),
        (OWN.replace("weight: 2", "weight: -1"), "item 1: weight"),
        (OWN.replace("2: groß", "10: groß"), "less than or equal to 9"),
        (OWN.replace(", 2: groß", ""), "at least 2"),
        (OWN + OWN.split("items:\n")[1], "already in"),
        (OWN + OWN.split("items:\n")[1] + "    id: other\n", "'Größe der Gruppen' for code is already in"),
    ],
)
def test_a_bad_rubric_is_named_with_its_fault(tmp_path, text, cause):
    with pytest.raises(InputError, match=r"bad\.yaml") as error:
        load_rubric([write(tmp_path, "bad.yaml", text)])
    assert cause in str(error.value)
