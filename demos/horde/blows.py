"""What follows a blow: a flash and a number, and then bones and loot."""

import numpy as np

from ecs_engine import System, component
from ecs_engine.components import Health, Lifetime, ParticleEffect, Sprite, Text, Transform, Velocity
from ecs_engine.demos.horde.graveyard import NUMBERS, SPELLS
from ecs_engine.demos.horde.king import King
from ecs_engine.demos.horde.loot import drop_loot
from ecs_engine.demos.horde.monsters import Monster
from ecs_engine.demos.horde.witch import Vigil, flinch
from ecs_engine.demos.screens import GOLD, INK, PAPER
from ecs_engine.events import Hit, PlaySound
from ecs_engine.systems import burst
from ecs_engine.tables import Array

MOST_NUMBERS, HEAVY_BLOW = 16, 30
CRUMBLE_STEPS = 6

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
class Number:
    """Tells the damage of one blow."""


class BlowSystem(System):
    """Answers all of a step's hits at once, as arrays."""

    def process(self, dt: float) -> None:
        world, hits = self.world, self.world.event_columns(Hit)
        if world.resource(Vigil).witch in hits.target:
            flinch(world)
        rows = world.table(Monster).find(hits.target)
        if (struck := rows >= 0).any():
            rows = rows[struck]
            # The King is hit all the time, and would be a white shape.
            world.table(Sprite).write(rows)["flash"][rows] = np.where(world.table(King).has(rows), 0.25, 0.9)
            if world.random.integers(MOST_NUMBERS) >= len(world.table(Number)):
                self.show_number(hits.damage[struck], hits.position[struck])

    def show_number(self, damages: Array, places: Array) -> None:
        """A screen full of numbers would hide the game, so only the heaviest blow gets one."""
        damage, (x, y, _) = damages.max(), places[damages.argmax()]
        words = Text(
            f"{damage:.0f}", color=GOLD if damage >= HEAVY_BLOW else PAPER, outline=INK, layer=NUMBERS
        )
        self.world.spawn(Transform(x, y + 8), Velocity(y=24), words, Lifetime(0.6), Number())


class CrumbleSystem(System):
    """Clears away the slain every few steps. Their last flash is seen, and one call serves many."""

    def process(self, dt: float) -> None:
        world, vigil = self.world, self.world.resource(Vigil)
        if world.steps % CRUMBLE_STEPS != CRUMBLE_STEPS // 2:
            return
        rows, at = world.select(Monster, without=King).rows, world.table(Transform)
        slain = rows[world.table(Health)["current"][rows] <= 0]
        if len(slain):
            places, worth = np.array([at["x"][slain], at["y"][slain]]), world.table(Monster)["worth"][slain]
            world.despawn_many(world.row_entities[slain])
            vigil.kills += 0 if vigil.over else len(slain)
            drop_loot(world, places, worth)
            burst(world, BONES, 5, places.T)
            world.emit(PlaySound("sounds/crunch.wav", vary_pitch=0.25, position=tuple(places[:, 0])))
