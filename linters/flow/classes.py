"""The run's own classes: inheritance, records, and the part of an object that a library class provides."""

from collections.abc import Sequence

from fairjudge.linters.flow import ir
from fairjudge.linters.flow.machine import Frame, Machine
from fairjudge.linters.flow.values import (
    NONE,
    Api,
    Class,
    Const,
    Function,
    Instance,
    LibraryMethod,
    LibraryObject,
    Map,
    Partial,
    Scope,
    Seq,
    Value,
    constant,
    unknown,
)

_RECORDS = ("NamedTuple", "BaseModel", "BaseSettings")
_CONTENTS = " contents"
_PLAIN = ("object", "ABC", "Protocol", "Generic", *_RECORDS)


def define(m: Machine, code: ir.ClassDef) -> Value:
    bases = [m.evaluate(base) for base in code.bases]
    inherited = [ancestor for base in bases if isinstance(base, Class) for ancestor in base.order]
    order = list(reversed(dict.fromkeys(reversed(inherited))))  # a shared ancestor comes after all its subclasses
    libraries = [base.name for base in bases if isinstance(base, Api)] + [name for c in order for name in c.bases]
    cls = Class(code, order, libraries)
    for base in bases:
        if isinstance(base, Class):
            base.subclasses.append(cls)
    outer = m.frame
    m.frame = Frame(Scope(outer.scope, outer.scope.file), depth=len(m.tests))
    try:
        m.run(code.body)
        cls.slots.update(m.frame.scope.slots)
    finally:
        body, m.frame = m.frame.scope, outer
    for function in m.defined.values():
        if function.scope is body:
            function.owner, function.scope = cls, outer.scope
    for member in cls.slots.values():
        if isinstance(member, Function) and member.scope is body:
            member.owner, member.scope = cls, outer.scope
    cls.record = any(name.endswith(_RECORDS) for name in libraries) or any(parent.record for parent in order)
    if hook := _member(order, "__init_subclass__"):
        m.call(hook, [cls])
    result: Value = cls
    for written in reversed(code.decorators):
        decorator = m.evaluate(written)
        if isinstance(decorator, Function | Partial | Instance):
            result = m.call(decorator, [result])
        else:
            cls.record = True
    return result


def _member(order: Sequence[Class], name: str) -> Value | None:
    return next((cls.slots[name] for cls in order if name in cls.slots), None)


def defines(instance: Value, name: str) -> bool:
    return isinstance(instance, Instance) and instance.cls is not None and _member(instance.cls.order, name) is not None


def setter(instance: Value, name: str) -> Function | None:
    member = _member(instance.cls.order, name) if isinstance(instance, Instance) and instance.cls else None
    return member.setter if isinstance(member, Function) else None


def contents(instance: Value) -> Map | Seq | None:
    """Return the dictionary or list that an object is, where its class inherits from one."""
    return instance.slots.get(_CONTENTS) if isinstance(instance, Instance) else None


def fields(cls: Class) -> list[str]:
    return list(dict.fromkeys(name for parent in reversed(cls.order) for name in parent.code.fields))


def instantiate(m: Machine, cls: Class, args: Sequence[Value], kwargs: dict[str, Value]) -> Value:
    if any(name.endswith("Enum") for name in cls.bases):
        return args[0] if args else unknown()
    instance = m.instances[cls] = Instance(cls)
    m.used.update(() if m.dead else cls.order)
    if any(name.lower().endswith(("dict", "list")) for name in cls.bases):
        instance.slots[_CONTENTS] = Map() if any(name.lower().endswith("dict") for name in cls.bases) else Seq()
    elif library := next((name for name in cls.bases if not name.endswith(_PLAIN)), None):
        instance.base = LibraryObject("base", library, m.at, {"owner": None})
    if _member(cls.order, "__init__"):
        m.call(attribute(m, instance, "__init__"), args, kwargs)
    elif cls.record:
        given = dict(zip(fields(cls), args, strict=False)) | kwargs
        for name in fields(cls):
            instance.slots[name] = given.get(name) or _default(m, _member(cls.order, name), kwargs.get("**"))
        if _member(cls.order, "__post_init__"):
            m.method(instance, "__post_init__")
    elif instance.base or contents(instance):
        m.call(
            attribute(m, instance, "__init__") if contents(instance) else LibraryMethod(instance, "__init__"),
            args,
            kwargs,
        )
    return instance


def _default(m: Machine, default: Value | None, open_ended: Value | None) -> Value:
    if open_ended:
        return open_ended
    if isinstance(default, LibraryObject) and default.role == "field":
        factory = default.slots.get("default_factory")
        return m.call(factory) if factory else default.slots.get("default") or unknown()
    return default or unknown()


def attribute(m: Machine, owner: Instance | Class, name: str, after: Class | None = None) -> Value:
    """Return an attribute of one of the run's classes or instances.

    `after` starts the search behind that class, as `super()` does.
    """
    if isinstance(owner, Instance) and after is None and name in owner.slots:
        value: Value = owner.slots[name]
        return value
    cls = owner if isinstance(owner, Class) else owner.cls
    order = cls.order if cls else []
    member = _member(order[order.index(after) + 1 :] if after in order else order, name)
    if member is None:
        if name == "__name__" and cls:
            return Const(cls.code.name)
        if name == "module":  # of DataParallel and its like, which are taken to be what they wrap
            return owner
        if name == "__subclasses__" and cls:
            return Partial(Api("builtins.list"), (Seq(cls.subclasses),))
        if name == "__class__" and cls:
            return cls
        if inner := contents(owner):
            if name in inner.slots and isinstance(inner, Map):
                return m.index(inner, Const(name))
            if name == "__init__" or hasattr(dict if isinstance(inner, Map) else list, name):
                fills = "update" if isinstance(inner, Map) else "extend"
                return LibraryMethod(inner, fills if name == "__init__" else name)
        if after is None and defines(owner, "__getattr__"):
            return m.method(owner, "__getattr__", Const(name))
        return LibraryMethod(owner, name) if name != "__dict__" else Map(owner.slots)
    if not isinstance(member, Function) or member.binding == "staticmethod":
        return member
    if member.binding == "classmethod":
        return Partial(member, (cls or NONE,))
    if isinstance(owner, Class):
        return member
    return m.call(member, [owner]) if member.binding == "property" else Partial(member, (owner,))


def has(owner: Value, name: Value) -> bool | None:
    if not isinstance(owner, Instance) or not isinstance(name, Const):
        return None
    return constant(name) in owner.slots or defines(owner, name.value) or (None if owner.base else False)
