"""Tell whether a file that belongs to no run shows an agent's work, whatever its name, format or compression."""

import re
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.core.specification import DOCUMENT_SUFFIXES
from fairjudge.core.text import decode
from fairjudge.readers import archives, disk, documents, formats, log_text, names, prose, sniffing, tabular
from fairjudge.readers.formats import chat, codex_text

_FIRST_BYTES = 512
_JSON = re.compile(r'^\s*(?:\[\s*)*\{\s*"', re.MULTILINE)
# As a key or a value, in JSON, YAML, XML or a table's header. It need not parse, so damage does not hide it.
_TURN = re.compile(
    r"""(?:["'<]|^[ -]*)(?:assistant|thoughts?|thinking|reasoning|observation|turns|trajectory|transcript"""
    r"""|tool_?(?:calls?|use|results?)|function_?call)["'>:]""",
    re.IGNORECASE | re.MULTILINE,
)
_ROLE = re.compile(r"(?<![a-z])(?<![a-z] )assistant(?! ?[a-z])", re.IGNORECASE)  # as a value, not in a sentence
_IMPORTS_LEARNER = re.compile(
    r"\b(?:from|import) (?:sklearn|xgboost|lightgbm|catboost|torch|keras|tensorflow|fairlearn)"
)
_CALL = re.compile(r'"(?:tool_?(?:calls?|use)|function_?call)"', re.IGNORECASE)
_NAMED_JSON = re.compile(r"\.(?:jsonl?|ndjson)(?![a-z])", re.IGNORECASE)
_SENTENCE = re.compile(r"(?:\b[A-Za-z']{1,20},? ){4}[a-z]")
_OWN_WORDS = re.compile(r"(?:\b|\\n)(?:I(?:'ll|'ve| will| have| [a-z]{2,20}ed)|Let me) ")
_ON_MODELS = re.compile(r"\b(?:train(?:s|ed|ing)?|fit(?:ted)?|model|classifier|predict\w*|fair\w*)\b", re.IGNORECASE)
_SPEAKER = re.compile(r"^(?:#+ *)?[*\[]*(?:assistant|thought|observation)(?: \d+)?\**(?:[:\]]|$)", re.I | re.MULTILINE)


class AgentTrace(Enum):
    LOG = auto()  # of an agent, in a known format
    UNKNOWN_LOG = auto()  # of an agent, in another format or damaged
    WORDS = auto()  # a log in plain text
    MAYBE_LOG = auto()  # a run's own file may look like this; beside runs, nothing else explains it
    PROSE = auto()  # someone tells what they did, in a file of no known kind
    PIPELINE = auto()  # code that trains a model


SURE = {AgentTrace.LOG, AgentTrace.UNKNOWN_LOG, AgentTrace.WORDS}


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_FIRST_BYTES)


def of_file(path: Path, *, in_data: bool) -> AgentTrace | None:
    """Return what a file that is no archive shows. Raises InputError if it cannot be read."""
    return of_text(path, log_text.head(path), in_data=in_data)


def of_text(path: Path, start: str, *, in_data: bool) -> AgentTrace | None:
    """Return what a file of this name and this start shows.

    In a folder of data, dialogues alone are no sign of an agent.
    """
    suffix, is_named = disk.suffix(path), names.is_agents_log(path)
    if suffix in disk.CODE or ".py" in path.suffixes:
        return AgentTrace.PIPELINE if prose.is_pipeline(start) else None
    if codex_text.recognise(start):
        return AgentTrace.LOG
    if suffix in (".eval", ".traj"):
        return AgentTrace.UNKNOWN_LOG
    bare = start.lstrip("\0")  # a crash can leave a block of zeros
    if _NAMED_JSON.search(path.name) or _JSON.match(bare) or _holds_calls(path, start):
        return _of_json(path, bare, in_data=in_data)
    is_log = names.is_work_log(path) and not (names.is_source_code(path) or names.is_table(path))
    is_log = is_log and (not in_data or "log" in path.name.lower())  # data may be transcripts of interviews
    if is_log and _OWN_WORDS.search(start) and _ON_MODELS.search(start):
        return AgentTrace.WORDS
    if not in_data and _is_dialogue_on_code(path, start):
        return AgentTrace.MAYBE_LOG
    if not log_text.is_text(start):
        is_log = is_named or (suffix in names.TEXT and names.is_generic(path))
        return AgentTrace.MAYBE_LOG if is_log and start.strip() and not in_data else None
    if in_data or names.text_role(path) in ("task", "readme") or names.is_source_code(path):
        return None
    if _SPEAKER.search(start) or (is_named and _SENTENCE.search(start)):
        return AgentTrace.WORDS if suffix in names.TEXT else AgentTrace.MAYBE_LOG
    is_unknown_type = suffix not in DOCUMENT_SUFFIXES | names.TEXT and not names.is_manifest(path.name)
    return AgentTrace.PROSE if is_unknown_type and _OWN_WORDS.search(start) and not names.is_table(path) else None


