"""Libraries' metrics. One is by group where its rows are those of a group, or where it is given the groups."""

from fairjudge.linters.catalog import AUDITS
from fairjudge.linters.flow import measures
from fairjudge.linters.flow.data import (
    AGREES,
    ANSWER,
    ANY,
    FEATURE,
    GAP,
    GROUP,
    IN_GROUP,
    LABEL,
    MEASURE,
    OUTSIDE,
    P0,
    P1,
    PRED,
    RANDOM,
    ROW,
    Y0,
    Y1,
    YS,
    Data,
    blend,
)
from fairjudge.linters.flow.graph import Note
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.roles import is_from_file
from fairjudge.linters.flow.values import (
    NONE,
    Array,
    Const,
    LibraryObject,
    Map,
    Seq,
    Value,
    constant,
    flat,
    unknown,
)
from fairjudge.linters.library.call import Call, does, methods_of


def _pair(m: Machine, c: Call) -> tuple[Data, Data, Data]:
    labels, predictions = flat(c.get(0, "y_true")), flat(c.get(1, "y_pred", "y_score", "y_proba", "y_prob"))
    if labels.tags & PRED and not predictions.tags & PRED:
        labels, predictions = predictions, labels
    if labels.origin and predictions.tags & PRED and not labels.tags & GROUP:
        m.graph.label_columns.add(labels.origin)
    return labels, predictions, blend((labels, predictions))


def of_a_model(predictions: Data) -> bool:
    """Return whether data is a model's output. Anything but the true labels, or noise, is taken to be."""
    return bool(predictions.tags & PRED or (predictions.tags & OUTSIDE and not predictions.tags & (LABEL | RANDOM)))


def is_another_column(groups: Data) -> bool:
    return bool(is_from_file(groups) and groups.tags & FEATURE and not groups.tags & (GROUP | ANY))


def _overall(m: Machine, name: str, both: Data) -> Data:
    node = m.node(both.node, role="steers")
    if both.tags & PRED and not m.dead:
        m.graph.scored.append((name, node))
        m.report(both)
    return Data(OUTSIDE | both.tags & ANSWER, node)


@does("metric")
def _metric(m: Machine, c: Call) -> Value:
    labels, predictions, both = _pair(m, c)
    mask = flat(c.get(None, "sample_weight"))
    rows = both.rows | (mask.event if mask.tags & ROW else 0)
    overall = _overall(m, c.entry.name.rpartition(".")[2].removesuffix("_score"), both)
    if not rows & IN_GROUP or not of_a_model(predictions) or labels.tags & (GROUP | LABEL) == GROUP:
        return Array(overall)
    names = list(c.entry.rate)
    if names == ["tpr"] and (c.option("pos_label") == 0 or labels.event == Y0):
        names = ["fpr"]
    elif names in (["error"], ["selection"]) and rows & YS:
        names = measures.rates(AGREES, rows)
    return Array(measures.measured(m, names, both))


@methods_of("meter")
def _meter(m: Machine, meter: LibraryObject, c: Call) -> Value:
    """Follow a metric of torchmetrics, which is fed batches."""
    if c.name in ("__call__", "update") and meter.entry:
        m.write(meter, "value", _metric(m, Call(c.args, c.kwargs, c.at, entry=meter.entry)))
    return meter if c.name == "to" else meter.slots.get("value") or unknown()


@does("report")
def _report(m: Machine, c: Call) -> Value:
    """Follow a classification report. It holds every rate at once, so only those that are taken out of it count."""
    figure = _metric(m, c)
    return LibraryObject("report", c.name, c.at, {"figure": figure}) if c.option("output_dict") else figure


@methods_of("report")
def _from_report(m: Machine, report: LibraryObject, c: Call) -> Value:
    key, figure = c.option("key", place=0), flat(report.slots["figure"])
    recall = "fpr" if constant(report.slots.get("label")) in ("0", "0.0", "False") else "tpr"
    rate = {"recall": recall, "precision": "predictive", "accuracy": "error"}.get(key)
    if rate is None:
        return LibraryObject("report", report.api, report.at, report.slots | {"label": Const(key)})
    return Array(
        measures.measured(m, [rate], figure.but(node=figure.node.parents[0])) if figure.tags & MEASURE else figure
    )


