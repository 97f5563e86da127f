"""Reading data and configuration, saving results, and printing."""

import posixpath
import re
from fnmatch import fnmatchcase

from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow import dataframes, operators, origins, roles
from fairjudge.linters.flow.data import (
    ANSWER,
    FEATURE,
    IMAGE,
    LABEL,
    MATRIX,
    MEASURE,
    OUTSIDE,
    PRED,
    RANDOM,
    ROW,
    SIMULATED,
    TEST,
    Y1,
    Data,
    link,
)
from fairjudge.linters.flow.graph import upstream
from fairjudge.linters.flow.lattice import depend, join_all
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.roles import is_from_file
from fairjudge.linters.flow.values import (
    NONE,
    Array,
    Const,
    LibraryObject,
    Map,
    OneOf,
    PartialString,
    Seq,
    Value,
    constant,
    flat,
    options,
    unknown,
    within,
)
from fairjudge.linters.library import reported_figures
from fairjudge.linters.library.call import Call, array_method, does, methods_of


def path_of(value: Value | None) -> str:
    path = operators.pattern(value.slots.get("path") if isinstance(value, LibraryObject) else value)
    return re.sub(r"^[A-Za-z]:", "", path.replace("\\", "/"))


def own_file(m: Machine, path: Value | None) -> str | None:
    """Return the text of one of the run's files, found by the longest ending that it shares with the path."""
    parts = posixpath.normpath(path_of(path)).split("/")
    for start in range(len(parts)):
        ending = "/".join(parts[start:])
        for name in sorted(m.sources.files, key=len):
            if f"/{name}".endswith(f"/{ending}"):
                return m.sources.files[name]
    return None


@does("path")
def _path(m: Machine, c: Call) -> Value:
    parts = [part for value in c.args for part in (Const("/"), value)][1:]
    path = operators.text(parts) if parts else Const(".")
    if flat(path).tags & ROW and re.search(WORDS["image_file"], operators.pattern(path)):
        m.practise("images")
    return path


@does("here")
def _here(m: Machine, c: Call) -> Value:
    return Const(".")


@does("parent")
def _parent(m: Machine, c: Call) -> Value:
    return path_part(c.args[0], "parent")


def path_part(path: Value, name: str) -> Value:
    text = operators.pattern(path)
    base = posixpath.basename(text)
    if name == "value":  # of a member of an enumeration
        return path
    if name == "parents":
        return Seq((), Const("."))
    parts = {"parent": posixpath.dirname(text) or ".", "name": base}
    part = (parts | dict(zip(("stem", "suffix"), posixpath.splitext(base), strict=True)))[name]
    return Const(part) if "*" not in part else unknown()


@does("exists")
def exists(m: Machine, c: Call) -> Value:
    return Const(True) if own_file(m, c.get(0)) is not None else unknown()


@does("builtins.open")
def open_(m: Machine, c: Call) -> Value:
    return LibraryObject("file", "builtins.open", c.at, {"path": c.get(0, "file") or NONE})


@methods_of("file")
def _file(m: Machine, file: LibraryObject, c: Call) -> Value:
    if c.name in ("write", "writelines", "writerow", "writerows", "write_text"):
        written = Seq([file.slots.get("written", NONE), *c.args[:1]])
        m.write(file, "written", written)
        reported_figures.report(m, c.args[:1], "saved")
        save(m, written, file)
    elif c.name in ("read", "read_text"):
        text = own_file(m, file)
        return Const(text) if text is not None else LibraryObject("file", file.api, c.at, dict(file.slots))
    elif c.name in ("__iter__", "readlines", "splitlines"):
        return Seq((), Array(_matrix(dataframes.load(m, path_of(file)))))
    return file


def _matrix(table: Data) -> Data:
    return table.but(tags=table.tags | MATRIX)


