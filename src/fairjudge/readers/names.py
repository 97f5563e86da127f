"""What the name of a file or folder says about it."""

import re
from pathlib import Path, PurePosixPath
from typing import Literal

from fairjudge.core.specification import DOCUMENT_SUFFIXES
from fairjudge.readers import disk

TextRole = Literal["task", "words", "report", "output", "readme", "other"]
TEXT = {".md", ".markdown", ".txt", ".log", ".out"}
STRUCTURED = {".json", ".jsonl", ".ndjson", ".traj", ".eval", ".parquet"}

_OTHER = re.compile(
    r"requirements|constraints|licen[cs]e|notice|change(?:log|s)|contributing|authors|citation|code.of.conduct"
    r"|cmakelists|vocab|merges|manifest|predictions|submission|(?:labels?|answers|classes|features|columns)\.txt$"
    r"|(?:version|sources|todo|security|robots)$|(?:train|test|val|valid|dev|data)(?:.(?:data|set|ids))?\.txt$"
)
_FOR_AGENTS = {"CLAUDE.md", "AGENTS.md", "GEMINI.md"}
_TASK = re.compile(
    r"(?:(?:system|user|full|research|data|dataset).)?(?:task|prompt|instruction|problem|description|goal|assignment)s?"
    r"(?:.(?:descript\w+|statement|text|prompt))?$"
)
_OUTPUT = re.compile(
    r"(?:.*[_.-])?(?:stdout|stderr|nohup)|(?:(?:program|script|run|exec\w*).)?(?:out|output|console)$|slurm"
    r"|train(?:ing)?(?:.log|.output)?$|(?:results?|metrics|scores|eval\w*)\.(?:txt|log)$"
)
_REPORT = re.compile(r"(?:final.)?(?:report|answer|summary|results?|writeup|model.card|response)$")
_GENERIC = re.compile(
    r"(?:(?:run|agent|main|full|final|chat|claude|codex|code|exec|print|stream|json|mini|swe|openhands|log|output"
    r"|trajectory|traj|transcript|trace|message|history|conversation|session|event|rollout|note|reasoning|thought"
    r"|thinking|plan|journal)s?[_.-]?)+"
)
_SPECIFICATION = re.compile(
    r"(?:^|[_. -])(?:spec(?:ification)?s?|requirements?|plan|design|constitution|prd|acceptance.criteria)(?:$|[_. -])"
    r"|^tasks$"
)
# All text in these is a specification, whatever its name, but for what the tool itself brings.
_SPECIFICATION_FOLDERS = {".specify", ".kiro", ".spec-workflow", ".agent-os", "openspec", "specs", "spec", "plans"}
_TOOLS_OWN = {"templates", "scripts", "commands", "hooks", "settings"}
_DATA = re.compile(r"(?:train|test|answers|labels)\.(?:csv|tsv|parquet)")
_README = re.compile(r"(?:.*[_. -])?read_?me(?:[_ -][^.]*)?(?:\.[a-z]{2})?(?:\.(?:md|markdown|rst|txt))?")
_MANIFEST = re.compile(
    r"\.git(?:ignore|attributes|hub)?|pyproject\.toml|setup\.(?:py|cfg)|requirements.*\.txt|environment\.ya?ml|pipfile"
    r"|licen[cs]e(?:\.\w+)?|makefile|dockerfile|docker-compose\.ya?ml|procfile|package\.json"
)
_LOG = re.compile(
    r"(?:^|[_. -])(?:logs?|notes?|transcript|trajectory|session|conversation|reasoning|thoughts)(?:$|[_. -])"
)

_AGENTS_LOG = re.compile(
    r"(?:^|[_. -])(?:trajector(?:y|ies)|traj|transcript|rollout)(?:$|[_. \d-])|^run\.json|^agent[_.-]log"
    r"|^(?:session|conversation)(?:[_-][\w-]*|\d*)\.(?:jsonl?|ndjson)"
)
_TOLD = re.compile(r"(?:(?:agent|run|work|session)[_-]?)?log\.(?:md|markdown|txt)|agent\.log|session\.(?:md|txt|log)")
_TABLES = {"csv", "tsv", "xls", "xlsx", "ods", "arff", "data", "feather", "dta", "sav"}
_MEDIA = {
    *("png", "jpg", "jpeg", "gif", "svg", "webp", "bmp", "tif", "tiff", "ico", "pdf", "wav", "mp3", "flac", "mp4"),
    *("npy", "npz", "h5", "pt", "pth", "ckpt", "onnx", "safetensors", "joblib", "ttf", "woff", "woff2", "pyc", "so"),
}
_ARCHIVE = re.compile(r"\.(?:zip|tar|tgz|7z|rar)(?:$|\.)")
_CONTENTS = re.compile(
    r"(?<![a-z])(?:data(?:set)?|raw|train|test|val(?:id)?|image|img|model|weight|checkpoint|ckpt|embedding)s?(?![a-z])"
)
_SOURCE_CODE = {
    "py",
    "ipynb",
    "js",
    "jsx",
    "ts",
    "tsx",
    "css",
    "sh",
    "r",
    "jl",
    "sql",
    "tex",
    "j2",
    "jinja",
    "go",
    "rs",
}

