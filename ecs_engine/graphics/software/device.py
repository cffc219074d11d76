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
from ecs_engine.graphics.software.sampling import Box, channels, surface_of
from ecs_engine.graphics.software.scenery import Projection
from ecs_engine.graphics.software.stamps import Stamped, Stamps
from ecs_engine.graphics.software.triangles import fill_triangles
from ecs_engine.graphics.view import whole
from ecs_engine.graphics.viewport import Size, Viewport
from ecs_engine.tables import Array

PIECE = 4096
"""Quads drawn at a time. Arrays for many more would be fresh memory in every frame, which is slow."""

_OPAQUE, _WHITE = 255 << 24, np.uint32(0xFFFFFFFF)
_BLIT_FLAGS = np.array([pygame.BLEND_PREMULTIPLIED, pygame.BLEND_RGB_ADD, pygame.BLEND_RGB_MULT])
"""By Blend."""


class SoftwareDevice:
    gl_objects = 0
    uploaded_bytes = 0

    def __init__(self, window: pygame.Window | None, size: Size) -> None:
        self.draw_calls = 0
        self._window = window
        self._size = size
        self._colors = np.zeros(size[::-1], np.uint32)
        self._depth = np.empty(size[::-1], np.float32)
        self._target = surface_of(self._colors)
        self._stamps = Stamps()
        self._projections: WeakKeyDictionary[Mesh, Projection] = WeakKeyDictionary()

    @property
    def drawable_size(self) -> Size:
        return self._window.get_surface().get_size() if self._window else self._size

    def clear(self, size: Size, color: tuple[int, ...]) -> None:
        """The picture always has the game's own size."""
        self.draw_calls = 0
        self._colors.fill(_OPAQUE | color[0] << 16 | color[1] << 8 | color[2])

    def draw(self, calls: list[Call]) -> None:
        if any(call.depth_tested for call in calls):
            self._depth.fill(np.inf)
        for call in calls:
            matrix = np.array(call.matrix)
            if call.depth_tested:
                # Scenery slides by whole pixels, and whatever stands in it must slide alike.
                matrix[:2, 3] = whole(matrix[0, 3]), whole(matrix[1, 3])
            if isinstance(call.batch, Mesh):
                self._draw_mesh(call.batch, matrix)
            elif isinstance(call.batch, Triangles):
                fill_triangles(self._colors, call.batch.vertices[call.start : call.stop], matrix, call.tint)
            elif isinstance(call.batch, Quads):
                for start in range(call.start, call.stop, PIECE):
                    piece = call._replace(start=start, stop=min(start + PIECE, call.stop))
                    self._draw_quads(call.batch, piece, matrix)
        self.draw_calls += len(calls)

    def free_unused(self) -> None:
        self._stamps.clear()

    def close(self) -> None:
        if self._window is not None:
            self._window.destroy()

    def pixels(self) -> Array:
        pixels = channels(self._colors).take([2, 1, 0, 3], axis=2)
        pixels[..., 3] = 255
        return pixels

    def present(self, viewport: Viewport) -> None:
        if self._window is not None:
            shown = pygame.transform.scale(self._target, (viewport.width, viewport.height))
            shown.set_alpha(None)
            surface = self._window.get_surface()
            if surface.get_size() != shown.get_size():
                surface.fill((0, 0, 0))
            surface.blit(shown, (viewport.left, viewport.top))
            self._window.flip()

    def _draw_quads(self, batch: Quads, call: Call, matrix: Array) -> None:
        with np.errstate(invalid="ignore", over="ignore"):
            stamped = self._stamps.stamp(batch, call, matrix, self._size)
        surfaces, places = stamped.surfaces.tolist(), zip(stamped.left, stamped.top, strict=True)
        if call.depth_tested:
            self._blit_with_depth(batch, stamped, decal=call.decal)
        elif stamped.blends is None:
            self._target.fblits(zip(surfaces, places, strict=True), pygame.BLEND_PREMULTIPLIED)
        else:
            flags = _BLIT_FLAGS[stamped.blends].tolist()
            self._target.blits(zip(surfaces, places, repeat(None), flags, strict=False), doreturn=False)

    def _draw_mesh(self, mesh: Mesh, matrix: Array) -> None:
        projection = self._projections.get(mesh)
        if projection is None or not np.array_equal(projection.linear, matrix[:, :3]):
            pictures = [self._stamps.colors(texture) for texture in mesh.textures]
            projection = self._projections[mesh] = Projection(mesh, matrix[:, :3], pictures)
        left, bottom, behind = matrix[:, 3].tolist()
        for box, tile in projection.parts(int(left), self._size[1] - int(bottom), self._size):
            self._blend(box, tile.colors, tile.depth + behind, solid=True)

    def _blit_with_depth(self, batch: Quads, stamped: Stamped, *, decal: bool) -> None:
        quads, corner, across, down, _ = stamped.placed
        normal = np.cross(across, down, axis=0)
        slope = -normal[:2] / normal[2]
        planes = np.vstack([slope, corner[2] - (slope * corner[:2]).sum(axis=0)]).T.tolist()
        solids = (batch.mode[quads] & Mode.MASKED.value).tolist()
        blends = repeat(0) if stamped.blends is None else stamped.blends.tolist()
        for surface, x, y, plane, solid, blend in zip(*stamped[1:4], planes, solids, blends, strict=False):
            width, height = surface.get_size()
            box = Box(max(x, 0), max(y, 0), min(x + width, self._size[0]), min(y + height, self._size[1]))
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
        self._target.blit(surface_of(shown), box[:2], special_flags=int(_BLIT_FLAGS[blend]))
        if solid:
            np.minimum(nearest, depth, out=nearest, where=shown >= _OPAQUE)
