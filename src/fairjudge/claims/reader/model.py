"""Load the small reader, and get its probabilities for excerpts."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from threadpoolctl import ThreadpoolController

from fairjudge.claims.reader.base_model import TOKENIZER, WEIGHTS
from fairjudge.claims.reader.encoder import Array, encode
from fairjudge.claims.reader.inputs import OUTPUTS, Excerpt, load_tokenizer, tokenize
from fairjudge.core.batching import batched

ADAPTER = Path(__file__).with_name("adapter.safetensors")
_BATCH_TOKENS = 512


class SmallReader:
    def __init__(self, base: Path, adapter: Path = ADAPTER) -> None:
        self._tokenizer = load_tokenizer(str(base / TOKENIZER))
        self._weights: dict[str, Array] = load_file(base / WEIGHTS)
        trained = {name: tensor.astype(np.float32) for name, tensor in load_file(adapter).items()}
        for name, tensor in trained.items():
            if name.endswith(".up"):
                layer = name.removesuffix(".up")
                self._weights[f"{layer}.weight"] += tensor @ trained[f"{layer}.down"]
            elif not name.endswith(".down"):
                self._weights[name] = tensor
        self._threads = ThreadpoolController()

    def read(self, excerpts: Sequence[Excerpt]) -> Array:
        """Return a row of calibrated probabilities for each excerpt. `inputs.py` names the columns."""
        distinct = {excerpt: row for row, excerpt in enumerate(dict.fromkeys(excerpts))}
        tokenized = (tokenize(excerpt, self._tokenizer) for excerpt in distinct)
        logits = [np.empty((0, OUTPUTS), dtype=np.float32)]
        with self._threads.limit(limits=1, user_api="blas"):  # a job has a worker for each core already
            for batch in batched(tokenized, lambda tokens: len(tokens.ids), _BATCH_TOKENS):
                logits.append(
                    encode(self._weights, batch) @ self._weights["head.weight"].T + self._weights["head.bias"]
                )
        probabilities: Array = 1 / (1 + np.exp(-np.concatenate(logits)))
        return probabilities[[distinct[excerpt] for excerpt in excerpts]]


@lru_cache(maxsize=1)
def load_reader(base: Path) -> SmallReader:
    """Return the reader on the base model in that folder. A process loads it once."""
    return SmallReader(base)
