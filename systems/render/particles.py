"""Draws particles: a batch for each effect."""

from functools import lru_cache

import numpy as np

from ecs_engine.animation.particles import AGE, FRAME, LIFE, ROTATION, SIZE, SPIN, Particles, Swarm
from ecs_engine.components.color import pack_color
from ecs_engine.components.particles import Curve, ParticleEffect, as_numbers
from ecs_engine.core.errors import AssetError
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import PICTURE, SOLID, Quads, style_bits
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.loaders.sheet import Sheet
from ecs_engine.systems.render.frames import Frames
from ecs_engine.tables import Array, code_of

TINT_STEPS = 255
"""Colour and alpha are looked up at this many steps over a life, which is as fine as a byte can show."""


class ParticleDrawer:
    """Reads the Particles resource."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._frames = Frames(world)

    def draw(self, canvas: Canvas) -> None:
        particles = self._world.resource(Particles)
        if not particles.swarms or not canvas.shows(DrawPass.ENTITIES):
            return
        self._frames.refresh()
        earlier = (1 - self._world.alpha) * particles.last_dt
        for swarm in particles.swarms:
            quads = self._quads(swarm, swarm.columns[AGE] - earlier, canvas)
            if (hidden := swarm.hidden(self._world)) is not None:
                quads.tint[hidden] = 0
            canvas.draw(quads, DrawPass.ENTITIES, layer=swarm.effect.layer, offset=canvas.view.center)

    def _quads(self, swarm: Swarm, age: Array, canvas: Canvas) -> Quads:
        effect, columns, view = swarm.effect, swarm.columns, canvas.view
        lived = (age / columns[LIFE]).clip(0, 1)
        positions = swarm.positions(age).T
        if view.snap:
            positions = np.floor(positions + 0.5)
        size = columns[SIZE] * _along(effect.scale, lived)
        turn = np.radians(columns[ROTATION] + columns[SPIN] * age)
        cos, sin = (np.cos(turn) * size, np.sin(turn) * size) if turn.any() else (size, turn)
        plane = view.axes[:2] if self._world.dimensions == 3 else np.eye(2)
        quads = Quads(
            [SOLID],
            positions - view.center,
            rect=(-0.5, -0.5, 0.5, 0.5),
            right=np.column_stack([cos, sin]) @ plane,
            up=np.column_stack([-sin, cos]) @ plane,
            tint=_tints(effect)[np.rint(lived * TINT_STEPS).astype(np.intp)] * (age >= 0),
        )
        if effect.sheet is not None:
            cells = self._cells(effect.sheet, swarm, lived)
            quads.sections[Quads.PICTURE][:] = self._frames.cells.pictures.view(PICTURE).take(cells)
            quads.textures = self._frames.textures
        if effect.blend:
            quads.flip |= style_bits(effect.blend.value, 0)
        return quads

    def _cells(self, name: str, swarm: Swarm, lived: Array) -> Array:
        try:
            frames = _frames(self._world.assets.sheet(name), swarm, lived)
        except AssetError as error:
            raise AssetError(f"a ParticleEffect shows {name!r}: {error}") from error
        return self._frames.find(np.full(len(frames), code_of(name)), frames, np.zeros_like(frames))


def _along(curve: Curve, lived: Array) -> Array:
    stops = as_numbers(curve)
    values: Array = np.interp(lived, np.linspace(0, 1, len(stops)), stops)
    return values


@lru_cache(maxsize=256)
def _tints(effect: ParticleEffect) -> Array:
    lived = np.linspace(0, 1, TINT_STEPS + 1)
    stops = np.array([pack_color(color) for color in effect.colors], np.uint32).view(np.uint8).reshape(-1, 4)
    channels = np.column_stack([_along(tuple(channel), lived) for channel in stops.T])
    channels = np.rint(channels)
    channels[:, 3] = channels[:, 3] * _along(effect.alpha, lived).clip(0, 1) + 0.5
    return np.asarray(channels, np.uint8).view(np.uint32)[:, 0]


def _frames(sheet: Sheet, swarm: Swarm, lived: Array) -> Array:
    effect = swarm.effect
    if effect.clip is not None:
        clip = sheet.clip(effect.clip)
        ends = np.cumsum(clip.durations)
        return np.asarray(np.take(clip.frames, np.searchsorted(ends[:-1], lived * ends[-1], "right")))
    if min(effect.frames) < 0 or max(effect.frames) >= len(sheet.frames):
        raise AssetError(f"its frames are {effect.frames}, but the sheet has 0 to {len(sheet.frames) - 1}")
    frames: Array = swarm.columns[FRAME].astype(np.intp)
    return frames
