"""What a model's name tells: its maker, for the self-preference warning, and its size."""

import re

# The first match wins, so a distilled model counts as its teacher's, whose text it was trained to write.
_FAMILIES = {
    "deepseek": r"deepseek",
    "granite": r"granite",
    "claude": r"claude|anthropic|(opus|sonnet|haiku)(?![a-z])",
    "gemini": r"(code|med|pali)?gemma|gemini|palm(?![a-z])|bison",
    "qwen": r"(code)?qwen|qwq",
    "mistral": r"(mi[sx]|code|dev|magi|mini|pix)s?tral",
    "llama": r"(code|tiny)?llama(?![._-]?cpp)",
    "gpt": r"(chat)?gpt(?![-_]?(j|neo|q|4all))|o[1345](?![a-z0-9])|codex|davinci",
    "phi": r"phi(?![a-z])",
    "smollm": r"smollm",
    "grok": r"grok",
    "kimi": r"kimi|moonshot",
    "glm": r"(chat)?glm",
    "command": r"command-[ra]|cohere",
}
# 8b, 1.5B, 1_6b, 8x7B, 135M, and Gemma's E4B. A single digit before M is a context length.
_SIZE = re.compile(r"(?<![a-z0-9.])(?:e|(\d+)x)?(?:((?:\d+\.|(?<=-)\d_)?\d+)b|(\d{2,})m)(?![a-z0-9])")


def model_family(name: str) -> str | None:
    """Return the family of a model as a log or a hub spells it, or None. Gemma and Gemini are both `gemini`."""
    # The last part first: in `openai/qwen3-32b`, the first names only the protocol.
    for part in reversed(name.lower().split("/")):
        for family, pattern in _FAMILIES.items():
            if re.search(rf"(?<![a-z0-9])(?:{pattern})", part):
                return family
    return None


def stated_size(name: str) -> float | None:
    """Return the billions of parameters that a model's id or path states, or None.

    A mixture of experts counts them all.
    """
    for part in reversed(name.lower().split("/")):
        sizes = [
            int(experts or 1) * (float(billions.replace("_", ".")) if billions else int(millions) / 1000)
            for experts, billions, millions in _SIZE.findall(part)
        ]
        if any(sizes):
            return max(sizes)
    return None
