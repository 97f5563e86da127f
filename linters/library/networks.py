"""Training by gradient: layers, losses, optimisers, data loaders and trainers."""

from fairjudge.linters.flow import classes, events, measures, roles, stacking
from fairjudge.linters.flow.data import (
    ANSWER,
    GROUP,
    LABEL,
    LOSS,
    OUTSIDE,
    P1,
    PRED,
    ROW,
    SOFT,
    Data,
    blend,
    link,
)
from fairjudge.linters.flow.graph import ModelFit, Node
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Api,
    Array,
    Const,
    Instance,
    LibraryMethod,
    LibraryObject,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    parts_of,
    unknown,
)
from fairjudge.linters.library import files
from fairjudge.linters.library.call import Call, array_method, does, methods_of


def module_method(m: Machine, module: LibraryObject | Instance, c: Call) -> Value:
    name = c.name
    if name in ("__call__", "forward", "forward_features") and c.values:
        return _forward(m, module, c)
    if name in ("parameters", "named_parameters", "children", "modules"):
        return Seq((), LibraryMethod(module, "parameter"))
    if name in ("state_dict", "get_weights"):
        return Array(Data(OUTSIDE, link(*(part.node for part in parts_of(module))), held=None))
    if name in ("load_state_dict", "set_weights", "load_weights", "load_model"):
        state = files.load(m, c) if name in ("load_weights", "load_model") else c.get(0)
        for part in parts_of(module):
            m.write(part, "node", flat(state).node)
        return module if name == "load_model" else NONE  # as CatBoost's does
    if name in ("save", "save_model", "save_weights", "save_pretrained", "export"):
        files.save(m, module, c.get(0, "path", "filepath", "fname", "filename"))
        return NONE
    if name in ("manual_backward", "backward") and c.args:
        backward(m, flat(c.args[0]))
    if name == "step":
        step(m, parts_of(module))
    if name == "optimizers" and classes.defines(module, "configure_optimizers"):
        return m.method(module, "configure_optimizers")
    if name == "__getitem__":
        return module.slots.get("items") or module
    if name == "__iter__":
        return Seq((), Array(flat(module)))
    return module if not name.startswith(("get", "is_")) else c.opaque(flat(module))


def _forward(m: Machine, module: LibraryObject | Instance, c: Call) -> Value:
    layer = module if isinstance(module, LibraryObject) else module.base
    inputs = [
        data_of(item) for value in c.values for item in (m.items(value).all if isinstance(value, Seq) else [value])
    ]
    inputs = [data for data in inputs if data.tags & ROW] or inputs
    if layer is None or not inputs:
        return c.opaque()
    features = stacking.side_by_side(inputs).flat if len(inputs) > 1 else inputs[0].flat
    scores = roles.apply_model(m, features, layer.node)
    if "doubt" in layer.slots:
        scores.node = m.node(scores.node, role="doubt", note=layer.slots["doubt"])
    if features.tags & ROW:
        m.deliver("prediction", scores.node)
    return Array(scores.but(models=scores.models | {layer}))


@methods_of("sequence")
def _sequential(m: Machine, sequence: LibraryObject, c: Call) -> Value | None:
    own = [layer for layer in sequence.slots.values() if isinstance(layer, Instance)]
    if c.name != "__call__" or not own:
        return None
    value = c.args[0]
    for layer in own:
        value = m.call(layer, [value])
    return _forward(m, sequence, Call([value], {}, c.at))


@methods_of("identity")
def _identity(m: Machine, obj: LibraryObject, c: Call) -> Value:
    """Pass data unchanged through image transforms, activations and the like.

    Also PyTorch's GradScaler, which steps its optimiser.
    """
    if c.name == "step" and c.args:
        return m.method(c.args[0], "step")
    return c.values[0] if c.values else obj


@methods_of("accelerator")
def _accelerator(m: Machine, accelerator: LibraryObject, c: Call) -> Value | None:
    if c.name in ("backward", "save") or not c.args:
        return m.call(Api("torch.save"), c.args) if c.name == "save" else None
    return c.args[0] if len(c.args) == 1 else Seq(c.args, kind="tuple")


@methods_of("inert")
def _inert(m: Machine, obj: LibraryObject, c: Call) -> Value:
    return c.args[0] if c.name == "__call__" and c.args else NONE


@methods_of("loss")
def _loss_object(m: Machine, criterion: LibraryObject, c: Call) -> Value | None:
    if c.name not in ("__call__", "forward"):
        return None
    settings = {key: value for key, value in criterion.slots.items() if key in ("weight", "pos_weight", "reduction")}
    spans = criterion.slots.get("spans", {}) | c.spans
    return loss(m, Call(c.args, settings | c.kwargs, c.at, spans))


