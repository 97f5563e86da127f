"""Credentials that are known by what stands before them: a name, an option, or the start of a URL."""

import re
from collections.abc import Iterator

from fairjudge.core.credentials.values import is_hexadecimal, is_random, is_stand_in

_ENDINGS = ("key", "token", "secret", "pass", "pw", "auth", "credential", "sig")
_ENDING = re.compile(
    r"(?:key|token|secret|pass(?:w(?:or)?d|phrase)?|pwd?|auth|credentials?|sig)"
    r"(?:_?\d{1,2}|(?:(?<=api_key)|(?<=secret_key)|(?<=password)|(?<=secret)|(?<=token))"  # as in API_KEY_PROD
    r"_(?!id|hash|sha|md5|digest|name|col|path|file|dir|url)[a-z]{1,12})?(?![a-z0-9_])"
)
_NAME = re.compile(r"[\w.-]*")  # matched backwards
# Whatever is assigned to one of these is a credential.
_SURE = re.compile(
    r"(?:passw(?:or)?d|passphrase|pwd|(?:db|pg|sql|smtp|mail|ftp|redis|admin|user|proxy)_?(?:pass|pw)|secret"
    r"|(?:api|access|secret|private|account|auth|licen[cs]e|subscription|kaggle|wandb|openai)_?key"
    r"|(?:api|access|auth|refresh|bearer|private|hf|hub|huggingface|github|gitlab|gh|slack)_?token)_?\d*$"
)
# Keys and tokens that open nothing, though their values may look random.
_HARMLESS = re.compile(
    r"(?:^|_|\.)(?:cache|hash|sort|group|row|run|id|primary|foreign|partition|object|s3|file|data(?:set)?|split|model"
    r"|idempotency|public|rng|prng|pad|eos|bos|unk|sep|cls|mask|special|page|next|forward|backward)_?(?:key|token|pass)$"
)
_LETTERS_AND_DIGITS = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w-]{8,}")
_OF_A_SERVICE = re.compile(r"login|user|kaggle|wandb|api|auth|client|http|credential")

_QUOTED = r"""[rbuf]?\\*+(?P<quote>["'`])(?P<quoted>(?![\s,)+])(?:(?!(?P=quote))[^\n\\]){1,2000}+)\\*+(?P=quote)"""
_BARE = r"""(?P<bare>[^\s"'`\\,;&(){}\[\]<>=][^\s"'`\\,;&(){}\[\]<>]{0,2000}+)"""
_CLOSED = r"""(?:\\*+["'`*]{1,2}\]?)?"""
_ASSIGNED = re.compile(
    rf"{_CLOSED}(?:: ?[\w\[\]| ]{{3,20}}(?= =))?(?P<sign>[ \t]{{0,40}}(?::=|=>|==?|:)[ \t]{{0,40}})"
    rf"""(?:(?:\(\s{{0,40}}|"")?{_QUOTED}|\\?["'`]?{_BARE})"""
)
_DEFAULT = re.compile(rf"""\\*+["'](?:,\s{{0,40}}|(?P<named>,[^()]{{0,80}}?default ?= ?|\) or )){_QUOTED}""")
_FOLLOWING = re.compile(rf"{_CLOSED}(?P<gap>>|[ \t]{{1,8}}(?:(?:is|was|to):? )?)(?:{_QUOTED}|{_BARE})")
_MORE_TARGETS = re.compile(r"(?:, ?[\w.]{1,40}){0,5} = ")
_ITEM = re.compile(r"""(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|\([^()\n]{0,200}\)|[^,"'(\n]){1,200}+, ?""")
_STRING = re.compile(_QUOTED)
_VARIABLE = re.compile(r"[a-z_]\w*(?:\.[A-Za-z_]\w*)+|[A-Za-z_]+_(?i:key|token|secret|password)")
_LINE_END = re.compile(r"[ \t]{0,40}(?:$|\n|#)")
_TO_SPACE = re.compile(r"""[^\s"'`\\]{0,200}(?<![,;)])""")
_TO_COMMENT = re.compile(r"""(?:[^\s"']| (?=\w)){0,200}(?<![,}\]])""")

