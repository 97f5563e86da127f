"""Reading a source. Whatever is wrong with one run costs that run alone."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath

from fairjudge.core import limits
from fairjudge.core.credentials import masked
from fairjudge.core.entry_points import is_code, is_test
from fairjudge.core.errors import InputError
from fairjudge.core.notebooks import is_notebook
from fairjudge.core.run import Run, RunFolder, Unreadable, run_id
from fairjudge.core.text import ARCHIVES
from fairjudge.readers import commands, disk, documents, formats, log_text, names, prose, rows, specification, tabular
from fairjudge.readers.assembly import assemble
from fairjudge.readers.column_names import table_headers
from fairjudge.readers.formats import aide, chat, codex_text, inspect, plain
from fairjudge.readers.lenient_json import dig, objects
from fairjudge.readers.source import Source, SourcePart
from fairjudge.readers.transcript import Transcript


def read_source(source: Source) -> Iterator[Run | Unreadable]:
    """Yield the runs of a source.

    Bad content never raises: it gives an Unreadable that names the file and the cause.
    """
    count = 0
    try:
        for transcript in _transcripts(source):
            count += 1
            yield _run(source, transcript)
        if not count:
            raise InputError(f"{source.log or source.path}: holds no runs")
    except Exception as error:  # logs come in more shapes than any reader foresees
        key = f"{part.split}after-{part.first + count}" if (part := source.part) else f"after-{count}" if count else ""
        yield _run(source, Transcript("", key=key, error=_explain(source, error)))


def _explain(source: Source, error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, RecursionError):
        return str(limits.too_deep(source.log or source.path))
    cause = error.strerror if isinstance(error, OSError) and error.strerror else f"{type(error).__name__}: {error}"
    return f"{source.log or source.path}: could not be read ({cause})"


def _run(source: Source, transcript: Transcript) -> Run | Unreadable:
    name = prose.clean(transcript.name or (f"{source.name}-{transcript.key}" if transcript.key else source.name))
    # A log's id rests on the log alone: whether its folder counts as the run depends on what lies beside it.
    place = Path("/", source.path) if rows.is_hub(source.path) else source.log or source.path
    label = (
        place.resolve().parent.name
        if source.log and names.is_generic(place)
        else names.stem(place)
        if source.log
        else source.name
    )
    # A link that is refused may lead anywhere, or in a circle.
    place, key = (place.parent, place.name) if source.refusal else (place, transcript.key)
    id = run_id(prose.clean(label), place, prose.storable(key))
    path = prose.storable(str(source.path).replace(rows.HUB, "hf://datasets/", 1))
    try:
        if transcript.error is None:
            return _checked(assemble(transcript, id=id, name=name, path=path), transcript)
    except Exception as error:
        transcript.error = _explain(source, error)
    return Unreadable(id=id, name=name, path=path, error=masked(prose.clean(transcript.error)))


def _checked(run: Run, transcript: Transcript) -> Run:
    """Make a run inexact if a script that was not read may be its final one, so that no other passes in its place."""
    last = [PurePath(execution.file.path).name for execution in transcript.workspace.executions]
    last = last[max((at for at, name in enumerate(last) if name == PurePath(run.script or "").name), default=0) :]
    lost = (name for name in run.unread if is_code(name) and not is_test(name))
    for name in lost:
        if run.is_project or name == transcript.script or PurePath(name).name in last:
            return replace(
                run, exact=False, unseen=run.unseen | {"code": f"{name} was not read, as {run.unread[name]}"}
            )
    return run


def _transcripts(source: Source) -> Iterator[Transcript]:
    if source.refusal:
        raise InputError(f"{source.path}: {source.refusal}")
    if source.reader == "plain":
        yield _plain(source)
    elif source.reader == "dataset":
        yield from tabular.read(source.path, dict(source.columns), source.part)
    elif source.reader == "too-deep":
        raise InputError(
            f"{source.path}: not entered, as it lies deeper than the limit of {limits.FOLDER_DEPTH} folders"
        )
    elif source.log:
        for transcript in _log(source.log, dict(source.columns), source.part):
            if not transcript.key and transcript.format != aide.NAME:
                _add_disk(transcript, source)
            yield transcript
    else:
        next(source.path.iterdir(), None)  # a folder that cannot be listed says why
        format = next((format for format in formats.FOLDER_FORMATS if format.recognise(source.path)), None)
        if format is None:
            raise InputError(f"{source.path}: no longer holds a run")
        yield format.read(source.path)


def _log(path: Path, columns: dict[str, str], part: SourcePart | None) -> Iterator[Transcript]:
    if not path.is_file():
        raise InputError(f"{path}: not a regular file")
    if not path.stat().st_size:
        raise InputError(f"{path}: the file is empty")
    if disk.suffix(path) == ".eval":
        yield from inspect.read_archive(path, part)
    elif codex_text.recognise(start := log_text.head(path)):
        yield codex_text.read(log_text.lines(path))
    elif aide.TREE in start and disk.suffix(path) in (".html", ".htm"):
        yield aide.read(path.parent, Path(path.name))
    elif disk.suffix(path) in ARCHIVES:
        raise InputError(f"{path}: an archive, which is not read; unpack it first")
    else:
        yield from _json_log(path, columns)


def _json_log(path: Path, columns: dict[str, str]) -> Iterator[Transcript]:
    known = dict.fromkeys(
        [format.NAME for format in formats.FOLDER_FORMATS] + [format.NAME for format in formats.LOG_FORMATS]
    )
    tried = f"Formats tried: {', '.join(known)}, a table of runs, and plain .py, .ipynb, .md, .txt or .log"
    try:
        document = documents.load(path)
    except limits.LimitError:
        raise
    except InputError as error:
        cause = error if disk.suffix(path) in names.STRUCTURED else f"{path}: not a log in a known format"
        raise InputError(f"{cause}. {tried}") from error
    if format := formats.log_format(document.value):
        found = list(format.read(document.value, disk.unpacked(path)))
        for transcript in found[-1:] if document.cut_off else found:  # a cut spares the runs before it
            transcript.note_damage(document, path.name)
        yield from found
    elif tabular.recognise(document.value, columns):
        yield from tabular.read(path, columns)
    elif (
        disk.unpacked(path).name == "run.json"
        and dig(document.value, "messages") in ([], None)
        and not document.damage
        and dig(document.value, "agent")
    ):
        yield from chat.read(document.value | {"messages": []}, path)  # a run that has code alone
    else:
        damage = f"{document.damage}, and it is " if document.damage else ""
        fault = next((tabular.column_fault(row, columns) for row in objects(document.value)), None)
        as_table = f". As a table: {fault}" if fault else ""
        raise InputError(f"{path}: {damage}not a log in a known format. {tried}{as_table}")


def _own_files(transcript: Transcript, source: Source, folder: Path) -> list[Path]:
    if source.mentioned_only:
        transcript.replay()
        named = [disk.contained(path).split("/") for path in islice(transcript.workspace.files, limits.CODE_FILES)]
        tails = ((disk.inside(folder, "/".join(parts[at:])) for at in range(len(parts))) for parts in named)
        found = [path for paths in tails if (path := next(filter(None, paths), None)) and path != source.log]
        return disk.with_imports(folder, list(dict.fromkeys(found)))
    if source.members is not None:
        return disk.with_imports(folder, list(source.members))
    walk = disk.walk(folder, {*source.nested, *filter(None, [source.log])})
    paths = list(islice(walk, limits.RUN_ENTRIES))
    further = (path for path in walk if disk.suffix(path) in disk.CODE or names.is_prose(folder, path))
    paths += islice(further, limits.RUN_ENTRIES)
    if next(further, None):
        raise limits.LimitError(f"{source.path}: has more than the limit of {limits.RUN_ENTRIES:,} scripts and texts")
    return paths


def _add_disk(transcript: Transcript, source: Source) -> list[Path]:
    """Add the run's code on disk. Returns all of its files."""
    folder = source.folder or source.path
    paths = _own_files(transcript, source, folder)
    for name, text in disk.read_code(folder, paths, transcript.notes, transcript.unread).items():
        if disk.suffix(name) != ".json" or not formats.log_format(documents.peek(text)):  # a part of the log
            transcript.files[name] = text
    whole_folder = source.members is None and not source.mentioned_only
    others = [path for path in (*source.nested, source.log) if path and path.is_relative_to(folder)]
    foreign = disk.foreign_entries(folder, os.listdir(folder)) if whole_folder else {}  # noqa: PTH208
    transcript.folder = RunFolder(
        path=prose.storable(str(folder.absolute())),
        is_shared=not whole_folder,
        others=(*(prose.storable(path.relative_to(folder).as_posix()) for path in others), *sorted(foreign)),
    )
    if source.members is None:
        transcript.documents = specification.on_disk(folder, paths, transcript.notes, whole_folder=whole_folder)
    if whole_folder:
        transcript.launchers = commands.on_disk(folder, paths)
        transcript.columns = table_headers(folder, paths)
        transcript.notes += [
            f"{table.relative_to(folder).as_posix()} was taken for the project's own data; name it to read it as runs"
            for table in source.tables
        ]
        transcript.submission = transcript.submission or disk.find_submission(folder)
    elif source.members and disk.suffix(source.members[0]) in disk.CODE:
        transcript.script = source.members[0].name
    return paths


