"""Draws quads that are given as arrays: those of `Drawing.quads`, and particles."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.core.kernels import Floats, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.angles import SINES, cos_sin_of
from ecs_engine.geometry.vectors import Vector
from ecs_engine.graphics.batches import BLEND_SHIFT, DEPTH_BITS, SOLID, Mode, Quads
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.marks import QuadColumns, QuadSet
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.pool import ONE_TEXEL, Picture, Pictures, Records, records_of
from ecs_engine.systems.render.frames import Frames

_UNIT_SQUARE = np.array([(-0.5, -0.5, 0.5, 0.5, ONE_TEXEL, 0, 0)], Picture.dtype)
_FLAT = (1, 0, 0), (0, 1, 0)


class _Plane(NamedTuple):
    """Where quads lie. Places are sent from `base`, as 32-bit floats far from it lose parts of a pixel."""

    base: Vector
    right: Vector
    up: Vector
    snap: bool


class QuadSetDrawer:
    def __init__(self, world: World) -> None:
        self._world, self._frames = world, Frames(world)

    def draw(self, canvas: Canvas, wanted: QuadSet, draw_pass: DrawPass) -> None:
        view, on_hud, columns = canvas.view, draw_pass is DrawPass.HUD, wanted.columns
        right, up = view.axes[:2].tolist() if self._world.dimensions == 3 and not on_hud else _FLAT
        plane = _Plane((0, 0, 0) if on_hud else view.center, (*right,), (*up,), view.snap)
        pictures = _UNIT_SQUARE if wanted.sheet is None else self._frames.pictures_of(wanted.sheet)
        quads = Quads.blank([SOLID] if wanted.sheet is None else self._frames.textures, len(columns.tints))
        mode, style = Mode.SMOOTH if wanted.smooth else 0, wanted.blend << BLEND_SHIFT
        if (faulty := _write(records_of(quads), columns, pictures, plane, SINES, mode, style)) >= 0:
            raise AssetError(
                f"a quad shows frame {columns.frames[faulty]}, "
                f"but {wanted.sheet} has frames 0 to {len(pictures) - 1}"
            )
        if isinstance(wanted.layer, int):
            canvas.draw(quads, draw_pass, layer=wanted.layer, offset=plane.base)
        else:
            quads.arrange(wanted.layer << DEPTH_BITS)
            canvas.draw(quads, draw_pass, offset=plane.base)


@kernel
def _write(
    records: Records,
    quads: QuadColumns,
    frames: Pictures,
    plane: _Plane,
    sines: Floats,
    mode: int,
    style: int,
) -> int:
    """Write every record. Returns the index of a quad whose frame is not in `frames`, or -1."""
    right, up = plane.right, plane.up
    for index in range(len(quads.tints)):
        frame = quads.frames[index] if len(quads.frames) else 0
        if not 0 <= frame < len(frames):
            return index
        place, axes, own = records.places[index], records.axes[index], records.pictures[index]
        x, y, z = quads.points[0, index], quads.points[1, index], quads.points[2, index]
        if plane.snap:
            x, y, z = math.floor(x + 0.5), math.floor(y + 0.5), math.floor(z + 0.5)
        place.x, place.y, place.z = x - plane.base[0], y - plane.base[1], z - plane.base[2]
        place.tint, axes.mode = quads.tints[index], mode
        cos, sin = cos_sin_of(sines, quads.rotation[index] / 360)
        a, b = cos * quads.scale_x[index], sin * quads.scale_x[index]
        c, d = -sin * quads.scale_y[index], cos * quads.scale_y[index]
        axes.right_x, axes.up_x = a * right[0] + b * up[0], c * right[0] + d * up[0]
        axes.right_y, axes.up_y = a * right[1] + b * up[1], c * right[1] + d * up[1]
        axes.right_z, axes.up_z = a * right[2] + b * up[2], c * right[2] + d * up[2]
        shown = frames[frame]
        own.left, own.bottom, own.right, own.top = shown.left, shown.bottom, shown.right, shown.top
        own.source, own.texture, own.flip = shown.source, shown.texture, shown.flip | style
    return -1
