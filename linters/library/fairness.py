"""The mitigators of mitigators.toml, and AIF360's data sets."""

from fairjudge.linters import catalog
from fairjudge.linters.flow import dataframes, events
from fairjudge.linters.flow.data import (
    ANSWER,
    GROUP,
    HOLDS,
    IN_GROUP,
    LABEL,
    MATRIX,
    OUTSIDE,
    P1,
    PRED,
    ROW,
    SOFT,
    TEST,
    Y1,
    Data,
    blend,
    link,
)
from fairjudge.linters.flow.graph import Note
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    ANY_VALUE,
    NONE,
    Array,
    Const,
    LibraryObject,
    Map,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    options,
    unknown,
)
from fairjudge.linters.library import estimators, fit_arguments, metrics, objects
from fairjudge.linters.library.call import Call, attributes_of, does, methods_of

_ARRAYS = ("features", "labels", "scores", "instance_weights", "protected_attributes")


@does("aif_dataset")
def _dataset(m: Machine, c: Call) -> Value:
    source = c.get(0 if c.entry.params[:1] == ("df",) else None, "df")
    table = data_of(source) if source else dataframes.load(m, "")
    positional = c.entry.params[:1] == ("df",)
    names = dataframes.names_in(c.get(1 if positional else None, "label_names", "label_name")) or list(m.schema.labels)
    labels = dataframes.column(m, table, names[0]) if names else Data(ROW | LABEL | OUTSIDE, event=Y1)
    m.graph.label_columns |= {labels.origin} if labels.origin and source and not labels.tags & PRED else set()
    protected = dataframes.names_in(c.get(None, "protected_attribute_names")) or list(m.schema.protected)
    groups = blend(dataframes.column(m, table, name) for name in protected)
    m.graph.group_columns |= {groups.origin} if groups.origin else set()
    weight = c.option("instance_weights_name")
    dropped = [*names, weight or "", *(dataframes.names_in(c.get(None, "features_to_drop")) or ())]
    features = dataframes.drop(m, table, dropped)
    slots = {
        "features": features.but(tags=features.tags | MATRIX),
        "labels": labels,
        "scores": labels,
        "protected_attributes": groups.but(event=IN_GROUP if groups.tags & GROUP else 0),
        "instance_weights": dataframes.column(m, table, weight) if weight else Data(ROW | OUTSIDE),
    }
    own = {"label_names": Seq(map(Const, names)), "protected_attribute_names": Seq(map(Const, protected))}
    return LibraryObject("dataset", c.name, c.at, {name: Array(data) for name, data in slots.items()} | own)


def _changed(dataset: Value, **arrays: Data) -> Value:
    new = objects.copy(dataset)
    for option in options(new):
        if isinstance(option, LibraryObject):
            option.slots.update({name: Array(data) for name, data in arrays.items()})
    return new


def _is_dataset(value: Value | None) -> bool:
    return value is not None and any(getattr(option, "role", "") == "dataset" for option in options(value))


@attributes_of("dataset")
def _dataset_attribute(m: Machine, dataset: LibraryObject, name: str) -> Value:
    return m.attribute(dataset.slots["features"], "columns") if name == "feature_names" else unknown()


@methods_of("dataset")
def _dataset_method(m: Machine, dataset: LibraryObject, c: Call) -> Value:
    if c.name == "split":
        m.practise("holdout")
        return Seq([objects.copy(dataset) for _ in range(3)], objects.copy(dataset))
    if c.name == "subset":
        return _changed(
            dataset, **{name: dataframes.rows(m, data_of(dataset.slots[name]), c.args[0]) for name in _ARRAYS}
        )
    if c.name == "convert_to_dataframe":
        names = dataframes.names_in(dataset.slots["label_names"]) or ["label"]
        table = dataframes.with_column(m, data_of(dataset.slots["features"]), names[0], dataset.slots["labels"])
        return Seq([Array(table.but(tags=table.tags & ~MATRIX)), Map(dict(dataset.slots))], kind="tuple")
    return objects.copy(c.args[0] if c.name == "align_datasets" else dataset)


@does("mitigator")
def _mitigator(m: Machine, c: Call) -> Value:
    mitigator, entry = objects.make(m, c), c.entry
    strength = mitigator.slots.get(entry.off)
    off = (
        f"is switched off by `{entry.off}={strength.value}`"
        if isinstance(strength, Const) and not strength.value
        else ""
    )
    m.at = c.at
    node = events.mitigator_made(m, entry, mitigator.node, off)
    if (library := entry.name.partition(".")[0]) in m.optional and not catalog.is_known(library):
        why = f"`{library}` is imported with a fallback, and is seldom installed"
        node = m.unseen(why, "import it outside the `try`", node or mitigator.node)
    mitigator.role = "mitigator"
    mitigator.slots |= {"node": node, "made": node}
    return mitigator


def _row(mitigator: LibraryObject) -> catalog.CatalogEntry:
    return catalog.MITIGATORS[mitigator.api]


@attributes_of("mitigator")
def _mitigator_attribute(m: Machine, mitigator: LibraryObject, name: str) -> Value | None:
    if name in ("predictors_", "_predictors"):
        return Seq((), mitigator)
    if name == "interpolated_thresholder_":
        return mitigator
    if name == "estimator_" and _row(mitigator).acts_on == "decisions":
        return mitigator.slots.get("inner")  # the model without the thresholds
    if name in ("sample_weight", "estimator_params") and _row(mitigator).acts_on == "weights":
        weights = Array(Data(ROW | OUTSIDE, mitigator.node))
        return weights if name == "sample_weight" else Map({"sample_weight": weights})
    return estimators.learned_attribute(m, mitigator, name)


