"""Load judge profiles. A profile names a model and holds the settings that it needs."""

import difflib
import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fairjudge.core.errors import InputError
from fairjudge.core.yaml_and_toml import read_toml, with_keywords
from fairjudge.judge.families import model_family
from fairjudge.judge.interface import Mode

VERSION = 1
DEFAULT_CONTEXT = 8192
KEY_VARIABLE = "FAIRJUDGE_API_KEY"
_BUNDLED = Path(__file__).with_name("profiles.toml")


class Profile(BaseModel):
    model_config = ConfigDict(defer_build=True, frozen=True, extra="forbid", allow_inf_nan=False)

    name: str
    model: str = Field(min_length=1)
    revision: str | None = None
    family: str | None = None
    parameters: float | None = Field(default=None, gt=0)  # in billions
    gated: bool = False
    context: int | None = Field(default=None, ge=256)
    dtype: Literal["float32", "bfloat16", "float16"] | None = None
    system: str | None = None
    template_kwargs: dict[str, bool | int | float | str] = {}
    reasoning: bool = False  # it thinks before it replies
    mode: Mode | None = None
    temperature: float = Field(default=0.7, gt=0, le=2)
    reply_tokens: int | None = Field(default=None, ge=1)
    vllm_args: tuple[str, ...] = ()
    concurrency: int = Field(default=8, ge=1, le=512)
    timeout: float | None = Field(default=None, gt=0)
    api_key_env: str = KEY_VARIABLE

    @property
    def default_mode(self) -> Mode:
        return self.mode or ("reasoned" if self.reasoning else "direct")

    @property
    def maker(self) -> str | None:
        return model_family(self.family or self.model) or self.family

    def reply_budget(self, window: int) -> int:
        """Return the tokens for a reasoned reply, in a context of `window` tokens."""
        return min(self.reply_tokens or (4096 if self.reasoning else 384), window // 2)


def load_profiles(path: Path | None = None) -> dict[str, Profile]:
    """Return the bundled profiles, and the user's. An entry with a bundled name changes only the keys that it gives."""
    bundled = _read(_BUNDLED, {})
    return bundled | _read(path, bundled) if path else bundled


def _read(path: Path, bundled: Mapping[str, Profile]) -> dict[str, Profile]:
    document = with_keywords(read_toml(path))
    version = document.pop("version", VERSION)
    if str(version) != str(VERSION):
        raise InputError(f"{path}: version {version!r}, but this fairjudge reads version {VERSION}; upgrade fairjudge")
    entries = document.pop("profiles", None)
    if document or not entries or not isinstance(entries, dict):
        found = f", but found {', '.join(document)}" if document else ""
        raise InputError(f"{path}: expected only [profiles.NAME] tables{found}")
    return {name: _profile(path, name, with_keywords(entry), bundled.get(name)) for name, entry in entries.items()}


def _profile(path: Path, name: str, entry: Any, bundled: Profile | None) -> Profile:
    where = f"{path}: profile {name!r}"
    if not isinstance(entry, dict):
        raise InputError(f"{where} must be a table: [profiles.NAME]")
    if name == "none" or not re.fullmatch(r"\w[\w.+-]*", name):
        raise InputError(f"{where}: a name is letters, digits and . _ + -, and not 'none'")
    if "model" not in entry and any(isinstance(inner, dict) and "model" in inner for inner in entry.values()):
        raise InputError(f'{where}: a name with a dot goes in quotes, as in [profiles."qwen2.5"]')
    try:
        profile = Profile.model_validate((bundled.model_dump() if bundled else {}) | entry | {"name": name})
    except ValidationError as error:
        causes = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise InputError(f"{where}: {causes}") from error
    if bundled and profile.model != bundled.model:
        raise InputError(f"{where}: results know that name as {bundled.model}; give {profile.model} another")
    folder = path.parent / os.path.expanduser(profile.model)  # noqa: PTH111 - unlike pathlib, never raises on an odd name
    if "model" in entry and os.path.isdir(folder):  # noqa: PTH112
        return profile.model_copy(update={"model": str(folder.resolve())})
    return profile


def split_spec(spec: str) -> tuple[str, str | None]:
    """Return the profile or model that a judge's spec names ("" if none), and its URL."""
    match = re.fullmatch(r"(?:(.*?)@)??(https?://.*)", spec.strip(), re.IGNORECASE)
    if match:
        return match[1] or "", match[2]
    if re.search(r":\d+(/|$)|://", spec):
        raise InputError("a judge's URL starts with http:// or https://, as in http://localhost:8000/v1")
    return spec.strip(), None


def same_model(first: str, second: str) -> bool:
    """Return whether two ids name one model. Either may be a folder that holds it, or lack the publisher."""

    def parts(model: str) -> tuple[str | None, str]:
        if cached := re.search(r"models--([^/]+?)--([^/]+)/snapshots/", model):
            return cached[1], cached[2]
        *above, last = model.rstrip("/").split("/")
        return (above[0] if len(above) == 1 and above[0] not in ("", ".") else None), last

    if first.startswith("/") and second.startswith("/"):
        return Path(first) == Path(second)
    (owner, name), (other_owner, other_name) = parts(first.lower()), parts(second.lower())
    return name == other_name and (owner == other_owner or None in (owner, other_owner))


def profile_of_model(model: str, known: Mapping[str, Profile]) -> Profile:
    """Return the profile that names this model, or else a plain one."""
    for profile in known.values():
        if profile.model.lower() == model.lower():
            return profile
    # A copy in a folder needs the same quirks, but may have been tuned, so it does not take the profile's name.
    alike = next((profile for profile in known.values() if same_model(profile.model, model)), None)
    name = model
    if Path(model).is_absolute():
        name = f"{Path(model).name}-{hashlib.sha256(model.encode()).hexdigest()[:6]}"
    elif model in known:
        name = f"{model} (served)"
    if alike:
        return alike.model_copy(update={"name": name, "model": model, "revision": None})
    return Profile(name=name, model=model)


def find_profile(name: str, known: Mapping[str, Profile], *, served: bool = False) -> Profile:
    """Return the profile for a profile's name, a folder or a model id. A server's models may be called anything."""
    if name in known:
        return known[name]
    folder = Path(name).expanduser()
    if name and folder.is_dir() and (not served or (folder / "config.json").is_file()):
        return profile_of_model(str(folder.resolve()), known)
    if served or re.fullmatch(r"\w[\w.-]*/[\w.-]+", name):
        return profile_of_model(name, known)
    close = difflib.get_close_matches(name, known, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise InputError(
        f"judge {name!r} is not a profile ({', '.join(known)}), a model id such as publisher/model, "
        f"a folder or a URL.{hint}"
    )


def licence_advice(model: str) -> str:
    return (
        f"{model} is gated: accept its licence at https://huggingface.co/{model}, "
        "then run `hf auth login` or set HF_TOKEN."
    )
