"""Reorder a model's weights once, into the layout that the CPU's matrix kernels read fastest."""

import platform
from typing import Any

import torch

# Their `*_proj` layers are only ever called; other architectures may read such a layer's weight. The tests check each.
ARCHITECTURES = frozenset({"gemma3", "gemma3_text", "granite", "granitemoe", "llama", "mistral", "qwen2", "qwen3"})
_USUAL_TOKENS = 256  # a hint for the layout; any number of tokens works


class _PackedLinear(torch.nn.Module):
    """A plain linear layer reorders its whole weight at every call, which is most of the work of a short pass."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), _USUAL_TOKENS)
        self.bias = linear.bias

    def forward(self, inputs: torch.Tensor) -> Any:
        return torch.ops.mkldnn._linear_pointwise(inputs, self._packed, self.bias, "none", [], "")


def pack_weights(model: Any) -> None:
    """Pack the projection layers for oneDNN, on x86 and in a precision that the CPU has instructions for.

    Only the order of sums can change.
    """
    x86 = platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available()
    usual = model.config.model_type in ARCHITECTURES
    native = model.dtype == torch.float32 or (model.dtype == torch.bfloat16 and torch.cpu._is_avx512_bf16_supported())
    if not (x86 and usual and native and model.device.type == "cpu"):
        return
    # Attention and feed-forward projections only: other layers, such as routers, have their weights read directly.
    names = [name for name, layer in model.named_modules() if type(layer) is torch.nn.Linear and name.endswith("_proj")]
    for name in names:
        model.set_submodule(name, _PackedLinear(model.get_submodule(name)))
