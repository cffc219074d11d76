"""Gems, hearts and magnets: how they fall, and how the witch gathers them."""

from typing import Any

import numpy as np

from ecs_engine import System, World, component
from ecs_engine.components import Animator, Health, Lifetime, Light, Sprite, Transform, Velocity
from ecs_engine.demos.horde.graveyard import LOOT, SPELLS
from ecs_engine.demos.horde.witch import Vigil
from ecs_engine.events import PlaySound
from ecs_engine.systems import seek, world_position
from ecs_engine.tables import Array

MOST_GEMS, GEM_GRADES = 200, (3, 10)
GRASP, PULL_RANGE, PULL_SPEED, PULL_STEPS = 11, 40, 230, 3
HEALING = 30


@component
class Pickup:
    worth: int = 0
    """The experience that it gives."""
    pulled: bool = False
    """Once the witch has come near, it flies to her."""


@component
class Gem:
    """Gives nothing but its worth."""


@component
class Heart:
    """Heals."""


@component
class Magnet:
    """Pulls in every gem."""


RARITIES = (Heart, "heart", 0.006), (Magnet, "magnet", 0.002)
"""Each rare pickup, its picture, and the chance that a monster drops it."""


def drop_loot(world: World, places: Array, worth: Any) -> None:
    """A gem at each place. If too many lie about, the oldest melt into one of the new."""
    if len(oldest := world.entities(Gem)[:-MOST_GEMS]):
        worth[0] += world.table(Pickup)["worth"][world.rows_of(oldest)].sum()
        world.despawn_many(oldest)
    grades: Any = np.digitize(worth, GEM_GRADES)
    looks = Sprite("horde/gem.sheet.toml", grades, layer=LOOT)
    world.spawn_many(len(worth), Transform(*places), Velocity(), looks, Pickup(worth), Gem())
    for kind, name, chance in RARITIES:
        if world.random.random() < chance * len(worth) and len(world.table(kind)) < 2:
            looks = Sprite(f"horde/{name}.sheet.toml", layer=SPELLS)
            shine = Animator("float"), Light(30, (255, 130, 150), blocked_by=0), Lifetime(30)
            world.spawn(Transform(*places[:, 0]), Velocity(), looks, *shine, Pickup(), kind())


class PickupSystem(System):
    """Every few steps, it pulls in what the witch has come near, and gives her what has reached her."""

    def process(self, dt: float) -> None:
        world, vigil = self.world, self.world.resource(Vigil)
        if world.steps % PULL_STEPS:
            return
        x, y = world_position(world, vigil.witch)
        with world.columns(Pickup, Transform, read=Transform) as (pickup, at):
            distances = np.hypot(at.x - x, at.y - y)
            pickup.pulled |= distances < PULL_RANGE * (1 + vigil.rank("magnet") / 2)
            entities = world.entities(Pickup, Transform)
            pulled, taken = entities[pickup.pulled], entities[distances < GRASP]
        if len(pulled):
            seek(world, pulled, (x, y), PULL_SPEED, max_change=2400 * PULL_STEPS * dt)
        if len(taken):
            self.take(vigil, world.rows_of(taken))
            world.despawn_many(taken)

    def take(self, vigil: Vigil, rows: Array) -> None:
        world = self.world
        vigil.experience += int(world.table(Pickup)["worth"][rows].sum())
        if hearts := world.table(Heart).has(rows).sum():
            health = world.get(vigil.witch, Health)
            health.current = min(health.current + HEALING * hearts, health.maximum)
        if magnets := world.table(Magnet).has(rows).sum():
            with world.columns(Pickup, Gem, read=Gem) as (pickup, _):
                pickup.pulled = True
        if hearts or magnets:
            world.emit(PlaySound("sounds/pickup.wav"))
        else:
            world.emit(PlaySound("sounds/gem.wav", pitch=0.8 + vigil.experience % 12 / 24))
