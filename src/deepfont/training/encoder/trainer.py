"""One training step: the network, its optimizers and their schedule."""

import torch
from torch import nn

from deepfont.fonts.faces import Face
from deepfont.training.encoder import team
from deepfont.training.encoder.batches import Batch
from deepfont.training.encoder.losses import Objective
from deepfont.training.encoder.network import Network
from deepfont.training.hardware import has_bfloat16
from deepfont.training.muon import Muon

MUON = {"cpu": (0.015, 0.01), "cuda": (0.025, 0.03)}  # rate and decay; a GPU's batch is larger
ADAM_RATE = 3e-3
STYLE_RATE = 1e-2  # a face's vector is seen only once in a hundred steps
WARM_UP_STEPS = 30
DECAY_SHARE = 0.7  # the rate falls linearly to nothing over this much of the run


class Trainer(nn.Module):
    """Holds all that training changes."""

    def __init__(self, faces: list[Face], size: str, device: torch.device, rate: float = 1) -> None:
        super().__init__()
        self.device, self._rate = device, rate
        self.network = Network(size)
        self.objective = Objective(faces)
        self.to(device=device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._bfloat16 = has_bfloat16(device)

        kernels = [weight for weight in self.network.parameters() if weight.ndim == 4][1:]
        rest = [weight for weight in self.network.parameters() if weight not in {*kernels}]
        muon = Muon(kernels, *MUON[device.type])
        adam = torch.optim.AdamW(rest, ADAM_RATE, betas=(0.9, 0.99), fused=True)
        adam.add_param_group({"params": list(self.objective.parameters()), "lr": STYLE_RATE})
        self.optimizers: dict[str, torch.optim.Optimizer] = {"muon": muon, "adam": adam}

    def step(self, batch: Batch, number: int, progress: float) -> dict[str, float]:
        """Learn from the `number`th batch, `progress` of the way through the run."""
        factor = self._rate * min((number + 1) / WARM_UP_STEPS, 1, (1 - progress) / DECAY_SHARE)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._bfloat16):
            heads = self.network(batch.strips)
        losses = self.objective(heads, batch)
        self.zero_grad()
        losses["total"].backward()
        team.average(weight.grad for weight in self.parameters() if weight.grad is not None)
        for optimizer in self.optimizers.values():
            for group in optimizer.param_groups:
                group["lr"] = group.setdefault("initial_lr", group["lr"]) * factor
            optimizer.step()
        return dict(zip(losses, torch.stack(list(losses.values())).tolist(), strict=True))
