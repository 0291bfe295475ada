"""The Muon optimizer."""

import pytest
import torch

from deepfont.training.muon import Muon


def noise(*shape, seed=0):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


@pytest.mark.parametrize("shape", [(8, 4, 3, 3), (32, 8, 1, 1)])
@pytest.mark.parametrize("scale", [1e-3, 1e3])
def test_a_step_is_near_orthogonal_whatever_the_gradients_size(shape, scale):
    kernel = torch.zeros(shape, requires_grad=True)
    kernel.grad = scale * noise(*shape) * torch.logspace(0, 1, shape[0]).view(-1, 1, 1, 1)
    Muon([kernel], rate=1, decay=0).step()
    step, gradient = -kernel.detach().flatten(1), kernel.grad.flatten(1)
    step /= max(1, len(step) / step.shape[1]) ** 0.5  # A tall kernel takes a longer step.
    assert torch.linalg.svdvals(step).tolist() == pytest.approx([1] * 8, abs=0.35)
    left, _, right = torch.linalg.svd(gradient, full_matrices=False)
    assert torch.cosine_similarity(step.flatten(), (left @ right).flatten(), 0) > 0.95


def test_steps_lower_a_loss():
    kernel, images = torch.zeros(6, 3, 3, 3, requires_grad=True), noise(4, 3, 8, 8)
    target = torch.conv2d(images, 0.2 * noise(*kernel.shape, seed=1))
    optimizer, losses = Muon([kernel], rate=0.05, decay=0), []
    for _ in range(40):
        optimizer.zero_grad()
        (loss := (torch.conv2d(images, kernel) - target).square().mean()).backward()
        optimizer.step()
        losses.append(loss.item())
    assert losses[-1] < losses[0] / 10


def test_a_zero_gradient_only_decays_and_no_gradient_changes_nothing():
    resting, frozen = (torch.ones(2, 2, 1, 1, requires_grad=True) for _ in range(2))
    resting.grad = torch.zeros_like(resting)
    Muon([resting, frozen], rate=0.5, decay=0.5).step()
    assert (resting.unique().tolist(), frozen.unique().tolist()) == ([0.75], [1])
