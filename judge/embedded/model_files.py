"""Find a model's files, choose where and in what precision it runs, and load it."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers
from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

from fairjudge.core.errors import JudgeError
from fairjudge.judge.embedded.revisions import local_revision
from fairjudge.judge.memory import GB, system_memory
from fairjudge.judge.profiles import Profile, licence_advice

_WORKING_MEMORY = 1.2  # times the weights: the attention cache and activations


class ModelFiles:
    """Opening reads only the configuration and the tokenizer. No code from the model's folder is ever run."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._local = Path(profile.model).is_dir()
        with self._explained():
            self._folder = Path(profile.model) if self._local else self._snapshot()
            if not (self._folder / "config.json").is_file():
                raise JudgeError(f"{self._folder} is not a model's folder: it has no config.json")
            self.config: Any = transformers.AutoConfig.from_pretrained(self._folder, trust_remote_code=False)
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(self._folder, trust_remote_code=False)
            self.revision = local_revision(self._folder) if self._local else self._folder.name
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.dtype = profile.dtype or self._best_dtype()

    @cached_property
    def parameters(self) -> int:
        """Return the number of parameters, counted on an outline of the model that has no weights."""
        with self._explained(), torch.device("meta"):
            outline = transformers.AutoModelForCausalLM.from_config(self.config, trust_remote_code=False)
        return int(outline.num_parameters())

    def load(self) -> Any:
        model = self._profile.model
        with self._explained():
            self._check_memory()
            if not self._local and not self._has_weights():
                size = self.parameters * (self.config.dtype or torch.float32).itemsize
                logging.getLogger(__name__).info(
                    f"Downloading the weights of {model}, about {size / GB:.1f} GB, "
                    f"to {huggingface_hub.constants.HF_HUB_CACHE}."
                )
                huggingface_hub.snapshot_download(
                    model, revision=self.revision, allow_patterns=["model*.safetensors", "*.index.json"]
                )
            logging.getLogger(__name__).info(f"Loading {model} ({self.dtype}, {self.device}).")
            with _no_progress_bars():
                loaded: Any = transformers.AutoModelForCausalLM.from_pretrained(
                    self._folder, dtype=getattr(torch, self.dtype), trust_remote_code=False
                )
            return loaded.to(self.device).eval()

    def _snapshot(self) -> Path:
        """Return the model's folder in the hub's cache. Once it is there, the network is left alone."""
        model, revision = self._profile.model, self._profile.revision
        config = huggingface_hub.try_to_load_from_cache(model, "config.json", revision=revision)
        if isinstance(config, str):
            folder = Path(config).parent
            if (folder / "tokenizer_config.json").is_file() and any(folder.glob("tokenizer.*")):
                return folder
        logging.getLogger(__name__).info(f"Downloading the tokenizer and configuration of {model} (a few MB).")
        small = ["*.json", "*.jinja", "*.model", "merges.txt"]
        with _no_progress_bars():
            return Path(huggingface_hub.snapshot_download(model, revision=revision, allow_patterns=small))

    def _has_weights(self) -> bool:
        index = self._folder / "model.safetensors.index.json"
        names = json.loads(index.read_bytes())["weight_map"].values() if index.is_file() else ["model.safetensors"]
        return all((self._folder / name).is_file() for name in set(names))

    def _best_dtype(self) -> str:
        if self.device == "cuda":
            return "bfloat16" if torch.cuda.is_bf16_supported() else "float32"
        if torch.cpu._is_avx512_bf16_supported():
            return "bfloat16"
        # Without those instructions bfloat16 is slower, so it is for when float32 cannot fit. Total memory decides,
        # not free memory, since the precision is part of the cache key.
        needed = (self._profile.parameters or 0) * 1e9 * 4 * _WORKING_MEMORY
        return "bfloat16" if needed > 0.8 * system_memory()[1] else "float32"

    def _check_memory(self) -> None:
        needed = self.parameters * getattr(torch, self.dtype).itemsize * _WORKING_MEMORY
        free = torch.cuda.mem_get_info()[0] if self.device == "cuda" else system_memory()[0]
        if needed > free:
            halve = ' set dtype = "bfloat16" in a profile,' if self.dtype == "float32" else ""
            raise JudgeError(
                f"{self._profile.model} needs about {needed / GB:.1f} GB of {self.device.upper()} memory in "
                f"{self.dtype}, and {free / GB:.1f} GB is free. Close other programs,{halve} choose a smaller "
                "judge, or serve this one on a larger machine (fairjudge serve)."
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        model = self._profile.model
        try:
            yield
        except JudgeError:
            raise
        except GatedRepoError as error:
            raise JudgeError(licence_advice(model)) from error
        except RepositoryNotFoundError as error:
            raise JudgeError(f"{model} is neither a folder nor a model that you can see on Hugging Face") from error
        except Exception as error:  # the hub, the tokenizers and the weight readers share no base class
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            licence = f" {licence_advice(model)}" if self._profile.gated and not self._local else ""
            raise JudgeError(f"cannot load {model}: {cause}{licence}") from error


@contextmanager
def _no_progress_bars() -> Iterator[None]:
    logging = transformers.utils.logging
    enabled = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if enabled:
            logging.enable_progress_bar()