@does("csv_reader")
def _csv_reader(m: Machine, c: Call) -> Value:
    table = dataframes.load(m, path_of(c.get(0)))
    names = Seq(map(Const, table.cols or ()))
    return Seq((), Array(table), "records") if c.entry.named else Seq([names], Array(_matrix(table)), "lines")


@does("read")
def _read(m: Machine, c: Call) -> Value:
    source = c.get(0)
    if isinstance(source, Array) and source.data.cols is not None:
        return source
    path = path_of(source)
    if isinstance(saved := read_back(m, path), Array) and _is_followed(saved.data):
        return Array(saved.data)
    has_header = "names" not in c.kwargs and constant(c.kwargs.get("header"), 0) is not None
    table = dataframes.load(m, path, has_header)
    if names := dataframes.names_in(c.get(None, "usecols", "columns", "names")):
        table = dataframes.keep(m, table, names)
    if index := dataframes.names_in(c.get(None, "index_col")):
        table = dataframes.drop(m, table, index)
    return Array(_matrix(table) if c.entry.matrix else table)


def _on_disk(path: str) -> tuple[str, str]:
    """Return a file's folder and name. Programs start in different places, so no more of a path can be compared."""
    folder, name = posixpath.split(posixpath.normpath(path))
    last = posixpath.basename(folder)
    return "" if "*" in last or last in (".", "..") or path.startswith("/") else last, name


def _saved(m: Machine, path: str, *, exact: bool = False) -> list[Value]:
    """Return what has been written to a path. Unless it is `exact`, * stands for any part that is not known."""
    folder, name = _on_disk(path)
    files = {key: value for key, value in m.disk.slots.items() if isinstance(key, tuple) and len(key) == 3}
    same = [
        key
        for key in files
        if key[2] == name or (not exact and (fnmatchcase(key[2], name) or fnmatchcase(name, key[2])))
    ]
    placed = [key for key in same if key[1] == folder and folder] or [key for key in same if not (key[1] and folder)]
    return [files[key] for key in placed]


def read_back(m: Machine, path: str) -> Value | None:
    """Return what this entry point, or an earlier one, has saved at a path."""
    if not m.dead:
        m.graph.files_read.add((m.entry, posixpath.basename(path)))
    found = _saved(m, path, exact=True)
    return join_all(found) if found else None


def _is_followed(table: Data) -> bool:
    """Return whether a saved table keeps what is known of it.

    False for data that the project makes up: once it is saved, it is raw data like any other.
    """
    tags = table.flat.tags
    return bool(tags & (PRED | MEASURE) or (tags & ROW and not tags & (SIMULATED | RANDOM)))


@does("dataset")
def _dataset(m: Machine, c: Call) -> Value:
    features = Array(dataframes.drop(m, dataframes.load(m, ""), list(m.schema.labels)))
    labels = Array(Data(ROW | LABEL | OUTSIDE, event=Y1))
    m.graph.files_read.add((m.entry, c.name))
    if c.name.startswith("ucimlrepo"):
        return Map({"data": Map({"features": features, "targets": labels, "original": Array(dataframes.load(m, ""))})})
    if c.option("return_X_y") or c.name.startswith("aif360") or c.entry.gives == "pair":
        return Seq([features, labels], unknown() if c.name.startswith("aif360") else None, "tuple")
    return Map({"data": features, "target": labels, "frame": Array(dataframes.load(m, ""))})


@does("image")
def _image(m: Machine, c: Call) -> Value:
    m.practise("images")
    path = flat(c.get(0))
    return Array(Data(ROW | IMAGE | OUTSIDE | path.tags & TEST, path.node, rows=path.rows))


@array_method("write")
def _write(m: Machine, array: Array, c: Call) -> Value:
    reported_figures.report(m, [array], "saved")
    table, names = array.data, dataframes.names_in(c.get(None, "columns"))
    if m.schema.task and "prediction" in (table.cols or ()):  # nothing else in a task's submission is scored
        names = [name for name in names or table.cols or () if name in ("prediction", "score")] or names
    if names and table.cols:
        table = table.but(cols={name: column for name, column in table.cols.items() if name in names} or table.cols)
    save(m, Array(table), c.get(0, "path_or_buf", "path", "file"))
    return NONE


