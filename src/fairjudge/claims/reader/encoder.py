"""A BERT encoder's forward pass in NumPy. Importing torch and transformers would cost more than reading most jobs."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from fairjudge.claims.reader.inputs import Tokens

Array = NDArray[np.float32]

_HEAD_SIZE = 32


def encode(weights: Mapping[str, Array], batch: Sequence[Tokens]) -> Array:
    """Return one pooled vector for each excerpt. Their tokens are stacked in one matrix, so nothing is padded."""
    bounds = list(pairwise([0, *accumulate(len(tokens.ids) for tokens in batch)]))

    def linear(name: str, x: Array) -> Array:
        y: Array = x @ weights[f"{name}.weight"].T
        y += weights[f"{name}.bias"]
        return y

    def normalize(name: str, x: Array) -> Array:
        x -= x.mean(axis=1, keepdims=True)
        x /= np.sqrt(np.einsum("ij,ij->i", x, x)[:, None] / x.shape[1] + 1e-12)
        x *= weights[f"{name}.LayerNorm.weight"]
        x += weights[f"{name}.LayerNorm.bias"]
        return x

    x = normalize(
        "embeddings",
        weights["embeddings.word_embeddings.weight"][[token for tokens in batch for token in tokens.ids]]
        + weights["embeddings.token_type_embeddings.weight"][[part for tokens in batch for part in tokens.segments]]
        + weights["embeddings.position_embeddings.weight"][[at for start, end in bounds for at in range(end - start)]],
    )
    for index in range(sum(name.endswith("query.weight") for name in weights)):
        layer = f"encoder.layer.{index}"
        query, key, value = (linear(f"{layer}.attention.self.{part}", x) for part in ("query", "key", "value"))
        attended = np.concatenate([_attend(query[a:b], key[a:b], value[a:b]) for a, b in bounds])
        x = normalize(f"{layer}.attention.output", x + linear(f"{layer}.attention.output.dense", attended))
        inner = _gelu(linear(f"{layer}.intermediate.dense", x))
        x = normalize(f"{layer}.output", x + linear(f"{layer}.output.dense", inner))
    return np.stack([tokens.pooling @ x[start:end] for tokens, (start, end) in zip(batch, bounds, strict=True)])


def _attend(query: Array, key: Array, value: Array) -> Array:
    query, key, value = (part.reshape(len(part), -1, _HEAD_SIZE).transpose(1, 0, 2) for part in (query, key, value))
    scores = query @ key.transpose(0, 2, 1) * _HEAD_SIZE**-0.5
    scores = np.exp(scores - scores.max(axis=2, keepdims=True))
    mixed: Array = scores @ value / scores.sum(axis=2, keepdims=True)
    return mixed.transpose(1, 0, 2).reshape(mixed.shape[1], -1)


def _gelu(x: Array) -> Array:
    """Return the tanh form of GELU, which training uses too. It works in place, to save copies of a large matrix."""
    gate = x * x
    gate *= 0.044715 * 0.7978845608
    gate += 0.7978845608
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    gate *= x
    gate *= 0.5
    return gate
