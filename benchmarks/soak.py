"""A long headless run that keeps spawning, reloading and changing scene, to show that nothing piles up."""

import gc
import mmap
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from PIL import Image

from benchmarks.report import Row, Study
from benchmarks.trial import Trial
from benchmarks.workers import Side, outcome_of
from ecs_engine import App, Assets, Renderer, System, World
from ecs_engine.components import AABB, Body, Gravity, Lifetime, Sprite, Text, Transform, Velocity
from ecs_engine.events import Collision
from ecs_engine.systems import RenderSystem, standard_systems

STEPS, READINGS = 200_000, 5
SPAWN_EVERY, DRAW_EVERY, RELOAD_EVERY, SCENE_EVERY = 30, 50, 250, 1000
"""Steps."""


class Reading(NamedTuple):
    steps: int
    reloads: int
    scenes: int
    resident_bytes: float
    python_blocks: int
    gl_objects: int


class Spawning(System):
    def process(self, dt: float) -> None:
        if self.world.steps % SPAWN_EVERY == 0:
            for x in self.world.random.uniform(0, 480, SPAWN_EVERY).tolist():
                body = Velocity(), Gravity(), AABB(8, 8), Body()
                self.world.spawn(Transform(x, 40), *body, Sprite("crate.png"), Lifetime(1))


class Soak:
    """Plays the game as its bot. A headless App draws nothing, so this draws now and then itself."""

    def __init__(self, folder: Path, renderer: Renderer, steps: int) -> None:
        self.folder, self.renderer, self.assets = folder, renderer, Assets(folder)
        self.steps = self.reloads = self.scenes = 0
        self.readings: list[Reading] = []
        self._read_every = steps // READINGS
        self._repaint()

    def level(self) -> World:
        self.scenes += 1
        world = World([*standard_systems(), Spawning(), RenderSystem(self.renderer)], self.assets)
        world.spawn(Transform(240, 0), AABB(600, 16))
        world.spawn(Transform(240, 200), Text(f"Level {self.scenes}"))
        return world

    def __call__(self, world: World) -> None:
        self.steps += 1
        if self.steps % RELOAD_EVERY == 0:
            self._repaint()
            self.reloads += len(self.assets.reload_changed())
        if self.steps % DRAW_EVERY == 0:
            world.render()
        if self.steps % self._read_every == 0:
            assert world.events(Collision) and self.renderer.draw_calls, "the game is not being played"
            self._read()
        if self.steps % SCENE_EVERY == 0:
            world.scenes.switch(self.level)

    def _repaint(self) -> None:
        side = 8 + self.reloads % 4
        pixels = np.full((side, side, 4), 128 + self.reloads % 128, np.uint8)
        Image.fromarray(pixels).save(self.folder / "crate.png")

    def _read(self) -> None:
        gc.collect()
        memory = _resident_bytes(), sys.getallocatedblocks(), self.renderer.gl_objects
        self.readings.append(Reading(self.steps, self.reloads, self.scenes, *memory))


def _resident_bytes() -> float:
    """Only Linux tells."""
    pages = Path("/proc/self/statm")
    return int(pages.read_text("utf-8").split()[1]) * mmap.PAGESIZE if pages.exists() else 0


def soak(steps: int) -> Trial:
    def play() -> list[Reading]:
        with TemporaryDirectory() as folder, Renderer.offscreen(480, 270, backend="gl") as renderer:
            bot = Soak(Path(folder), renderer, steps)
            App(bot.level()).run(["--headless", "--frames", str(steps)], bot=bot)
        assert bot.reloads == steps // RELOAD_EVERY, "a change to the picture was missed"
        return bot.readings

    return Trial(lambda: None, play)


def rows(effort: float) -> list[Row]:
    readings: list[Reading] = outcome_of(Side(soak), {"steps": int(STEPS * effort)})
    return [
        (f"{steps:,}", f"{reloads:,}", f"{scenes:,}", f"{resident / 1e6:.1f}", f"{blocks:,}", str(gl_objects))
        for steps, reloads, scenes, resident, blocks, gl_objects in readings
    ]


SOAK = Study(
    "soak", ("Steps", "Reloads", "Scenes", "Resident memory, MB", "Python blocks", "GL objects"), rows
)
