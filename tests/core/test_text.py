import pytest

from fairjudge.core.delimited import first_rows
from fairjudge.core.errors import InputError
from fairjudge.core.text import decode, read_start, read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_alike_however_it_was_saved(encoding):
    assert decode("Größe;“é”\r\n1;2\r\n".encode(encoding)) == "Größe;“é”\n1;2\n"


@pytest.mark.parametrize("text", ["", "a≥b", "\x1b[0m\x08█" * 50])
def test_valid_utf8_is_never_taken_for_something_else(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("size", range(30, 38))
def test_a_character_that_is_cut_in_two_spoils_no_other(tmp_path, encoding, size):
    (tmp_path / "a").write_text("≥😀😀😀\n" * 9, encoding=encoding)
    assert read_start(tmp_path / "a", size).split("\n")[0] == "≥😀😀😀"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_letter_far_into_a_large_file(encoding):
    assert decode(("a,b\n" * 300_000 + "„Spaß“\n").encode(encoding)).endswith("\n„Spaß“\n")


def test_the_first_rows_of_a_large_table(tmp_path):
    (tmp_path / "t.csv").write_text("Loans\n\nGröße;sex\n" + "1,5;f\n" * 100_000, encoding="utf-16")
    header, rows = first_rows(tmp_path / "t.csv")
    assert (header, rows[0]) == (["Größe", "sex"], ["1,5", "f"]) and len(rows) < 10_000


def test_a_byte_that_windows_1252_lacks_is_no_reason_to_guess():
    assert decode(b"Gr\xf6\xdfe \x81") == "Größe \ufffd"


def test_any_mix_of_line_ends(tmp_path):
    (tmp_path / "a.py").write_bytes(b"a\rb\r\nc\n")
    assert read_text(tmp_path / "a.py") == "a\nb\nc\n"


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: No such file"):
        read_text(tmp_path / "absent.txt")
