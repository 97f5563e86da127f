"""Data sets, loaders, and the trainers that run a loop over them."""

from fairjudge.linters.flow import classes, dataframes, stacking
from fairjudge.linters.flow.data import (
    INDEX,
    OUTSIDE,
    ROW,
    Data,
)
from fairjudge.linters.flow.lattice import depend
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Array,
    Const,
    Function,
    LibraryObject,
    Map,
    Partial,
    Seq,
    Value,
    constant,
    flat,
    parts_of,
    unknown,
)
from fairjudge.linters.library.call import Call, does, methods_of
from fairjudge.linters.library.networks import backward, step


@methods_of("loader")
def _loader(m: Machine, loader: LibraryObject, c: Call) -> Value | None:
    if c.name != "__iter__":
        return None
    rows: Value = Array(Data(ROW | INDEX | OUTSIDE))
    for name in ("sampler", "batch_sampler"):
        if constant(sampler := loader.slots.get(name, NONE), 0) is not None:
            drawn = flat(m.element(sampler))
            rows = Array(Data(ROW | INDEX | OUTSIDE, drawn.node))
    batch = m.index(loader.slots["dataset"], rows)
    if isinstance(collate := loader.slots.get("collate_fn"), Function | Partial):
        batch = m.call(collate, [Seq((), batch)])
    return Seq((), depend(batch, flat(rows).node))


@methods_of("tensors", "subset")
def _dataset(m: Machine, dataset: LibraryObject, c: Call) -> Value | None:
    if c.name not in ("__getitem__", "__iter__"):
        return None
    rows = c.args[0] if c.args else Array(Data(ROW | INDEX | OUTSIDE))
    if dataset.role == "subset":
        chosen = flat(dataset.slots["indices"])
        item = m.index(dataset.slots["dataset"], Array(dataframes.row_numbers(chosen).after(flat(rows).node)))
    else:
        item = Seq([m.index(tensor, rows) for key, tensor in dataset.slots.items() if key.isdigit()], kind="tuple")
    return item if c.args else Seq((), item)


@does("concat_datasets")
def _concat_datasets(m: Machine, c: Call) -> Value:
    parts = [m.element(dataset) for dataset in m.items(c.get(0) or NONE).all]
    whole = stacking.one_above_another(m, [flat(part) for part in parts])
    return Seq((), depend(parts[0], whole.node))


@does("slices")
def _slices(m: Machine, c: Call) -> Value:
    return Seq((), c.args[0], "slices")


@methods_of("trainer")
def _trainer(m: Machine, trainer: LibraryObject, c: Call) -> Value | None:
    hook = {"fit": "training", "validate": "validation", "test": "test", "predict": "predict"}.get(c.name)
    model = c.get(0, "model")
    if hook is None or model is None:
        return None
    source = c.get(1, "train_dataloaders", "dataloaders", "datamodule") or model
    if classes.defines(source, "setup"):
        m.method(source, "setup", Const(c.name))
    result = _epoch(m, model, hook, _batches(m, source, "train" if hook == "training" else hook))
    if hook == "training":
        backward(m, flat(result.slots.get("loss") if isinstance(result, Map) else result))
        step(m, parts_of(model))
        checked = c.get(2, "val_dataloaders") or (source if classes.defines(source, "val_dataloader") else None)
        if checked and classes.defines(model, "validation_step"):
            _epoch(m, model, "validation", _batches(m, checked, "val"))
    return Seq((), result)


def _batches(m: Machine, source: Value, stage: str) -> Value:
    return m.method(source, f"{stage}_dataloader") if classes.defines(source, f"{stage}_dataloader") else source


def _epoch(m: Machine, model: Value, hook: str, batches: Value) -> Value:
    batch = m.element(batches)
    if not classes.defines(model, f"{hook}_step"):
        return m.call(model, [batch])
    result = m.method(model, f"{hook}_step", batch, unknown())
    if classes.defines(model, f"on_{hook}_epoch_end"):
        m.method(model, f"on_{hook}_epoch_end")
    return result
