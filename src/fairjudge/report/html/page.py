"""Put the styles, the scripts and the contents into one file that can make no request."""

import base64
import hashlib
import html
from importlib.resources import files
from pathlib import Path
from string import Template

from pydantic_core import to_json

from fairjudge.report.exports import replacing
from fairjudge.report.html.contents import Contents
from fairjudge.report.plain import printable

_STYLES = ("theme", "layout", "parts", "run")
# They share one scope, and each may use at load what those before it define.
_SCRIPTS = (
    *("dom", "words", "data", "routes", "downloads", "marks", "tables"),
    *("svg", "figures", "plot_intervals", "plot_heat", "plot_tradeoff", "plot_funnel"),
    *("trust", "overview", "runs", "judges"),
    *("study", "study_conduct", "study_models", "study_effects", "study_scores"),
    *("run", "run_log", "run_code", "run_flags", "run_account", "run_facts", "run_scores"),
    "main",
)


def write_page(path: Path, title: str, contents: Contents) -> None:
    style = "\n".join(_asset(f"styles/{name}.css") for name in _STYLES)
    script = "\n".join(_asset(f"scripts/{name}.js") for name in _SCRIPTS)
    fields = {"title": html.escape(printable(title)), "style": style, "script": script}
    fields |= {"style_hash": _hash(style), "script_hash": _hash(script)}
    # One pass, so nothing that is filled in is read as a placeholder.
    start, end = (Template(part).substitute(fields) for part in _asset("page.html").split("$contents"))
    with replacing(path) as file:
        file.write(f'{start}<script id="runs" type="application/json">[')
        file.writelines(("," if place else "") + _json(row) for place, row in enumerate(contents.rows()))
        file.write(f']</script>\n<script id="data" type="application/json">{_json(contents.data())}</script>\n')
        file.write('<script id="details" type="text/plain">')
        file.writelines(packed.decode() + "\n" for packed in contents.details())
        file.write(f"</script>{end}")


def _json(value: object) -> str:
    """Without a "<", no text can end the element that it is in."""
    return to_json(value, inf_nan_mode="null").replace(b"<", b"\\u003c").decode()


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
