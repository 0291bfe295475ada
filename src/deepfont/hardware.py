"""What the machine can train with."""

import torch


def has_bfloat16(device: torch.device | None = None) -> bool:
    """Emulated bfloat16 is slower than float32, so it is used only where the hardware has it."""
    if device.type == "cuda" if device else torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities()
    return any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))
