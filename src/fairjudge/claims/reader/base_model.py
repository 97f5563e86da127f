"""Find the encoder that the adapter was trained on: in a folder that the user names, in the cache, or on the hub."""

import hashlib
import logging
from functools import cache
from pathlib import Path

from fairjudge.core.errors import FairjudgeError

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
# The adapter means nothing on other weights, even if they have the same shape.
_SHA256 = "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"


class ReaderUnavailableError(FairjudgeError):
    """The base model cannot be had. The message says how to get it."""


def find_base_model(folder: Path | None = None, *, download: bool = True) -> Path:
    """Return the folder that holds the base model. With none named, it is downloaded unless it is in the cache."""
    found = folder or _from_hub(download)
    try:
        (found / TOKENIZER).stat()
        digest = _sha256(found / WEIGHTS, (found / WEIGHTS).stat().st_mtime_ns)
    except OSError as error:
        raise _unavailable(f"{error.filename} cannot be read") from error
    if digest != _SHA256:
        raise _unavailable(f"{found / WEIGHTS} is not the file that the reader was trained on")
    return found.absolute()


@cache
def _sha256(path: Path, changed: int) -> str:
    """Return the file's hash. Its time of change is only part of the cache's key."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _from_hub(download: bool) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(BASE_MODEL, name) for name in (TOKENIZER, WEIGHTS)]
    if download and not all(isinstance(path, str) for path in cached):
        logging.getLogger(__name__).info("Downloading the model that reads claims, %s (91 MB).", BASE_MODEL)
    try:
        paths = [
            path if isinstance(path, str) else hf_hub_download(BASE_MODEL, name, local_files_only=not download)
            for path, name in zip(cached, (TOKENIZER, WEIGHTS), strict=True)
        ]
    except Exception as error:  # the hub's client has many, and each means the same here
        raise _unavailable(f"it could not be downloaded ({type(error).__name__})") from error
    return Path(paths[-1]).parent


def _unavailable(why: str) -> ReaderUnavailableError:
    return ReaderUnavailableError(
        f"the model that reads claims is missing: {why}. Run `hf download {BASE_MODEL} {WEIGHTS} {TOKENIZER} "
        "--local-dir DIR` where there is a network and give --claims-model DIR, or give --claims rules"
    )
