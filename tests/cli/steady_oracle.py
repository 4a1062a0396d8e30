"""The steady state of the scheme of docs/method/creeping-flow.md, by one sparse solve.

It shares no method with the program. It takes no time steps, keeps every pore whether it carries flow or not,
and knows only periodic faces: the others are made by adding a sheet of solid or a mirror image. It suits
samples of a few thousand voxels.
"""

import itertools

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

# In the order of the array axes, z, y, x.
VELOCITIES = np.array([c for c in itertools.product((-1, 0, 1), repeat=3) if 0 < np.abs(c).sum() < 3])
THETA = 1 / 2
VISCOSITY = 1 / 6


def periodic_cell(pore, faces):
    """The periodic sample that is equivalent to one with these faces across z, y and x."""
    for dim, face in enumerate(faces):
        if face == "sealed":
            pore = np.concatenate([pore, np.zeros_like(pore.take([0], dim))], dim)
        elif face in ("mirror", "pressure"):
            pore = np.concatenate([pore, np.flip(pore, dim)], dim)
    return pore


def links(cell):
    """For each velocity: its weight, and the matrix that picks the node behind each node on an open link."""
    count = cell.sum()
    number = np.full(cell.shape, -1)
    number[cell] = np.arange(count)

    def behind(step):
        return np.roll(number, step, (0, 1, 2))[cell]

    for c in VELOCITIES:
        by_a_face = np.any([behind(step) >= 0 for step in np.diag(c) if step.any()], axis=0)
        (nodes,) = np.nonzero((behind(c) >= 0) & by_a_face)
        pick = sparse.csr_matrix((np.ones(nodes.size), (nodes, behind(c)[nodes])), (count, count))
        yield c, 1 / 18 / np.abs(c).sum(), pick


def steady_flow(cell, dim, distance=lambda c: 0.5):
    """The volume integral of the velocity along array axis `dim`, for unit force and viscosity.

    `distance` gives, for a velocity, each node's share of the link that lies before the wall behind it.
    """
    count = cell.sum()
    density = sparse.kron(sparse.identity(count), [[1, 0, 0, 0]], "csr")
    system, source = sparse.csr_matrix((4 * count, 4 * count)), np.zeros(4 * count)
    flow, free_flow, joined = np.zeros(4 * count), 0, 0
    for c, weight, pick in links(cell):
        is_open = pick @ np.ones(count)
        own = sparse.diags(is_open)
        along = sparse.kron(sparse.identity(count), [[0, *c]], "csr")
        drop, push = (pick - own) @ density, 3 * c[dim] * is_open
        flux = weight * (THETA * drop + 3 * (pick + own) @ along)
        friction = sparse.diags(3 / np.where(is_open, 1, distance(c)))
        system += density.T @ flux + weight * along.T @ (drop + (3 * pick - friction) @ along)
        source -= weight * (THETA * density.T @ push + along.T @ push)
        flow += c[dim] / 2 * (flux.T @ np.ones(count))
        free_flow += c[dim] / 2 * weight * THETA * push.sum()
        joined += pick

    # Each cluster may hold any mass. A leak at one of its nodes fixes that, and in the steady state is dry.
    leaks = density[np.unique(csgraph.connected_components(joined)[1], return_index=True)[1]]
    moments = splu((system - leaks.T @ leaks).tocsc()).solve(source)
    return VISCOSITY * (flow @ moments + free_flow)


def permeability(pore, axis, sides="sealed", ends="pressure"):
    """In voxels squared, for a boolean [z, y, x] array and an axis named x, y or z."""
    dim = "zyx".index(axis)
    faces = [ends if d == dim else sides for d in range(3)]
    copies = 2 ** sum(face in ("mirror", "pressure") for face in faces)
    return steady_flow(periodic_cell(pore, faces), dim) / (copies * pore.size)
