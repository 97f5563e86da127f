"""Train the small reader's adapter and head: python -m fairjudge.claims.reader.train

One passage in 14 is kept out of training, to calibrate the probabilities and to report on.
"""

import argparse
import random
import zlib
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence
from transformers import BertConfig, BertModel

from fairjudge.claims.reader.base_model import TOKENIZER, WEIGHTS, find_base_model
from fairjudge.claims.reader.examples import PASSAGES, Example, load_examples, parse_example, varied
from fairjudge.claims.reader.inputs import (
    ASSERTED,
    FINAL,
    OUTPUTS,
    PURSUED,
    RESULT,
    WITHDRAWN,
    Tokens,
    load_tokenizer,
    tokenize,
)
from fairjudge.claims.reader.model import ADAPTER
from fairjudge.claims.reader.templates import Templates

_RANK, _BATCH, _RATE, _HEAD_RATE = 32, 24, 1.2e-3, 4e-3
_DRAWN = 800  # sentences from the templates, in each epoch
_LEARNT, _REVISITED = 0.25, 0.35  # a passage with a loss under the first is seen in that share of the epochs
_POSITIVE_WEIGHT = 3.0  # each output holds for few passages; calibration takes the bias out again
_GROUPS = {
    "asserted": list(ASSERTED.values()),
    "withdrawn": list(WITHDRAWN.values()),
    "pursued": list(PURSUED.values()),
    "figures": [RESULT, FINAL],
}


class LowRank(nn.Module):
    """A linear layer with a trained update of low rank (LoRA)."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(_RANK, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, _RANK))

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.frozen(x) + x @ self.down.T @ self.up.T
        return output


class Network(nn.Module):
    """The base model with its adapter and head, in the form that can be trained."""

    def __init__(self, base: Path) -> None:
        super().__init__()
        sizes = {"hidden_size": 384, "num_hidden_layers": 6, "num_attention_heads": 12, "intermediate_size": 1536}
        config = BertConfig.from_dict(
            {
                **sizes,
                "hidden_act": "gelu_pytorch_tanh",
                "hidden_dropout_prob": 0.0,
                "attention_probs_dropout_prob": 0.0,
            }
        )
        self.bert = BertModel(config, add_pooling_layer=False)
        weights = load_file(base / WEIGHTS)
        self.bert.load_state_dict({name: weights[name] for name in self.bert.state_dict()})
        for name, parameter in self.bert.named_parameters():
            parameter.requires_grad = "LayerNorm" in name or "token_type" in name
        for name, module in list(self.bert.named_modules()):
            if isinstance(module, nn.Linear):
                self.bert.set_submodule(name, LowRank(module))
        self.head = nn.Linear(config.hidden_size, OUTPUTS)
        nn.init.constant_(self.head.bias, -2.5)

    def forward(self, batch: Sequence[Tokens]) -> Tensor:
        logits: Tensor = self.head(self.pool(batch))
        return logits

    def pool(self, batch: Sequence[Tokens]) -> Tensor:
        """Return one vector for each excerpt."""
        ids, segments, pooling = (
            pad_sequence([torch.as_tensor(tokens[part]) for tokens in batch], batch_first=True) for part in range(3)
        )
        states = self.bert(input_ids=ids, token_type_ids=segments, attention_mask=ids != 0).last_hidden_state
        vectors: Tensor = (states * pooling[..., None]).sum(dim=1)
        return vectors

    def load(self, path: Path) -> None:
        """Take up what `save` wrote."""
        saved = load_file(path)
        self.load_state_dict(
            {name if name.startswith("head.") else f"bert.{name}": saved[name] for name in saved}, False
        )

    def save(self, path: Path) -> None:
        """Write what training changes, under the base model's names."""
        trained = {name.removeprefix("bert."): p.detach() for name, p in self.named_parameters() if p.requires_grad}
        save_file({name: tensor.half() for name, tensor in trained.items()}, path)


