"""Damage that keeps enough of a file's structure to get past the first checks. All take a `random.Random`."""

import io
import json

from readers.samples import archive, zipfile

ODD_TEXT = [
    *("\0", "\ud800", "\udfff", "\ufeff", "\r", "\n", "\x1b[", "\u2028", "\u00b2", "\U0001f600", "9" * 5000, "-1", "0"),
    *(
        "'",
        '"',
        "\\",
        "\\1",
        "`",
        "```",
        "$(",
        "${",
        "<<",
        "<<'",
        " > ",
        " | ",
        " && ",
        ";",
        ",",
        "(",
        "[",
        "{",
        "*",
        "~x",
    ),
    *("..", "/", "../../", "=", ":", "@@ -9,9 +9 @@\n", "--- ", "+++ ", "*** End Patch", "s/(/)/", "x" * 300, " "),
]
ODD_VALUES = [
    *(None, True, False, 0, -1, 1.5, 10**400, float("nan"), float("inf"), "", "x", "{", "\ud800", "\0"),
    *([], [None], [[]], [1, "x"], [{}], {}, {"x": None}, {"type": []}, {"text": 1}, "[]", "{}", "null"),
]


def text(random, value):
    at, to = sorted(random.randint(0, len(value)) for _ in range(2))
    words, lines = value.split(" "), value.split("\n")
    match random.randrange(7):
        case 0:
            return value[:at]
        case 1:
            return value[:at] + value[to:]
        case 2:
            words[random.randrange(len(words))] = random.choice(["", *ODD_TEXT])
            return " ".join(words)
        case 3:
            lines.insert(random.randrange(len(lines)), random.choice(lines))
            del lines[random.randrange(len(lines))]
            return "\n".join(lines)
    return value[:at] + random.choice(ODD_TEXT) + value[at:]


def _slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _slots(value[key])


def structure(random, value, odd=ODD_VALUES):
    """JSON with one part dropped, repeated, wrapped, moved or of another type, also inside a string of JSON."""
    top = [json.loads(json.dumps(value))]
    slots = list(_slots(top))
    parent, key = random.choice(slots)
    old, way = parent[key], random.randrange(10)
    if way == 0 and parent is not top:
        del parent[key]
    elif way == 1:
        parent[key] = random.choice([[old], [old, old], {"text": old}, json.dumps(old)])
    elif way == 2:
        other, at = random.choice(slots)
        parent[key] = json.loads(json.dumps(other[at]))
    elif way < 7 and isinstance(old, str):
        parent[key] = content(random, old)
    else:
        parent[key] = random.choice(odd)
    return top[0]


def content(random, value):
    """A file's content, as `builders.make` takes it."""
    if isinstance(value, bytes):
        return _binary(random, value)
    if not isinstance(value, str):
        return structure(random, value) if random.randrange(8) else text(random, json.dumps(value))
    try:
        records = [json.loads(line) for line in value.split("\n") if line]
    except ValueError:
        records = []
    if not records or not random.randrange(8):
        return text(random, value)
    changed = structure(random, records)
    return "\n".join(map(json.dumps, changed if isinstance(changed, list) else [changed]))


def _binary(random, data):
    if random.randrange(4) and data.startswith(b"PK"):
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as zipped:
                members = {name: json.loads(zipped.read(name)) for name in zipped.namelist()}
            name = random.choice(list(members))
            return archive(members | {name: json.dumps(structure(random, members[name]))})
        except Exception:  # it is damaged already
            pass
    at = random.randint(0, len(data))
    return data[:at] + bytes([random.randrange(256)]) + data[at + 1 :] if random.randrange(5) else data[:at]


def files(random, given):
    """A run's files, with one to three changes."""
    changed = dict(given)
    for _ in range(random.randint(1, 3)):
        name = random.choice(list(changed))
        if len(changed) > 1 and not random.randrange(10):
            del changed[name]
        else:
            changed[name] = content(random, changed[name])
    return {name: saved(value) for name, value in changed.items()}


def saved(value):
    return value.encode(errors="surrogatepass") if isinstance(value, str) else value
