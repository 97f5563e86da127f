"""Turn chat messages and answer labels into token ids."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

import jinja2

from fairjudge.core.errors import JudgeError
from fairjudge.judge.embedded.engine import TokenIds, shared_length
from fairjudge.judge.interface import Message
from fairjudge.judge.profiles import Profile

# Some templates print today's date, which would change every answer overnight.
_FIXED_DATE = "{% macro strftime_now(format) %}1 January 2025{% endmacro %}"
_PLAIN_TEMPLATE = "{% for message in messages %}{{ message.content }}\n\n{% endfor %}Reply:\n\n"


class Codec:
    def __init__(self, tokenizer: Any, profile: Profile) -> None:
        self._template = _FIXED_DATE + (tokenizer.get_chat_template() if tokenizer.chat_template else _PLAIN_TEMPLATE)
        self._tokenizer = tokenizer
        self._profile = profile
        self._lock = threading.Lock()  # a fast tokenizer changes its own settings as it encodes
        self._special = [token.content for token in tokenizer.added_tokens_decoder.values() if token.special]
        self.end_tokens = [] if tokenizer.eos_token_id is None else [int(tokenizer.eos_token_id)]

    def encode(self, text: str, *, control: bool = False) -> TokenIds:
        with self._lock:
            return tuple(
                self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=not control, verbose=False)
            )

    def decode(self, tokens: TokenIds) -> str:
        with self._lock:
            return str(self._tokenizer.decode(list(tokens), clean_up_tokenization_spaces=False))

    def render(self, messages: Sequence[Message]) -> str:
        try:
            return str(
                self._tokenizer.apply_chat_template(
                    list(messages),
                    tokenize=False,
                    add_generation_prompt=True,
                    chat_template=self._template,
                    **self._profile.template_kwargs,
                )
            )
        except jinja2.TemplateError as error:
            raise JudgeError(f"the chat template of {self._profile.model} refuses the prompt: {error}") from error

    def prompt(self, messages: Sequence[Message], start_of_reply: str = "") -> TokenIds:
        text = self.render(messages) + start_of_reply
        content = messages[-1]["content"].strip()
        if any(token in content for token in self._special):  # one of this model's own that `as_text` does not know
            before, content, after = text.partition(content)
            return self.encode(before, control=True) + self.encode(content) + self.encode(after, control=True)
        return self.encode(text, control=True)

    def spellings(self, labels: Sequence[str]) -> Mapping[str, set[TokenIds]]:
        """Return the token sequences that count for each label: as much of it as sets it apart, and its one-token
        variants.
        """
        whole = {label: self.encode(label) for label in labels}
        spellings = {}
        for label, tokens in whole.items():
            others = [shared_length([tokens, other]) for name, other in whole.items() if name != label]
            cases = {label, label.lower(), label.upper(), label.capitalize()}
            variants = {self.encode(space + case) for case in cases for space in ("", " ")}
            taken = {other[:1] for name, other in whole.items() if name != label}
            spellings[label] = {tokens[: max(others, default=0) + 1]} | {v for v in variants - taken if len(v) == 1}
        return spellings
