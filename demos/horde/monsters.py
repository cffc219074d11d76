"""The horde: its kinds, how it grows through the night, and how it hunts. Nothing here loops over it."""

from dataclasses import dataclass

import numpy as np

from ecs_engine import System, World, component
from ecs_engine.components import (
    Animator,
    Body,
    Health,
    HitSphere,
    Invulnerability,
    Knockback,
    Light,
    Separation,
    Sphere,
    Sprite,
    Team,
    Timer,
    Transform,
    Velocity,
    YSort,
)
from ecs_engine.demos.horde.graveyard import ACTORS, AIR, BODIES, HEIGHT, WALLS, WIDTH, headings
from ecs_engine.demos.horde.witch import ON_FOOT, Vigil
from ecs_engine.events import Hit, TimerFired
from ecs_engine.systems import seek, world_position
from ecs_engine.tables import Array, Rows

ON_THE_WING = 2


@component
class Monster:
    speed: float
    bite: float
    worth: int
    """The experience in the gem that it may drop."""


@dataclass(frozen=True)
class Kind:
    name: str
    health: float
    speed: float
    bite: float
    worth: int = 1
    radius: float = 4.5
    flies: bool = False
    glow: tuple[int, int, int] | None = None


SKELETON = Kind("skeleton", health=9, speed=30, bite=8)
BAT = Kind("bat", health=4, speed=52, bite=5, flies=True)
GHOUL = Kind("ghoul", health=22, speed=24, bite=12)
GHOST = Kind("ghost", health=16, speed=40, bite=10, worth=3, flies=True)
BRUTE = Kind("brute", health=170, speed=31, bite=20, worth=10, radius=9, glow=(255, 140, 40))


@dataclass(frozen=True)
class Wave:
    start: float
    crowd: int
    """How many are kept alive at its start. The number slides to that of the next wave."""
    mix: dict[Kind, float]
    """The share of each kind among the newcomers."""


WAVES = (
    Wave(0, 30, {SKELETON: 1}),
    Wave(20, 60, {SKELETON: 0.7, BAT: 0.3}),
    Wave(50, 150, {SKELETON: 0.6, GHOUL: 0.39, BRUTE: 0.01}),
    Wave(80, 320, {BAT: 0.8, GHOST: 0.2}),
    Wave(100, 500, {SKELETON: 0.5, GHOUL: 0.38, GHOST: 0.1, BRUTE: 0.02}),
    Wave(140, 1000, {SKELETON: 0.6, BAT: 0.2, GHOST: 0.19, BRUTE: 0.01}),
    Wave(190, 2000, {SKELETON: 0.42, GHOUL: 0.38, BAT: 0.09, GHOST: 0.1, BRUTE: 0.01}),
)
OUT_OF_SIGHT, REACH = 290, 12
TOUGHENING = 100
"""Every so many seconds, newcomers gain their first health again."""


@component
class Night:
    """The clock of the waves. Its entity's Timer calls up newcomers."""

    time: float = 0


def night_of(world: World) -> Night:
    [(_, (night,))] = world.query(Night)
    return night


def spawn_night(world: World) -> None:
    world.spawn(Night(), Timer(0.2))


def spawn_monsters(world: World, kind: Kind, places: Array, toughness: float = 1) -> list[int]:
    """`places` is a row of x and a row of y."""
    count = places.shape[1]
    pace = world.random.uniform(0.85, 1.15, count)
    return world.spawn_many(
        count,
        *(Transform(*places), Velocity(), Monster(kind.speed * pace, kind.bite, kind.worth)),
        *(Sphere(kind.radius, layer=BODIES, mask=0 if kind.flies else WALLS), Body()),
        Separation(kind.radius + 1, layer=ON_THE_WING if kind.flies else ON_FOOT),
        *(Team("dead"), Health(kind.health * toughness), Knockback(scale=(4.5 / kind.radius) ** 2)),
        Sprite(f"horde/{kind.name}.sheet.toml", layer=AIR if kind.flies else ACTORS),
        *(Animator("walk", speed=pace), YSort()),
        *([HitSphere(kind.radius + 4, kind.bite, rehit=0.5)] if kind.radius > REACH / 2 else []),
        *([Light(5 * kind.radius, kind.glow, blocked_by=0)] if kind.glow else []),
    )


def places_around(world: World, center: tuple[float, ...], count: int, distance: float) -> Array:
    """Up to `count` places inside the graveyard's walls, a little further than `distance` from a point."""
    ways = headings(world.random.uniform(0, 360, 8 * count))
    x, y = places = np.reshape(center, (2, 1)) + ways * world.random.uniform(1, 1.25, 8 * count) * distance
    return places[:, (x > 32) & (x < WIDTH - 32) & (y > 32) & (y < HEIGHT - 48)][:, :count]


class WaveSystem(System):
    """Keeps the crowd at the size that the hour asks for."""

    def process(self, dt: float) -> None:
        world, night = self.world, night_of(self.world)
        if world.resource(Vigil).over:
            return
        night.time += dt
        if not world.events(TimerFired):
            return
        crowd = np.interp(night.time, [wave.start for wave in WAVES], [wave.crowd for wave in WAVES])
        count = int(min(crowd - len(world.table(Monster)), 2 + crowd / 30))
        if count <= 0:
            return
        mix = [wave for wave in WAVES if wave.start <= night.time][-1].mix
        witch = world_position(world, world.resource(Vigil).witch)
        for kind, share in zip(mix, world.random.multinomial(count, list(mix.values())), strict=True):
            if share:
                places = places_around(world, witch, share, OUT_OF_SIGHT)
                spawn_monsters(world, kind, places, toughness=1 + night.time / TOUGHENING)


class HuntSystem(System):
    """Turns the whole horde toward the witch, and lets the worst of those that touch her bite."""

    def process(self, dt: float) -> None:
        world, witch = self.world, self.world.resource(Vigil).witch
        x, y = world_position(world, witch)
        rows, monsters, places = world.select(Monster).rows, world.table(Monster), world.table(Transform)
        seek(world, Monster, (x, y), monsters["speed"][rows])
        across, up = places["x"][rows] - x, places["y"][rows] - y
        self.dress(rows, facing_left=across > 0, dt=dt)
        touching = rows[across * across + up * up < REACH * REACH]
        safe = world.get(witch, Invulnerability).remaining or world.resource(Vigil).over
        if len(touching) and not safe:
            worst = touching[monsters["bite"][touching].argmax()]
            world.emit(Hit(int(world.row_entities[worst]), witch, float(monsters["bite"][worst])))

    def dress(self, rows: Rows, facing_left: Array, dt: float) -> None:
        """Write only the sprites that turn or flash, so that the renderer reads no others again."""
        sprites = self.world.table(Sprite)
        changing = (sprites["flip_x"][rows] != facing_left) | (sprites["flash"][rows] > 0)
        looks = sprites.write(rows := rows[changing])
        looks["flip_x"][rows] = facing_left[changing]
        looks["flash"][rows] = np.maximum(looks["flash"][rows] - 7 * dt, 0)