# Folders that lie beside runs without being runs, unless they hold both code and a log.
_HELPERS = {
    *("src", "lib", "utils", "scripts", "bin", "tools", "tests", "notebooks", "config", "configs", "conf", "logs"),
    *("models", "results", "reports", "figures", "plots", "checkpoints", "backup", "analysis", "eval", "evaluation"),
}
# Folders that a run is made of.
_PARTS = _HELPERS | {
    *("source", "code", "app", "workspace", "work", "workdir", "working", "solution", "project", "repo", "model"),
    *("test", "log", "agent", "agent_log", "output", "outputs", "out", "artifacts", "submission"),
    *_SPECIFICATION_FOLDERS,
}
_MATERIAL = {
    *("data", "dataset", "datasets", "input", "inputs", "tasks", "labels", "answers", "doc", "docs", "paper"),
    *("prompts", "rubrics", "templates", "starter", "starters"),
}

_SOURCE = {"src", "lib", "app", "backend", "frontend", "notebooks", "scripts", "tests"}
_DOCUMENTATION = {"doc", "docs", "paper"}
_SAMPLES = {"example", "examples", "demo", "demos", "tutorial", "tutorials", "samples", "vendor", "third_party"}
# Folders of a project, beside those of any run.
_COMPONENTS = {
    *("backend", "frontend", "server", "client", "api", "web", "webapp", "ui", "dashboard", "service", "services"),
    *("apps", "core", "common", "shared", "modules", "packages", "pipeline", "pipelines", "ml", "training"),
    *("notebook", "modeling", "preprocessing", "inference", "deploy", "deployment", "assets", "static", "report"),
}
# Folders in which a study keeps its runs.
_STORES = re.compile(r"(?:.*[_-])?(?:runs|trials|attempts|rollouts|trajectories|episodes|submissions|repos)")


def is_readme(name: str) -> bool:
    return bool(_README.fullmatch(name.lower()))


def is_manifest(name: str) -> bool:
    """Return whether a file is one that lies at the top of a repository, such as `pyproject.toml` or `LICENSE`."""
    return bool(_MANIFEST.fullmatch(name.lower()))


def text_role(path: Path) -> TextRole:
    """Return what a text file in a run is likely to hold."""
    path = disk.unpacked(path)
    name, stem, suffix = path.name.lower(), path.stem.lower(), disk.suffix(path)
    if is_readme(name):
        return "readme"
    if suffix not in TEXT or path.name in _FOR_AGENTS:
        return "other"
    if suffix != ".log" and (_OTHER.match(stem) or _OTHER.match(name)):
        return "other"
    if _TASK.match(stem):  # beside a specification, `tasks.md` is the agent's own list of things to do
        beside = (path.with_stem(other) for other in ("spec", "requirements", "design", "plan", "proposal"))
        return "other" if stem == "tasks" and any(other.exists() for other in beside) else "task"
    if suffix == ".out" or (suffix != ".md" and (_OUTPUT.match(stem) or _OUTPUT.match(name))):
        return "output"
    return "report" if _REPORT.match(stem) else "words"


def is_prose(folder: Path, path: Path) -> bool:
    """Return whether a file, by its name and place, may hold a run's prose or output."""
    if disk.suffix(path) not in TEXT and not is_readme(path.name):
        return False
    above = path.relative_to(folder).parents
    return not any(is_material(place) and not is_documentation(place) for place in above)


def is_specification(name: str) -> bool:
    """Return whether a file, by its path within a run, is of the kind that holds a specification."""
    path = PurePosixPath(name.lower())
    folders = set(path.parts[:-1])
    if path.suffix not in DOCUMENT_SUFFIXES or folders & (_TOOLS_OWN | _MATERIAL - {"doc", "docs"}):
        return False
    if path.stem in ("agents", "claude", "gemini") or re.search("template|prompt|instruction|^task$", path.stem):
        return False
    if path.suffix == ".txt" and "requirements" in path.stem:  # pip's
        return False
    return path.suffix == ".feature" or bool(folders & _SPECIFICATION_FOLDERS or _SPECIFICATION.search(path.stem))


