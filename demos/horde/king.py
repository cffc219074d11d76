"""The Pumpkin King, who comes at the end of the night and throws rings of curses."""

import numpy as np

from ecs_engine import System, World, component
from ecs_engine.components import (
    Animator,
    Health,
    HitSphere,
    Lifetime,
    Sprite,
    Transform,
    Tween,
    Velocity,
)
from ecs_engine.demos.horde.graveyard import SPELLS, headings
from ecs_engine.demos.horde.monsters import Kind, Monster, places_around, spawn_monsters
from ecs_engine.demos.horde.waves import announce
from ecs_engine.demos.horde.witch import Vigil, shake
from ecs_engine.events import PlaySound
from ecs_engine.systems import world_position

KING = Kind("king", health=9000, speed=34, bite=30, worth=0, radius=18, flies=True, glow=(170, 255, 110))
KING_COMES = 240
WIND_UP, CURSE_SPEED = 0.6, 62


@component
class King:
    wait: float = 3
    """Seconds to his next ring."""


@component
class Curse:
    """One of the King's shots."""


def spawn_king(world: World) -> None:
    places = places_around(world, world_position(world, world.resource(Vigil).witch), 20, distance=190)
    [king] = spawn_monsters(world, KING, places[:, :1])
    world.add(king, King())
    world.add(king, Tween("Sprite.alpha", 1, 1, start=0))
    world.emit(PlaySound("sounds/roar.wav"))
    shake(world, 9)
    announce(world, "Their king has come")


def throw_curses(world: World, king: int, count: int) -> None:
    flight = Velocity(*CURSE_SPEED * headings(np.arange(count) * 360 / count + world.random.uniform(0, 360)))
    looks = Sprite("horde/curse.sheet.toml", layer=SPELLS), Animator("fly")
    harm = HitSphere(3, 14, owner=king, pierce=0), Curse(), Lifetime(5)
    world.spawn_many(count, Transform(*world_position(world, king)), flight, *looks, *harm)
    world.emit(PlaySound("sounds/roar.wav", pitch=1.8, volume=0.6))


class KingSystem(System):
    """He stops and swells before each ring. The more he is hurt, the more he throws."""

    def process(self, dt: float) -> None:
        world, vigil = self.world, self.world.resource(Vigil)
        if vigil.time >= KING_COMES and not (len(world.table(King)) or vigil.over):
            spawn_king(world)
        for entity, (king, monster, health, place) in world.query(King, Monster, Health, Transform):
            king.wait -= dt
            monster.speed = KING.speed if king.wait > WIND_UP else 0
            place.scale_x = place.scale_y = 1 + 0.25 * max(1 - king.wait / WIND_UP, 0)
            if king.wait <= 0:
                rage = 1 - health.current / health.maximum
                king.wait = 3.2 - 1.4 * rage
                throw_curses(world, entity, 12 + int(12 * rage))
