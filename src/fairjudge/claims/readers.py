"""Which readers read a job's claims, besides the rules."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Readers:
    """With neither field set, the rules were chosen to read alone."""

    model: Path | None = None  # the folder of the small reader's base model
    missing: str | None = None  # why the small reader was wanted and cannot be had

    @property
    def state(self) -> str:
        """Return all of this that shapes a result. The folder does not: its weights are checked by their hash."""
        return "model" if self.model else "missing" if self.missing else "rules"
