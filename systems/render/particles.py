"""Draws particles: a batch for each effect."""

from functools import lru_cache

import numpy as np

from ecs_engine.animation.particles import AGE, FRAME, LIFE, ROTATION, SIZE, SPIN, Particles, Swarm
from ecs_engine.components.color import pack_color
from ecs_engine.components.particles import Curve, ParticleEffect, as_numbers
from ecs_engine.core.errors import AssetError
from ecs_engine.core.kernels import Floats, UInt32s, kernel
from ecs_engine.core.world import World
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.marks import QuadColumns, QuadSet
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.loaders.sheet import Sheet
from ecs_engine.systems.render.quad_sets import QuadSetDrawer
from ecs_engine.tables import NO_ROWS, Array

TINT_STEPS = 255
"""Colour and alpha are looked up at this many steps over a life, which is as fine as a byte can show."""


class ParticleDrawer:
    """Reads the Particles resource."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._quad_sets = QuadSetDrawer(world)

    def draw(self, canvas: Canvas) -> None:
        particles = self._world.resource(Particles)
        if not particles.swarms or not canvas.shows(DrawPass.ENTITIES):
            return
        earlier = (1 - self._world.alpha) * particles.last_dt
        for swarm in particles.swarms:
            self._quad_sets.draw(canvas, self._quads(swarm, swarm.columns[AGE] - earlier), DrawPass.ENTITIES)

    def _quads(self, swarm: Swarm, age: Array) -> QuadSet:
        effect, columns = swarm.effect, np.ascontiguousarray(swarm.columns)
        (lived, size, rotation), tints = np.empty((3, age.size)), np.empty(age.size, np.uint32)
        _write_looks(columns, age, *_curves(effect), lived, size, rotation, tints)
        if (hidden := swarm.hidden(self._world)) is not None:
            tints[hidden] = 0
        try:
            sheet = None if effect.sheet is None else self._world.assets.sheet(effect.sheet)
            frames = NO_ROWS if sheet is None else _frames(sheet, swarm, lived)
        except AssetError as error:
            raise AssetError(f"a ParticleEffect shows {effect.sheet!r}: {error}") from error
        quads = QuadColumns(np.ascontiguousarray(swarm.positions(age)), frames, size, size, rotation, tints)
        return QuadSet(quads, effect.sheet, int(effect.layer), effect.blend)


@kernel
def _write_looks(
    columns: Floats,
    ages: Floats,
    scales: Floats,
    colors: UInt32s,
    lived: Floats,
    sizes: Floats,
    rotations: Floats,
    tints: UInt32s,
) -> None:
    """Fill the last four, from the `_curves` of an effect. A particle that is not yet born is clear."""
    last = len(scales) - 1
    for index in range(len(ages)):
        age, life = ages[index], columns[LIFE, index]
        share = 1.0 if age >= life else age / life if age > 0 else 0.0
        stop = int(share * last)
        scale = scales[stop] + (scales[min(stop + 1, last)] - scales[stop]) * (share * last - stop)
        lived[index], sizes[index] = share, columns[SIZE, index] * scale
        rotations[index] = columns[ROTATION, index] + columns[SPIN, index] * age
        tints[index] = colors[int(share * TINT_STEPS + 0.5)] if age >= 0 else 0


def _along(curve: Curve, lived: Array) -> Array:
    stops = as_numbers(curve)
    values: Array = np.interp(lived, np.linspace(0, 1, len(stops)), stops)
    return values


@lru_cache(maxsize=256)
def _curves(effect: ParticleEffect) -> tuple[Array, Array]:
    """The stops of its scale, and its packed tint at each of the TINT_STEPS."""
    lived = np.linspace(0, 1, TINT_STEPS + 1)
    stops = np.array([pack_color(color) for color in effect.colors], np.uint32).view(np.uint8).reshape(-1, 4)
    channels = np.column_stack([_along(tuple(channel), lived) for channel in stops.T])
    channels = np.rint(channels)
    channels[:, 3] = channels[:, 3] * _along(effect.alpha, lived).clip(0, 1) + 0.5
    return np.array(as_numbers(effect.scale)), np.asarray(channels, np.uint8).view(np.uint32).ravel()


def _frames(sheet: Sheet, swarm: Swarm, lived: Array) -> Array:
    effect = swarm.effect
    if effect.clip is not None:
        clip = sheet.clip(effect.clip)
        ends = np.cumsum(clip.durations)
        return np.array(np.take(clip.frames, np.searchsorted(ends[:-1], lived * ends[-1], "right")), np.int64)
    if min(effect.frames) < 0 or max(effect.frames) >= len(sheet.frames):
        raise AssetError(f"its frames are {effect.frames}, but the sheet has 0 to {len(sheet.frames) - 1}")
    frames: Array = swarm.columns[FRAME].astype(np.int64)
    return frames
