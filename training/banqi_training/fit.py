"""Gradient descent on a set of positions."""

import math

import numpy as np
import torch
from torch import Tensor

from .batch import Batch, Batcher
from .model import Model
from .positions import Positions

BATCH_SIZE = 1024
WARM_UP_STEPS = 30
POLICY_WEIGHT = 0.02
# This much of the loss is taken on a scale that still tells won positions apart.
PROGRESS_WEIGHT = 0.1
SUREST_RESULT = 0.99
# For each parameter, its share of the learning rate and its weight decay. The share is small where
# many weights add to one sum at once. The decay keeps rare relations near what they share.
TUNING = {
    "own_relations": (0.05, 1.0),
    "pair_relations": (0.3, 0.0),
    "own_census": (0.3, 0.1),
    "shared_census": (0.2, 0.0),
    "hidden": (0.4, 0.05),
    "policy": (8.0, 0.0),
}


def fit(model: Model, positions: Positions, samples: int, rate: float, seed: int) -> float:
    """Learns from `samples` positions drawn at random. Returns the loss toward the end."""
    groups = []
    for name, parameter in model.named_parameters():
        share, decay = TUNING.get(name, (1.0, 0.0))
        groups.append({"params": [parameter], "lr": rate * share, "weight_decay": decay})
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)

    steps = max(1, math.ceil(samples / BATCH_SIZE))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
    )
    batcher = Batcher(positions, model.output.device)
    random = np.random.default_rng(seed)

    losses = []
    for _ in range(steps):
        error = loss(model, batcher.batch(random.integers(len(positions), size=BATCH_SIZE)))
        optimizer.zero_grad()
        torch.autograd.backward(error)
        optimizer.step()
        schedule.step()
        losses.append(error.detach())
    return float(torch.stack(losses[-(steps // 10 + 1) :]).mean())


def loss(model: Model, batch: Batch) -> Tensor:
    values, logits = model(batch)
    progress = stretched(values) - stretched(batch.targets)
    total: Tensor = ((values - batch.targets).square() + PROGRESS_WEIGHT * progress.square()).mean()
    if len(logits):
        total = total + POLICY_WEIGHT * cross_entropy(logits, batch)
    return total


def stretched(results: Tensor) -> Tensor:
    return (SUREST_RESULT * results.clamp(-1, 1)).atanh()


def cross_entropy(logits: Tensor, batch: Batch) -> Tensor:
    """Of a softmax over the actions of each position."""
    owners = batch.action_owners
    totals = logits.new_zeros(len(batch.targets)).index_add(0, owners, logits.exp())
    surprise = totals[owners].log() - logits
    return (batch.action_shares * surprise).sum() / batch.action_shares.sum()