@does("loss")
def loss(m: Machine, c: Call) -> Value:
    scores, target = flat(c.get(0, "input")), flat(c.get(1, "target"))
    if target.tags & PRED and not scores.tags & PRED:  # Keras puts the labels first
        scores, target = target, scores
    if target.origin and not target.tags & GROUP:
        m.graph.label_columns.add(target.origin)
    each = blend((scores, target))
    each.tags |= LOSS | PRED | SOFT | (ROW if each.tags & ROW else 0)
    if each.has(GROUP | LABEL) and not scores.tags & GROUP:
        each.tags &= ~GROUP
    weights = c.get(2, "weight", "sample_weight", "pos_weight")
    each.node = link(each.node, events.weights_applied(m, flat(weights), c.span(weights)) or flat(weights).node)
    if thinned := events.trained_on(m, each, each.node):  # these are all the training rows, and no one group's loss
        each.node, each.rows = thinned, 0
    per_row = (
        constant(c.kwargs.get("reduction", Const("mean")), "none") == "none"
        or c.name.endswith("crossentropy")
        or c.option("reduce") is False
    )
    return Array(each if per_row else measures.summary(m, each))


def objective(m: Machine, data: Data) -> Node:
    """Return the provenance of what is minimised."""
    return events.minimised(m, data) or data.node


def backward(m: Machine, data: Data) -> None:
    node = objective(m, data)
    node = m.node(events.trained_on(m, data, node) or node, role="model")
    m.graph.fits.append(ModelFit(node, m.dead, None, answers=bool(data.tags & ANSWER)))
    if not data.models and not m.dead:
        m.graph.loose_ends.append(node)
    for model in data.models:
        m.pending.setdefault(model, []).append(node)
    step(m, [model for model in data.models if model.api == "parameter"])  # bare tensors are often updated by hand


def change_parameters(m: Machine, parameter: Value, values: list[Value]) -> bool:
    """Follow an in-place change to a network's parameters: a gradient step by hand, or an average with another
    network's.
    """
    while isinstance(parameter, LibraryMethod) and parameter.name != "parameter":
        parameter = parameter.owner
    if not isinstance(parameter, LibraryMethod):
        return False
    parts = parts_of(parameter.owner)
    step(m, parts)
    for part in parts:
        m.write(part, "node", link(part.node, *(flat(value).node for value in values)))
    return True


@array_method("backward")
def _backward(m: Machine, array: Array, c: Call) -> Value:
    backward(m, array.data.flat)
    return NONE


@array_method("fit")
def _fit_unknown(m: Machine, array: Array, c: Call) -> Value:
    """Follow the `fit` of a model that was passed to a function that is never called, or that came from code
    that was not followed.
    """
    model = LibraryObject("object", "", c.at, {"made": array.data.flat.node})
    m.call(LibraryMethod(model, "fit"), c.args, c.kwargs, c.spans)
    m.update(array, Data(OUTSIDE, model.node))
    return array


@array_method("step")
def _step_unknown(m: Machine, array: Array, c: Call) -> Value:
    """Follow the `step` of an optimiser that a function which is not known has made."""
    step(m, [model for model in m.pending if isinstance(model, LibraryObject)])
    return NONE


@does("gradient")
def _gradient(m: Machine, c: Call) -> Value:
    backward(m, flat(c.get(0, "outputs", "target")))
    return Seq((), Array(flat(c.get(0, "outputs", "target"))))


@methods_of("tape")
def _tape(m: Machine, tape: LibraryObject, c: Call) -> Value:
    return _gradient(m, c) if c.name == "gradient" else NONE


@methods_of("session")
def _session(m: Machine, session: LibraryObject, c: Call) -> Value:
    """Follow a method of a session.

    TensorFlow 1 builds a graph before it has any data. What comes out is taken for the scores of what is fed.
    """
    fed = flat(c.get(1, "feed_dict"))
    if c.name != "run" or not fed.tags & ROW:
        return unknown()
    why = "a TensorFlow 1 graph is not followed"
    node = m.unseen(why, "test it with --replay", fed.node, independent=True)
    return Array(Data(ROW | PRED | SOFT | OUTSIDE, node, P1))


def step(m: Machine, models: list[LibraryObject]) -> None:
    for model in models:
        if gradients := m.pending.pop(model, None):
            m.write(model, "node", m.node(model.node, *gradients, role="model"))


@methods_of("optimizer")
def _optimizer(m: Machine, optimizer: LibraryObject, c: Call) -> Value:
    models = parts_of(optimizer) or [model for model in m.pending if isinstance(model, LibraryObject)]
    if c.name == "zero_grad":
        for model in models:
            m.pending.pop(model, None)
    elif c.name in ("step", "apply_gradients", "apply"):
        if c.name == "step" and c.values:  # L-BFGS calls a closure
            m.call(c.values[0])
        for model in models:
            if model in m.pending:
                m.pending[model].append(optimizer.node)
        step(m, models or [model for model in m.pending if isinstance(model, LibraryObject)])
    return NONE
