"""Small samples as boolean [z, y, x] arrays, true in the pore space, and what theory says of them."""

import numpy as np
import pytest
import scipy.ndimage

ARRAY_AXIS = {"x": 2, "y": 1, "z": 0}


def duct():
    """14 x 10 x 12 voxels with a duct of 6 x 5 along z."""
    pore = np.zeros((12, 10, 14), bool)
    pore[:, 2:7, 3:9] = True
    return pore


def blobs(seed=1, shape=(18, 20, 22), porosity=0.6):
    field = scipy.ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), 1.5)
    return field < np.quantile(field, porosity)


def spanning(pore, axis):
    """The clusters that touch both end faces."""
    labels, _ = scipy.ndimage.label(pore)
    ends = (labels.take(end, ARRAY_AXIS[axis]) for end in (0, -1))
    return pore & np.isin(labels, np.intersect1d(*ends))


def duct_permeability(width, height):
    """Mean velocity times viscosity over the pressure gradient in a rectangular duct: Boussinesq's series."""
    n = np.arange(1, 200, 2)
    series = np.sum(np.tanh(n * np.pi * width / (2 * height)) / n**5)
    return height**2 / 12 * (1 - 192 * height / (np.pi**5 * width) * series)


def near(expected, rel=1e-9):
    """pytest.approx without its absolute tolerance of 1e-12, within which most permeabilities are equal."""
    return pytest.approx(expected, rel=rel, abs=0)
