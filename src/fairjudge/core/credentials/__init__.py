"""Finding keys, tokens and passwords in a run, and masking them. docs/secrets.md says which are found."""

from fairjudge.core.credentials.masking import MASK, Masker, masked, masked_run

__all__ = ["MASK", "Masker", "masked", "masked_run"]
