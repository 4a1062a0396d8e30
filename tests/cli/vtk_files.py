"""Reads the files for ParaView back with VTK. Lengths stay in metres."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest


def vtk(module):
    return pytest.importorskip(f"vtkmodules.{module}", reason="no VTK for Python")


def load(path):
    kind = {".vti": "ImageData", ".pvti": "PImageData", ".vtp": "PolyData"}[Path(path).suffix]
    reader = getattr(vtk("vtkIOXML"), f"vtkXML{kind}Reader")()
    complaints = []
    reader.AddObserver("ErrorEvent", lambda *event: complaints.append(event))
    reader.SetFileName(str(path))
    reader.Update()
    assert not complaints
    return reader.GetOutput()


def as_numpy(array):
    return np.array(memoryview(array)) if array.GetNumberOfValues() else np.empty(0)


def arrays(data):
    return {data.GetArrayName(i): as_numpy(data.GetArray(i)) for i in range(data.GetNumberOfArrays())}


def read_image(path):
    """Its arrays are indexed [z, y, x]."""
    image = load(path)
    assert image.GetCellData().GetNumberOfArrays() == 0
    shape = image.GetDimensions()[::-1]
    found = {
        name: flat.astype(float).reshape(shape + flat.shape[1:])
        for name, flat in arrays(image.GetPointData()).items()
    }
    return SimpleNamespace(origin=image.GetOrigin(), spacing=image.GetSpacing(), arrays=found, **found)


def read_lines(path):
    """For each line, its points and their arrays; `joined` tells which steps between them are drawn."""
    data = load(path)
    if not data.GetNumberOfLines():
        return []
    starts, cells = as_numpy(data.GetLines().GetOffsetsArray()), arrays(data.GetCellData())
    order = as_numpy(data.GetLines().GetConnectivityArray())
    columns = arrays(data.GetPointData()) | {"points": as_numpy(data.GetPoints().GetData())}
    cell_of = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    lines = []
    for places in np.split(np.arange(len(order)), np.flatnonzero(np.diff(cells["line"][cell_of])) + 1):
        own = {name: values[order[places]].astype(float) for name, values in columns.items()}
        arrived = bool(cells["arrived"][cell_of[places[0]]])
        lines.append(SimpleNamespace(**own, joined=np.diff(cell_of[places]) == 0, arrived=arrived))
    return lines


def count_in_solid(lines, pore, voxel_m, corner_m=0):
    """How many of the places along every step lie in solid, or outside the box."""
    starts = np.concatenate([line.points[:-1][line.joined] for line in lines])
    ends = np.concatenate([line.points[1:][line.joined] for line in lines])
    places = np.concatenate([(1 - share) * starts + share * ends for share in (0.05, 0.5, 0.95)])
    places = ((places - corner_m) / voxel_m)[:, ::-1]
    within = np.clip(places, 0, np.array(pore.shape) - 1e-6)
    return np.sum(~pore[tuple(within.astype(int).T)] | (abs(places - within) > 1e-3).any(axis=1))


def read_surface(path):
    data = load(path)
    if not data.GetNumberOfPolys():
        return SimpleNamespace(points=np.empty((0, 3)), triangles=np.empty((0, 3), int))
    return SimpleNamespace(
        points=as_numpy(data.GetPoints().GetData()).astype(float),
        normals=as_numpy(data.GetPointData().GetNormals()),
        triangles=as_numpy(data.GetPolys().GetConnectivityArray()).reshape(-1, 3),
    )
