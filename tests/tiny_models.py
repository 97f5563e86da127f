"""Tiny random models, made with no download. Their answers mean nothing: they test the plumbing."""

_CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n"
)
# These have the quirks of the real templates: no system role and trimmed text; an opened thought; today's date.
_GEMMA = (
    "<start_of_turn>user\n{% for m in messages %}{{ m.content | trim }}{{ '\n\n' if not loop.last }}{% endfor %}"
    "<end_of_turn>\n<start_of_turn>model\n"
)
_R1 = "{% for m in messages %}<\uff5cUser\uff5c>{{ m.content }}{% endfor %}<\uff5cAssistant\uff5c><think>\n"
_DATED = "Today is {{ strftime_now('%d %B %Y') }}.\n" + _CHATML
_SPECIAL = ["<|im_end|>", "<|im_start|>", "<start_of_turn>", "<end_of_turn>", "<\uff5cUser\uff5c>", "@@turn@@"]

_SIZES = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "initializer_range": 0.1,
}
_GEMMA_TEXT = {"head_dim": 16, "sliding_window": 24, "layer_types": ["sliding_attention", "full_attention"]}
# architecture: model type, chat template, configuration
ARCHITECTURES = {
    "llama": ("llama", _CHATML, {}),  # also DeepSeek Coder's
    "granite": ("granite", _DATED, {"logits_scaling": 2.0}),
    "granitemoe": ("granitemoe", _CHATML, {"num_local_experts": 2, "num_experts_per_tok": 1}),
    "granite-code": ("gpt_bigcode", _CHATML, {}),
    "mistral": ("mistral", _CHATML, {"sliding_window": None}),
    "mistral-sliding": ("mistral", _CHATML, {"sliding_window": 24}),
    "qwen3": ("qwen3", _CHATML, {"head_dim": 16}),
    "deepseek-r1": ("qwen2", _R1, {}),
    "gemma": ("gemma3", _GEMMA, _GEMMA_TEXT),
    "gemma-text": ("gemma3_text", _GEMMA, _GEMMA_TEXT),
    "hybrid": ("lfm2", _CHATML, {"layer_types": ["conv", "full_attention"]}),
}


def tiny_model(folder, architecture="llama", *, seed=0, context=8192):
    """Save a model in `folder`, and return the folder, which is a judge's spec. A token is one byte."""
    import torch
    import transformers
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    model_type, template, own = ARCHITECTURES[architecture]
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    core = Tokenizer(models.BPE({symbol: index for index, symbol in enumerate(alphabet)}, []))
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    core.add_special_tokens(_SPECIAL)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token=_SPECIAL[0])
    tokenizer.chat_template = template
    tokenizer.save_pretrained(folder)

    ids = {"bos_token_id": None, "pad_token_id": None, "eos_token_id": tokenizer.eos_token_id}
    settings = {**_SIZES, **ids, "vocab_size": len(tokenizer) + 2, "max_position_embeddings": context, **own}
    if model_type == "gemma3":  # the 27B model is this one, which also has a vision tower
        vision = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
        settings = {"text_config": settings, "vision_config": vision | {"image_size": 16}, "mm_tokens_per_image": 1}
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        model = transformers.AutoModelForCausalLM.from_config(transformers.AutoConfig.for_model(model_type, **settings))
    model.save_pretrained(folder)
    return folder
