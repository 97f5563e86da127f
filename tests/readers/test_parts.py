"""A large table is found as parts, which any process can read in any order."""

import json
import pickle
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from readers import samples
from readers.builders import chat, lines, make, read_all

from fairjudge.core.run import Unreadable
from fairjudge.readers import find_sources, log_text, read_source
from fairjudge.readers.source import PART_ROWS

COUNT = 2 * PART_ROWS + 5
# Names repeat across parts, and some rows have none.
ROWS = [{"id": f"r{n % 50}" if n % 7 else None, "messages": chat(answer=f"answer {n}")} for n in range(COUNT)]


def jsonl(root):
    make(root, {"t.jsonl": ("\ufeff" + lines(*ROWS[:9]) + "\n" + lines(*ROWS[9:])).replace("\n", "\r\n")})


def parquet(root, **options):
    pq.write_table(pa.Table.from_pylist(ROWS), root / "t.parquet", **options)


def row_groups(root):
    parquet(root, row_group_size=50)


def saved(root):
    import datasets

    splits = {"a": datasets.Dataset.from_list(ROWS[:70]), "b": datasets.Dataset.from_list(ROWS[70:])}
    datasets.DatasetDict(splits).save_to_disk(root / "t")


def archive(root):
    with zipfile.ZipFile(root / "t.eval", "w") as file:
        file.writestr("header.json", json.dumps(samples.HEADER))
        for n, row in enumerate(ROWS):
            file.writestr(f"samples/{n}_epoch_1.json", json.dumps(row | {"id": n}))


@pytest.mark.parametrize("write", [jsonl, parquet, row_groups, saved, archive])
def test_parts_in_any_order_give_the_runs_of_the_whole(tmp_path, write):
    write(tmp_path)
    sources = [pickle.loads(pickle.dumps(source)) for source in find_sources([tmp_path])]
    assert len(set(sources)) == 3 and sum(source.part.rows for source in sources) == COUNT
    parts = {at: list(read_source(sources[at])) for at in (2, 0, 1)}
    whole = list(read_source(type(sources[0])(**vars(sources[0]) | {"part": None})))
    assert parts[0] + parts[1] + parts[2] == whole and len({run.id for run in whole}) == COUNT
    assert [run.steps[-1].text for run in whole] == [f"answer {n}" for n in range(COUNT)]


def test_a_bad_line_in_a_later_part_is_named_by_its_place_in_the_file(tmp_path):
    runs = read_all(make(tmp_path, {"t.jsonl": lines(*ROWS[:100]) + "\n{cut\n" + lines(*ROWS[100:])}))
    (bad,) = (run for run in runs if isinstance(run, Unreadable))
    assert len(runs) == COUNT + 1 and "line 102 is not valid JSON" in bad.error


def test_a_damaged_row_group_costs_its_own_rows(tmp_path):
    row_groups(tmp_path)
    path = tmp_path / "t.parquet"
    at = pq.read_metadata(path).row_group(1).column(1).data_page_offset
    path.write_bytes(path.read_bytes()[:at] + b"\xff" * 20 + path.read_bytes()[at + 20 :])
    runs = read_all(tmp_path)
    assert [n for n, run in enumerate(runs) if isinstance(run, Unreadable)] == list(range(50, 100))
    assert "row group 2 is damaged" in runs[50].error and len({run.id for run in runs}) == COUNT


def test_a_table_with_a_long_first_row_is_still_split(tmp_path):
    make(tmp_path, {"t.jsonl": lines({"messages": chat(answer="long " * log_text.HEAD)}, *ROWS)})
    assert sum(source.part.rows for source in find_sources([tmp_path])) == COUNT + 1


def test_a_rewritten_table_is_read_afresh(tmp_path):
    parquet(tmp_path)
    read_all(tmp_path)
    pq.write_table(pa.Table.from_pylist(ROWS[:0:-1]), tmp_path / "t.parquet")
    assert read_all(tmp_path)[0].steps[-1].text == f"answer {COUNT - 1}"


def test_reading_a_session_does_not_look_through_its_folder_again(tmp_path, monkeypatch):
    def session(name):
        return lines(*({"type": m["role"], "parentUuid": None, "sessionId": name, "message": m} for m in chat()))

    make(tmp_path, {f"{prefix}s{n}.jsonl": session(f"s{n}") for n in range(30) for prefix in ("", "agent-")})
    opened, head = [], log_text.head
    monkeypatch.setattr(log_text, "head", lambda path: opened.append(path) or head(path))
    assert len(read_all(tmp_path)) == 30 and len(opened) < 10 * 60
