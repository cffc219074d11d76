"""Floors and Blocks as triangles."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.scenery import Block, Floor
from ecs_engine.core.errors import EntityError
from ecs_engine.core.world import World
from ecs_engine.tables import Array, Rows, code_of

WALL = 0.2
"""The upward part of a unit normal, below which a floor is a wall: a picture laid from above would smear."""

_SQUARE = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]], np.float64)
_SIDES = np.array(
    [
        # The lower left corner as seen from outside, the way right, and the way up. The top comes last.
        [(0, 1, 0), (1, 0, 0), (0, -1, 0)],
        [(1, 1, 0), (-1, 0, 0), (0, 0, 1)],
        [(0, 1, 0), (0, -1, 0), (0, 0, 1)],
        [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
        [(0, 0, 0), (1, 0, 0), (0, 0, 1)],
        [(0, 0, 1), (1, 0, 0), (0, 1, 0)],
    ]
)
_CUBE = np.concatenate([corner - 0.5 + _SQUARE @ axes for corner, *axes in _SIDES])
_CUBE_AXES = np.repeat(abs(_SIDES[:, 1:]), 2, axis=0)
_CUBE_SHARES = np.tile(_SQUARE, (len(_SIDES), 1, 1)) * (1, -1)
_CUBE_TOP = np.arange(len(_CUBE)) >= len(_CUBE) - 2


class Faces(NamedTuple):
    """Every array has an element for each triangle."""

    corners: Array
    texels: Array
    rows: Rows
    sheet: Array
    frame: Array
    tint: Array
    ground: Array
    """Whether it is a Floor, or the top of a Block."""

    def placed(self, poses: Array) -> "Faces":
        """In the world, given the fields of `WorldTransforms` for each triangle: an (n, 7) array."""
        x, y, z, xx, xy, yx, yy = poses.T[:, :, None]
        u, v, w = self.corners.transpose(2, 0, 1)
        return self._replace(corners=np.stack([x + xx * u + xy * v, y + yx * u + yy * v, z + w], axis=2))


def joined(*parts: Faces) -> Faces:
    return Faces(*map(np.concatenate, zip(*parts, strict=True)))


def floor_faces(world: World, rows: Rows) -> Faces:
    table = world.table(Floor)
    meshes = [_triangles(table.component(row).triangles, world.row_entities[row]) for row in rows.tolist()]
    corners = np.concatenate([np.zeros((0, 3, 3)), *meshes])
    rows = np.repeat(rows, np.array([len(mesh) for mesh in meshes], np.intp))
    normal = abs(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    lying = (normal[:, 2] >= WALL * np.linalg.norm(normal, axis=1))[:, None]
    x, y, z = corners.transpose(2, 0, 1)
    texels = np.stack(
        [np.where(lying | (normal[:, 1:2] >= normal[:, :1]), x, y), np.where(lying, -y, -z)], axis=2
    )
    sheet, frame, tint = (table[field][rows] for field in ("sheet", "frame", "tint"))
    return Faces(corners, texels, rows, sheet, frame, tint, np.ones(len(rows), np.bool_))


def block_faces(world: World, rows: Rows) -> Faces:
    table, extents = world.table(Block), ("width", "height", "depth")
    table.require_finite(rows, *extents)
    for field in extents:
        table.require(field, rows, table[field][rows] >= 0, "a size cannot be negative")
    size, offset = np.column_stack([table[field][rows] for field in extents]), table["offset"][rows]
    table.require("offset", rows, np.asarray(np.isfinite(offset).all(axis=1)), "its numbers must be finite")
    corners = _CUBE * size[:, None, None] + offset[:, None, None]
    texels = _CUBE_SHARES * np.einsum("tak,nk->nta", _CUBE_AXES, size)[:, :, None]
    top, rows = np.tile(_CUBE_TOP, len(rows)), np.repeat(rows, len(_CUBE))
    own_top = top & (table["top"][rows] != code_of(None))
    sheet = np.where(own_top, table["top"][rows], table["sheet"][rows])
    frame = table["frame"][rows] * ~own_top
    return Faces(
        corners.reshape(-1, 3, 3), texels.reshape(-1, 3, 2), rows, sheet, frame, table["tint"][rows], top
    )


def _triangles(triangles: object, entity: int) -> Array:
    try:
        corners = np.array(triangles, np.float64)
    except (TypeError, ValueError):
        corners = np.zeros(1)
    if not corners.size:
        return corners.reshape(0, 3, 3)
    if corners.shape[1:] != (3, 3) or not np.isfinite(corners).all():
        raise EntityError(
            f"entity {entity} has a Floor whose triangles are not each three finite (x, y, z) corners"
        )
    return corners
