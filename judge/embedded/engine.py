"""Forward passes over token ids, reading what prompts share only once."""

import copy
import inspect
from collections.abc import Callable, Sequence
from typing import Any, Literal

import torch
import transformers
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

TokenIds = tuple[int, ...]
Strategy = Literal["packed", "forked", "whole"]

# Architectures that take positions only from `position_ids`, and obey a 4D mask. The tests check each.
PACKABLE = frozenset({"granite", "granitemoe", "llama", "mistral", "qwen2", "qwen3"})
_MASK_PER_LAYER_TYPE = frozenset({"gemma3", "gemma3_text"})  # these also take one for their sliding windows
_PASS_TOKENS = 2048  # in one pass, which bounds the mask and the activations
_BATCH_TOKENS = 12288  # over the rows generated together, each of which has its own copy of the attention cache
_KEPT_ARTIFACTS = 2  # a validation returns to the code after the reasoning
_KEPT_INSTRUCTIONS = 4  # a job alternates between a few: code, reasoning, claims


def shared_length(sequences: Sequence[TokenIds]) -> int:
    first, last = min(sequences), max(sequences)
    return next((index for index, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))


def choose_strategy(config: Any) -> Strategy:
    """Return how this model can share a prefix between questions.

    `packed`: all questions in one masked pass. `forked`: a pass each, on a copy of the prefix's state, since a sliding
    window counts places in the cache, not positions, unless it takes our mask. `whole`: a recurrent state cannot be
    shared at all.
    """
    try:
        layers = {type(layer) for layer in transformers.DynamicCache(config=config).layers}
    except KeyError:  # a kind of layer with a cache of its own
        return "whole"
    if not layers or not layers <= {DynamicLayer, DynamicSlidingWindowLayer}:
        return "whole"
    masked = config.model_type in _MASK_PER_LAYER_TYPE or (layers == {DynamicLayer} and config.model_type in PACKABLE)
    return "packed" if masked else "forked"


