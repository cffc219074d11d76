"""xecs's side of moving entities."""

import numpy as np
import xecs as xx

from benchmarks.trial import DT, Numbers, Trial


class Position(xx.Component):
    value: xx.Vec2


class Velocity(xx.Component):
    value: xx.Vec2


def move(movers: Numbers, victims: list[list[int]]) -> Trial:
    x, y, vx, vy = np.array(movers, np.float32).T.copy()

    def spawn(commands: xx.Commands, world: xx.World) -> None:
        places, speeds = commands.spawn((Position, Velocity), len(movers))
        world.get_view(Position, places).value.fill(np.array([x, y]))
        world.get_view(Velocity, speeds).value.fill(np.array([vx, vy]))

    def advance(world: xx.World) -> None:
        """A `Query` is worked out afresh in every step, which takes ten times as long as the move."""
        place, velocity = world.get_view(Position), world.get_view(Velocity)
        place.value.x += velocity.value.x * DT
        place.value.y += velocity.value.y * DT

    app, step = xx.SimulationApp(), xx.Duration.from_nanos(round(DT * 1e9))
    app.add_pool(Position.create_pool(len(movers)))
    app.add_pool(Velocity.create_pool(len(movers)))
    app.add_startup_system(spawn)
    app.add_system(advance)
    return Trial(lambda: app.update(step), lambda: app.world.get_view(Position).value.numpy().T.tolist())
