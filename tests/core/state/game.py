"""A small game that uses every kind of state."""

from dataclasses import dataclass, field
from enum import Enum

from ecs_engine import Phase, System, component
from ecs_engine.components import (
    AABB,
    Animator,
    Body,
    Gravity,
    Parent,
    Sphere,
    Sprite,
    Timer,
    Transform,
    Velocity,
)
from ecs_engine.events import Collision, MarkerTriggered, SensorEntered, SensorExited, TimerFired
from ecs_engine.systems import standard_systems
from ecs_engine.testing import Sandbox


class Flavour(Enum):
    SWEET = "sweet"
    SOUR = "sour"


@dataclass
class Bag:
    items: list[str] = field(default_factory=list)
    flavour: Flavour = Flavour.SWEET


@component
class Bumps:
    count: int = 0
    against: set[int] = field(default_factory=set)


@dataclass
class Score:
    points: int = 0


class Rules(System):
    """It runs before the systems whose events it reads, so those events are state too."""

    phase = Phase.INPUT

    def process(self, dt):
        world = self.world
        for _ in world.events(TimerFired):
            drop(world)
        for event in world.events(Collision):
            if bumps := world.try_get(event.entity, Bumps):
                bumps.count += 1
                bumps.against.add(event.other)
                if bumps.count > 12:
                    world.despawn(event.entity)
        for event in world.events(MarkerTriggered):
            if bag := world.try_get(event.entity, Bag):
                bag.items.append(event.name)
        world.resource(Score).points += len(world.events(SensorEntered)) + 100 * len(
            world.events(SensorExited)
        )


def drop(world):
    x, speed = world.random.uniform(-20, 20, 2)
    parts = Sprite("bug"), Animator("crawl", 1 + speed / 40), Bag(), Bumps()
    bug = world.spawn(Transform(x, 50), Velocity(speed), Gravity(), AABB(8, 8), Body(), *parts)
    world.spawn(Transform(y=4), Parent(bug))


def empty(seed=0):
    world = Sandbox([Rules(), *standard_systems()], seed=seed)
    crawl = {"frames": [0, 1, 2], "fps": 20, "triggers": [{"name": "step", "frame": 1}]}
    world.add_sheet("bug", 3, clips={"crawl": crawl})
    return world


def start(seed=0):
    world = empty(seed)
    world.spawn(Transform(0, -8), AABB(400, 16))
    world.spawn(Transform(0, 25), Sphere(12, sensor=True))
    world.spawn(Timer(0.07))
    return world


def hashes(world, steps):
    return [(world.step(), world.state_hash())[1] for _ in range(steps)]
