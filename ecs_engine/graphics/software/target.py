"""Draws calls with pygame's blits. A 3D world gets a depth buffer, so it looks as it does with OpenGL."""

from itertools import repeat
from weakref import WeakKeyDictionary

import numpy as np
import pygame

from ecs_engine.graphics.batches import (
    DECAL_REACH,
    DEPTH_TOLERANCE,
    Blend,
    Call,
    Mesh,
    Mode,
    Quads,
    Triangles,
)
from ecs_engine.graphics.software.sampling import Box, surface_of
from ecs_engine.graphics.software.scenery import Projection
from ecs_engine.graphics.software.stamps import Stamped, Stamps
from ecs_engine.graphics.software.triangles import fill_triangles
from ecs_engine.graphics.view import whole
from ecs_engine.graphics.viewport import Size
from ecs_engine.tables import Array

PIECE = 4000
"""Quads drawn at a time. Arrays for many more would be fresh memory in every frame, which is slow. At a power
of two, the rows of an array would compete for one place in the processor's cache."""

_OPAQUE, _WHITE = 255 << 24, np.uint32(0xFFFFFFFF)
_BLIT_FLAGS = np.array([pygame.BLEND_PREMULTIPLIED, pygame.BLEND_RGB_ADD, pygame.BLEND_RGB_MULT])
"""By Blend."""


class Target:
    """What one view is drawn into. `colors` and `surface` share their memory."""

    def __init__(self, size: Size, stamps: Stamps) -> None:
        self.size, self._stamps = size, stamps
        self.colors = np.zeros(size[::-1], np.uint32)
        self.surface = surface_of(self.colors)
        self._depth = np.empty(size[::-1], np.float32)
        self._projections: WeakKeyDictionary[Mesh, Projection] = WeakKeyDictionary()

    def clear(self, color: tuple[float, ...]) -> None:
        """Fill it with premultiplied RGBA from 0 to 255."""
        red, green, blue, alpha = map(round, color)
        self.colors.fill(alpha << 24 | red << 16 | green << 8 | blue)

    def clear_depth(self) -> None:
        self._depth.fill(np.inf)

    def draw(self, call: Call) -> None:
        matrix = np.array(call.matrix)
        if call.depth_tested:
            # Scenery slides by whole pixels, and whatever stands in it must slide alike.
            matrix[:2, 3] = whole(matrix[0, 3]), whole(matrix[1, 3])
        if isinstance(call.batch, Mesh):
            self._draw_mesh(call.batch, matrix)
        elif isinstance(call.batch, Triangles):
            fill_triangles(self.colors, call.batch.vertices[call.start : call.stop], matrix, call.tint)
        elif isinstance(call.batch, Quads):
            for start in range(call.start, call.stop, PIECE):
                piece = call._replace(start=start, stop=min(start + PIECE, call.stop))
                self._draw_quads(call.batch, piece, matrix)

    def _draw_quads(self, batch: Quads, call: Call, matrix: Array) -> None:
        with np.errstate(invalid="ignore", over="ignore"):
            stamped = self._stamps.stamp(batch, call, matrix, self.size)
        surfaces, places = stamped.surfaces.tolist(), zip(stamped.left, stamped.top, strict=True)
        if call.depth_tested:
            self._blit_with_depth(batch, stamped, decal=call.decal)
        elif stamped.blends is None:
            self.surface.fblits(zip(surfaces, places, strict=True), pygame.BLEND_PREMULTIPLIED)
        else:
            flags = _BLIT_FLAGS[stamped.blends].tolist()
            for surface, place, flag in zip(surfaces, places, flags, strict=True):
                self.surface.blit(surface, place, None, flag)

    def _draw_mesh(self, mesh: Mesh, matrix: Array) -> None:
        projection = self._projections.get(mesh)
        if projection is None or not np.array_equal(projection.linear, matrix[:, :3]):
            pictures = [self._stamps.colors(texture) for texture in mesh.textures]
            projection = self._projections[mesh] = Projection(mesh, matrix[:, :3], pictures)
        left, bottom, behind = matrix[:, 3].tolist()
        for box, tile in projection.parts(int(left), self.size[1] - int(bottom), self.size):
            self._blend(box, tile.colors, tile.depth + behind, solid=True)

    def _blit_with_depth(self, batch: Quads, stamped: Stamped, *, decal: bool) -> None:
        quads, corner, across, down = stamped.placed[:4]
        normal = np.cross(across, down, axis=0)
        slope = -normal[:2] / normal[2]
        planes = np.vstack([slope, corner[2] - (slope * corner[:2]).sum(axis=0)]).T.tolist()
        solids = (batch.mode[quads] & Mode.MASKED.value).tolist()
        blends = repeat(0) if stamped.blends is None else stamped.blends.tolist()
        for surface, x, y, plane, solid, blend in zip(*stamped[1:4], planes, solids, blends, strict=False):
            width, height = surface.get_size()
            box = Box(max(x, 0), max(y, 0), min(x + width, self.size[0]), min(y + height, self.size[1]))
            if box.left < box.right and box.top < box.bottom:
                colors = np.frombuffer(surface.get_buffer(), np.uint32).reshape(height, width)
                colors = colors[box.top - y : box.bottom - y, box.left - x : box.right - x]
                self._blend(
                    box, colors, box.plane(*plane), solid=solid and not blend, decal=decal, blend=blend
                )

    def _blend(
        self, box: Box, colors: Array, depth: Array, *, solid: bool, decal: bool = False, blend: int = 0
    ) -> None:
        nearest = self._depth[box.slices]
        passes = abs(depth - nearest) <= DECAL_REACH if decal else depth <= nearest + DEPTH_TOLERANCE
        shown = np.where(passes, colors, _WHITE) if blend == Blend.MULTIPLY else colors * passes
        self.surface.blit(surface_of(shown), box[:2], special_flags=int(_BLIT_FLAGS[blend]))
        if solid:
            np.minimum(nearest, depth, out=nearest, where=shown >= _OPAQUE)