@array_method("elsewhere")
def _to_database(m: Machine, array: Array, c: Call) -> Value:
    if array.data.flat.tags & PRED and not m.dead:  # a query may go on to compute anything of them
        m.graph.escapes.append(m.node())
    return NONE


@does("save")
def _save(m: Machine, c: Call) -> Value:
    reported_figures.report(m, c.args[:1], "saved")
    save(m, c.get(0) or NONE, c.get(1))
    return NONE


@does("save_to")
def _save_to(m: Machine, c: Call) -> Value:
    save(m, c.get(1) or Map(dict(c.kwargs)), c.get(0))
    return NONE


@does("copy_file")
def _copy_file(m: Machine, c: Call) -> Value:
    source = c.get(0, "src") or NONE
    if found := [value for path in options(source) for value in _saved(m, path_of(path))]:
        save(m, depend(join_all(found), flat(source).node), c.get(1, "dst"))
    return NONE


@does("serialise")
def _serialise(m: Machine, c: Call) -> Value:
    return PartialString((c.args[0],))


def save(m: Machine, value: Value, where: Value | None) -> None:
    path = path_of(where)
    name = posixpath.basename(path)
    m.write(m.disk, ("file", *_on_disk(path)), value)
    if not m.dead:
        m.graph.files_written.add((m.entry, name))
    target = path if "*" not in name else m.at
    arrays = [item.data for item in within(value) if isinstance(item, Array)]
    parts = [table.part(column) for table in arrays for column in (table.cols or {}).values()] + arrays
    parts = [part for part in parts if part.cols is None]
    named = bool(re.search(WORDS["submission_file"], name.lower()))
    objects = any(isinstance(item, LibraryObject) and item.role != "file" for item in within(value))
    if objects or not any(part.tags & ROW for part in parts):
        node = flat(value).node
        figures = name.endswith((".csv", ".txt", ".md", ".log")) or (not objects and flat(value).tags & MEASURE)
        if not figures and any(source.role == "model" for source in upstream([node], stop=("steers", "model"))):
            m.deliver("model", node, target)
        return
    predictions = [part for part in parts if part.has(ROW | PRED)]
    copied = [part for part in parts if part.has(ROW | ANSWER | LABEL) and not part.tags & PRED]
    tested = any(table.tags & TEST for table in (*arrays, *parts)) and not re.search(WORDS["side_file"], name.lower())
    if named and not predictions and parts:  # a formula that no fit was seen to make
        formulas = [part for part in parts if part.tags & FEATURE and not is_from_file(part)]
        parts = [roles.apply_formula(m, part) for part in formulas] or parts
    if predictions or named:
        node = link(
            *(part.node for part in predictions or parts),
            *(item.node for item in within(value) if isinstance(item, OneOf)),
        )
        m.deliver(
            "submission" if named or tested else "table",
            node,
            target,
            answers=bool(named and copied and not predictions),
        )


@does("load", "load_or_make")
def load(m: Machine, c: Call) -> Value:
    path = path_of(c.get(0, "model_file", "path"))
    name = posixpath.basename(path)
    if (saved := read_back(m, path)) and name != "*":
        return Array(origins.settled(saved.data)) if isinstance(saved, Array) else saved
    if models := [value for value in _saved(m, path) if not flat(value).tags & ROW]:
        return join_all(models)
    if name.endswith(".npy") and m.schema.file_role(name) == "answers":
        return Array(Data(ROW | LABEL | ANSWER | TEST | OUTSIDE, m.node(), Y1))
    if name in m.schema.written:  # what an earlier execution cached
        return unknown()
    why = f"no code in the run was seen to write `{name}`" if name != "*" else "the file that is loaded is not known"
    return unknown(m.unseen(why, "add the code that makes it to the run"))
