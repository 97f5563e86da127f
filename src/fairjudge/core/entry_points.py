"""Which of a run's files import which, and which of them can be started and train a model. It reads text alone."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping

from fairjudge.core.errors import InputError
from fairjudge.core.notebooks import as_python, is_notebook

_IMPORT = re.compile(r"^[ \t]*+(?:from +([\w.]++) +)?import +(\([^()]*+\)|[\w., *]++)", re.MULTILINE)
_STARTS_OTHERS = re.compile(r"\b(?:runpy|subprocess|system\(|exec\()")
_SCRIPT_NAME = re.compile(r"(?<![\w./-])[\w./-]{1,200}\.(?:py|ipynb)\b")
_MODULE_OPTION = re.compile(r"""-m["', ]+([\w.]+)|run_module\(["']([\w.]+)""")
_FIT = re.compile(
    r"\.(?:fit|fit_predict|fit_generator|partial_fit|backward|train|train_on_batch|apply_gradients|minimize)\("
    r"|\bcross_val(?:idate|_score|_predict)\("
)
_PREPARER = re.compile(r"(?i)scaler|encoder|imputer|vectori[sz]er|tokeni[sz]er|\b(?:le|enc|ohe|pca)$")
_RUNS_AT_TOP = re.compile(
    r"^(?:if __name__|for |with |(?!sys\.|warnings\.|logging\.|os\.|matplotlib\.)[\w.]++\(|@\w+\.(?:route|get|post)\b"
    r"|[\w, ]++=.*\.(?:fit|predict|read_)\w*\()",
    re.MULTILINE,
)
_TEST = re.compile(r"(?:^|/)(?:tests?/(?:.*/)?(?!train|main|run)|test_|conftest\.|tests\.)[^/]*$|_tests?\.py$")
# Scripts that check, draw, fetch or make up data, by the first or last word of their name.
_CHORE = re.compile(
    r"(?:\d+[a-z]?[_. -]+)?(?:(?:make|generate|gen|create|build|draw|render|run)[_ -]?)?"
    r"(?:(?:check(?!point)|verify|sanity|smoke|inspect|debug|plot|diagram|figure|chart|poster|visuali[sz]|download"
    r"|fetch|setup$|noxfile$).*)"
    r"|(?:\d+[a-z]?[_. -]+)?(?:make|generate|gen|create|simulate)[_ -](?:\w+[_ -])?(?:data|dataset|pdf|slides)s?"
    r"|.*[_ -](?:check|checker|plot|diagram|figure|chart|visuali[sz]ation)s?|.*data(?:set)?[_ -]?generat(?:ion|or)"
)


def is_code(name: str) -> bool:
    return name.lower().endswith((".py", ".ipynb"))


def is_test(name: str) -> bool:
    """Return whether a file is a unit test, by its path within a run."""
    return not is_notebook(name) and bool(_TEST.search(name.lower()))


def is_chore(name: str) -> bool:
    """Return whether a file's name says that it tests, checks, draws, or makes data, as `plot_roc.py` does."""
    return is_test(name) or bool(_CHORE.fullmatch(posixpath.splitext(posixpath.basename(name))[0].lower()))


def fits_model(code: str) -> bool:
    """Return whether code has a call that trains a model. Fitting a scaler or an encoder is none."""
    for call in _FIT.finditer(code):
        line = code[max(call.start() - 200, 0) : call.start()].rpartition("\n")[2]
        receiver = re.split(r"[ =,(](?!\))", line)[-1]
        if not line.lstrip().startswith("#") and not _PREPARER.search(receiver):
            return True
    return False


def nearest(paths: Iterable[str], names: Iterable[str], folder: str = "") -> str | None:
    """Return the one of `names` that ends with one of `paths`.

    Of several, that nearest to `folder`, then the shallowest.
    """
    endings = tuple(f"/{path}" for path in paths)
    own = folder.split("/")

    def distance(name: str) -> tuple[int, int, str]:
        shared = len(posixpath.commonprefix([own, name.split("/")[:-1]]))
        return -shared, name.count("/"), name

    return min((name for name in names if f"/{name}".endswith(endings)), key=distance, default=None)


class Modules:
    """A run's Python files, and the imports between them."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = files
        self.names = sorted(filter(is_code, files))
        self._by_stem: dict[str, list[str]] = {}
        for name in self.names:
            stem = posixpath.splitext(name)[0].removesuffix("/__init__")
            self._by_stem.setdefault(posixpath.basename(stem), []).append(name)
        self._code: dict[str, str] = {}
        self._uses: dict[str, list[str]] = {}
        self._fits: dict[str, bool] = {}

    def code(self, name: str) -> str:
        """Return a file's Python; none for a broken notebook."""
        if name not in self._code:
            try:
                self._code[name] = as_python(name, self._files[name])
            except InputError:
                self._code[name] = ""
        return self._code[name]

    def uses(self, name: str) -> list[str]:
        """Return the files that this one imports or starts."""
        if name not in self._uses:
            found = (self._find(paths, name) for paths in self._named(name))
            self._uses[name] = [other for other in dict.fromkeys(found) if other and other != name]
        return self._uses[name]

    def _named(self, name: str) -> Iterator[list[str]]:
        """Yield, for each module or script that a file names, the ways in which its path could end."""
        code = self.code(name)
        for package, taken in _IMPORT.findall(code):
            members = re.findall(r"(?:^|[,(])\s*([\w.]+)", re.sub(r"#.*", "", taken))
            for member in ["", *members] if package else members:
                if stem := f"{package}.{member}".strip(".").replace(".", "/"):
                    yield [f"{stem}.py", f"{stem}/__init__.py"]
        if _STARTS_OTHERS.search(code):
            yield from ([path.lstrip("./")] for path in _SCRIPT_NAME.findall(code))
            for module in _MODULE_OPTION.findall(code):
                yield [f"{''.join(module).replace('.', '/')}.py"]

    def _find(self, paths: list[str], user: str) -> str | None:
        stem = posixpath.splitext(posixpath.basename(paths[0]))[0]
        return nearest(paths, self._by_stem.get(stem, ()), posixpath.dirname(user))

    def reach(self, name: str) -> list[str]:
        """Return a file, and then all that it uses, directly or not."""
        found, seen = [name], {name}
        for user in found:
            found += [other for other in self.uses(user) if other not in seen]
            seen.update(self.uses(user))
        return found

    def fits(self, name: str) -> bool:
        """Return whether a file itself has a call that trains a model."""
        if name not in self._fits:
            self._fits[name] = fits_model(self.code(name))
        return self._fits[name]

    def trains(self, name: str) -> bool:
        """Return whether a file, or one that it uses, trains a model."""
        return any(map(self.fits, self.reach(name)))

    def is_startable(self, name: str) -> bool:
        """Return whether running a file does something, as opposed to a module that only defines things."""
        return is_notebook(name) or bool(_RUNS_AT_TOP.search(self.code(name)))
