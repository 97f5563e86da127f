"""Imports: the run's own files are followed, and anything else is a name in a library."""

import posixpath

from fairjudge.core.errors import InputError
from fairjudge.linters import catalog
from fairjudge.linters.catalog import LIBRARIES
from fairjudge.linters.flow import ir
from fairjudge.linters.flow.machine import Ends, Frame, Machine
from fairjudge.linters.flow.values import Api, Const, Scope, Value


def import_(m: Machine, code: ir.Import) -> None:
    scope = m.frame.scope
    if code.module.partition(".")[0] in LIBRARIES["images"]:
        m.practise("images")
    if m.trying:
        if code.module.partition(".")[0] in m.schema.absent and not code.level:
            raise Ends
        m.optional.add(code.module.partition(".")[0])
    if code.name is None:
        top = code.module.partition(".")[0]
        value = module(m, code.module)
        m.write(scope, code.alias or top, value if code.alias else module(m, top))
        return
    source = module(m, code.module, code.level)
    if code.name != "*":
        m.write(scope, code.alias or code.name, _member(m, source, code))
    elif isinstance(source, Scope):
        scope.stars += source.stars
        for name, value in list(source.slots.items()):
            if not name.startswith("_"):
                m.write(scope, name, value)
    else:
        scope.stars.append(source.name if isinstance(source, Api) else code.module)


def _member(m: Machine, source: Value, code: ir.Import) -> Value:
    """Return what `from source import name` gives.

    A name in a module of the run's that is missing starts with a dot.
    """
    name = code.name or ""
    if not isinstance(source, Scope) or name in source.slots:
        return m.attribute(source, name)
    found = at_path(m, posixpath.join(posixpath.dirname(source.file), name))
    if found or source.stars:
        return found or Api(f"{source.stars[-1]}.{name}")
    return Api(f".{code.module}.{name}" if source.file.endswith("__init__.py") else f"builtins.{name}")


def module(m: Machine, name: str, level: int = 0) -> Value:
    here = posixpath.dirname(m.frame.scope.file)
    path = name.replace(".", "/")
    if level:
        return at_path(m, posixpath.normpath(posixpath.join(here, *[".."] * (level - 1), path))) or Api(f".{name}")
    # Beside the script, at the top of the run, or in any folder that the script may have put on sys.path.
    near = [posixpath.dirname(m.script), ""]
    for folder in dict.fromkeys(near if catalog.is_known(name) else [*near, here, *m.sources.folders]):
        place = posixpath.join(folder, path)
        if (not catalog.is_known(name) or f"{place}.py" in m.sources.files) and (found := at_path(m, place)):
            return found
    top = name.partition(".")[0]
    own = "." in name and any(f"/{top}/" in f"/{file}" and file.endswith(".py") for file in m.sources.files)
    own = own and not catalog.is_known(name)
    return Api(f".{name}" if own or any(f"/{file}".endswith(f"/{path}.py") for file in m.sources.unread) else name)


def at_path(m: Machine, path: str) -> Value | None:
    path = "" if path == "." else path
    for file in (f"{path}.py", posixpath.join(path, "__init__.py")):
        if file in m.sources.files and file != m.script:
            return load(m, file, path.replace("/", "."))
    if not path or path in m.sources.folders:
        return Scope(None, posixpath.join(path, "__init__.py"))
    return None


def load(m: Machine, file: str, name: str) -> Value:
    if file not in m.modules:
        try:
            block = m.sources.code(file)
        except InputError as error:
            if file == m.script:
                raise
            m.note(f"Not followed: {error}")
            return Api(f".{name}")
        m.graph.followed.add(file)
        scope = m.modules[file] = Scope(None, file)
        scope.slots.update({"__name__": Const(name), "__file__": Const(file), "__doc__": Const("")})
        outer, at, m.frame = m.frame, m.at, Frame(scope, depth=len(m.tests))
        try:
            m.run(block)
        finally:
            m.frame, m.at = outer, at
    return m.modules[file]
