"""Reads the faces of a Wavefront OBJ file as a navigation mesh."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.core.fields import Array
from ecs_engine.geometry.navmesh.faces import MeshError
from ecs_engine.geometry.navmesh.mesh import NavMesh, Origin, loaded_mesh
from ecs_engine.loaders.files import Files

_STATEMENT = re.compile(r"[a-z][a-z0-9_]*")
"""The keyword of a statement that is skipped: normals, texture points, groups, materials, curves."""


@dataclass(frozen=True)
class ObjReader:
    """A reader for `Assets.load`. Two with the same settings are equal, so they share what was loaded."""

    origin: Origin

    def __call__(self, path: Path, files: Files) -> NavMesh:
        label, (_, up, scale) = files.label(path), self.origin
        if up not in (None, "y", "z"):
            raise AssetError(f"{label}: up must be 'y' or 'z', or None to tell from the faces, not {up!r}")
        if not isinstance(scale, int | float) or not 0 < scale < math.inf:
            raise AssetError(f"{label}: scale must be a number of pixels above 0, not {scale!r}")
        try:
            model = _parse(files.read_text(path))
            vertices = np.array(model.vertices)
            if (up or _up_axis(vertices, model.faces)) == "y":
                vertices = vertices[:, [0, 2, 1]] * (1, -1, 1)
            return loaded_mesh(vertices * scale + 0.0, model.faces, model.name_face, self.origin)
        except MeshError as error:
            raise AssetError(f"{label}: {error}") from None


@dataclass
class _Model:
    vertices: list[list[float]] = field(default_factory=list)
    faces: list[list[int]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def name_face(self, index: int) -> str:
        return f"the face on line {self.lines[index]}"


def _parse(text: str) -> _Model:
    model = _Model()
    for line, (keyword, *values) in _statements(text):
        if keyword in ("v", "V"):
            model.vertices.append(_vertex(values, line))
        elif keyword in ("f", "F", "fo"):
            model.faces.append([_corner(value, len(model.vertices), line) for value in values])
            model.lines.append(line)
        elif not _STATEMENT.fullmatch(keyword.lower()):
            raise MeshError(f"line {line} starts with {keyword[:20]!r}. Export the floor as Wavefront OBJ.")
    if not model.faces:
        raise MeshError("it has no faces ('f' lines). Export the floor as Wavefront OBJ, with its faces.")
    for index, face in enumerate(model.faces):
        if len(face) < 3:
            raise MeshError(f"{model.name_face(index)} has {len(face)} corners, but needs at least 3")
        if max(face) >= len(model.vertices):
            raise MeshError(
                f"{model.name_face(index)} uses vertex {max(face) + 1}, but there are {len(model.vertices)}"
            )
    return model


def _statements(text: str) -> Iterator[tuple[int, list[str]]]:
    """The words of each statement, and the line on which it starts. A backslash continues a line."""
    words: list[str] = []
    start = 0
    for number, line in enumerate([*text.split("\n"), ""], 1):
        code = line.partition("#")[0].strip().lstrip("\ufeff")
        start = start if words else number
        words += code.removesuffix("\\").split()
        # Elsewhere a last backslash may be the end of a Windows folder.
        if words and not (code.endswith("\\") and words[0] not in ("mtllib", "usemtl", "o", "g")):
            yield start, words
            words = []


def _vertex(values: list[str], line: int) -> list[float]:
    """Read x, y and z, ignoring a weight or a colour after them. Some exporters write decimal commas."""
    try:
        x, y, z = (float(value.rstrip(",").replace(",", ".")) for value in values[:3])
    except ValueError:
        raise MeshError(f"line {line}: a vertex needs three numbers, not {' '.join(values)[:60]!r}") from None
    if not math.isfinite(x + y + z):
        raise MeshError(f"line {line}: a vertex needs three finite numbers, not {' '.join(values[:3])!r}")
    return [x, y, z]


def _corner(value: str, vertices_so_far: int, line: int) -> int:
    try:
        number = int(value.partition("/")[0])
    except ValueError:
        raise MeshError(f"line {line}: a face's corner is like 7 or 7/2/1, not {value[:20]!r}") from None
    if number == 0 or number < -vertices_so_far:
        raise MeshError(
            f"the face on line {line} uses vertex {number}, but vertices count from 1, "
            f"or back from -1 through the {vertices_so_far} so far"
        )
    return number - 1 if number > 0 else vertices_so_far + number


def _up_axis(vertices: Array, faces: list[list[int]]) -> str:
    """Return the axis along which the faces look largest, since a floor is mostly level."""
    fans = [(face[0], b, c) for face in faces for b, c in pairwise(face[1:])]
    a, b, c = vertices[np.transpose(fans)]
    with np.errstate(all="ignore"):
        _, from_y, from_z = np.abs(np.cross(b - a, c - a)).sum(axis=0)
    return "z" if from_z > from_y else "y"
