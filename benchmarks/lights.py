"""Moving lights over moving sprites: the engine against Arcade's light layer."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from benchmarks import sprites
from benchmarks.race import Race
from benchmarks.sprites import SCREEN
from benchmarks.trial import DT, Numbers, Scene, Trial
from benchmarks.workers import Side
from ecs_engine import Renderer, Screen
from ecs_engine.components import AABB, Ambient, Light, Transform, Velocity

SPRITES, RADIUS, WALL = 5000, 120, 32
AMBIENT, FLOOR = (30, 30, 40), (200, 200, 200)


def describe(count: int, walls: int = 0) -> Scene:
    """Lights as x, y, velocity and colour, and the middles of square walls."""
    random = np.random.default_rng(1)
    places, velocities = random.uniform(0, SCREEN, (count, 2)), random.uniform(-20, 20, (count, 2))
    return sprites.describe(SPRITES) | {
        "lights": np.hstack([places, velocities, random.integers(20, 120, (count, 3))]).tolist(),
        "walls": random.uniform(0, SCREEN, (walls, 2)).tolist(),
        "radius": RADIUS,
        "ambient": AMBIENT,
        "floor": FLOOR,
    }


def check_light(scene: Scene, steps: int, outcome: tuple[int, bytes]) -> None:
    """Compare the floor between the sprites with the sum of the lights, which walls can only lessen.

    A light is `(1 - d ** power) ** power` at a share `d` of its radius, and the side says which power.
    """
    power, pixels = outcome
    ys, xs = np.indices(SCREEN[::-1])[:, ::4, ::4] + 0.5
    light, bare = np.zeros((*xs.shape, 3)) + AMBIENT, np.ones(xs.shape, bool)
    for x, y, vx, vy, *color in scene["lights"]:
        share = np.hypot(xs - x - vx * steps * DT, ys - y - vy * steps * DT).clip(0, RADIUS) / RADIUS
        light += ((1 - share**power) ** power)[..., None] * color
    for x, y, _ in (sprites.expected(scene, steps) // 4).astype(int):
        bare[max(y - 2, 0) : y + 4, max(x - 2, 0) : x + 4] = False
    drawn = np.frombuffer(pixels, np.uint8).reshape(*SCREEN[::-1], 4)[::-4, ::4, :3]
    # Arcade lets a sum of lights and ambient pass 255, so only the floor that is dimmer is compared.
    error = (drawn - light * FLOOR / 255)[bare & (light.max(axis=2) < 250)]
    assert error.max() < 6, f"the floor is too bright by {error.max()}"
    if scene["walls"]:
        assert 0.2 < (error.min(axis=1) < -6).mean() < 0.9, "the walls cast no shadows, or nothing is lit"
    else:
        assert error.min() > -6, f"the floor is too dark by {-error.min()}"


def lit(
    lights: Numbers,
    walls: Numbers,
    radius: float,
    ambient: tuple[int, ...],
    floor: tuple[int, ...],
    **scene: Any,
) -> Trial:
    renderer, world = Renderer.offscreen(*SCREEN, backend="gl"), sprites.build(**scene)
    from OpenGL.GL import glFinish  # It binds to the context that is current.

    world.resource(Screen).background = floor
    world.add_resource(Ambient(ambient))
    for x, y, vx, vy, *color in lights:
        world.spawn(Transform(x, y), Velocity(vx, vy), Light(radius, tuple(map(int, color))))
    for x, y in walls:
        world.spawn(Transform(x, y), AABB(WALL, WALL))
    trial = sprites.drawn(world, renderer, glFinish)
    return Trial(trial.step, lambda: (2, trial.outcome()))


LIGHTS = Race(
    name="lights",
    title="Step and draw {} moving lights of radius 120 over 5,000 sprites, 1280x720",
    size=100,
    describe=describe,
    engine=lit,
    peer_name="Arcade",
    peer=Side("benchmarks.peers.arcade_lights:lit", "arcade"),
    check=check_light,
    must=1,
    goal=2,
    samples=200,
)
SHADOWS = replace(
    LIGHTS,
    name="shadows",
    title="The same {} with the shadows of 150 walls, against Arcade's without",
    describe=partial(describe, walls=150),
    peer_work=LIGHTS,
    goal=None,
)
