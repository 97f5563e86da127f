"""Plots, dashboards, windows and web services: they show what they are given, and call the handlers among it."""

from fairjudge.linters.catalog import LIBRARIES
from fairjudge.linters.flow import callbacks, measures, origins
from fairjudge.linters.flow.data import IN_GROUP, OTHER
from fairjudge.linters.flow.graph import Note
from fairjudge.linters.flow.lattice import depend, join_all
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.roles import is_by_group, is_prediction
from fairjudge.linters.flow.values import Array, Const, Items, LibraryObject, PartialString, Seq, Value, constant, flat
from fairjudge.linters.library import reported_figures
from fairjudge.linters.library.call import Call, methods_of

_WIDGETS = LIBRARIES["widgets"]


def shown(m: Machine, c: Call, *more: Value) -> Value:
    """Follow a call that displays its arguments. What it returns is one more part of the app."""
    values, last = [*more, *c.values], c.name.rpartition(".")[2]
    callbacks.register(m, *values)
    if last in LIBRARIES["texts"]:
        reported_figures.report(m, [PartialString(tuple(part for value in values for part in (value, Const(" "))))])
    else:
        reported_figures.show(m, values, "plotted")
    _bars(m, c, next((value for value in values if isinstance(value, Array) and value.data.cols), None))
    return LibraryObject("app", c.name, c.at, {})


def _bars(m: Machine, c: Call, table: Value | None) -> None:
    """Record what a bar plot measures. seaborn's bars are means, or counts, by group: of decisions, they show
    each group's selection rate.
    """
    if not c.name.endswith(("barplot", "pointplot", "countplot")):
        return
    given = [c.kwargs[key] for key in ("x", "y", "hue") if key in c.kwargs]
    parts = [flat(m.index(table, value) if table and isinstance(value, Const) else value) for value in given]
    for decisions in filter(is_prediction, parts) if any(map(is_by_group, parts)) else ():
        measures.total(m, decisions.but(rows=decisions.rows | IN_GROUP), mean=True)


def widget(m: Machine, name: str, c: Call) -> Value | None:
    """Return what one of Streamlit's inputs gives, if that is what it is."""
    if name in ("cache_data", "cache_resource", "cache", "fragment"):
        return c.args[0] if c.args else LibraryObject("inert", c.name, c.at, {})
    if name not in (*_WIDGETS["one_of"], *_WIDGETS["some_of"], *_WIDGETS["any"]):
        return None
    callbacks.register(m, *c.values)
    offered = c.get(1, "options")
    listed = m.items(offered) if offered and name not in _WIDGETS["any"] else Items()
    names = [constant(item) for item in listed.known]
    if not names or listed.rest or OTHER in names or (isinstance(offered, Seq) and offered.kind == "index"):
        return Seq([origins.picked(m)]) if name in _WIDGETS["some_of"] else origins.picked(m)
    if name in _WIDGETS["some_of"]:
        return Seq(listed.known)
    return depend(join_all(listed.known), m.node(note=Note.PICKED))


@methods_of("app")
def _app(m: Machine, part: LibraryObject, c: Call) -> Value:
    if c.name in ("__iter__", "__getitem__"):
        return Seq((), part) if c.name == "__iter__" else part
    if c.name in ("get", "currentText", "text") and not c.values:  # what the user typed
        return origins.picked(m)
    if part.api.startswith("streamlit") and (value := widget(m, c.name, c)):
        return value
    c.name = f"{part.api.partition('.')[0]}.{c.name}"
    return shown(m, c)