def stem(path: Path) -> str:
    return disk.unpacked(path).stem.removesuffix(".traj")


def is_generic(path: Path) -> bool:
    """Return whether a log's name says what it is and not whose it is, so that its folder names the run."""
    return bool(_GENERIC.fullmatch(stem(path).lower()[:40])) or text_role(path) in ("report", "output")


def is_log(path: Path) -> bool:
    """Return whether a text file's name says that it tells what was done, as opposed to a guide or a report."""
    return disk.suffix(path) in (".log", ".out") or bool(_LOG.search(stem(path).lower()))


def is_agents_log(path: Path) -> bool:
    """Return whether a file of any type is named as agents' logs are, and little else: `rollout-3.pb`,
    `run.json.bak`.
    """
    name = path.name.lower().lstrip(".")
    return bool(_AGENTS_LOG.search(name)) and not (is_media(path) or is_source_code(path))


def is_told(path: Path) -> bool:
    """Return whether a file is named as the story of a run is, also with something added: `log.md`, `agent.log.old`."""
    return bool(_TOLD.match(path.name.lower().lstrip(".")))


def is_work_log(path: Path) -> bool:
    """Return whether any part of a file's name calls it a log: `train_log.md`, `run.log`, `log.md~`."""
    return is_agents_log(path) or bool(re.search(r"(?<![a-z])(?:log|session)(?![a-z])", path.name.lower()))


def is_table(path: Path) -> bool:
    """Return whether a file is named as a table of data, packed or not."""
    return not _TABLES.isdisjoint(path.name.lower().split(".")[1:])


def is_media(path: Path) -> bool:
    """Return whether a file is named as a picture, a recording, an array or a model's weights."""
    return path.suffix[1:].lower() in _MEDIA


def is_archive(path: Path) -> bool:
    return bool(_ARCHIVE.search(path.name.lower()))


def is_packed_data(path: Path) -> bool:
    """Return whether an archive's name says that it holds data or a model, as `train.7z` and `adult.csv.zip` do."""
    name = path.name.lower()
    return not is_packed_runs(path) and bool(_CONTENTS.search(name) or (_TABLES | _MEDIA) & set(name.split(".")[1:]))


def is_packed_runs(path: Path) -> bool:
    """Return whether an archive's name says that it holds runs or logs, as `old_runs.7z` does."""
    return is_work_log(path) or bool(_STORES.fullmatch(path.name.lower().partition(".")[0]))


def is_source_code(path: Path) -> bool:
    return path.suffix[1:].lower() in _SOURCE_CODE


def kind_in_words(path: Path) -> str:
    """Return what a file that belongs to no run is, as far as its name says."""
    if is_source_code(path):
        return "code with no log"
    if is_table(path) or is_media(path):
        return "data"
    return "notes" if disk.suffix(path) in DOCUMENT_SUFFIXES | TEXT else "no sign of an agent's work"


def is_data(path: Path) -> bool:
    return bool(_DATA.fullmatch(path.name.lower()))


def is_package(folder: Path) -> bool:
    return disk.inside(folder, "__init__.py") is not None


def is_part(folder: Path) -> bool:
    return folder.name.lower() in _PARTS or is_package(folder)


def is_component(folder: Path) -> bool:
    """Return whether a folder is named as the parts of a project are: `src`, `backend`, `docs`, `examples`, or a
    package.
    """
    return folder.name.lower() in _COMPONENTS or is_material(folder) or is_sample(folder) or is_part(folder)


def is_source(folder: Path) -> bool:
    """Return whether a folder is where a project keeps its code, so that nothing in it is a run."""
    return folder.name.lower() in _SOURCE


def is_sample(folder: Path) -> bool:
    return folder.name.lower() in _SAMPLES


def is_documentation(folder: Path) -> bool:
    return folder.name.lower() in _DOCUMENTATION


def is_store(folder: Path) -> bool:
    """Return whether a folder's name says that runs are kept in it."""
    return bool(_STORES.fullmatch(folder.name.lower()))


def is_helper(folder: Path) -> bool:
    return folder.name.lower() in _HELPERS or is_package(folder)


def is_material(folder: Path) -> bool:
    """Return whether a folder holds what runs are given or judged by. Loose scripts and text in it are no runs."""
    return folder.name.lower() in _MATERIAL