def _targets(examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """Return which outputs hold, and which are labelled."""
    true = [[float(output in example.true) for output in range(OUTPUTS)] for example in examples]
    labelled = [[float(output in example.labelled) for output in range(OUTPUTS)] for example in examples]
    return torch.tensor(true), torch.tensor(labelled)


def start_head(network: Network, examples: Sequence[Example], tokenizer: Tokenizer) -> None:
    """Fit the head to the untrained encoder, so that the adapter starts from a head that knows the topics."""
    tokens = sorted(((tokenize(e.excerpt, tokenizer), e) for e in examples), key=lambda pair: len(pair[0].ids))
    true, labelled = _targets([example for _, example in tokens])
    with torch.no_grad():
        vectors = torch.cat([network.pool([t for t, _ in tokens[at : at + 32]]) for at in range(0, len(tokens), 32)])
    optimizer = torch.optim.AdamW(network.head.parameters(), lr=0.01, weight_decay=0.1)
    for _ in range(150):
        optimizer.zero_grad()
        binary_cross_entropy_with_logits(
            network.head(vectors), true, weight=labelled, pos_weight=torch.tensor(_POSITIVE_WEIGHT)
        ).backward()
        optimizer.step()


def fit(
    network: Network, examples: list[Example], templates: Templates, tokenizer: Tokenizer, epochs: int, pace: float = 1
) -> None:
    """Train the network in place. Each epoch has all the passages that it last got wrong, and some of the others.

    `pace` scales the learning rates.
    """
    chance = random.Random(0)
    adapter = [parameter for parameter in network.bert.parameters() if parameter.requires_grad]
    groups = [{"params": adapter}, {"params": list(network.head.parameters())}]
    optimizer = torch.optim.AdamW(groups, fused=True)
    losses: dict[Example, float] = {}
    network.train()
    for epoch in range(epochs):
        due = [e for e in examples if losses.get(e, _LEARNT) >= _LEARNT or chance.random() < _REVISITED]
        due += [parse_example(*drawn) for drawn in templates.draw(_DRAWN)]
        pairs = [(tokenize(varied(example.excerpt, examples, chance), tokenizer), example) for example in due]
        pairs.sort(key=lambda pair: len(pair[0].ids) + 4 * chance.random())  # so that little of a batch is padding
        batches = [pairs[start : start + _BATCH] for start in range(0, len(pairs), _BATCH)]
        chance.shuffle(batches)
        for step, batch in enumerate(batches):
            done = (epoch + step / len(batches)) / epochs
            for group, rate in zip(optimizer.param_groups, (_RATE, _HEAD_RATE), strict=True):
                group["lr"] = pace * rate * min(0.05 + done * 30, 1 - done)
            tokens, own = zip(*batch, strict=True)
            true, labelled = _targets(own)
            loss = binary_cross_entropy_with_logits(
                network(tokens), true, weight=labelled, pos_weight=torch.tensor(_POSITIVE_WEIGHT), reduction="none"
            ).sum(dim=1)
            optimizer.zero_grad()
            loss.mean().backward()
            nn.utils.clip_grad_norm_(adapter, 1.0)
            optimizer.step()
            losses.update(zip(own, loss.tolist(), strict=True))
        print(f"epoch {epoch + 1}: {len(due)} passages, loss {sum(losses[e] for e in due) / len(due):.3f}", flush=True)
    network.eval()


def calibrate(network: Network, examples: list[Example], tokenizer: Tokenizer) -> None:
    """Fit one slope and offset to the outputs (Platt scaling), fold them into the head, and print how it then fares."""
    true, labelled = (each.bool() for each in _targets(examples))
    with torch.no_grad():
        logits = torch.cat([network([tokenize(example.excerpt, tokenizer)]) for example in examples])
        scale = LogisticRegression().fit(logits[labelled].numpy()[:, None], true[labelled].numpy())
        slope, offset = float(scale.coef_[0, 0]), float(scale.intercept_[0])
        network.head.weight *= slope
        network.head.bias.mul_(slope).add_(offset)
    for name, columns in _GROUPS.items():
        holds = true[:, columns][labelled[:, columns]]
        for least in (0.5, 0.9):
            found = torch.sigmoid(logits[:, columns][labelled[:, columns]] * slope + offset) >= least
            right, wrong, missed = (int(each.sum()) for each in (found & holds, found & ~holds, ~found & holds))
            print(f"{name}, from {least}: {right} right, {wrong} wrong, {missed} missed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", type=Path, help="a folder with the base model; by default it comes from the hub")
    parser.add_argument("--passages", type=Path, default=PASSAGES)
    parser.add_argument("--out", type=Path, default=ADAPTER)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--resume", type=Path, metavar="ADAPTER", help="go on from it, at lower learning rates")
    options = parser.parse_args()
    torch.manual_seed(0)
    base = find_base_model(options.base)
    network, tokenizer = Network(base), load_tokenizer(str(base / TOKENIZER))
    examples = load_examples(options.passages)
    kept_out = [zlib.crc32(example.excerpt.text.encode()) % 14 == 0 for example in examples]
    training = [example for example, out in zip(examples, kept_out, strict=True) if not out]
    templates = Templates(options.passages / "templates.yaml", random.Random(1))
    if options.resume:
        network.load(options.resume)
    else:
        start_head(network, training[::2] + [parse_example(*drawn) for drawn in templates.draw(_DRAWN)], tokenizer)
    fit(network, training, templates, tokenizer, options.epochs, pace=0.55 if options.resume else 1)
    calibrate(network, [e for e, out in zip(examples, kept_out, strict=True) if out], tokenizer)
    network.save(options.out)


if __name__ == "__main__":
    main()
