"""Moving entities, with and without spawning: the engine's storage against esper's dataclass loop."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle

import esper
import numpy as np

from benchmarks.race import Race
from benchmarks.trial import DT, Numbers, Scene, Trial
from benchmarks.workers import Side
from ecs_engine import System, World
from ecs_engine.components import Transform, Velocity

TURNOVER = 200
"""One entity in this many is replaced in each step of the churn."""


@dataclass(slots=True)
class Position:
    x: float
    y: float


@dataclass(slots=True)
class Speed:
    x: float
    y: float


def describe(count: int, *, churn: bool = False) -> Scene:
    """Movers as x, y and velocity, and for each step the ones that are despawned and start afresh."""
    random = np.random.default_rng(0)
    movers = random.uniform((0, 0, -100, -100), (1000, 1000, 100, 100), (count, 4))
    replaced = max(count // TURNOVER, 1) if churn else 0
    victims = [random.choice(count, replaced, replace=False).tolist() for _ in range(500)]
    return {"movers": movers.tolist(), "victims": victims}


def describe_turnover(count: int) -> Scene:
    """Every mover is replaced in every step."""
    return describe(count) | {"victims": [list(range(count))]}


def check_turnover(scene: Scene, steps: int, outcome: tuple[int, Numbers]) -> None:
    newest, positions = outcome
    assert newest == len(positions) * (steps + 1)
    np.testing.assert_equal(positions, np.array(scene["movers"])[:, :2])


def check(scene: Scene, steps: int, positions: Numbers, tolerance: float = 1e-6) -> None:
    """A peer that keeps 32-bit floats needs a wider tolerance."""
    movers, victims = np.array(scene["movers"]), scene["victims"]
    ages = np.full(len(movers), steps)
    for step in range(steps):
        ages[victims[step % len(victims)]] = steps - step
    np.testing.assert_allclose(positions, movers[:, :2] + movers[:, 2:] * ages[:, None] * DT, atol=tolerance)


class MoveColumns(System):
    def process(self, dt: float) -> None:
        with self.world.columns(Transform, Velocity) as (t, v):
            t.x += v.x * dt
            t.y += v.y * dt


class MoveObjects(System):
    def process(self, dt: float) -> None:
        for _, (place, velocity) in self.world.query(Transform, Velocity):
            place.x += velocity.x * dt
            place.y += velocity.y * dt


class MoveDataclasses(esper.Processor):
    def process(self, dt: float) -> None:
        for _, (place, speed) in esper.get_components(Position, Speed):
            place.x += speed.x * dt
            place.y += speed.y * dt


def with_columns(movers: Numbers, victims: list[list[int]]) -> Trial:
    return _engine(World([MoveColumns()]), movers, victims)


def with_objects(movers: Numbers, victims: list[list[int]]) -> Trial:
    return _engine(World([MoveObjects()]), movers, victims)


def spawning(movers: Numbers, victims: list[list[int]]) -> Trial:
    world = World()
    trial = _engine(world, movers, victims)
    return trial._replace(outcome=lambda: (int(world.entities(Transform)[-1]), trial.outcome()))


def spawning_in_esper(movers: Numbers, victims: list[list[int]]) -> Trial:
    trial = _esper(movers, victims)
    return trial._replace(outcome=lambda: (max(esper.get_entities()), trial.outcome()))


def after_unrelated_spawns(movers: Numbers, victims: list[list[int]]) -> Trial:
    """Each loop follows the coming and going of an entity that shares only its Transform with the movers."""
    world = World([MoveObjects()])
    return _engine(world, movers, victims)._replace(before=lambda: world.despawn(world.spawn(Transform())))


def _engine(world: World, movers: Numbers, victims: list[list[int]]) -> Trial:
    return _trial(
        movers,
        victims,
        spawn=lambda x, y, vx, vy: world.spawn(Transform(x, y), Velocity(vx, vy)),
        despawn=world.despawn,
        advance=world.step,
        place_of=lambda entity: world.get(entity, Transform),
    )


def with_esper(movers: Numbers, victims: list[list[int]]) -> Trial:
    esper.add_processor(MoveDataclasses())
    return _esper(movers, victims)


def _esper(movers: Numbers, victims: list[list[int]]) -> Trial:
    return _trial(
        movers,
        victims,
        spawn=lambda x, y, vx, vy: esper.create_entity(Position(x, y), Speed(vx, vy)),
        despawn=esper.delete_entity,
        advance=esper.process,
        place_of=lambda entity: esper.component_for_entity(entity, Position),
    )


def _trial(
    movers: Numbers,
    victims: list[list[int]],
    *,
    spawn: Callable[[float, float, float, float], int],
    despawn: Callable[[int], None],
    advance: Callable[[float], None],
    place_of: Callable[[int], Transform | Position],
) -> Trial:
    entities, turns = [spawn(*mover) for mover in movers], cycle(victims)

    def step() -> None:
        for index in next(turns):
            despawn(entities[index])
            entities[index] = spawn(*movers[index])
        advance(DT)

    return Trial(step, lambda: [[place.x, place.y] for place in map(place_of, entities)])


MOVE = Race(
    name="move",
    title="Move {} entities through `columns`",
    size=100_000,
    describe=describe,
    engine=with_columns,
    peer_name="esper",
    peer=Side(with_esper),
    check=check,
    must=73,
    goal=100,
    samples=500,
)
MOVE_PYBEVY = replace(
    MOVE,
    name="move-pybevy",
    peer_name="PyBevy",
    peer=Side("benchmarks.peers.in_pybevy:move", "pybevy"),
    must=None,
    goal=None,
)
MOVE_XECS = replace(
    MOVE_PYBEVY,
    name="move-xecs",
    peer_name="xecs",
    peer=Side("benchmarks.peers.in_xecs:move", "xecs"),
    peer_work=replace(MOVE, check=partial(check, tolerance=0.05)),
    samples=200,
)
CHURN = replace(
    MOVE,
    name="churn",
    title="{} moving, with 100 spawns and 100 despawns a step",
    size=20_000,
    describe=partial(describe, churn=True),
    must=5,
    goal=20,
)
QUERY = replace(
    MOVE,
    name="query",
    title="A per-object `query` loop over {}",
    size=10_000,
    engine=with_objects,
    must=1 / 2.2,
    goal=1 / 2,
)
SPAWN = replace(
    MOVE,
    name="spawn",
    title="Despawn and spawn {} entities, one at a time",
    size=1000,
    describe=describe_turnover,
    engine=spawning,
    peer=Side(spawning_in_esper),
    check=check_turnover,
    must=1 / 2.5,
    goal=None,
)
QUERY_AFTER_SPAWN = replace(
    QUERY,
    name="query-after-spawn",
    title="The same loop over {}, after an unrelated spawn",
    engine=after_unrelated_spawns,
    peer_name="the plain loop",
    peer=Side(with_objects),
    must=1 / 1.3,
    goal=None,
)
