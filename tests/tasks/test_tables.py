import pandas as pd
import pytest

from fairjudge.core.errors import InputError
from fairjudge.core.tables import find_column, read_table, require_column

CLEAN = {"id": [1, 2], "group": ["None", "é"], "score": [0.25, 0.5]}


@pytest.mark.parametrize(
    "saved",
    [
        "id,group,score\n1,None,0.25\n2,é,0.5\n".encode(),
        "id;group;score\r\n1;None;0,25\r\n2;é;0,5\r\n".encode("cp1252"),
        "id\tgroup\tscore\n1\tNone\t0.25\n2\té\t0.5".encode("utf-16"),
        'id,group,score\n1,None,"0,25"\n2,é,"0,5"\n'.encode("utf-8-sig"),
        "Results,,\n,,\nid, group, score,\n1, None, 0.25,\n\n,,\n2, é, 0.5,\n\n".encode(),
        "sep=;\nid;group;score\r1;None;0.25\r2;é;0.5\r".encode(),
        "# made by hand, today\nid|group|score\n1|None|0.25\n2|é|0.5\n".encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "t.csv").write_bytes(saved)
    assert read_table(tmp_path / "t.csv").to_dict("list") == CLEAN


def test_parquet_and_json_lines(tmp_path):
    pd.DataFrame(CLEAN).to_parquet(tmp_path / "t.parquet")
    pd.DataFrame(CLEAN).to_json(tmp_path / "t.jsonl", lines=True, orient="records")
    assert read_table(tmp_path / "t.parquet").to_dict("list") == CLEAN
    assert read_table(tmp_path / "t.jsonl").to_dict("list") == CLEAN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("score\n0,25\n0,5\n", {"score": [0.25, 0.5]}),
        (",income\n7,0\n9,1\n", {"Unnamed: 0": [7, 9], "income": [0, 1]}),
        ("a,a\n1,2\n", {"a": [1], "a.1": [2]}),
        ('a,b\nx,"1,234"\n', {"a": ["x"], "b": ["1,234"]}),
        ("a,b\n", {"a": [], "b": []}),
    ],
)
def test_odd_shapes(tmp_path, text, expected):
    (tmp_path / "t.csv").write_text(text)
    assert read_table(tmp_path / "t.csv").to_dict("list") == expected


def test_as_text_keeps_what_was_written(tmp_path):
    (tmp_path / "t.csv").write_text("run,task,agent\n007,,x\n008\n")
    assert read_table(tmp_path / "t.csv", as_text=True).values.tolist() == [["007", "", "x"], ["008", "", ""]]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [("t.csv", b"", "empty"), ("t.csv", b"a,b\n1,2\n1,2,3\n", "3 cells"), ("t.parquet", b"junk", "not a readable")],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_table(tmp_path / name)


def test_columns_are_found_in_any_case(tmp_path):
    table = pd.DataFrame(columns=["Predicted Y", "Gender"])
    assert find_column(table, "prediction", "predicted_y") == "Predicted Y"
    with pytest.raises(InputError, match="did you mean 'Gender'"):
        require_column(table, "gendre", tmp_path)


@pytest.mark.parametrize(
    "cells", [("1,234.5", "7"), ("1.234,5", "7"), ("1\xa0234,5", "7"), ("1234,5", "7,0"), ("1234.5", "7", "#DIV/0!")]
)
def test_numbers_as_spreadsheets_show_them(tmp_path, cells):
    (tmp_path / "t.csv").write_text("name;sum\n" + "".join(f"a;{cell}\n" for cell in cells), encoding="utf-8")
    assert read_table(tmp_path / "t.csv")["sum"].dropna().tolist() == [1234.5, 7]
