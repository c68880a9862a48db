"""The network in floating point. `clients/bots/src/network/` runs it in integers."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batch import POLICY_SLOTS, Batch
from .geometry import BOND, DISTANCE, OCCUPANTS, OFFSETS, VIEWERS

WIDTH, HIDDEN = 64, 16
CENSUS_BITS, CENSUS_ROWS = 64, VIEWERS + 1
HIDDEN_LIMIT = 4.0
# The integer that stands for a hidden weight of 1.
HIDDEN_SCALE = 512


def weights(*shape: int, deviation: float) -> nn.Parameter:
    return nn.Parameter(deviation * torch.randn(shape))


def activated(sums: Tensor) -> Tensor:
    return functional.hardtanh(sums, 0.0, 1.0).square()


def squash(lead: Tensor) -> Tensor:
    """Turns a lead into an expected result between -1 and 1."""
    return lead / (1 + lead * lead).sqrt()


class Model(nn.Module):
    """A relation's row is the sum of three while it learns, so that rare ones learn from the rest.

    They are its own row, one for all pairs that the rules treat alike at that distance, and one for
    the same two pieces anywhere.
    """

    shared_index: Tensor

    def __init__(self, has_policy: bool) -> None:
        super().__init__()
        distances = int(DISTANCE.max()) + 1
        shared_index = torch.from_numpy(BOND[:, :, None] * distances + DISTANCE)
        self.register_buffer("shared_index", shared_index.flatten(), persistent=False)

        self.own_relations = weights(VIEWERS, OCCUPANTS, OFFSETS, WIDTH, deviation=0.0)
        self.shared_relations = weights(int(shared_index.max()) + 1, WIDTH, deviation=0.02)
        self.pair_relations = weights(VIEWERS, OCCUPANTS, 1, WIDTH, deviation=0.005)
        self.own_census = weights(CENSUS_BITS, CENSUS_ROWS, WIDTH, deviation=0.015)
        self.shared_census = weights(CENSUS_BITS, 1, WIDTH, deviation=0.005)
        self.biases = nn.Parameter(torch.full((VIEWERS, WIDTH), 0.3))

        self.hidden = weights(HIDDEN, 4 * WIDTH, deviation=0.03)
        self.hidden_biases = nn.Parameter(torch.full((HIDDEN,), 0.7))
        # A new network is blank: it gives every position 0, so a search with it plays at random.
        self.output = weights(HIDDEN, deviation=0.0)
        self.output_bias = weights(1, deviation=0.0)
        self.has_policy = has_policy
        self.policy = weights(VIEWERS * POLICY_SLOTS, WIDTH, deviation=0.0)

    def relations(self) -> Tensor:
        shared = self.shared_relations.index_select(0, self.shared_index)
        return self.own_relations + shared.view_as(self.own_relations) + self.pair_relations

    def census(self) -> Tensor:
        return self.own_census + self.shared_census

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The expected result of each position, and the logit of each action."""
        size = len(batch.census)
        enemy_view = batch.census.view(size, 2, 2, 16).flip(2).view(size, CENSUS_BITS)
        views = torch.stack([batch.census, enemy_view], dim=1).view(2 * size, CENSUS_BITS)
        census = self.census()
        contexts = torch.addmm(self.biases.flatten(), views, census[:, :VIEWERS].flatten(1))
        context_rows = VIEWERS * batch.teams + batch.kinds

        table = self.relations().view(-1, WIDTH)
        sums = functional.embedding_bag(batch.relations, table, batch.starts, mode="sum")
        rows = activated(sums + contexts.view(-1, WIDTH).index_select(0, context_rows))

        face_up = slice(batch.face_up_viewers)
        pooled = rows.new_zeros(2 * size, WIDTH).index_add(0, batch.teams[face_up], rows[face_up])
        sides = activated(views @ census[:, VIEWERS])
        inputs = torch.cat([pooled.view(size, -1), sides.view(size, -1)], dim=1)

        # These weights are small, so they are rounded here already as the file will round them.
        rounding = (self.hidden * HIDDEN_SCALE).round() / HIDDEN_SCALE - self.hidden
        hidden = functional.linear(inputs, self.hidden + rounding.detach(), self.hidden_biases)
        lead = hidden.clamp(0, HIDDEN_LIMIT) @ self.output + self.output_bias

        logits = rows.index_select(0, batch.actors) * self.policy.index_select(0, batch.slots)
        return squash(lead * batch.fading), logits.sum(dim=1)
