"""The course of the night: how many rise, of what kinds, and when."""

from typing import NamedTuple

import numpy as np

from ecs_engine import System, World
from ecs_engine.components import Lifetime, Pivot, Tween
from ecs_engine.demos.horde.monsters import (
    BAT,
    BRUTE,
    GHOST,
    GHOUL,
    SKELETON,
    Kind,
    Monster,
    places_around,
    spawn_monsters,
)
from ecs_engine.demos.horde.witch import Vigil
from ecs_engine.demos.screens import GOLD, label
from ecs_engine.systems import world_position


class Wave(NamedTuple):
    start: float
    crowd: int
    """How many are kept alive at its start. The number slides to that of the next wave."""
    mix: dict[Kind, float]
    """The share of each kind among the newcomers."""
    news: str = ""


WAVES = (
    Wave(0, 12, {SKELETON: 1}, "Keep the light until dawn"),
    Wave(20, 30, {SKELETON: 0.7, BAT: 0.3}),
    Wave(50, 90, {SKELETON: 0.6, GHOUL: 0.39, BRUTE: 0.01}, "Something heavy stirs"),
    Wave(85, 220, {BAT: 0.7, SKELETON: 0.2, GHOST: 0.1}, "Wings in the dark"),
    Wave(105, 450, {SKELETON: 0.55, GHOUL: 0.38, GHOST: 0.06, BRUTE: 0.01}),
    Wave(145, 900, {SKELETON: 0.7, BAT: 0.15, GHOST: 0.14, BRUTE: 0.01}, "The graves are opening"),
    Wave(
        200,
        2000,
        {SKELETON: 0.5, GHOUL: 0.35, BAT: 0.07, GHOST: 0.075, BRUTE: 0.005},
        "All of them are awake",
    ),
)
OUT_OF_SIGHT, RISE_STEPS = 290, 12
TOUGHENING = 160
"""Every so many seconds, newcomers gain their first health again."""


def announce(world: World, words: str) -> None:
    news = label(world, words, Pivot.CENTER, 0, -92, size=20, color=GOLD)
    world.add(news, Tween("Text.alpha", 0, 0.5, delay=2.5))
    world.add(news, Lifetime(3))


class WaveSystem(System):
    """Runs the clock, and keeps the crowd at the size that the hour asks for."""

    def process(self, dt: float) -> None:
        world, vigil = self.world, self.world.resource(Vigil)
        if vigil.over:
            return
        for wave in WAVES:
            if wave.news and vigil.time <= wave.start < vigil.time + dt:
                announce(world, wave.news)
        vigil.time += dt
        if world.steps % RISE_STEPS == RISE_STEPS - 1:  # No other chore falls on this step.
            self.raise_dead(vigil)

    def raise_dead(self, vigil: Vigil) -> None:
        world = self.world
        crowd = np.interp(vigil.time, [wave.start for wave in WAVES], [wave.crowd for wave in WAVES])
        count = int(np.clip(crowd - len(world.table(Monster)), 0, 2 + crowd / 30))
        mix = [wave for wave in WAVES if wave.start <= vigil.time][-1].mix
        for kind, share in zip(mix, world.random.multinomial(count, list(mix.values())), strict=True):
            if share:
                places = places_around(world, world_position(world, vigil.witch), share, OUT_OF_SIGHT)
                spawn_monsters(world, kind, places, toughness=1 + vigil.time / TOUGHENING)
