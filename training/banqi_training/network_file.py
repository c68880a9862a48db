"""The quantized file that `net=` reads."""

import zlib

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from torch import Tensor

from .batch import POLICY_SLOTS
from .geometry import FACE_DOWN, FACE_DOWN_VIEWER, OTHER_SQUARES, VIEWERS
from .model import HIDDEN, HIDDEN_SCALE, WIDTH, Model

# The integers that stand for 1 in a row, and in a hidden unit.
ONE, HIDDEN_ONE = 1024, 4096
# The engine drops a sum's last three bits. With this added, that rounds to the nearest.
HALF_A_STEP = 3.5 / ONE


def quantized(values: Tensor, scale: int, kind: type[np.integer]) -> NDArray[np.integer]:
    limits = np.iinfo(kind)
    integers = (values.detach().cpu().double() * scale).round().clamp(limits.min, limits.max)
    return np.ascontiguousarray(integers.numpy().astype(kind))


def encode(model: Model) -> bytes:
    # Each viewer sees itself exactly once, so its bias can go into those rows.
    relations = model.relations().detach().clone()
    for viewer in range(VIEWERS):
        itself = FACE_DOWN if viewer == FACE_DOWN_VIEWER else viewer
        relations[viewer, itself, OTHER_SQUARES:] += model.biases[viewer].detach() + HALF_A_STEP

    # The vector instructions take two inputs at a time.
    hidden = model.hidden.view(HIDDEN, -1, 2).transpose(0, 1)
    tensors = {
        "relations": quantized(relations, ONE, np.int16),
        "census": quantized(model.census(), ONE, np.int16),
        "hidden": quantized(hidden, HIDDEN_SCALE, np.int16),
        "hidden_biases": quantized(model.hidden_biases, ONE * HIDDEN_SCALE, np.int32),
        "output": quantized(model.output, ONE, np.int32),
        "output_bias": quantized(model.output_bias, ONE * HIDDEN_ONE, np.int32),
    }
    if model.has_policy:
        policy = model.policy.view(VIEWERS, POLICY_SLOTS, WIDTH)
        tensors["policy"] = quantized(policy, ONE, np.int16)

    checksum = zlib.crc32(b"".join(tensors[name].tobytes() for name in sorted(tensors)))
    metadata = {"format": "banqi-network", "version": "1", "crc32": str(checksum)}
    return bytes(safetensors.numpy.save(tensors, metadata))
