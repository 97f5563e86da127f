"""Copy commits out of a git repository, byte for byte."""

import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from fairjudge.core.errors import InputError

# These outrank a commit's own .gitattributes, which could otherwise have its files altered on the way out.
_AS_STORED = "* -text -eol -ident -filter -working-tree-encoding\n"


class Repository:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._objects = self._folder / self._git("rev-parse", "--git-path", "objects")
        self._hash = self._git("rev-parse", "--show-object-format")
        self.name = Path(self._git("rev-parse", "--show-toplevel")).name

    def commit(self, revision: str) -> str:
        """Return the hash of the commit that a branch, a tag or a hash names."""
        try:
            return self._git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except InputError as error:
            raise InputError(
                f"{self._folder}: it has no commit {revision!r}; fetch it, as fetch-depth: 0 does"
            ) from error

    def copy(self, commit: str, target: Path) -> Path:
        """Write a commit's files into a new folder, and return that. No hook or filter runs."""
        target.mkdir(parents=True)
        with tempfile.TemporaryDirectory(prefix="fairjudge-") as own:
            environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
            environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
            self._git("init", "--quiet", "--bare", "--template=", f"--object-format={self._hash}", own, env=environment)
            Path(own, "info").mkdir()
            Path(own, "info/attributes").write_text(_AS_STORED)
            environment |= {"GIT_DIR": own, "GIT_WORK_TREE": str(target), "GIT_OBJECT_DIRECTORY": str(self._objects)}
            self._git("read-tree", commit, env=environment)
            self._git("checkout-index", "--all", env=environment)
        return target

    def _git(self, *words: str, env: Mapping[str, str] | None = None) -> str:
        try:
            done = subprocess.run(["git", "-C", self._folder, *words], env=env, capture_output=True, check=False)
        except OSError as error:
            raise InputError(f"git could not be run: {error.strerror}") from error
        if done.returncode:
            raise InputError(f"{self._folder}: git {words[0]}: {os.fsdecode(done.stderr).strip()[-500:]}")
        return os.fsdecode(done.stdout).removesuffix("\n")
