"""The steady state of the D3Q19 TRT scheme (Ginzburg, Verhaeghe and d'Humieres 2008), by one sparse solve.

It shares no method with the program. It takes no time steps, keeps every pore whether it carries flow or not,
and knows only periodic faces: the others are made by adding a sheet of solid or a mirror image. It suits
samples of a few hundred voxels.
"""

import itertools

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

# In the order of the array axes, z, y, x. Opposite velocities lie at opposite ends of the list.
VELOCITIES = np.array([c for c in itertools.product((-1, 0, 1), repeat=3) if np.abs(c).sum() < 3])
WEIGHTS = np.array([1 / 3, 1 / 18, 1 / 36])[np.abs(VELOCITIES).sum(axis=1)]
Q = len(VELOCITIES)
MAGIC = 3 / 16
VISCOSITY = 1 / 6  # relaxes the even part in one step, which leaves the collision with rank 10


def collision_matrix():
    identity = np.eye(Q)
    even, odd = (identity + identity[::-1]) / 2, (identity - identity[::-1]) / 2
    off_equilibrium = identity - WEIGHTS[:, None] * (1 + 3 * VELOCITIES @ VELOCITIES.T)
    even_time = 3 * VISCOSITY
    return identity - (even / (even_time + 0.5) + odd / (MAGIC / even_time + 0.5)) @ off_equilibrium


def periodic_cell(pore, faces):
    """The periodic sample that is equivalent to one with these faces across z, y and x."""
    for dim, face in enumerate(faces):
        if face == "sealed":
            pore = np.concatenate([pore, np.zeros_like(pore.take([0], dim))], dim)
        elif face in ("mirror", "pressure"):
            pore = np.concatenate([pore, np.flip(pore, dim)], dim)
    return pore


def streaming_matrix(cell):
    """From the populations that leave the nodes to those that arrive, both indexed by node * Q + velocity."""
    nodes = np.arange(cell.sum())
    number = np.full(cell.shape, -1)
    number[cell] = nodes

    def behind(step):
        return np.roll(number, step, (0, 1, 2))[cell]

    origins = np.empty((nodes.size, Q), int)
    for i, c in enumerate(VELOCITIES):
        by_a_face = np.any([behind(step) >= 0 for step in np.diag(c) if step.any()], axis=0)
        origins[:, i] = np.where((behind(c) >= 0) & by_a_face, behind(c) * Q + i, nodes * Q + Q - 1 - i)
    return sparse.csr_matrix((np.ones(origins.size), (np.arange(origins.size), origins.ravel())))


def steady_velocity(cell, dim):
    """The velocity along array axis `dim` at each node, for a unit force along it and a unit viscosity."""
    count = cell.sum()

    def at_each_node(matrix):
        return sparse.kron(sparse.identity(count), np.where(np.abs(matrix) > 1e-14, matrix, 0), "csr")

    # The unknowns are the collided populations, in a basis of the collision's range.
    collision, stream = collision_matrix(), streaming_matrix(cell)
    basis = linalg.orth(collision)
    arrive, collide = stream @ at_each_node(basis), at_each_node(basis.T @ collision)
    forced = stream @ np.tile(3 * WEIGHTS * VELOCITIES[:, dim], count)
    system = sparse.identity(arrive.shape[1]) - collide @ arrive

    # Each cluster may hold any mass. A leak at one of its nodes fixes that, and in the steady state is dry.
    density = at_each_node(np.ones((1, Q)))
    _, cluster = csgraph.connected_components(density @ stream @ density.T)
    leaks = (density @ at_each_node(basis))[np.unique(cluster, return_index=True)[1]]
    unknowns = splu((system + leaks.T @ leaks).tocsc()).solve(collide @ forced)
    return VISCOSITY * ((arrive @ unknowns + forced).reshape(count, Q) @ VELOCITIES[:, dim] + 0.5)


def permeability(pore, axis, sides="sealed", ends="pressure"):
    """In voxels squared, for a boolean [z, y, x] array and an axis named x, y or z."""
    dim = "zyx".index(axis)
    faces = [ends if d == dim else sides for d in range(3)]
    copies = 2 ** sum(face in ("mirror", "pressure") for face in faces)
    return steady_velocity(periodic_cell(pore, faces), dim).sum() / (copies * pore.size)
