"""Past a limit, one run is refused, by its file and the limit, and the run beside it is read."""

import gzip
import io
import json
import os
import struct
import tracemalloc
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from readers import samples
from readers import test_studies as studies
from readers.builders import FINAL, chat, lines, make, read_all, read_one, sh, write

from fairjudge.core import limits
from fairjudge.core.errors import InputError
from fairjudge.core.run import Unreadable
from fairjudge.core.tables import read_table
from fairjudge.core.yaml_and_toml import parse_yaml, read_toml

LOG = chat(write())
LARGE = chat(answer="x" * 6_000_000)
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
MERGES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60))


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr(limits, "BYTES", 5_000_000)


def refusal(root, read=1):
    runs = read_all(root)
    (error,) = (run.error for run in runs if isinstance(run, Unreadable))
    assert len(runs) == read + 1
    return error


def deep(levels):
    return json.dumps(LOG)[:-1] + ', {"role": "user", "content": ' + "[" * (levels - 2) + "]" * (levels - 2) + "}]"


def inspect_log(**members):
    members = {f"samples/{name.replace('__', '/')}.json": content for name, content in members.items()}
    return samples.archive(
        {"header.json": samples.HEADER, "samples/1_epoch_1.json": samples.inspect_sample()} | members
    )


@pytest.mark.parametrize("name", ["run.json", "log.jsonl", "run.log", "env_log/trace.json"])
def test_a_huge_file_is_refused_unread(tmp_path, name):
    start = {"log.jsonl": lines(*LOG), "run.log": "I will train.\n"}.get(name, json.dumps(LOG))
    make(tmp_path, {f"a/{name}": start + "\n" * 300_000, "a/train.py": FINAL, "b/run.json": LOG})
    os.truncate(tmp_path / "a" / name, limits.BYTES + 1)
    assert refusal(tmp_path) == f"{tmp_path}/a/{name}: larger than the limit of 1,000 MB"


def test_a_table_of_runs_may_be_larger_but_no_row_of_it(tmp_path, small_limit):
    rows = [{"messages": messages} for messages in (LOG, LOG, LARGE, LOG)]
    make(tmp_path, {"a/t.jsonl": lines(*rows)})
    assert refusal(tmp_path / "a", read=3).endswith("t.jsonl: line 3: larger than the limit of 5 MB")
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "t.parquet", compression="zstd")
    assert refusal(tmp_path / "t.parquet", read=3).endswith("row 3, unpacked: larger than the limit of 5 MB")


@pytest.mark.parametrize("levels", [limits.NESTING + 5, 100_000])
def test_deep_json(tmp_path, levels):
    make(tmp_path, {"a/run.json": deep(levels), "b/run.json": deep(limits.NESTING)})
    assert refusal(tmp_path) == f"{tmp_path}/a/run.json: nested deeper than the limit of 200 levels"
    make(tmp_path, {"t.jsonl": lines(*[{"messages": LOG}] * 2) + f'{{"messages": {deep(levels)}}}\n'})
    assert refusal(tmp_path / "t.jsonl", read=2).endswith("line 3: nested deeper than the limit of 200 levels")


@pytest.mark.parametrize(
    "members",
    [
        {"x_epoch_1": {"messages": LARGE}},
        {
            "x_epoch_1": {
                "messages": [{"role": "user", "content": "attachment://a"}] * 600,
                "attachments": {"a": "x" * 10_000},
            }
        },
        {"x_epoch_1__sample": {"message_refs": []}}
        | {f"x_epoch_1__attachments__{n}": ["x" * 2_000_000] for n in range(3)},
    ],
    ids=["member", "references", "chunks"],
)
def test_an_inspect_sample_that_unpacks_to_too_much(tmp_path, small_limit, members):
    make(tmp_path, {"i.eval": inspect_log(**members)})
    error = refusal(tmp_path)
    assert "i.eval: sample" in error and error.endswith("larger than the limit of 5 MB")


@pytest.mark.parametrize("method", [samples.zipfile.ZIP_DEFLATED, samples.zipfile.ZIP_ZSTANDARD])
def test_a_member_that_understates_its_size_is_not_unpacked_whole(tmp_path, method):
    buffer, noise = io.BytesIO(inspect_log()), [os.urandom(300) for _ in range(100)]
    with samples.zipfile.ZipFile(buffer, "a", method) as archive, archive.open("samples/x_epoch_1.json", "w") as file:
        for each in noise:
            file.write(each + bytes(500_000))
    data = bytearray(buffer.getvalue())
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 100)  # the size, as the archive's index has it
    make(tmp_path, {"i.eval": bytes(data)})
    refusal(tmp_path)  # what libraries load on first use is not measured
    tracemalloc.start()
    try:
        assert "x_epoch_1.json is damaged" in refusal(tmp_path)
        assert tracemalloc.get_traced_memory()[1] < 25_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("limit", "note"),
    [
        ("CODE_FILES", "only 2 of the run's 3 code"),
        ("CODE_BYTES", "b.py was not read: it is larger than the limit"),
    ],
)
def test_a_run_with_too_much_beside_its_log_is_read_with_a_note(tmp_path, monkeypatch, limit, note):
    monkeypatch.setattr(limits, limit, 2)
    run = read_one(tmp_path, {"log.json": chat(), "a.py": "1", "b.py": FINAL, "c.py": "2"})
    assert "a.py" in run.files and len(run.files) == 2 and note in run.notes[0]


