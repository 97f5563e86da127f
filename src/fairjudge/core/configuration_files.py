"""Which of the configuration files in a run's folder belong to the run."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase

from fairjudge.core.run import Run

_SUFFIXES = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg")
_SUFFIX = re.compile(r"\.(?:json|ya?ml|toml|ini|cfg)\b")
_NAME = re.compile(r"(?:[\w.*?-]|\}[^{}\n]{0,60}\{\$?|[sd]%|\w+\$)*")  # matched backwards
_FILLED_IN = re.compile(r"\$?\{[^{}]*\}|%[sd]|\$\w+|^(?=\.\w+$)")
# A string that ends in a name, as in "conf", or goes on from it with a part that is filled in, as in f"conf/{name}".
_STRING = re.compile(r"""["'/]([\w.-]{1,100}+)(?:/?\\?["']|/[{*%$])""")
_CREDENTIALS = re.compile(r"secret|credential|passw|kaggle|service.?account|(?<![a-z])(?:token|auth|keys?)(?![a-z])")
_MOST_PATTERNS = 200


def without_unused_configuration(run: Run) -> Run:
    """Return the run with only the configuration files that its code, its commands or its agent refer to.

    So do the files that those refer to. A listing that a tool printed refers to nothing.
    """
    unused = {name for name in run.files if name.lower().endswith(_SUFFIXES) and name != run.script}
    if not unused:
        return run
    words = [word for command in run.commands for word in command.args]
    if run.invocation:
        words += [*run.invocation.args, *run.invocation.env.values()]
    texts = [text for name, text in run.files.items() if name not in unused]
    texts += [f"'{word.rpartition('=')[2]}'" for word in words]
    said = [step.text for step in run.steps if step.role != "output"]
    while found := _referred_to(unused, texts, said):
        unused -= found
        texts, said = [run.files[name] for name in found], []
    files, starter = ({n: text for n, text in part.items() if n not in unused} for part in (run.files, run.starter))
    return replace(run, files=files, starter=starter)


def _referred_to(names: Iterable[str], code: list[str], said: list[str]) -> set[str]:
    """Return the files that the code or the agent refers to.

    A file is referred to by its name. Code may also build the name, unless the file is named like a key's.
    """
    spelled = {name for text in (*code, *said) for name in _file_names(text)}
    built = {_FILLED_IN.sub("*", name) for text in code for name in _file_names(text)}
    patterns = sorted(name for name in built if "*" in name or "?" in name)[:_MOST_PATTERNS]
    strings = {string for text in code for string in _STRING.findall(text)}

    def is_meant(path: str) -> bool:
        *folders, name = path.split("/")
        if re.split(r"[^\w.-]", name.lower())[-1] in spelled:
            return True
        is_built = any(fnmatchcase(name.lower(), pattern) for pattern in patterns)
        is_near = not strings.isdisjoint([*folders, posixpath.splitext(name)[0]])
        return (is_built or is_near) and not _CREDENTIALS.search(path.lower())

    return set(filter(is_meant, names))


def _file_names(text: str) -> Iterable[str]:
    text = text.lower()
    for suffix in _SUFFIX.finditer(text):
        stem = _NAME.match(text[max(0, suffix.start() - 120) : suffix.start()][::-1])
        name = (stem[0][::-1] if stem else "") + suffix[0]
        yield from (name, name.lstrip("*"))  # the latter: bold in Markdown
