"""Turns the chunks of `LevelShapes` into Shape records."""

from collections.abc import Hashable

import numpy as np

from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array
from ecs_engine.geometry.outlines import outline_of
from ecs_engine.geometry.shape import Shape
from ecs_engine.geometry.tolerances import FAR, FLAT
from ecs_engine.physics.catalog import CornerPool
from ecs_engine.physics.level_shapes import LevelShapes, Pieces
from ecs_engine.physics.records import ABSENT, NO_ROW, STATIC

ChunkKey = tuple[int, Hashable]


class LevelPieces:
    """Where each chunk lies in an array of Shape records, which is passed in because it moves as it grows."""

    def __init__(self, level: LevelShapes) -> None:
        self._level, self._unread = level, set(level.chunks)
        self.chunks: dict[ChunkKey, slice] = {}
        self.sensing: set[ChunkKey] = set()
        self.count = 0
        """Records in use, of which the first `settled` were there at the last `settle`."""
        self.settled = 0
        self.dead = 0
        """Those of chunks that were replaced or removed since."""

    def has_news(self) -> bool:
        return bool(self._level.changed or self._unread)

    def room_needed(self) -> int:
        """How many records there will be after `take_in`."""
        keys, chunks = self._unread | self._level.changed, self._level.chunks
        return self.count + sum(_piece_count(pieces) for key in keys for pieces in chunks.get(key, ()))

    def take_in(self, records: Array, pool: CornerPool) -> None:
        """Append the chunks that changed. One that raises stays unread."""
        self._unread |= self._level.changed
        self._level.changed.clear()
        for key in list(self._unread):
            self._take_in_chunk(key, records, pool)
            self._unread.remove(key)

    def settle(self, records: Array) -> None:
        """Close the gaps that dead records leave."""
        if self.dead:
            rows, end = as_bytes(records), 0
            for key, old in self.chunks.items():
                start, end = end, end + old.stop - old.start
                rows[start:end], self.chunks[key] = rows[old], slice(start, end)
            self.count, self.dead = end, 0
        self.settled = self.count

    def _take_in_chunk(self, key: ChunkKey, records: Array, pool: CornerPool) -> None:
        if old := self.chunks.pop(key, None):
            records["role"][old], records["settled"][old] = ABSENT, False
            self.dead += old.stop - old.start
        self.sensing.discard(key)
        end = self.count
        for pieces in self._level.chunks.get(key, ()):
            start, end = end, end + _piece_count(pieces)
            _write_pieces(records[start:end], key[0], pieces, pool)
            if pieces.sensor:
                self.sensing.add(key)
        if end > self.count:
            self.chunks[key], self.count = slice(self.count, end), end


def _piece_count(pieces: Pieces) -> int:
    return sum(len(part) for part in (pieces.boxes, pieces.origins) if part is not None)


def _write_pieces(records: Array, owner: int, pieces: Pieces, pool: CornerPool) -> None:
    """Fill `records`, of which there are `_piece_count`."""
    common = Shape.zeros(1)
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
