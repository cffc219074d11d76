import os
import subprocess
import sys
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import esper
import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecs_engine import World, component
from ecs_engine.components import Sprite, Transform
from tests.core.state import game
from tests.core.state.game import Bag, Bumps, Score
from tests.core.test_world import Calls


@settings(max_examples=12)
@given(st.integers(0, 99), st.integers(0, 60), st.integers(1, 40), st.randoms(use_true_random=False))
def test_restoring_and_running_again_equals_the_first_run(seed, before, after, random):
    with game.start(seed) as world:
        world.run(before)
        snapshot, then = world.snapshot(), world.state_hash()
        first = game.hashes(world, after)
        for _ in range(2):
            for entity in world.entities(Transform).tolist():
                random.choice([world.despawn, lambda _: game.drop(world), id])(entity)
            world.run(3)
            world.restore(snapshot)
            assert world.state_hash() == then
            assert game.hashes(world, after) == first
    with game.empty() as other:
        other.restore(snapshot)
        assert game.hashes(other, after) == first


def test_the_test_game_uses_all_its_state():
    with game.start() as world:
        world.run(60)
        bags = [bag.items for _, (bag, bumps) in world.query(Bag, Bumps) if bumps.count]
        assert world.resource(Score).points > 100 and all(bags) and bags and not world.alive(4)


def test_handles_and_ids_come_back():
    world, place, bag = World(), Transform(x=1), Bag(["key"])
    entity = world.spawn(place, bag)
    snapshot = world.snapshot()
    bag.items.append("coin")
    world.despawn(entity)
    later = world.get(world.spawn(Transform(x=2)), Transform)
    world.restore(snapshot)
    assert world.get(entity, Transform) is place and esper.component_for_entity(entity, Bag) is bag
    assert (bag.items, later.x, world.spawn()) == (["key"], 2, 2)


@dataclass(slots=True)
class Slotted:
    trail: deque = field(default_factory=deque)
    aim: pygame.Vector2 = field(default_factory=pygame.Vector2)


class Ordinary:
    def __init__(self, world, friend):
        self.world, self.friend, self.grid = world, friend, np.zeros(2)
        self.nested = {"a": ([1], Bag())}
        self.same = self.nested["a"][0]


@dataclass(frozen=True)
class Frozen:
    names: list[str]


class Inventory(list):
    pass


def test_classes_of_every_shape_are_restored_and_references_are_kept():
    world, friend = World(), Bag()
    parts = slotted, ordinary, inventory, rect = (
        Slotted(),
        Ordinary(world, friend),
        Inventory([1]),
        pygame.Rect(),
    )
    entity = world.spawn(friend, Frozen([]), *parts)
    snapshot, before = world.snapshot(), world.state_hash()
    changes = [
        lambda: slotted.trail.append(1),
        lambda: slotted.aim.update(3, 4),
        lambda: ordinary.grid.fill(1),
        lambda: ordinary.nested["a"][1].items.append("x"),
        lambda: setattr(ordinary, "extra", 1),
        lambda: inventory.append(2),
        lambda: world.get(entity, Frozen).names.append("x"),
        lambda: rect.move_ip(1, 1),
    ]
    for change in changes:
        change()
        assert world.state_hash() != before
        world.restore(snapshot)
        assert world.state_hash() == before
    assert ordinary.world is world and ordinary.friend is friend and ordinary.same is ordinary.nested["a"][0]


def test_a_resource_and_the_random_state_first_used_after_the_snapshot_go_back_too():
    world = World(seed=5)
    snapshot = world.snapshot()
    score, roll = world.resource(Score), world.random.random()
    score.points = 3
    world.restore(snapshot)
    assert (score.points, world.random.random()) == (0, roll)


def test_a_restore_during_a_step_waits_for_its_end():
    world = World()
    snapshot = world.snapshot()
    world.add_system(Calls(lambda world: (world.restore(snapshot), world.spawn())))
    world.step()
    assert (len(world), world.steps) == (0, 0)


@pytest.mark.parametrize(
    "change",
    [
        lambda world: setattr(world.get(1, Transform), "y", 1e-300),
        lambda world: setattr(world.get(1, Sprite), "sheet", "b.png"),
        lambda world: world.get(1, Bumps).against.add(1),
        lambda world: world.remove(1, Transform),
        lambda world: world.despawn(world.spawn()),
        lambda world: world.random.random(),
        lambda world: world.add_resource(Score(1)),
        lambda world: world.step(),
    ],
)
def test_any_change_changes_the_hash(change):
    world = World()
    world.spawn(Transform(), Sprite("a.png"), Bumps())
    before = world.state_hash()
    list(world.query(Bag)), world.resource(Score), world.snapshot()
    assert world.state_hash() == before
    change(world)
    assert world.state_hash() != before


def test_the_hash_is_the_same_in_other_processes_with_other_hash_seeds():
    program = "from tests.core.state import game; print(game.hashes(game.start(), 60)[-1])"
    with game.start() as world:
        expected = game.hashes(world, 60)[-1]
    for seed in ("1", "2"):
        environment, root = os.environ | {"PYTHONHASHSEED": seed}, Path(__file__).parents[3]
        output = subprocess.check_output(
            [sys.executable, "-c", program], env=environment, cwd=root, text=True
        )
        assert output.strip() == expected


def test_what_can_change_inside_named_tuples_and_frozen_dataclasses_is_restored():
    class Route(NamedTuple):
        stops: list
        costs: np.ndarray

    @dataclass(frozen=True)
    class Pocket:
        items: list | None

    world, other = World(), World()
    entity = world.spawn(Route([1], np.zeros(1)), Pocket([]))
    snapshot, before = world.snapshot(), world.state_hash()
    route = world.get(entity, Route)
    route.stops.append(2)
    route.costs[0] = 5
    world.get(entity, Pocket).items.append("key")
    other.restore(snapshot)
    assert (other.state_hash(), route.stops) == (before, [1, 2])
    world.restore(snapshot)
    assert world.state_hash() == before


@pytest.mark.parametrize("make", [component, dataclass])
@pytest.mark.parametrize("held", [2.0, [2.0]], ids=["flat", "nested"])
@pytest.mark.parametrize("kind, default, other", [(str, "", "a"), (tuple, (), (1,)), (int, 0, 1)])
@pytest.mark.parametrize("put", [World.spawn, World.add_resource])
def test_a_new_field_changes_the_hash_only_once_it_leaves_its_default(make, held, kind, default, other, put):
    def hash_of(*values, **extra):
        body = {"__annotations__": {"a": object, **dict.fromkeys(extra, kind)}, "a": 1.0, **extra}
        world = World()
        put(world, make(type("Thing", (), body))(*values))
        return world.state_hash()

    assert hash_of(held) == hash_of(held, b=default) != hash_of(held, other, b=default)
