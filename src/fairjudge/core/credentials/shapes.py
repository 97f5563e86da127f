"""Credentials that are known by their own shape, wherever they stand."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from fairjudge.core.credentials.values import is_random

# Of detect-secrets, only the patterns are used: no detector's `verify` is ever called. Those left out go by entropy
# or by a name nearby, and take hashes and ordinary code for secrets.
_DETECTORS = {
    "aws": "AWSKeyDetector",
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "mailchimp": "MailchimpDetector",
    "openai": "OpenAIDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "slack": "SlackDetector",
    "square_oauth": "SquareOAuthDetector",
    "stripe": "StripeDetector",
    "telegram_token": "TelegramBotTokenDetector",
}
# Services that it does not know, most of them for models and data.
_PREFIXED = re.compile(
    r"(?:hf_|api_org_|gsk_|r8_|xai-|pplx-|nvapi-|tvly-|pcsk_|lsv2_(?:pt|sk)_|wandb_v1_|KGAT_|github_pat_|npm_"
    r"|dckr_pat_|GOCSPX-|ya29\.|xox[a-z]-|xapp-|[sr]k_(?:live|test)_|sk-)(?P<body>[\w-]{20,})"
    r"|AIza[\w-]{35}(?![\w-])|dapi[0-9a-f]{32}|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+"
)
_WORD = bytes(ord("w" if chr(n).isascii() and (chr(n).isalnum() or chr(n) in "_-.:") else " ") for n in range(256))
_SHORTEST, _LONGEST = 20, 8000
_START = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9]|(?<=bot)\d")
_UNBROKEN = re.compile(r"[A-Za-z0-9]{12}")
_REST = re.compile(r"[\w-]*")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{40}")
_PRIVATE_KEY = re.compile(r"PRIVATE KEY(?: BLOCK)? ?-{4,5}")
# A line of the key, behind whatever quotes, line numbers and headers stand between two of them.
_KEY_LINE = re.compile(
    r"""(?:\s{0,40}(?:Proc-Type|DEK-Info|Version|Comment):.{0,100}){0,3}+"""
    r"""(?:[\s"',\\+>#]|\d{1,6}[\t:|? ]){0,80}+([A-Za-z0-9+/=]++)(?! [a-z])"""
)


def shaped(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each token of a known service, and of each line of a private key. `text` is ASCII."""
    yield from _private_keys(text)
    words, end = text.encode().translate(_WORD) + b" ", 0
    while (start := words.find(b"w" * _SHORTEST, end)) >= 0:
        end = words.find(b" ", start)
        word = text[start:end]
        if len(word) <= _LONGEST and _UNBROKEN.search(word) and not _is_in_base64(text, start):
            yield from ((start + first, start + last) for first, last in _tokens(word))


def _is_in_base64(text: str, start: int) -> bool:
    """Return whether a word goes on from encoded data, such as an image, in which any shape turns up by chance."""
    return start >= 40 and text[start - 1] in "+/" and bool(_BASE64.fullmatch(text, start - 40, start))


def _tokens(word: str) -> Iterator[tuple[int, int]]:
    if word.isalnum() and not (word.isupper() and len(word) == _SHORTEST) and not word.startswith(("AIza", "dapi")):
        return  # most often a hash; this spares loading the library
    end = 0
    for start in (found.start() for found in _START.finditer(word, 0, 200)):
        if start < end:
            continue
        if (own := _PREFIXED.match(word, start)) and (not own["body"] or _is_key(own["body"])):
            yield start, (end := own.end())
        elif known := _library().match(word, start):
            rest = _REST.match(word, known.end())
            yield start, (end := rest.end() if rest else known.end())


def _is_key(body: str) -> bool:
    """Return whether what follows a prefix is a key, and not the rest of a name such as `hf_dataset_train_split_v2`."""
    return any(len(part) >= 12 and (len(part) >= 24 or is_random(part)) for part in re.split(r"[_-]", body))


@cache
def _library() -> re.Pattern[str]:
    detectors = (getattr(import_module(f"detect_secrets.plugins.{file}"), name) for file, name in _DETECTORS.items())
    return re.compile("|".join(f"(?:{one.pattern})" for detector in detectors for one in detector.denylist))


def _private_keys(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each line of a private key, so that the lines keep their numbers.

    A key that was cut off has no closing line.
    """
    for header in _PRIVATE_KEY.finditer(text):
        at = header.end()
        if "BEGIN" not in text[max(0, header.start() - 25) : header.start()]:
            continue
        while line := _KEY_LINE.match(text, at):
            is_last = "-END " in text[line.end() : line.end() + 40] and at > header.end()
            if len(line[1]) < 16 and not is_last:
                break
            yield line.span(1)
            at = line.end()