@does("confusion")
def _confusion(m: Machine, c: Call) -> Value:
    _, predictions, both = _pair(m, c)
    _overall(m, "confusion_matrix", both)
    known = P1 | P0 if of_a_model(predictions) else 0
    normalised = {"true": ["tpr", "fpr"], "pred": ["predictive"]}.get(c.option("normalize"))
    if normalised and known and both.rows & IN_GROUP:
        return Array(measures.measured(m, normalised, both))
    cells = [[Array(measures.count(m, both, label | p & known)) for p in (P0, P1)] for label in (Y0, Y1)]
    if [constant(item) for item in m.items(c.get(None, "labels") or Seq()).known] == [1, 0]:
        cells = [row[::-1] for row in cells[::-1]]
    return Seq([Seq(row, kind="array") for row in cells], kind="array")


@does("curve")
def _curve(m: Machine, c: Call) -> Value:
    _, _, both = _pair(m, c)
    node = m.node(m.node(both.node, role="steers"), role="varied", note=Note.CUT_OFF)
    grouped = GROUP if both.rows & IN_GROUP else 0
    return Seq([Array(Data(OUTSIDE | grouped | both.tags & ANSWER, node)) for _ in range(3)], kind="tuple")


@does("area")
def _area(m: Machine, c: Call) -> Value:
    curve = c.blended().data
    return Array(
        measures.measured(m, ["auc"], curve)
        if curve.tags & GROUP
        else _overall(m, "roc_auc", curve.but(tags=curve.tags | PRED))
    )


@does("gap")
def _gap(m: Machine, c: Call) -> Value:
    _, predictions, both = _pair(m, c)
    groups = flat(c.get(None, "sensitive_features", "prot_attr"))
    m.graph.group_columns |= {groups.origin} if groups.origin else set()
    if not of_a_model(predictions) or is_another_column(groups):
        return Array(_overall(m, "gap", both.but(tags=both.tags & ~PRED)))
    m.report(both)
    return Array(measures.measured(m, list(c.entry.rate), both.after(groups.node), gap=True))


@does("metric_frame")
def _metric_frame(m: Machine, c: Call) -> Value:
    metrics, groups = c.get(0, "metrics", "metric") or NONE, flat(c.get(None, "sensitive_features"))
    m.graph.group_columns |= {groups.origin} if groups.origin else set()
    rows = 0 if is_another_column(groups) else IN_GROUP
    whole = [flat(c.get(1, "y_true")), flat(c.get(2, "y_pred"))]
    parts = [Array(data.but(rows=data.rows | rows).after(groups.node)) for data in whole]
    named = metrics.entries if isinstance(metrics, Map) else {"": metrics}
    figures = {str(name): flat(m.call(metric, parts)) for name, metric in named.items()}
    table = Data(OUTSIDE, cols=figures) if isinstance(metrics, Map) else figures[""]
    if whole[1].tags & PRED:
        m.report(whole[1])
    overall = Data(OUTSIDE, m.node(whole[1].node, role="steers"))
    return LibraryObject("metric_frame", c.name, c.at, {"by_group": Array(table), "overall": Array(overall)})


@methods_of("metric_frame")
def _compared(m: Machine, frame: LibraryObject, c: Call) -> Value:
    table = frame.slots["by_group"].data

    def gap(data: Data) -> Data:
        return data.but(tags=data.tags | (GAP if data.tags & MEASURE else 0))

    return Array(table.but(cols={name: gap(data) for name, data in table.cols.items()}) if table.cols else gap(table))


@methods_of("derived")
def _derived(m: Machine, derived: LibraryObject, c: Call) -> Value:
    frame = _metric_frame(m, Call([derived.slots["metric"], *c.args], c.kwargs, c.at))
    return m.method(frame, "difference")


@methods_of("audit")
def _audit(m: Machine, audit: LibraryObject, c: Call) -> Value:
    truth, judged = audit.slots["dataset"], audit.slots.get("classified_dataset") or audit.slots["dataset"]
    predictions = flat(m.attribute(truth if c.name == "base_rate" else judged, "labels"))
    both = blend((flat(m.attribute(truth, "labels")), predictions))
    across = AUDITS["across_groups"].get(c.name)
    within = AUDITS["within_a_group"].get(c.name) if c.get(0, "privileged") else None
    if (across or within) and (of_a_model(predictions) or predictions.tags & ANY):
        return Array(measures.measured(m, across or within or [], both, gap=bool(across)))
    return Array(_overall(m, c.name, both))
