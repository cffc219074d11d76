"""Plays by input alone. It looks a little way ahead in each direction, and takes the best."""

import numpy as np

from ecs_engine import World
from ecs_engine.components import Button, Focus, Sphere, Transform
from ecs_engine.demos.horde.graveyard import HEIGHT, WALLS, WIDTH, headings
from ecs_engine.demos.horde.king import Curse
from ecs_engine.demos.horde.loot import Pickup
from ecs_engine.demos.horde.monsters import Monster
from ecs_engine.demos.horde.witch import Vigil
from ecs_engine.systems import nearest, shape_cast_many, world_position
from ecs_engine.tables import Array

WAYS = headings(np.arange(16) * 22.5).T
TASTE = "sparks", "bell", "wisps", "storm", "might", "stars", "haste", "heart", "magnet", "boots"


def bot(world: World) -> None:
    if world.steps % 6:
        return
    if vigil := world.try_resource(Vigil):
        steer(world, vigil.witch)
    elif cards := {card.name: entity for entity, (card,) in world.query(Button)}:
        wanted = cards[min(cards, key=TASTE.index)]
        world.input.set_axis("move_x", 0)
        world.input.set_axis("move_y", 0)
        world.input.tap("confirm" if world.resource(Focus).entity == wanted else "right")


def closeness(world: World, kind: type, points: Array, reach: float) -> Array:
    """For each point, a sum over all of a kind that counts the near far more than the distant."""
    with world.columns(Transform, kind, read=(Transform, kind)) as (at, _):
        squares = (at.x - points[:, :1]) ** 2 + (at.y - points[:, 1:]) ** 2
    return np.asarray((1 / (1 + squares / reach**2) ** 3).sum(axis=1))


def steer(world: World, witch: int) -> None:
    here = np.array(world_position(world, witch))
    ahead = here + 16 * WAYS
    danger = closeness(world, Monster, ahead, 26) + 2 * closeness(world, Curse, ahead, 26)
    gain = np.log(closeness(world, Pickup, ahead, 50) + 1e-9) / 12
    strayed = np.hypot(*(ahead - (WIDTH / 2, HEIGHT / 2)).T) ** 2 / 250_000
    blocked = shape_cast_many(world, Sphere(4, mask=WALLS), here, ahead, ignore=[witch]).fraction < 0.7
    x, y = WAYS[np.argmax(gain - danger - strayed - 9 * blocked)]
    world.input.set_axis("move_x", x)
    world.input.set_axis("move_y", y)
    if nearest(world, witch, Monster, radius=14):
        world.input.tap("dash")