# By a word that is quick to find, what may follow from its start. The last group that matches is the credential.
_PART = r"""[^\s"'`\\]"""
_PASSWORD = rf"""\\?["']?({_PART}{{1,200}})"""
_AFTER = {
    "://": r"""://(?:[^\s"'`\\/:]{0,100}+:([^\s"'`\\/]{1,300})@|([\w-]{20,300}+)@"""
    r"|hooks\.slack\.com/\w+/([\w/]{20,200})|discord(?:app)?\.com/api/webhooks/\d+/([\w-]{20,200}))",
    "bearer ": r"bearer +((?=[a-z]{0,40}+[\w.~+/-])[\w.~+/=-]{12,8000}+|[a-z]{16,8000}+)",
    "authorization": r"""authorization[\\"'\]]{0,4} ?[:=] ?[\\"']{0,3}"""
    r"(?:(?:basic|token|api-?key) )?+([\w.~+/=-]{12,8000}+)(?!\()",
    "cookie: ": r"""cookie: [\w.-]{1,60}=([^\n"'\\]{12,4000})""",
    "auth": r"""auth ?=? ?\(\\?["'][^"'\n]{1,100}["'], ?\\?["']([^"'\n\\]{1,200})""",
    "wandb login": r"wandb login(?: --[\w-]+){0,3} +(\w[\w-]{19,200})",
    "login(": r"""login\(\\?["']([A-Za-z0-9]{30,200})\\?["']""",
    "akia": r"""(?-i:AKIA)\w{16}[\s,:;"'\\]{1,10}([a-z0-9/+]{40})(?!\w)""",  # AWS's id, and then its secret
    "curl ": rf"""curl [^\n]{{0,300}}?(?<= )(?:-u|--user)[ =]?\\?["']?[^\s:]{{1,100}}:({_PART}{{1,200}})""",
    "mysql": rf"mysql\w{{0,8}} [^\n|;&]{{0,200}}?(?<= )(?-i:-p){_PASSWORD}",
    "name: ": r"""name: \\?["']?\w{0,40}(?:api_?key|_token|password|secret(?:_access)?(?:_key)?)\\?["']?"""
    rf"(?:\s|\\n){{1,40}}value: {_PASSWORD}",  # a variable of Kubernetes
    ":5432:": rf":5432:[\w*-]{{1,60}}:[\w*.@-]{{1,60}}:({_PART}{{1,200}})",  # a line of .pgpass
    "sshpass ": rf"sshpass -p ?{_PASSWORD}",
    " login ": rf" login [^\n|;&]{{0,200}}?(?<= )-p {_PASSWORD}",
}
_AFTER_PATTERNS = {word: re.compile(pattern, re.IGNORECASE) for word, pattern in _AFTER.items()}


