"""Steady diffusion along x by a direct solve, as a check on the program's iteration."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve


def solve(pore, sides="sealed", ends="pressure"):
    """The least mean dissipation under a unit gradient, and each pore voxel's departure from it."""
    number = np.where(pore, np.cumsum(pore).reshape(pore.shape) - 1, -1)
    blocks, drives, weights = [], [], []

    def pick(nodes):
        return sparse.eye(pore.sum(), format="csr")[nodes]

    for axis, face in enumerate((sides, sides, ends)):
        after = np.roll(number, -1, axis)
        if face != "periodic":
            np.moveaxis(after, axis, 0)[-1] = -1
        linked = pore & (after >= 0)
        blocks.append(pick(number[linked]) - pick(after[linked]))
        drives.append(np.full(linked.sum(), float(axis == 2)))
        weights.append(np.ones(linked.sum()))
    for layer, sign in ((0, -1), (-1, 1)) if ends == "pressure" else ():
        nodes = number[:, :, layer][pore[:, :, layer]]
        blocks.append(sign * pick(nodes))
        drives.append(np.full(len(nodes), 0.5))
        weights.append(np.full(len(nodes), 2.0))
    fall, drive, weight = sparse.vstack(blocks), np.concatenate(drives), np.concatenate(weights)
    # The small diagonal fixes the level in clusters that touch no end.
    matrix = fall.T @ sparse.diags(weight) @ fall + 1e-11 * sparse.eye(pore.sum())
    departure = spsolve(matrix.tocsc(), -fall.T @ (weight * drive), permc_spec="MMD_AT_PLUS_A")
    return weight @ (fall @ departure + drive) ** 2 / pore.size, departure


def conductivity(pore, sides="sealed", ends="pressure"):
    """Of the whole box, over that of open fluid."""
    return solve(pore, sides, ends)[0]
