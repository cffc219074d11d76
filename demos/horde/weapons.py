"""The spells. Each is a function that is called at its own pace, with the rank that the witch has in it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ecs_engine import System, World
from ecs_engine.components import (
    Animator,
    Blend,
    Ease,
    HitSphere,
    Intent,
    Lifetime,
    Light,
    Parent,
    Spin,
    Sprite,
    Transform,
    Tween,
    Velocity,
)
from ecs_engine.demos.horde.graveyard import FIRELIGHT, SPELLS, WALLS, headings
from ecs_engine.demos.horde.king import King
from ecs_engine.demos.horde.monsters import Monster
from ecs_engine.demos.horde.witch import Vigil, shake
from ecs_engine.events import PlaySound
from ecs_engine.systems import nearest, within, world_position, world_transforms

SIGHT, FROST_LIGHT = 170, (110, 190, 255)


def damage(world: World, base: float, count: int) -> Any:
    """A roll for each of `count` shots."""
    return np.round(
        base * (1 + 0.25 * world.resource(Vigil).rank("might")) * world.random.uniform(0.8, 1.2, count)
    )


def spell(name: str, clip: str = "fly") -> tuple[Sprite, Animator]:
    return Sprite(f"horde/{name}.sheet.toml", layer=SPELLS), Animator(clip)


def aim(world: World, witch: int) -> float | None:
    """Degrees to where the player points, or else to the King or the nearest monster in sight."""
    intent = world.get(witch, Intent)
    if world.input.held("aim"):
        return math.degrees(math.atan2(intent.aim_y, intent.aim_x))
    if target := nearest(world, witch, King, radius=SIGHT) or nearest(world, witch, Monster, radius=SIGHT):
        x, y = np.subtract(world_position(world, target), world_position(world, witch))
        return math.degrees(math.atan2(y, x))
    return None


def cast_sparks(world: World, witch: int, rank: int) -> None:
    """A fan of flames that pierce."""
    if (middle := aim(world, witch)) is None:
        return
    count = 2 * rank - 1
    angles: Any = middle + 7 * (np.arange(count) - count // 2)
    x, y = world_position(world, witch)
    flight = Transform(x, y, rotation=angles), Velocity(*230 * headings(angles))
    harm = HitSphere(
        4, damage(world, 10 + rank, count), owner=witch, pierce=1 + rank // 2, knockback=70, blocked_by=WALLS
    )
    world.spawn_many(count, *flight, harm, Lifetime(0.9), *spell("spark"), Light(26, FIRELIGHT, blocked_by=0))
    world.emit(PlaySound("sounds/shoot.wav", vary_pitch=0.12))


def cast_stars(world: World, witch: int, rank: int) -> None:
    """The arms of a spiral."""
    count = 2 * rank + 1
    angles = 140 * world.time + np.arange(count) * 360 / count
    (x, y), (across, up) = world_position(world, witch), headings(angles)
    flight = Transform(x + 14 * across, y + 14 * up), Velocity(70 * across, 70 * up), Lifetime(3)
    harm = HitSphere(3, damage(world, 4 + rank / 2, count), owner=witch, pierce=rank // 3, knockback=30)
    world.spawn_many(count, *flight, harm, *spell("star"))


def cast_wisps(world: World, witch: int, rank: int) -> None:
    """Flames that circle the witch for a while. They are children of a wheel that turns."""
    count = rank + 1
    wheel = world.spawn(Transform(), Parent(witch), Spin(190), Lifetime(3))
    for field_name in ("Transform.scale_x", "Transform.scale_y"):
        world.spawn(Tween(field_name, 1, 0.3, Ease.OUT_BACK, start=0.1, target=wheel))
    angles: Any = np.arange(count) * 360 / count
    x, y = (34 + 2 * rank) * headings(angles)
    places = Transform(x, y, rotation=angles + 180)
    harm = HitSphere(7, damage(world, 8 + 2 * rank, count), rehit=0.4, knockback=110)
    world.spawn_many(count, places, Parent(wheel), harm, *spell("wisp"), Light(40, FROST_LIGHT, blocked_by=0))


def cast_bell(world: World, witch: int, rank: int) -> None:
    """A ring that grows, and throws back all that it meets."""
    radius, seconds = 48 + 10 * rank, 0.4
    ring = world.spawn(
        *(Transform(scale_x=0.1, scale_y=0.1), Parent(witch), Lifetime(seconds)),
        HitSphere(8, damage(world, 6 + 4 * rank, 1)[0], knockback=190),
        Sprite("horde/ring.png", layer=SPELLS, blend=Blend.ADD),
    )
    ends = {"HitSphere.radius": radius, "Transform.scale_x": radius / 64, "Transform.scale_y": radius / 64}
    for field_name, end in ends.items():
        world.spawn(Tween(field_name, end, seconds, Ease.OUT_CUBIC, target=ring))
    world.add(ring, Tween("Sprite.alpha", 0, seconds, Ease.IN_CUBIC))
    world.emit(PlaySound("sounds/bell.wav"))


def cast_storm(world: World, witch: int, rank: int) -> None:
    """Lightning on monsters picked at random."""
    struck = world.random.permutation(within(world, witch, SIGHT, Monster))[:rank]
    if count := len(struck):
        at: Any = world_transforms(world, struck)
        harm = HitSphere(22, damage(world, 22 + 6 * rank, count), owner=witch, knockback=90), Lifetime(0.28)
        looks = *spell("lightning", "strike"), Light(90, FROST_LIGHT, intensity=1.5, blocked_by=0)
        world.spawn_many(count, Transform(at.x, at.y), *harm, *looks)
        world.emit(PlaySound("sounds/thunder.wav", vary_pitch=0.2))
        shake(world, 1.5)


SPELLBOOK: dict[str, tuple[Callable[[World, int, int], None], float]] = {
    "sparks": (cast_sparks, 0.55),
    "stars": (cast_stars, 0.2),
    "wisps": (cast_wisps, 4.4),
    "bell": (cast_bell, 3),
    "storm": (cast_storm, 2),
}
"""Each spell, and the seconds between its casts."""


@dataclass
class Cooldowns:
    """A resource: the seconds until each spell is cast again."""

    left: dict[str, float] = field(default_factory=dict)


class SpellSystem(System):
    def process(self, dt: float) -> None:
        world, vigil, left = self.world, self.world.resource(Vigil), self.world.resource(Cooldowns).left
        for name, (cast, interval) in SPELLBOOK.items():
            if (rank := vigil.rank(name)) and not vigil.over:
                left[name] = left.get(name, 0) - dt * (1 + 0.15 * vigil.rank("haste"))
                if left[name] <= 0:
                    left[name] += interval
                    cast(world, vigil.witch, rank)
