"""What follows a blow: a flash and a number, then bones, and gems to gather."""

import numpy as np

from ecs_engine import System, component
from ecs_engine.components import (
    Animator,
    Health,
    Lifetime,
    Light,
    ParticleEffect,
    Sprite,
    Text,
    Transform,
    Velocity,
)
from ecs_engine.demos.horde.graveyard import LOOT, NUMBERS, SPELLS
from ecs_engine.demos.horde.king import King
from ecs_engine.demos.horde.monsters import Monster
from ecs_engine.demos.horde.witch import Vigil, flinch
from ecs_engine.demos.screens import GOLD, INK, PAPER
from ecs_engine.events import Died, Hit, PlaySound
from ecs_engine.systems import burst, seek, world_position, world_transforms
from ecs_engine.tables import Array

MOST_NUMBERS, MOST_GEMS = 24, 300
GRASP, PULL_RANGE, PULL_SPEED = 9, 40, 230
HEALING = 30

BONES = ParticleEffect(
    life=(0.25, 0.5),
    speed=(25, 80),
    angle=(20, 160),
    gravity=(0, -260),
    size=(1, 2.4),
    colors=((255, 250, 240), (154, 168, 196)),
    layer=SPELLS,
)


@component
class Gem:
    worth: int


@component
class Heart:
    pass


@component
class Magnet:
    pass


@component
class Pickup:
    pulled: bool = False
    """Once the witch has come near, it flies to her."""


@component
class Number:
    pass


class BlowSystem(System):
    """Answers all of a step's hits and deaths at once, as arrays."""

    def process(self, dt: float) -> None:
        world, vigil = self.world, self.world.resource(Vigil)
        hits, monsters = world.event_columns(Hit), world.table(Monster)
        if vigil.witch in hits.target:
            flinch(world)
        rows = monsters.find(hits.target)
        if (struck := rows >= 0).any():
            world.table(Sprite).write(rows[struck])["flash"][rows[struck]] = 0.8
            self.show_number(hits.damage[struck], hits.position[struck])
        dead = world.event_columns(Died).entity
        dead = dead[(monsters.find(dead) >= 0) & (world.table(King).find(dead) < 0)]
        if len(dead):
            at = world_transforms(world, dead)
            self.drop_loot(at.x, at.y, monsters["worth"][monsters.find(dead)])
            burst(world, BONES, 5, np.column_stack([at.x, at.y]))
            world.emit(PlaySound("sounds/crunch.wav", vary_pitch=0.25, position=(at.x[0], at.y[0])))
            world.despawn_many(dead)
            vigil.kills += len(dead)

    def show_number(self, damages: Array, places: Array) -> None:
        """A screen full of numbers would hide the game, so a step shows one blow at most."""
        world = self.world
        if world.random.integers(MOST_NUMBERS) >= len(world.table(Number)):
            index = world.random.integers(len(damages))
            color = GOLD if damages[index] >= 30 else PAPER
            words = Text(f"{damages[index]:.0f}", color=color, outline=INK, layer=NUMBERS)
            x, y, _ = places[index]
            world.spawn(Transform(x, y + 8), Velocity(y=24), words, Lifetime(0.5), Number())

    def drop_loot(self, x: Array, y: Array, worth: Array) -> None:
        """The more gems lie about, the fewer fall. The richest always do."""
        world = self.world
        luck = world.random.random(len(x))
        gems = (luck > len(world.table(Gem)) / MOST_GEMS) | (worth >= 10)
        looks = Sprite("horde/gem.sheet.toml", np.digitize(worth[gems], (3, 10)), layer=LOOT)
        place = Transform(x[gems], y[gems]), Velocity()
        if gems.any():
            world.spawn_many(gems.sum(), *place, looks, Gem(worth[gems]), Pickup(), Lifetime(40))
        for kind, name, chance in ((Heart, "heart", 0.004), (Magnet, "magnet", 0.002)):
            if world.random.random() < chance * len(x) and len(world.table(kind)) < 2:
                looks = Sprite(f"horde/{name}.sheet.toml", layer=SPELLS)
                shine = Animator("float"), Light(30, (255, 130, 150), blocked_by=0), Lifetime(30)
                world.spawn(Transform(x[0], y[0]), Velocity(), looks, *shine, kind(), Pickup())


class PickupSystem(System):
    """Pulls in what the witch comes near, and gives her what reaches her."""

    def process(self, dt: float) -> None:
        world, vigil = self.world, self.world.resource(Vigil)
        x, y = world_position(world, vigil.witch)
        with world.columns(Pickup, Transform, read=Transform) as (pickup, at):
            distances = np.hypot(at.x - x, at.y - y)
            pickup.pulled |= distances < PULL_RANGE * (2 + vigil.rank("magnet")) / 2
            entities = world.entities(Pickup, Transform)
            pulled, taken = entities[pickup.pulled], entities[distances < GRASP]
        if len(pulled):
            seek(world, pulled, (x, y), PULL_SPEED, max_change=2400 * dt)
        for entity in taken.tolist():
            self.take(vigil, entity)
            world.despawn(entity)

    def take(self, vigil: Vigil, entity: int) -> None:
        world = self.world
        if gem := world.try_get(entity, Gem):
            vigil.experience += gem.worth
            world.emit(PlaySound("sounds/gem.wav", pitch=0.8 + vigil.experience % 12 / 24))
            return
        world.emit(PlaySound("sounds/pickup.wav"))
        if world.try_get(entity, Heart):
            health = world.get(vigil.witch, Health)
            health.current = min(health.current + HEALING, health.maximum)
        else:
            with world.columns(Pickup, Gem, read=Gem) as (pickup, _):
                pickup.pulled = True