def named(text: str, *, is_settings: bool = False) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each credential that its name gives away.

    `text` is ASCII. In a settings file no value is a variable, quoted or not.
    """
    lower = text.lower()
    for ending in _ENDINGS:
        for at in _places(lower, ending):
            if (found := _ENDING.match(lower, at)) and (span := _value(text, at, found.end(), is_settings)):
                yield span
    for word, pattern in _AFTER_PATTERNS.items():
        for at in _places(lower, word):
            if (found := pattern.match(text, at)) and not is_stand_in(found[group := found.lastindex or 0]):
                yield found.span(group)


def _places(text: str, word: str) -> Iterator[int]:
    at = text.find(word)
    while at >= 0:
        yield at
        at = text.find(word, at + len(word))


def _value(text: str, ending: int, end: int, is_settings: bool) -> tuple[int, int] | None:
    """Return where the value is of the name that ends at `end`, if it is a credential."""
    found = (
        _unpacked(text, end) or _ASSIGNED.match(text, end) or _DEFAULT.match(text, end) or _FOLLOWING.match(text, end)
    )
    if not found:
        return None
    before = _NAME.match(text[max(0, ending - 60) : ending][::-1])
    start = ending - (before.end() if before else 0)
    name, (first, last) = text[start:end], found.span("quoted" if found["quoted"] else "bare")
    word = name.lower().replace("-", "_")
    is_sure = bool(_SURE.search(word))
    if found.re is _FOLLOWING and not (is_sure or start == ending or name.isupper() or name.startswith("-")):
        return None
    if not found["quoted"]:
        last = first + len(text[first:last].rstrip(".:*"))
        if text[last : last + 1] in ("(", "[") and not is_settings and re.fullmatch(r"[\w.]+", text[first:last]):
            return None  # a call
    value = text[first:last]
    if is_stand_in(value):
        return None
    if not is_sure:
        return (first, last) if _is_key(name, value, text[max(0, start - 120) : last + 120]) else None
    if not found["quoted"] and (is_settings or name.isupper()) and "pass" in word and found.re is _ASSIGNED:
        last = _end_of_password(text, start, last, is_settings)
    return (first, last) if is_random(value) or _is_literal(found, name, value, start, is_settings) else None


def _unpacked(text: str, end: int) -> re.Match[str] | None:
    """Return the string that is assigned to a name which is one of several, as in `user, password = "me", "..."`."""
    if not (rest := _MORE_TARGETS.match(text, end)):
        return None
    targets = text[max(0, end - 120) : end].rpartition("\n")[2]
    if "," not in targets + rest[0] or not re.fullmatch(r"[\w., \t]+", targets):
        return None
    at = rest.end()
    for _ in range(targets.count(",")):
        if not (skipped := _ITEM.match(text, at)):
            return None
        at = skipped.end()
    return _STRING.match(text, at)


def _end_of_password(text: str, name: int, end: int, is_settings: bool) -> int:
    """Return where a password ends.

    On a line of its own, a password may have any sign in it. In a settings file it may have spaces too.
    """
    rest = (_TO_COMMENT if is_settings else _TO_SPACE).match(text, end)
    return rest.end() if rest and _starts_line(text, name) and _LINE_END.match(text, rest.end()) else end


def _starts_line(text: str, at: int) -> bool:
    return text[max(0, at - 40) : at].rpartition("\n")[2].strip(" \t-0123456789") in ("", "export")


def _is_key(name: str, value: str, around: str) -> bool:
    """Return whether the value of a name such as `key` or `token`, which ML code has many uses for, is a credential."""
    word = name.lower().replace("-", "_")
    if _HARMLESS.search(word) or value.startswith(("http", "data:")):
        return False
    if word.endswith("token") and (name.isupper() or name.startswith("--")) and _LETTERS_AND_DIGITS.fullmatch(value):
        return True
    if len(value) < 12 or not is_random(value):
        return False
    is_hash = is_hexadecimal(value) and word.rpartition(".")[2] in ("key", "sig")
    return not is_hash or bool(_OF_A_SERVICE.search(around.lower()))


def _is_literal(found: re.Match[str], name: str, value: str, start: int, is_settings: bool) -> bool:
    """Return whether a value that is made of words is itself the credential, and not a variable, a column or a
    sentence.
    """
    text, has_digit_or_sign = found.string, not re.fullmatch(r"[A-Za-z_. -]+", value)
    if name.lower() in ("pwd", "oldpwd") and value.startswith("/"):
        return False  # the working folder
    if name.lower().lstrip("-") == "secret" and re.fullmatch(r"[A-Za-z][a-z_]{0,15}", value):
        return False  # a column that is kept from the model
    if value.isdigit() and not found["quoted"] and text[start - 1 : start] in ("'", '"'):
        return False  # a word's number in a vocabulary
    if found.re is _DEFAULT:
        return bool(found["named"]) or (name.isupper() and text[max(0, start - 3) : start].strip("\\\"'").endswith("("))
    if found.re is _FOLLOWING:
        if name.startswith("--"):
            return not value.startswith("-")
        is_login = " login " in text[max(0, start - 80) : start] and bool(_LINE_END.match(text, found.end()))  # .netrc
        is_said = found["gap"] == ">" or (found["quoted"] and found["gap"].strip())
        return is_login or bool(is_said) or (has_digit_or_sign and len(value) >= 6 and bool(re.search("[a-z]", value)))
    if found["quoted"] or is_settings:
        return True
    if _VARIABLE.fullmatch(value) and not name.isupper():
        return False
    after = text[found.end() : found.end() + 1]
    if found["sign"] == "=":  # as in a shell or a connection string, unless it is an argument of a call
        return has_digit_or_sign or name.startswith("-") or after not in (",", ")")
    is_whole_line = _starts_line(text, start) and bool(_LINE_END.match(text, found.end()))
    return is_whole_line or (has_digit_or_sign and "_" not in value)
