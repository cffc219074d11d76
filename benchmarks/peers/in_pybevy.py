"""PyBevy's side of moving entities, through a `View`, which it runs as bytecode on every core."""

from dataclasses import dataclass

from pybevy.decorators import component
from pybevy.prelude import App, Commands, Component, Mut, Query, Startup, Update, View

from benchmarks.trial import DT, Numbers, Trial


@component
@dataclass
class Position(Component):
    x: float
    y: float
    number: int


@component
@dataclass
class Velocity(Component):
    x: float
    y: float


def move(movers: Numbers, victims: list[list[int]]) -> Trial:
    def spawn(commands: Commands) -> None:
        for number, (x, y, vx, vy) in enumerate(movers):
            commands.spawn(Position(x, y, number), Velocity(vx, vy))

    def advance(view: View[tuple[Mut[Position], Velocity]]) -> None:
        place, velocity = view.column_mut(Position), view.column(Velocity)
        place.x += velocity.x * DT
        place.y += velocity.y * DT

    def outcome() -> Numbers:
        found = {}

        def read(query: Query[Position]) -> None:
            found.update({place.number: [place.x, place.y] for place in query})

        app.world(lambda world: world.run_system_once(read))
        return [found[number] for number in sorted(found)]

    app = App().add_systems(Startup, spawn).add_systems(Update, advance)
    app.initialize()
    return Trial(app.update, outcome)
