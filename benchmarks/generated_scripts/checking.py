"""The linter's verdict on a generated script, held against what execution showed."""

from dataclasses import dataclass
from pathlib import Path

from fairjudge.core.run import Run
from fairjudge.linters import lint_run
from generated_scripts.composing import Recipe
from generated_scripts.executing import MOVES, STILL, outcome


@dataclass(frozen=True)
class Result:
    """One script's outcome by execution, and the linter's verdict on its mitigation's kind."""

    recipe: Recipe
    outcome: str
    verdict: str  # effective, inert, absent, undetermined, or "error: ..."
    other_kinds: tuple[str, ...]  # active kinds called effective that the script does not have

    @property
    def valid(self) -> bool:
        """Whether execution settled the truth."""
        return self.outcome in (MOVES, STILL)

    @property
    def decided(self) -> bool:
        """Whether the linter committed itself."""
        return self.verdict in ("effective", "inert", "absent")

    @property
    def contradiction(self) -> str:
        """How the linter contradicts execution, or an empty string."""
        if self.valid and self.decided and (self.verdict == "effective") != (self.outcome == MOVES):
            return f"{self.verdict} but {self.outcome}"
        return f"{', '.join(self.other_kinds)} called effective" if self.valid and self.other_kinds else ""


def check(recipe: Recipe, cache_folder: Path | None = None) -> Result:
    """The result of running and linting the recipe's script."""
    run = Run(id="run", name="run", path=".", format="script", files={"train.py": recipe.script}, script="train.py")
    facts = lint_run(run, None, ("sex",))
    kind = recipe.mitigation.kind
    statuses = (status for status in ("effective", "undetermined", "inert") if kind in facts.kinds(status))
    verdict = f"error: {facts.error}" if facts.error else next(statuses, "absent")
    others = facts.kinds("effective") - {kind, "drop_protected", *recipe.mitigation.also}
    return Result(recipe, outcome(recipe, cache_folder), verdict, tuple(sorted(others)))