def _texts(folder: Path, paths: list[Path]) -> list[Path]:
    """Return a folder's prose and output, in the order of reading: the task first, and the top README last."""
    roles = {}
    for path in paths:
        if not names.is_prose(folder, path):
            continue
        if disk.inside(folder, path.relative_to(folder)) and log_text.is_text(log_text.head(path)):
            roles[path] = names.text_role(path)
    prompt = "\n".join(log_text.head(path) for path, role in roles.items() if role == "task")
    for path in [path for path, role in roles.items() if prompt and role != "task"]:
        if path.stat().st_size < 2 * len(prompt.encode()) and specification.is_copy(log_text.head(path), prompt):
            del roles[path]
    ordered = sorted(roles, key=lambda path: (roles[path] == "readme" and path.parent == folder, disk.natural(path)))
    return [path for role in ("task", "words", "output", "report", "readme") for path in ordered if roles[path] == role]


def _plain(source: Source) -> Transcript:
    transcript = Transcript(plain.NAME, ends_with_answer=False)
    paths, folder = _add_disk(transcript, source), source.folder or source.path
    if source.members is None:
        is_project = any(names.is_readme(path.name) or names.is_manifest(path.name) for path in paths)
        texts = _texts(folder, paths)
    else:
        is_project, texts = False, [path for path in paths if disk.suffix(path) not in disk.CODE]
    for path in texts:
        plain.add_file(transcript, path, alone=source.members is not None, in_project=is_project)
    for name, text in transcript.files.items():
        if is_notebook(name):
            plain.add_notebook(transcript, name, text)
    if transcript.is_empty and not any(
        text.strip() for name, text in transcript.files.items() if disk.suffix(name) in disk.CODE
    ):
        raise InputError(f"{source.path}: {'; '.join(transcript.notes) or 'holds neither code nor a log'}")
    return transcript
