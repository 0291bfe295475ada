"""One training step of any network: its optimizers and their schedule."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import nn

from deepfont.hardware import has_bfloat16
from deepfont.training import team
from deepfont.training.muon import Muon

MUON = {"cpu": (0.015, 0.01), "cuda": (0.025, 0.03)}  # The rate and decay. A GPU's batch is larger.
ADAM_RATE = 3e-3
OBJECTIVE_RATE = 1e-2  # A face's style vector is seen only once in a hundred steps.
GENTLE = 0.4  # Weights that are already well trained learn at this share of the rates.
WARM_UP_STEPS = 30
DECAY_SHARE = 0.7  # The rate falls linearly to nothing over this much of the run.


class Learner(nn.Module):
    """Holds all that training changes.

    The `network` takes a batch's first tensor. The `objective` takes its outputs and the batch, and
    returns each loss by name, and their weighted sum as "total". `gentle` weights change slowly.
    """

    def __init__(
        self,
        network: Any,
        objective: Any,
        device: torch.device,
        rate: float = 1,
        gentle: Iterable[Any] = (),
    ) -> None:
        super().__init__()
        self.network, self.objective, self.device, self._rate = network, objective, device, rate
        self.to(device=device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._bfloat16 = has_bfloat16(device)
        # Muon takes the hidden layers' kernels. The first layer's and any output layer's are thin.
        kernels = [w for w in network.parameters() if w.ndim == 4 and min(w.shape[:2]) > 8]
        rest = [weight for weight in network.parameters() if weight not in {*kernels}]
        trained = {*gentle}

        def _groups(weights: list[Any], rate: float) -> list[dict[str, Any]]:
            groups = [[w for w in weights if (w in trained) == kind] for kind in (False, True)]
            pairs = zip(groups, (rate, GENTLE * rate), strict=True)
            return [{"params": group, "lr": rate} for group, rate in pairs if group]

        adam = torch.optim.AdamW(_groups(rest, ADAM_RATE), betas=(0.9, 0.99), fused=True)
        adam.add_param_group({"params": list(objective.parameters()), "lr": OBJECTIVE_RATE})
        muon_rate, decay = MUON[device.type]
        self.optimizers: dict[str, torch.optim.Optimizer] = {
            "muon": Muon(_groups(kernels, muon_rate), muon_rate, decay),
            "adam": adam,
        }

    def step(self, batch: Any, number: int, progress: float) -> dict[str, float]:
        """Learn from the `number`th batch, `progress` of the way through the run."""
        factor = self._rate * min((number + 1) / WARM_UP_STEPS, 1, (1 - progress) / DECAY_SHARE)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._bfloat16):
            outputs = self.network(batch[0])
        losses = self.objective(outputs, batch)
        self.zero_grad()
        losses["total"].backward()
        team.average(weight.grad for weight in self.parameters() if weight.grad is not None)
        for optimizer in self.optimizers.values():
            for group in optimizer.param_groups:
                group["lr"] = group.setdefault("initial_lr", group["lr"]) * factor
            optimizer.step()
        return dict(zip(losses, torch.stack(list(losses.values())).tolist(), strict=True))
