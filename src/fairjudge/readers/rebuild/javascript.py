"""Codex calls its tools from JavaScript. Where a log lacks Codex's own record of them, only plain calls are read."""

import json
import re
import shlex

_STRING = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'[^'\\\n]*+'|`(?:[^`\\$]|\$(?!\{))*+`""")
_CALL = re.compile(r"\btools\.(apply_patch|exec_command)\(([^()]*)\)")
_COMPUTED = re.compile(r"""\b(?:tools|for|while|if|switch|try|function|eval|let|var)\b|=>|&&|\|\||[?/"'`]""")
_HARMLESS = re.compile(r"\btools\.(?:update_plan|view_image)\b")


def is_program(tool: str, text: str | None) -> bool:
    return tool == "exec" and bool(re.search(r"\btools[.\[]", text or ""))


def as_shell(program: str) -> str | None:
    """Return the shell commands that do the same. None unless every call is made once, on a string that is written out.

    `await tools.exec_command({cmd: "ls"})` is `ls`. A loop, a condition or a string that is put together gives None.
    """
    strings: list[str] = []

    def number(found: re.Match[str]) -> str:
        text = json.loads(found[0], strict=False) if found[0][0] == '"' else found[0][1:-1]
        if text in ("cmd", "workdir"):
            return text
        strings.append(text)
        return f"\0{len(strings) - 1}"

    def value(expression: str) -> str | None:
        found = re.fullmatch(r"\0(\d+)", constants.get(expression.strip(), expression.strip()))
        return strings[int(found[1])] if found else None

    try:
        code = _HARMLESS.sub("", _STRING.sub(number, re.sub(r"(?m)\A// @exec:.*|\0", "", program)))
    except ValueError:
        return None
    if _COMPUTED.search(_CALL.sub("", code)):
        return None
    constants = dict(re.findall(r"\bconst (\w+) *= *(\0\d+);", code))
    commands = []
    for tool, argument in _CALL.findall(code):
        fields = dict(re.findall(r"[{,]\s*(cmd|workdir)\s*:([^,}]*)", argument))
        text = value(argument if tool == "apply_patch" else fields.get("cmd", ""))
        folder = value(fields["workdir"]) if "workdir" in fields else ""
        if text is None or folder is None:
            return None
        commands += [shlex.join(["cd", folder])] if folder else []
        commands.append(shlex.join(["apply_patch", text]) if tool == "apply_patch" else text)
    return "\n".join(commands) or "true"