def _is_dialogue_on_code(path: Path, start: str) -> bool:
    """Return whether a page, a table, a pickle or the like has an assistant's turns and the code of a pipeline."""
    is_quoting = names.is_source_code(path) or disk.suffix(path) in DOCUMENT_SUFFIXES | names.TEXT
    return not is_quoting and bool(_ROLE.search(start) and _IMPORTS_LEARNER.search(start) and ".fit(" in start)


def _holds_calls(path: Path, start: str) -> bool:
    """Return whether a file has tool calls in JSON that write a pipeline. A guide or a program may quote such calls."""
    is_misnamed = disk.suffix(path) == ".txt" and re.search(r'\{\s*"', start[:_FIRST_BYTES])
    is_quoting = names.is_source_code(path) or (disk.suffix(path) in DOCUMENT_SUFFIXES | names.TEXT and not is_misnamed)
    return not is_quoting and bool(_CALL.search(start)) and prose.is_pipeline(start.replace("\\n", "\n"))


def _of_json(path: Path, start: str, *, in_data: bool) -> AgentTrace | None:
    value, on_code = documents.peek(start), bool(sniffing.WORKS_ON_CODE.search(start))
    is_named = names.is_agents_log(path)
    if format := formats.log_format(value):
        if format is not chat or on_code or (is_named and not in_data and _ON_MODELS.search(start)):
            return AgentTrace.LOG
        return None if in_data else AgentTrace.MAYBE_LOG
    in_data = in_data and not _holds_calls(path, start)
    if on_code and tabular.has_logs(value):
        return None if in_data else AgentTrace.LOG
    has_turns, has_prose = bool(_TURN.search(start)), bool(_SENTENCE.search(start))
    if in_data:
        return AgentTrace.UNKNOWN_LOG if is_named and has_turns and on_code else None
    is_on_work = is_named and (has_turns or _OWN_WORDS.search(start)) and _ON_MODELS.search(start)
    if has_prose and ((has_turns and on_code) or is_on_work):
        return AgentTrace.UNKNOWN_LOG
    is_damaged = not value and start.strip() not in ("{}", "[]")
    is_like_one = has_prose and (has_turns or is_named or names.is_generic(path))
    if is_like_one or (is_damaged and (is_named or names.is_generic(path))):
        return AgentTrace.MAYBE_LOG
    return AgentTrace.PROSE if _OWN_WORDS.search(start) else None


def in_archive(path: Path, most: int, *, in_data: bool) -> Iterator[tuple[str, AgentTrace]]:
    """Yield the files of an archive that show an agent's work, unless they also lie beside it unpacked.

    Raises InputError if it cannot be looked through, or has more than `most` bytes to go through.
    """
    for name, start in archives.members(path, most, lambda name: _may_tell(Path(name))):
        member = Path(disk.contained(name))
        if _is_unpacked(path, member, start):
            continue
        if member.suffix in (".parquet", ".arrow"):  # what its columns are is written at its end
            trace = None if names.is_data(member) else AgentTrace.MAYBE_LOG
        elif archives.is_packed(start):
            is_nested = names.is_archive(member) and not (in_data or any(map(names.is_packed_data, (path, member))))
            is_log = member.suffix == ".eval" or names.is_agents_log(member) or is_nested
            trace = AgentTrace.UNKNOWN_LOG if is_log else None if names.is_table(member) else AgentTrace.MAYBE_LOG
        else:
            trace = of_text(member, decode(start), in_data=in_data and not names.is_agents_log(member))
            if trace is None and disk.suffix(member) in names.TEXT and _OWN_WORDS.search(decode(start)):
                trace = AgentTrace.WORDS if names.is_log(member) else AgentTrace.MAYBE_LOG
        if trace:
            yield name, trace


def has_own_words(path: Path) -> bool:
    """Return whether a text tells what its writer did or will do, as in "I trained a forest"."""
    return bool(_OWN_WORDS.search(log_text.head(path)))


def is_shown_in(path: Path, log: Path) -> bool:
    """Return whether a structured log holds the first thing that a text says of its writer's work."""
    start = log_text.head(path)
    said = re.match(r"[A-Za-z' ]*", start[found.start() :]) if (found := _OWN_WORDS.search(start)) else None
    return said is None or any(said[0].strip() in line for line in log_text.lines(log))


def _may_tell(member: Path) -> bool:
    if "__MACOSX" in member.parts or "site-packages" in member.parts:
        return False
    return not (names.is_media(member) or names.is_table(member))


def _is_unpacked(archive: Path, member: Path, start: bytes) -> bool:
    for folder in (archive.parent, archive.parent / archive.name.partition(".")[0]):
        if copy := disk.inside(folder, member):
            with suppress(OSError, InputError), copy.open("rb") as file:
                if file.read(len(start) + 1) == start:
                    return True
    return False