class Engine:
    """Not thread-safe."""

    def __init__(self, model: Any, end_tokens: Sequence[int]) -> None:
        self.model = model
        self.tokens_read = self.tokens_written = 0  # so far; what is kept from an earlier prompt is not read again
        self.strategy = choose_strategy(model.config)
        windowed = model.config.model_type in _MASK_PER_LAYER_TYPE
        self._window: int | None = model.config.get_text_config().sliding_window if windowed else None
        # Renamed in the course of transformers 5.
        self._state_key = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
        self._instructions: dict[TokenIds, Any] = {}
        self._latest: dict[TokenIds, tuple[TokenIds, Any]] = {}  # by instructions: the last artifact read after them
        own = model.generation_config.eos_token_id
        self._ends = sorted({*end_tokens, *([own] if isinstance(own, int) else own or [])})
        # The model's own defaults (top-k, penalties) would change the stated sampling.
        model.generation_config = transformers.GenerationConfig(
            eos_token_id=self._ends or None, pad_token_id=self._ends[0] if self._ends else 0
        )

    @torch.inference_mode()
    def next_logprobs(self, prompts: Sequence[TokenIds], instructions: TokenIds) -> torch.Tensor:
        """Return the next token's log-probabilities, a row for each prompt. The state after `instructions` is kept."""
        if self.strategy == "whole":
            self.tokens_read += sum(map(len, prompts))
            rows = [
                self.model(self._tensor([prompt]), use_cache=False, logits_to_keep=1).logits[0, -1:]
                for prompt in prompts
            ]
        else:
            shared = min(shared_length(prompts), min(map(len, prompts)) - 1)
            state = self._state(prompts[0][:shared], instructions)
            endings = [prompt[shared:] for prompt in prompts]
            if self.strategy == "packed":
                rows = [self._packed(copy.deepcopy(state), shared, group) for group in _groups(endings)]
            else:
                rows = [self._read(ending, copy.deepcopy(state)) for ending in endings]
        return torch.cat(rows).float().log_softmax(-1).cpu()

    @torch.inference_mode()
    def generate(
        self,
        prompt: TokenIds,
        instructions: TokenIds,
        *,
        seeds: Sequence[int],
        temperature: float,
        limit: int,
        done: Callable[[TokenIds], bool],
    ) -> list[tuple[TokenIds, bool]]:
        """Return, for each seed, the tokens sampled, and whether they ended before `limit`."""
        state = None if self.strategy == "whole" else self._state(prompt[:-1], instructions)
        width = max(1, _BATCH_TOKENS // (len(prompt) + limit))
        results = []
        for start in range(0, len(seeds), width):
            batch = seeds[start : start + width]
            reuse = {}
            if state is not None:
                reuse[self._state_key] = copy.deepcopy(state)
                reuse[self._state_key].batch_repeat_interleave(len(batch))
            inputs = self._tensor([prompt] * len(batch))
            self.tokens_read += len(batch) * (len(prompt) if state is None else 1)
            output = self.model.generate(
                inputs,
                attention_mask=torch.ones_like(inputs),
                max_new_tokens=limit,
                do_sample=False,
                logits_processor=[_seeded_noise(batch, temperature)],
                stopping_criteria=[_stop_when(done, len(prompt))],
                **reuse,
            )
            for row in output[:, len(prompt) :].tolist():
                end = next((index for index, token in enumerate(row) if token in self._ends), len(row))
                self.tokens_written += end
                results.append((tuple(row[:end]), end < len(row) or done(tuple(row))))
        return results

    def _state(self, tokens: TokenIds, instructions: TokenIds) -> Any:
        """Return the attention cache after `tokens`. Callers copy it before they add to it."""
        head = tokens[: shared_length([tokens, instructions])]
        if head not in self._instructions:
            self._instructions[head] = self._extended(transformers.DynamicCache(config=self.model.config), head)
        self._instructions[head] = self._instructions.pop(head)  # most recently used last
        if len(self._instructions) > _KEPT_INSTRUCTIONS:
            del self._instructions[next(iter(self._instructions))]

        known, state = self._latest.pop(head, ((), None))  # so that an interrupted pass leaves no half-extended state
        if len(self._latest) >= _KEPT_ARTIFACTS:
            del self._latest[next(iter(self._latest))]
        common = shared_length([tokens, known])
        croppable = self.strategy == "packed" and not self._window  # a window has dropped what came before it
        if common <= len(head) or (common < len(known) and not croppable):
            common, state = len(head), copy.deepcopy(self._instructions[head])
        elif common < len(known):
            state.crop(common - len(known))
        self._latest[head] = (tokens, self._extended(state, tokens[common:]))
        return state

    def _extended(self, state: Any, tokens: TokenIds) -> Any:
        for start in range(0, len(tokens), _PASS_TOKENS):
            self._read(tokens[start : start + _PASS_TOKENS], state)
        return state

    def _read(self, tokens: TokenIds, state: Any) -> Any:
        self.tokens_read += len(tokens)
        output = self.model(self._tensor([tokens]), use_cache=True, logits_to_keep=1, **{self._state_key: state})
        return output.logits[0, -1:]

    def _packed(self, state: Any, shared: int, endings: Sequence[TokenIds]) -> Any:
        """Run one pass, in which each ending sees the shared tokens and itself, at the positions it would have alone.

        Endings that start alike share those tokens too.
        """
        places, lasts = _prefix_tree(endings)
        self.tokens_read += len(places)
        own = torch.eye(len(places), dtype=torch.bool, device=self.model.device)
        for (before, _), place in places.items():
            if before is not None:
                own[place] |= own[before]
        seen = torch.cat([own.new_ones(len(places), shared), own], dim=1)
        positions = shared + own.sum(dim=1) - 1
        mask: Any = self._mask(seen)
        if self._window:
            earlier = torch.cat([torch.arange(shared, device=positions.device), positions])
            near = seen & (positions[:, None] - earlier < self._window)
            dropped = max(0, shared - self._window + 1)  # from the cache of a sliding layer
            mask = {"full_attention": mask, "sliding_attention": self._mask(near[:, dropped:])}
        return self.model(
            self._tensor([[token for _, token in places]]),
            position_ids=positions[None],
            attention_mask=mask,
            use_cache=True,
            logits_to_keep=self._tensor(lasts),
            **{self._state_key: state},
        ).logits[0]

    def _mask(self, seen: torch.Tensor) -> torch.Tensor:
        dtype = self.model.dtype
        return torch.zeros_like(seen, dtype=dtype).masked_fill(~seen, torch.finfo(dtype).min)[None, None]

    def _tensor(self, values: Sequence[Any]) -> torch.Tensor:
        return torch.tensor(values, device=self.model.device)


def _prefix_tree(endings: Sequence[TokenIds]) -> tuple[dict[tuple[int | None, int], int], list[int]]:
    """Return each token's place in the pass, keyed by the place before it and the token, and where each ending ends."""
    places: dict[tuple[int | None, int], int] = {}
    lasts = []
    for ending in endings:
        place = None
        for token in ending:
            place = places.setdefault((place, token), len(places))
        lasts.append(place or 0)
    return places, lasts


def _groups(endings: Sequence[TokenIds]) -> list[list[TokenIds]]:
    groups: list[list[TokenIds]] = []
    for ending in endings:
        if not groups or sum(map(len, groups[-1])) + len(ending) > _PASS_TOKENS:
            groups.append([])
        groups[-1].append(ending)
    return groups


def _seeded_noise(seeds: Sequence[int], temperature: float) -> Callable[..., torch.Tensor]:
    """Return a logits processor that adds Gumbel noise, whose argmax is an exact sample.

    A generator for each row keeps it independent of its batch.
    """
    generators = [torch.Generator().manual_seed(seed) for seed in seeds]

    def add(_tokens: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        waits = torch.stack([torch.empty(scores.shape[-1]).exponential_(generator=each) for each in generators])
        return scores / temperature - waits.log().to(scores.device)

    return add


def _stop_when(done: Callable[[TokenIds], bool], start: int) -> Callable[..., torch.Tensor]:
    def check(tokens: torch.Tensor, _scores: object, **_: object) -> torch.Tensor:
        return torch.tensor([done(tuple(row)) for row in tokens[:, start:].tolist()], device=tokens.device)

    return check
