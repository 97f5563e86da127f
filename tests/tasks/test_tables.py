from collections import Counter
from random import Random

import pandas as pd
import pytest

from fairjudge.core import tables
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


def test_rows_that_hold_no_data_are_counted(tmp_path):
    (tmp_path / "t.csv").write_text("Loans\n\nid,y,z\n1,0,0\n-,-,-\n2,1,0\n,,\n\n3,1,0\nTotal,2,0\n")
    assert len(read_table(tmp_path / "t.csv", left_out=(left_out := Counter()))) == 3
    assert left_out == {"above the header": 1, "empty, or only dashes": 2, "taken for a total": 1}


@pytest.mark.parametrize(
    "odd",
    ["", "\n", "-,-,-\n", ",,\n", "7,x\n", "7,x,1,\n", "Total,,9\n", '7, "a,b",1\n', '7,"a\nb",1\n', " 7 ,,\n", "  \n"],
)
def test_a_large_table_is_read_like_a_small_one(tmp_path, monkeypatch, odd):
    lines = ["id,name,value\n", *(f"{n},NA,{Random(n).random()}\n" for n in range(40))]
    for place in (1, 30, 41):
        (tmp_path / "t.csv").write_text("".join([*lines[:place], odd, *lines[place:]]))
        found = []
        for head in (300, 10**6):
            monkeypatch.setattr(tables, "_HEAD_CHARACTERS", head)
            table = read_table(tmp_path / "t.csv", as_text=True, left_out=(left_out := Counter()))
            found.append((table.to_dict("split"), left_out))
        assert found[0] == found[1]
