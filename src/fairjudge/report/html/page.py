"""Put the styles, the scripts and the contents into one file that can make no request."""

import hashlib
import html
from base64 import b64encode
from importlib.resources import files
from pathlib import Path
from string import Template

from pydantic_core import to_json

from fairjudge.report.exports import replacing
from fairjudge.report.html.contents import Contents
from fairjudge.report.plain import printable

_STYLES = ("theme", "layout", "parts", "run")
_START = 'import "fairjudge/main.js";'


def write_page(path: Path, title: str, contents: Contents) -> None:
    """Write the page to `path`, replacing any that is there."""
    style = "\n".join(_asset(f"styles/{name}.css") for name in _STYLES)
    modules = _modules()
    urls = {name: "data:text/javascript;base64," + b64encode(text.encode()).decode() for name, text in modules.items()}
    import_map = _json({"imports": urls, "integrity": {urls[name]: _hash(text) for name, text in modules.items()}})
    fields = {
        "title": html.escape(printable(title)),
        "style": style,
        "style_hash": _hash(style),
        "import_map": import_map,
        "script": _START,
        "script_hashes": " ".join(f"'{_hash(text)}'" for text in (import_map, _START, *modules.values())),
    }
    # One pass, so nothing that is filled in is read as a placeholder.
    start, end = (Template(part).substitute(fields) for part in _asset("page.html").split("$contents"))
    with replacing(path) as file:
        file.write(f'{start}<script id="runs" type="application/json">[')
        file.writelines(("," if place else "") + _json(row) for place, row in enumerate(contents.rows()))
        file.write(f']</script>\n<script id="data" type="application/json">{_json(contents.data())}</script>\n')
        file.write('<script id="details" type="text/plain">')
        file.writelines(packed.decode() + "\n" for packed in contents.details.packed())
        file.write(f"</script>{end}")


def _modules() -> dict[str, str]:
    """Return each script by its name in the import map.

    The browser loads them from data: URLs, and runs only those whose hash the page's policy lists. A relative import
    has no meaning in such a URL, so "./dom.js" becomes "fairjudge/dom.js". `sourceURL` names the file in stack traces.
    """
    return {
        f"fairjudge/{name}": _asset(f"scripts/{name}").replace(' from "./', ' from "fairjudge/')
        + f"//# sourceURL={name}"
        for name in sorted(file.name for file in files(__package__).joinpath("scripts").iterdir())
        if name.endswith(".js")
    }


def _json(value: object) -> str:
    """Return JSON without a "<", so that no text can end the element that it is in."""
    return to_json(value, inf_nan_mode="null").replace(b"<", b"\\u003c").decode()


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(text.encode()).digest()).decode()
