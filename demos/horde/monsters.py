"""The horde: its kinds, and how it hunts. Nothing here loops over it."""

from dataclasses import dataclass

import numpy as np

from ecs_engine import System, World, component
from ecs_engine.components import (
    Animator,
    Body,
    Health,
    Invulnerability,
    Knockback,
    Light,
    Separation,
    Sphere,
    Sprite,
    Team,
    Transform,
    Velocity,
    YSort,
)
from ecs_engine.demos.horde.graveyard import ACTORS, AIR, BODIES, HEIGHT, WALLS, WIDTH, headings
from ecs_engine.demos.horde.witch import ON_FOOT, Vigil
from ecs_engine.events import Hit
from ecs_engine.systems import seek, world_position
from ecs_engine.tables import Array, Rows

ON_THE_WING = 2  # the Separation layer of all that flies
REACH = 7.5  # how far beyond its radius a monster bites


@component
class Monster:
    speed: float
    bite: float
    worth: int
    """The experience in the gem that it drops."""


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
BAT = Kind("bat", health=4, speed=50, bite=5, flies=True)
GHOUL = Kind("ghoul", health=22, speed=24, bite=12)
GHOST = Kind("ghost", health=16, speed=40, bite=10, worth=3, flies=True)
BRUTE = Kind("brute", health=170, speed=31, bite=20, worth=10, radius=9, glow=(255, 140, 40))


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
        *([Light(5 * kind.radius, kind.glow, blocked_by=0)] if kind.glow else []),
    )


def places_around(world: World, center: tuple[float, ...], count: int, distance: float) -> Array:
    """Up to `count` places inside the graveyard's walls, a little further than `distance` from a point."""
    ways = headings(world.random.uniform(0, 360, 8 * count))
    x, y = places = np.reshape(center, (2, 1)) + ways * world.random.uniform(1, 1.25, 8 * count) * distance
    inside = (x > 32) & (x < WIDTH - 32) & (y > 32) & (y < HEIGHT - 48)
    return np.compress(inside, places, axis=1)[:, :count]


class HuntSystem(System):
    """Turns the whole horde toward the witch, and lets the worst of those that touch her bite."""

    def process(self, dt: float) -> None:
        world, vigil = self.world, self.world.resource(Vigil)
        x, y = world_position(world, vigil.witch)
        horde, places = world.select(Monster), world.table(Transform)
        seek(world, horde, (x, y), world.table(Monster)["speed"][horde.rows])
        across, up = places["x"][horde.rows] - x, places["y"][horde.rows] - y
        self.dress(horde.rows, facing_left=across > 0, dt=dt)
        if not (vigil.over or world.get(vigil.witch, Invulnerability).remaining):
            reach = world.table(Sphere)["radius"][horde.rows] + REACH
            self.bite(vigil.witch, horde.rows[across**2 + up**2 < reach**2])

    def bite(self, witch: int, touching: Rows) -> None:
        """A HitSphere on every monster would do the same, but thousands would search for one target."""
        world, bites = self.world, self.world.table(Monster)["bite"]
        if len(living := touching[world.table(Health)["current"][touching] > 0]):
            worst = living[bites[living].argmax()]
            world.emit(Hit(int(world.row_entities[worst]), witch, float(bites[worst])))

    def dress(self, rows: Rows, facing_left: Array, dt: float) -> None:
        """Write only the sprites that turn or flash, so that the renderer reads no others again."""
        sprites = self.world.table(Sprite)
        changing = (sprites["flip_x"][rows] != facing_left) | (sprites["flash"][rows] > 0)
        looks = sprites.write(rows := rows[changing])
        looks["flip_x"][rows] = facing_left[changing]
        looks["flash"][rows] = np.maximum(looks["flash"][rows] - 7 * dt, 0)
