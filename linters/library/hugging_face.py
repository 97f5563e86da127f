"""Hugging Face's data sets and Trainer, and the batches of images that Keras makes from a table."""

from fairjudge.linters.catalog import LEARNING
from fairjudge.linters.flow import classes, containers, dataframes
from fairjudge.linters.flow.data import FEATURE, IMAGE, OUTSIDE, ROW, TEST, Data
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    TRUE,
    Api,
    Array,
    Instance,
    LibraryObject,
    Map,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    parts_of,
)
from fairjudge.linters.library import estimators, networks
from fairjudge.linters.library.call import Call, does, methods_of

_LABELS = ("labels", "label")


def _examples(m: Machine, table: Value) -> LibraryObject:
    return LibraryObject("examples", "datasets.Dataset", m.at, {"table": table})


@does("examples")
def _from_table(m: Machine, c: Call) -> Value:
    return _examples(m, m.call(Api("pandas.DataFrame"), c.values[:1]))


@methods_of("examples")
def _method(m: Machine, examples: LibraryObject, c: Call) -> Value:
    table, first = data_of(examples.slots["table"]), c.values[0] if c.values else NONE
    if c.name == "__iter__":
        return Seq((), Map({name: Array(table.part(column)) for name, column in (table.cols or {}).items()}))
    if c.name in ("__getitem__", "to_pandas"):
        return m.index(Array(table), first) if c.args else Array(table)
    if c.name == "train_test_split":
        m.practise("holdout")
        return Map({"train": examples, "test": examples})
    if c.name == "map":
        made = containers.keywords(m, m.call(first, [Array(table)]))
        table = dataframes.drop(m, table, dataframes.names_in(c.get(None, "remove_columns")) or [])
        for name, value in made.items():
            table = dataframes.with_column(m, table, name, value)
    elif c.name == "add_column":
        table = dataframes.with_column(m, table, str(constant(first)), c.values[1])
    elif c.name == "rename_column":
        old = str(constant(first))
        column = Array(dataframes.column(m, table, old))
        table = dataframes.with_column(m, dataframes.drop(m, table, [old]), str(constant(c.values[1])), column)
    elif c.name == "remove_columns":
        table = dataframes.drop(m, table, dataframes.names_in(first) or [])
    elif c.name in ("select", "select_columns", "filter"):
        table = data_of(m.index(Array(table), m.call(first, [Array(table)]) if c.name == "filter" else first))
    return _examples(m, Array(table))


def _batch(m: Machine, trainer: LibraryObject, dataset: Value) -> Value:
    """Return one batch, as the Trainer hands it to the model."""
    batch, settings = m.element(dataset), trainer.slots.get("args")
    if not isinstance(batch, Map):
        return batch
    entries = {"labels" if name == "label" else name: value for name, value in batch.slots.items()}
    keeps = isinstance(settings, LibraryObject) and not constant(settings.slots.get("remove_unused_columns", TRUE))
    if isinstance(trainer.slots.get("model"), LibraryObject) and not keeps and "input_ids" in entries:
        entries = {name: value for name, value in entries.items() if name in LEARNING["fit"]["pretrained_inputs"]}
    return Map(entries)


def _inputs(batch: Value) -> Data:
    if not isinstance(batch, Map):
        return flat(batch)
    return flat(Seq([value for name, value in batch.slots.items() if name not in _LABELS], kind="tuple"))


def train(m: Machine, trainer: LibraryObject, own: Instance | None = None) -> Value:
    """Follow `train()`, through the `compute_loss` of the run's `own` subclass if there is one."""
    model = trainer.slots.get("model", NONE)
    batch = _batch(m, trainer, trainer.slots.get("train_dataset", NONE))
    if own and classes.defines(own, "compute_loss"):
        networks.backward(m, flat(m.method(own, "compute_loss", model, batch)))
        networks.step(m, parts_of(model))
        return NONE
    labels = batch.slots.get("labels") if isinstance(batch, Map) else None
    node = estimators.train(m, _inputs(batch), flat(labels), Data(), None, name=trainer.api)
    for part in parts_of(model):
        m.write(part, "node", m.node(part.node, node, role="model"))
    return NONE


@methods_of("text_trainer")
def _trainer(m: Machine, trainer: LibraryObject, c: Call) -> Value | None:
    model = trainer.slots.get("model", NONE)
    if c.name == "train":
        return train(m, trainer)
    if c.name == "predict" and c.values:
        return m.call(model, [Array(_inputs(_batch(m, trainer, c.values[0])))])
    return m.method(model, "save_pretrained", *c.values[:1]) if c.name == "save_model" else None


@methods_of("image_batches")
def _image_batches(m: Machine, generator: LibraryObject, c: Call) -> Value | None:
    if c.name == "flow":
        parts = [c.get(0, "x"), c.get(1, "y"), c.get(4, "sample_weight")]
    elif c.name == "flow_from_dataframe":
        m.practise("images")
        table = data_of(c.get(0, "dataframe"))
        images = Array(Data(ROW | FEATURE | IMAGE | OUTSIDE | table.tags & TEST, table.node, rows=table.rows))
        names = (c.option("y_col", place=3), c.option("weight_col", place=4))
        parts = [
            images,
            *(Array(dataframes.column(m, table, name)) if isinstance(name, str) else None for name in names),
        ]
    else:
        return None
    return Seq((), Seq([part or NONE for part in parts], kind="tuple"), "slices")
