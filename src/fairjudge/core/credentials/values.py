"""What a value looks like: a key that a machine made, or something that only stands for one."""

import re

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_HEXADECIMAL = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f-]{16,}", re.IGNORECASE)
_FILE = re.compile(r"(?:^(?:\.{0,2}|~)/[a-z_.]+(?:/|$)|\.(?:json|ya?ml|toml|txt|[ct]sv|parquet|pem|key|pkl|pt|py)$)")
_STAND_IN = re.compile(
    r"^(?:\$[A-Z_a-z]+\d?$|\$[({]|<.*>$|\[\w+\]$|[*.x]+$|[+-]?\d*\.\d+(?:e-?\d+)?$)|\{[\w.\[\]'\"!:()]*\}|\{\{|%s|%\(\w+\)s"
    r"|^(?i:none|null|nil|true|false|nan|yes|no|str|string|bytes|int\d*|float\d*|bool|object|optional|required)$"
    r"|^(?i:key|token|secret|password)$|^(?:[A-Z]+_)+(?:KEY|TOKEN|SECRET|PASSWORD)$|REDACTED"
)


def is_random(value: str) -> bool:
    """Return whether a value is not made of words: `q7WzX2eC` is random, and `bertBaseUncased_v2` is not."""
    if len(value) < 8 or " " in value or _FILE.search(value):
        return False
    parts = re.findall(r"[A-Za-z0-9]{6,}", value[:200])
    if not parts or value.isdigit():
        return False
    pieces, joined = _PIECE.findall(" ".join(parts)), max(map(len, parts))
    is_choppy = joined >= 8 and len(pieces) >= 4 and sum(map(len, pieces)) < 3.2 * len(pieces)
    is_long_mix = joined >= 20 and any(map(str.isdigit, pieces[:-1]))
    return is_choppy or is_long_mix or max(map(len, pieces)) >= 18 or is_hexadecimal(value)


def is_hexadecimal(value: str) -> bool:
    """Return whether a value is hexadecimal, as hashes, UUIDs and some keys are."""
    return bool(_HEXADECIMAL.fullmatch(value))


def is_stand_in(value: str) -> bool:
    """Return whether a value is a variable, a template, a type or a file's name, where a credential might have
    stood.
    """
    return len(value) < 4 or bool(_STAND_IN.search(value) or _FILE.search(value))


def is_distinctive(value: str) -> bool:
    """Return whether a credential can be masked wherever it recurs. The password `postgres` cannot."""
    is_plain = re.fullmatch(r"[A-Za-z_ .-]+|[\d.]+", value)
    return len(value) >= 8 and (not is_plain or is_random(value))
