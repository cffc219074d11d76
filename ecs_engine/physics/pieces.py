"""Turns the chunks of `LevelShapes` into Shape records, one changed chunk at a time."""

from collections.abc import Hashable

import numpy as np

from ecs_engine.core.errors import EntityError
from ecs_engine.geometry.outlines import outline_of
from ecs_engine.geometry.shape import Shape
from ecs_engine.geometry.tolerances import FAR, FLAT
from ecs_engine.physics.corners import CornerPool
from ecs_engine.physics.level_shapes import LevelShapes, Pieces
from ecs_engine.physics.placing import update_proxies
from ecs_engine.physics.records import ABSENT, NO_ROW, STATIC, Colliders
from ecs_engine.tables import NO_ROWS, Array, Rows

ChunkKey = tuple[int, Hashable]


class LevelPieces:
    """Which records each chunk has. They are numbered from the first record that is not an entity's."""

    def __init__(self, level: LevelShapes, pool: CornerPool) -> None:
        self._level, self._pool = level, pool
        self.chunks: dict[ChunkKey, Rows] = {}
        self.sensing: set[ChunkKey] = set()
        self._free: list[int] = []
        self._end = 0

    def records_needed(self) -> int:
        """Enough to read the chunks that changed."""
        chunks = self._level.chunks
        wanted = sum(_piece_count(pieces) for key in self._level.changed for pieces in chunks.get(key, ()))
        return self._end + max(wanted - len(self._free), 0)

    def read(self, colliders: Colliders, first: int) -> None:
        """Replace the records and proxies of the chunks that changed. One that raises stays unread."""
        for key in list(self._level.changed):
            old = self.chunks.pop(key, NO_ROWS)
            colliders.shapes["role"][first + old] = ABSENT
            update_proxies(colliders, first + old)
            self._free += old.tolist()
            self._pool.release(key)
            self.sensing.discard(key)
            if len(records := self._records(key)):
                new = self.chunks[key] = self._allocate(len(records))
                as_bytes(colliders.shapes)[first + new] = as_bytes(records)
                update_proxies(colliders, first + new)
                if records["sensor"].any():
                    self.sensing.add(key)
            self._level.changed.remove(key)

    def _records(self, key: ChunkKey) -> Array:
        chunk = self._level.chunks.get(key, ())
        records, end = Shape.zeros(sum(map(_piece_count, chunk))), 0
        for pieces in chunk:
            start, end = end, end + _piece_count(pieces)
            _write_pieces(records[start:end], key, pieces, self._pool)
        return records

    def _allocate(self, count: int) -> Rows:
        reused = self._free[-count:]
        del self._free[-count:]
        start, self._end = self._end, self._end + count - len(reused)
        return np.concatenate([np.array(reused, np.int64), np.arange(start, self._end)])


def _piece_count(pieces: Pieces) -> int:
    return sum(len(part) for part in (pieces.boxes, pieces.origins) if part is not None)


def _write_pieces(records: Array, key: ChunkKey, pieces: Pieces, pool: CornerPool) -> None:
    """Fill `records`, of which there are `_piece_count`."""
    common, owner = Shape.zeros(1), key[0]
    common["entity"], common["role"], common["carrier"] = owner, STATIC, NO_ROW
    common["half_z"] = FLAT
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
        polygons["first_corner"], polygons["corner_count"] = pool.add(key, outline)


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
