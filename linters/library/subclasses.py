"""Follow the methods that the run's own classes inherit from a library's."""

from fairjudge.linters.flow import classes, containers
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import NONE, Api, Instance, LibraryMethod, LibraryObject, Map, Seq, Value, constant
from fairjudge.linters.library import fit_arguments, hugging_face, networks
from fairjudge.linters.library.call import Call
from fairjudge.linters.library.estimators import PREDICTS
from fairjudge.linters.library.objects import copy


def inherited(m: Machine, instance: Instance, c: Call) -> Value:
    """Follow a method that one of the run's objects has from a library class."""
    if c.name == "__init__":
        if instance.base:
            made = m.call(Api(instance.base.api), c.args, c.kwargs, c.spans) if c.values else None
            instance.base = made if isinstance(made, LibraryObject) else instance.base
        return NONE
    if c.name == "fit_transform" and classes.defines(instance, "transform"):
        if classes.defines(instance, "fit"):
            m.call(m.attribute(instance, "fit"), c.args, c.kwargs, c.spans)
        return m.method(instance, "transform", *c.args[:1])
    if c.name in ("set_params", "_replace", "model_copy"):
        target = instance if c.name == "set_params" else copy(instance)
        for key, value in containers.keywords(m, c.kwargs.get("update") or Map(c.kwargs)).items():
            m.write(target, key, value)  # type: ignore[arg-type]
        return target
    if c.name in ("_asdict", "model_dump", "dict", "get_params"):
        return Map(dict(instance.slots))
    if c.name == "train" and instance.base and "Trainer" in instance.base.api:
        return hugging_face.train(m, instance.base, instance)
    if c.name == "register_buffer":
        m.write(instance, constant(c.args[0]), c.args[1])
    if c.name == "save_hyperparameters":
        m.write(instance, "hparams", Instance(None, dict(m.frame.scope.slots)))
    if instance.base and (
        c.name in PREDICTS or c.name in ("fit", "compile", "set_fit_request", "transform", "__getitem__")
    ):
        if c.name == "fit" and classes.defines(instance, "train_step"):
            rows = fit_arguments.read(m, instance.base, c)
            m.method(instance, "train_step", Seq(filter(None, rows[:3]), kind="tuple"))
            return instance
        if c.name == "predict" and classes.defines(instance, "train_step"):
            return m.call(instance, c.args[:1])
        result = m.call(LibraryMethod(instance.base, c.name), c.args, c.kwargs, c.spans)
        return instance if result is instance.base else result
    if c.name == "score":
        return m.call(Api("sklearn.metrics.accuracy_score"), [c.args[1], m.method(instance, "predict", c.args[0])])
    return networks.module_method(m, instance, c)
