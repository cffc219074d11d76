"""Turns the chunks of `LevelShapes` into SHAPE records."""

import numpy as np

from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array
from ecs_engine.geometry.outlines import outline_of
from ecs_engine.geometry.shape import SHAPE
from ecs_engine.geometry.tolerances import FAR, FLAT
from ecs_engine.systems.shared.level_shapes import Pieces
from ecs_engine.systems.shared.physics.catalog import CornerPool
from ecs_engine.systems.shared.physics.records import NO_ROW, STATIC


def piece_count(pieces: Pieces) -> int:
    return sum(len(part) for part in (pieces.boxes, pieces.origins) if part is not None)


def write_pieces(records: Array, owner: int, pieces: Pieces, pool: CornerPool) -> None:
    """Fill `records`, of which there are `piece_count`."""
    common = np.zeros(1, SHAPE)
    common["entity"], common["role"], common["carrier"] = owner, STATIC, NO_ROW
    common["half_z"], common["settled"] = FLAT, True
    for name in ("sensor", "one_way", "ladder", "layer", "mask"):
        common[name] = getattr(pieces, name)
    as_bytes(records)[:] = as_bytes(common)
    count = 0
    if pieces.boxes is not None:
        boxes = np.asarray(pieces.boxes, float).reshape(-1, 4)
        count = len(boxes)
        _place(records[:count], owner, (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2)
    if pieces.origins is not None:
        try:
            outline = outline_of(() if pieces.outline is None else pieces.outline)
        except ValueError as error:
            raise EntityError(f"entity {owner} has a level shape with bad points: {error}") from None
        polygons = records[count:]
        _place(
            polygons, owner, np.reshape(pieces.origins, (-1, 2)) + outline.center, np.array([outline.halves])
        )
        polygons["first_corner"], polygons["corner_count"] = pool.place(outline), len(outline.corners)


def as_bytes(records: Array) -> Array:
    """numpy copies records field by field, and rows of bytes many times quicker."""
    return records.view(np.uint8).reshape(len(records), records.itemsize)


def _place(records: Array, owner: int, centers: Array, halves: Array) -> None:
    if not ((abs(centers) < FAR).all() and ((halves >= 0) & (halves < FAR)).all()):
        raise EntityError(
            f"entity {owner} has a level shape with a negative size or a place that is not finite"
        )
    records["x"], records["y"] = centers.T
    records["half_x"], records["half_y"] = halves.T
