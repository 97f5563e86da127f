"""Estimators that drive others: pipelines, column transformers, cross-validation and searches."""

from fairjudge.linters.flow import classes, dataframes, stacking
from fairjudge.linters.flow.data import MATRIX, PRED, ROW, Data
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Array,
    Const,
    Function,
    Instance,
    LibraryObject,
    Map,
    Partial,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    options,
    unknown,
)
from fairjudge.linters.library import columns, estimators, fit_arguments
from fairjudge.linters.library.call import Call, attributes_of, does, methods_of


@does("pipeline")
def _make_pipeline(m: Machine, c: Call) -> Value:
    if c.entry.params:
        steps = m.items(c.get(0) or NONE).all
    else:
        steps = tuple(Seq([Const(_default_name(step)), step], kind="tuple") for step in c.args)
    return LibraryObject("pipeline", c.name, c.at, {"steps": Seq(steps)})


def _default_name(step: Value) -> str:
    step = options(step)[0]
    name = step.cls.code.name if isinstance(step, Instance) and step.cls else getattr(step, "api", "")
    return name.rpartition(".")[2].lower()


def _steps(m: Machine, pipeline: LibraryObject) -> list[tuple[str, Value]]:
    pairs = [m.items(step).all for step in m.items(pipeline.slots["steps"]).all]
    return [(str(constant(pair[0])), pair[-1]) for pair in pairs if pair and not isinstance(pair[-1], Const)]


@attributes_of("pipeline")
def _pipeline_attribute(m: Machine, pipeline: LibraryObject, name: str) -> Value | None:
    return Map(dict(_steps(m, pipeline))) if name == "named_steps" else None


@methods_of("pipeline")
def _pipeline(m: Machine, pipeline: LibraryObject, c: Call) -> Value | None:
    steps = _steps(m, pipeline)
    if c.name == "__getitem__":
        if isinstance(c.args[0], Seq):
            return LibraryObject("pipeline", pipeline.api, c.at, {"steps": m.index(pipeline.slots["steps"], c.args[0])})
        return m.index(
            Map(dict(steps)) if isinstance(constant(c.args[0]), str) else Seq(s for _, s in steps), c.args[0]
        )
    if c.name == "set_params":
        for name, step in steps:
            if own := _addressed(c, name):
                m.method(step, "set_params", **own)
        return None
    fits = c.name in ("fit", "fit_transform", "fit_predict", "fit_resample")
    if not steps or not (fits or c.name in estimators.PREDICTS or c.name == "transform"):
        return None
    features, labels = c.get(0, "X") or NONE, c.get(1, "y") or NONE
    for name, step in steps[:-1]:
        if any(
            getattr(option, "role", "") == "sampler" or classes.defines(option, "fit_resample")
            for option in options(step)
        ):
            if fits:
                features, labels = m.items(m.method(step, "fit_resample", features, labels)).all[:2]
        elif fits:
            features = m.call(
                m.attribute(step, "fit_transform", True), [features, labels], _addressed(c, name), c.spans
            )
        else:
            features = m.method(step, "transform", features)
    name, last = steps[-1]
    routed = {key: value for key, value in c.kwargs.items() if "__" not in key and key not in ("X", "y")}
    routed = fit_arguments.routed(last, routed)
    arguments = [features, labels] if fits else [features]
    result = m.call(m.attribute(last, c.name, called=True), arguments, routed | _addressed(c, name, last=True), c.spans)
    if c.name == "fit":
        return pipeline
    return estimators.predicted(m, pipeline, result.data.after(pipeline.node)) if _is_scores(result) else result  # type: ignore[attr-defined]


def _is_scores(value: Value) -> bool:
    return isinstance(value, Array) and value.data.has(ROW | PRED)


def _addressed(c: Call, step: str, last: bool = False) -> dict[str, Value]:
    own = {key.partition("__")[2]: value for key, value in c.kwargs.items() if key.startswith(f"{step}__")}
    if last and "**" in c.kwargs and flat(c.kwargs["**"]).tags & ROW:  # {f"{name}__sample_weight": ...}
        own["sample_weight"] = c.kwargs["**"]
    if last and step in ("", "None"):
        own |= {key.partition("__")[2]: value for key, value in c.kwargs.items() if "__" in key}
    return own


@methods_of("columns")
def _column_transformer(m: Machine, transformer: LibraryObject, c: Call) -> Value | None:
    if c.name == "get_feature_names_out":
        return m.attribute(transformer.slots.get("seen") or unknown(), "columns")
    if c.name not in ("fit", "transform", "fit_transform"):
        return None
    table, labels = data_of(c.get(0, "X")), c.get(1, "y") or NONE
    listed = transformer.slots.get("transformers") or transformer.slots.get("transformer_list")
    entries = m.items(listed).all if listed else [value for key, value in transformer.slots.items() if key.isdigit()]
    parts, used = [], []
    for entry in entries:
        step, which = [*m.items(entry).all, *([NONE] if "transformer_list" in transformer.slots else [])][-2:]
        chosen = _chosen(m, table, which)
        used += list(chosen.cols or ())
        if constant(step) == "drop":
            dataframes.drop(m, table, list(chosen.cols or ()))
        elif chosen.cols != {}:
            given = [Array(chosen)] if c.name == "transform" else [Array(chosen), labels]
            method = "transform" if c.name == "transform" else "fit_transform"
            parts.append(chosen if isinstance(step, Const) else data_of(m.method(step, method, *given)))
    if constant(transformer.slots.get("remainder", Const("drop"))) != "drop" and table.cols:
        parts.append(
            table.but(cols={name: data for name, data in table.cols.items() if name not in used or name[0] == "\0"})
        )
    result = stacking.side_by_side(parts) if parts else table
    m.write(transformer, "seen", Array(result))
    return transformer if c.name == "fit" else Array(result.but(tags=result.tags | MATRIX))


def _chosen(m: Machine, table: Data, which: Value) -> Data:
    if isinstance(which, Function | Partial) or (isinstance(which, LibraryObject) and which.role == "selector"):
        which = m.call(which, [Array(table)])
    if (names := dataframes.names_in(which)) is not None:
        return dataframes.keep(m, table, names)
    return dataframes.by_position(m, table, which)


@methods_of("selector")
def _selector(m: Machine, selector: LibraryObject, c: Call) -> Value:
    slots = selector.slots
    table = columns.of_dtype(m, data_of(c.get(0)), slots.get("dtype_include"), slots.get("dtype_exclude"))
    if isinstance(expression := constant(slots.get("pattern")), str):
        table = columns.matching(m, table, lambda name, _: columns.search(expression, name))
    return m.attribute(Array(table), "columns")