def test_clutter_does_not_crowd_out_a_runs_scripts_and_words(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RUN_ENTRIES", 2)
    files = {"a.png": "", "b.png": "", "c.png": "", "log.md": "I will train.", "train.py": FINAL}
    run = read_one(tmp_path, files)
    assert run.script == "train.py" and run.words and run.exact and not run.unread
    make(tmp_path, {"more.py": ""})
    assert refusal(tmp_path, read=0).endswith("has more than the limit of 2 scripts and texts")


def test_the_docs_state_each_limit():
    stated = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    for name, value in vars(limits).items():
        if name.isupper():
            size = f"{value / 1e6:,g} MB" if value >= 1e6 else f"{value / 1e3:g} kB"
            assert f"| {size if name.endswith('BYTES') else f'{value:,}'} " in stated, name


def test_a_compressed_log_is_held_to_the_limit_once_unpacked(tmp_path, small_limit):
    make(tmp_path, {"t.jsonl.gz": gzip.compress(lines(*LARGE).encode())})
    assert refusal(tmp_path, read=0).endswith("t.jsonl.gz, unpacked: larger than the limit of 5 MB")
    with pytest.raises(InputError, match=r"t\.jsonl\.gz.*unpack it first"):
        read_table(tmp_path / "t.jsonl.gz")


def test_a_small_file_that_would_make_a_huge_table(tmp_path, small_limit):
    repeated = pa.DictionaryArray.from_arrays([0] * 100_000, ["x" * 1_000_000])  # 100 GB
    pq.write_table(
        pa.table({"a": repeated}),
        tmp_path / "t.parquet",
        store_schema=False,
        dictionary_pagesize_limit=1 << 22,
        write_statistics=False,
    )
    make(tmp_path, {"t.csv": "a," * 2000 + "a\n" + "1,2\n" * 100 + ("a," * 2000 + "a\n") * 101 + "1,2\n" * 2000})
    make(tmp_path, {"t.jsonl": lines(*({f"k{n}": 1} for n in range(2000)))})
    for name in ("t.parquet", "t.csv", "t.jsonl"):
        with pytest.raises(InputError, match=f"{name}, .*larger than the limit of 5 MB"):
            read_table(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "limit"),
    [(LAUGHS, "2 MB"), (MERGES, "2 MB"), ("a: &a [*a]", "200 levels"), ("- " * 2000, "200 levels")],
    ids=range(4),
)
def test_yaml(tmp_path, text, limit):
    with pytest.raises(InputError, match=f"c.yaml.*the limit of {limit}"):
        parse_yaml(text, "c.yaml")
    run = read_one(tmp_path, {"journal.json": studies.journal(), "config.yaml": text})
    assert run.script and f"the limit of {limit}" in run.notes[0]


def test_yaml_may_have_aliases():
    assert parse_yaml("a: &a {x: 1}\nb: {<<: *a, y: 2}", "c.yaml")["b"] == {"x": 1, "y": 2}


def test_deep_toml(tmp_path):
    with pytest.raises(InputError, match=r"t\.toml: nested deeper"):
        read_toml(make(tmp_path, {"t.toml": "a = " + "[" * 5000}) / "t.toml")


def test_deep_folders_and_loops_of_links(tmp_path):
    make(tmp_path, {"a/" + "d/" * 98 + "x/run.json": LOG, "b/" + "d/" * 400 + "run.json": LOG, "c/run.json": LOG})
    for name, target in {
        "up": ".",
        "one": "two",
        "two": "one",
        "c/self.py": "self.py",
        "loop.json": "loop.json",
    }.items():
        (tmp_path / name).symlink_to(target)
    assert refusal(tmp_path, read=2).endswith("/d: not entered, as it lies deeper than the limit of 100 folders")


@pytest.mark.parametrize(
    "edit",
    [
        ("edit", {"file_path": "train.py", "old_string": "d", "new_string": "d" * 5000, "replace_all": True}, "Done."),
        sh(f"sed -i 's/.*/{'&' * 5000}/' train.py"),
    ],
    ids=["replace", "sed"],
)
def test_edits_cannot_multiply_a_file_without_end(tmp_path, edit):
    run = read_one(tmp_path, {"log.json": chat(write(), *[edit] * 4)})
    assert not run.exact and "larger than the limit of 20 MB" in run.notes[0]


def test_deep_python_is_read_and_left_to_the_linter_to_refuse(tmp_path):
    from fairjudge.linters import lint_run

    code = FINAL + "x = " + "(" * 100_000 + ")" * 100_000
    for number, files in enumerate(
        [{"train.py": code}, {"log.json": chat(write(text=code), answer=f"```\n{code}\n```")}]
    ):
        error = lint_run(read_one(tmp_path / str(number), files), None, ()).error
        assert "train.py" in error and f"{limits.PYTHON_DEPTH} levels" in error
