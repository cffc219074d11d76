"""Plays by the mouse alone."""

from ecs_engine import World
from ecs_engine.components import Gesture, WalkTo
from ecs_engine.demos.planet.game import Cast, Supply
from ecs_engine.demos.planet.gardener import Gardener
from ecs_engine.systems import to_world, world_to_screen


def click(world: World, entity: int, height: float = 0) -> None:
    """Click a thing or, if it is below the screen, the edge of the screen nearest to it."""
    x, y = world_to_screen(world, to_world(world, entity, (0, height)))
    world.input.move_mouse(x, max(y, 0))
    world.input.tap("mouse:left")


def bot(world: World) -> None:
    """Whenever the gardener is idle, click the next supply, or the rocket with one in hand."""
    cast, left = world.resource(Cast), world.entities(Supply).tolist()
    if left and not world.try_get(cast.gardener, WalkTo) and not world.try_get(cast.gardener, Gesture):
        if world.get(cast.gardener, Gardener).carrying:
            click(world, cast.rocket, 15)
        else:
            click(world, left[0])