@methods_of("mitigator")
def _mitigator_method(m: Machine, mitigator: LibraryObject, c: Call) -> Value | None:
    if c.name == "transform_estimator":  # holisticai's way to name the base estimator
        m.write(mitigator, "estimator", c.get(0, "estimator"))
        return mitigator
    first = c.get(0, "X", "dataset", "dataset_true", "y_pred", "y_proba", "y")
    if first is None or not (c.name.startswith("fit") or c.name == "transform" or c.name in estimators.PREDICTS):
        return None
    if c.name.startswith("fit"):
        _fit(m, mitigator, first, c)
    if c.name == "fit":
        return mitigator
    row, node = _row(mitigator), mitigator.node
    if _is_dataset(first):
        return _on_dataset(m, mitigator, c.args[-1] if c.name == "fit_predict" and c.args else first, c)
    if row.acts_on == "features" and c.name.endswith("transform"):
        return Array(_without_groups(mitigator, data_of(first)).after(node))
    if row.acts_on == "weights" and c.name.endswith("transform"):
        return Seq([first, Array(Data(ROW | OUTSIDE, node))], kind="tuple") if row.gives == "pair" else first
    if row.gives == "table":
        first = next((value for value in reversed(c.values) if flat(value).tags & PRED), first)
    if inner := mitigator.slots.get("inner"):
        scores = flat(m.method(inner, "predict", first))
    else:
        scores = (
            flat(first)
            if flat(first).tags & PRED
            else Data(flat(first).tags & TEST, m.node(flat(first).node, role="model"))
        )
    soft = SOFT if c.name != "predict" else 0
    result = Data(ROW | PRED | OUTSIDE | soft | scores.tags & TEST, link(scores.node, node), P1, flat(first).rows)
    if row.gives == "table":
        decisions = estimators.predicted(m, mitigator, result.but(tags=result.tags & ~SOFT))
        return Map({"y_pred": decisions, ANY_VALUE: Array(result)})
    return estimators.predicted(m, mitigator, result)


def _fit(m: Machine, mitigator: LibraryObject, first: Value, c: Call) -> None:
    row, made = _row(mitigator), mitigator.slots["made"]
    groups = flat(c.get(None, "sensitive_features", "constraint_group"))
    m.graph.group_columns |= {groups.origin} if groups.origin else set()
    if metrics.is_another_column(groups):
        for site in m.graph.sites:
            if site.node is made:
                site.off = f"is given the column `{groups.origin}`, which is not the protected one"
    features, labels = first, c.get(1, "y") or NONE
    weights = fit_arguments.weights_among(c.kwargs, catalog.learner(mitigator.api))
    if _is_dataset(first):
        features, labels, weights = (m.attribute(first, name) for name in ("features", "labels", "instance_weights"))
    weights = None if row.drops_weights else weights
    inner = mitigator.slots.get("estimator")
    if inner and inner is not NONE:
        if not constant(mitigator.slots.get("prefit")):
            inner = objects.copy(inner, fitted=False)
            m.call(
                m.attribute(inner, "fit", called=True),
                [features, labels],
                {"sample_weight": weights} if weights else {},
                c.spans,
            )
        m.write(mitigator, "inner", inner)
    elif row.acts_on == "training":
        made = estimators.train(
            m, _without_groups(mitigator, data_of(features)), data_of(labels), flat(weights), None, made
        )
    if row.acts_on == "decisions" and flat(labels).tags & ANSWER and not m.dead:
        m.graph.tuned_on_answers.append(made := m.node(made, note=Note.TUNED))
    m.write(mitigator, "node", made)


def _on_dataset(m: Machine, mitigator: LibraryObject, dataset: Value, c: Call) -> Value:
    row, node = _row(mitigator), mitigator.node
    features, labels, scores, weights = (data_of(m.attribute(dataset, name)) for name in _ARRAYS[:4])
    if row.acts_on == "weights":
        return _changed(dataset, instance_weights=Data(ROW | OUTSIDE, link(weights.node, node)))
    if row.acts_on == "features" and c.name.endswith("transform"):
        return _changed(dataset, features=features.after(node))
    if row.acts_on == "decisions":
        source = link(labels.node, scores.node, node)
    else:
        inner = mitigator.slots.get("inner")
        source = link(node, flat(m.method(inner, "predict", Array(features))).node) if inner else node
    result = data_of(estimators.predicted(m, mitigator, Data(ROW | PRED | OUTSIDE | features.tags & TEST, source, P1)))
    keeps_scores = row.acts_on == "decisions" and row.gives != "scores"
    return _changed(dataset, labels=result, scores=scores if keeps_scores else result.but(tags=result.tags | SOFT))


def _without_groups(mitigator: LibraryObject, table: Data) -> Data:
    """Return the table less its protected columns, if this mitigator takes them out."""
    row = _row(mitigator)
    if row.removes not in mitigator.slots or constant(mitigator.slots.get(row.unless)):
        return table
    cols = table.cols and {name: data for name, data in table.cols.items() if not data.tags & GROUP}
    return table.but(cols=cols, tags=table.tags & ~(HOLDS | GROUP) | MATRIX)
