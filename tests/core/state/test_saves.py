import errno
import importlib
import os
import pkgutil
import random
import subprocess
import sys
from collections import Counter, defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field, make_dataclass
from enum import Flag
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pygame
import pytest

import ecs_engine
from ecs_engine import DrawPass, SaveError, System, World, component, register
from ecs_engine.components import Block, Body, Transform
from ecs_engine.core.container import read_document, write_document
from ecs_engine.core.registry import engine_classes, saved_name
from ecs_engine.events import Collision, Hit, Side
from ecs_engine.systems import standard_systems
from tests.core.state import game
from tests.core.state.game import Bag, Flavour


@pytest.fixture
def path(tmp_path):
    return tmp_path / "slot.save"


def save(path, *components):
    world = World()
    world.spawn(*components)
    world.save(path)


def load(path, kind):
    world = World()
    world.load(path)
    return world.get(1, kind)


def edit(path, change):
    _, payload = read_document(path, "save", 1)
    change(payload)
    write_document(path, "save", 1, payload)


@pytest.mark.parametrize("steps", [0, 22, 47])
def test_a_loaded_game_plays_on_exactly_as_the_saved_one(path, steps):
    with game.start() as world, game.start(seed=9) as other:
        world.run(steps)
        other.run(30)
        world.save(path)
        other.load(path)
        assert other.state_hash() == world.state_hash()
        assert game.hashes(other, 40) == game.hashes(world, 40)


class Spot(NamedTuple):
    x: int
    y: int


@dataclass
class Box:
    held: object = None


class Player:
    pass


@pytest.mark.parametrize(
    "value",
    [
        *(None, True, -(2**70), inf, "é✓", b"\0", (1, [2.0, {3}]), frozenset("ab"), {(1, 2): {"k": None}}),
        *(deque([1], 3), Counter("aab"), defaultdict(list, a=[1]), Path("a/b"), Flavour.SOUR, Spot(1, 2)),
        *(Bag(["key"]), Transform(1, 2), pygame.Vector2(1.5, 2), pygame.Rect(1, 2, 3, 4)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_come_back_with_their_types(path, value):
    save(path, Box(value), Player())
    held = load(path, Box).held
    assert held == value and type(held) is type(value)
    assert isinstance(load(path, Player), Player)


def test_an_array_comes_back_writable(path):
    save(path, Box(np.eye(2, dtype=np.uint8)))
    held = load(path, Box).held
    assert held.tolist() == [[1, 0], [0, 1]] and held.dtype == np.uint8 and held.flags.writeable


def test_what_cannot_be_saved_is_named_and_the_old_save_stays(path):
    save(path, Box(1))
    with pytest.raises(SaveError, match=r"slot\.save was not written: in the Box of entity 1, a function"):
        save(path, Box(lambda: None))
    assert load(path, Box) == Box(1)


@pytest.fixture(params=["dataclass", "component"])
def define(request):
    """Defines this test's class Stats again, as a new version of a game would."""

    def define(name="Stats", **defaults):
        body = {"__annotations__": dict.fromkeys(defaults, int), "__module__": request.node.name, **defaults}
        return register((component if request.param == "component" else dataclass)(type(name, (), body)))

    return define


def test_a_new_field_takes_its_default(path, define):
    save(path, define(health=0)(health=7))
    stats = define(armour=3, health=0)
    assert load(path, stats) == stats(3, 7)


def test_a_removed_field_is_not_dropped_in_silence(path, define):
    save(path, define(hp=0)(hp=7))
    with pytest.raises(SaveError, match=r"slot\.save .*Stats\.hp.*migrate"):
        load(path, define(health=0))


def test_a_migration_runs_for_older_versions_only(path, define):
    save(path, define(hp=0)(hp=7))
    stats = register(
        define(health=0), version=2, migrate=lambda fields, version: {"health": fields["hp"] * 10}
    )
    save(path, load(path, stats))
    assert load(path, stats) == stats(70)
    with pytest.raises(SaveError, match="Stats is version 2"):
        load(path, define(health=0))


@pytest.mark.parametrize("saved_as", ["__main__:Pouch", "old.module:Wallet"])
def test_a_class_may_move_or_be_renamed(path, saved_as):
    pouch = register(make_dataclass("Pouch", [("coins", int, field(default=0))]), formerly="Wallet")
    save(path, pouch(5))
    edit(path, lambda payload: payload["components"][0]["instances"][0][1].__setitem__(0, saved_as))
    assert load(path, pouch).coins == 5


def test_a_class_that_is_not_registered_is_neither_imported_nor_made(path):
    save(path, Box())
    edit(path, lambda payload: payload["components"][0]["instances"][0][1].__setitem__(0, "wave:Wave_read"))
    with pytest.raises(SaveError, match=r"slot\.save .*Wave_read .*not registered"):
        World().load(path)


def test_a_cut_or_corrupt_file_is_named_and_leaves_the_world_as_it_was(path):
    with game.start() as world:
        world.run(20)
        world.save(path)
        world.run(5)
        data, before, chance = path.read_bytes(), world.state_hash(), random.Random(0)
        for at in [*range(110), *chance.sample(range(len(data)), 40)]:
            for damaged in (data[:at], data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]):
                path.write_bytes(damaged)
                with pytest.raises(SaveError, match=r"slot\.save"):
                    world.load(path)
        assert world.state_hash() == before


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "could not be read"),
        (lambda path: write_document(path, "save", 2, {}), "version 2 save, newer"),
        (lambda path: write_document(path, "replay", 1, {}), "is a replay, not a save"),
        (lambda path: World(dimensions=3).save(path), "3D world"),
        (lambda path: edit(path, lambda payload: payload.update(next_id=1)), "damaged"),
        (lambda path: edit(path, lambda payload: payload.pop("time")), "time"),
    ],
)
def test_a_file_that_does_not_fit_says_why(path, spoil, message):
    save(path, Transform())
    spoil(path)
    with pytest.raises(SaveError, match=rf"slot\.save.*{message}"):
        World().load(path)


def test_a_full_disk_leaves_the_previous_save_and_no_litter(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save(path, Transform(x=1))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SaveError, match=r"slot\.save could not be written: No space"):
        save(path, Transform(x=2))
    assert load(path, Transform).x == 1 and list(path.parent.iterdir()) == [path]


STALLS_MID_WRITE = """
import io, sys, time
from ecs_engine import World
from ecs_engine.components import Transform
from ecs_engine.core import atomic

class Slow(io.FileIO):
    def write(self, data):
        super().write(data[: len(data) // 2])
        print("half", flush=True)
        time.sleep(60)

atomic.open = Slow
world = World()
world.spawn(Transform(x=2))
world.save(sys.argv[1])
"""


def test_a_kill_in_the_middle_of_a_write_leaves_the_previous_save(path):
    save(path, Transform(x=1))
    with subprocess.Popen([sys.executable, "-c", STALLS_MID_WRITE, path], stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline().strip() == b"half"
        writer.kill()
    assert load(path, Transform).x == 1


class Ways(Flag):
    UP = 1
    DOWN = 2


@pytest.mark.parametrize("ways", [Ways(0), Ways.UP, Ways.UP | Ways.DOWN, ~DrawPass.HUD])
def test_any_combination_of_flags_comes_back(path, ways):
    kind = make_dataclass("Door", ["ways"])
    save(path, kind(ways))
    world = World()
    world.load(path)
    assert world.get(1, kind).ways == ways


def test_no_two_of_the_engines_classes_have_one_saved_name():
    for module in pkgutil.walk_packages(ecs_engine.__path__, "ecs_engine."):
        if module.name.split(".")[1] not in ("cli", "packaging") and not module.name.endswith("__main__"):
            with suppress(ImportError, AttributeError):  # PyOpenGL, on a machine with no OpenGL.
                importlib.import_module(module.name)
    names = Counter(map(saved_name, engine_classes()))
    assert [name for name, count in names.items() if count > 1] == []


def test_a_program_that_imports_only_world_loads_built_in_components_and_events(path):
    world = World(standard_systems())
    world.spawn(Transform(), Block("crate.png", 1, 2, 3))
    world.emit(Collision(1, 1, Side.TOP, (0, 1)))
    world.emit(Hit(1, 1, 5))
    world.step()
    world.save(path)
    script = """
import sys
from ecs_engine import World
world = World()
world.load(sys.argv[1])
from ecs_engine.events import Collision, Hit
print(world.state_hash(), world.events(Collision)[0].side.name, world.events(Hit)[0].damage)
"""
    printed = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True)
    assert printed.stdout.split() == [world.state_hash(), "TOP", "5"]


def test_the_version_1_save_still_opens():
    """It is `game.start()` after 40 steps. Never write it again: players have such files."""
    with game.empty() as world:
        world.load(Path(__file__).parents[2] / "fixtures" / "version_1.save")
        assert (world.steps, len(world), world.resource(game.Score).points) == (40, 19, 405)
        assert (world.get(6, Bag), world.get(6, game.Bumps)) == (Bag(["step", "step"]), game.Bumps(12, {1}))
        assert (world.get(6, Transform).x, world.get(6, Transform).y) == (-28.35282124162931, 4)
        assert [event.entity for event in world.events(Collision)] == [6, 8, 10, 12]
        world.step()
        assert not world.alive(6) and not world.alive(7) and world.get(12, Body).grounded


@dataclass
class Rang:
    pass


class Bell(System):
    def process(self, dt):
        if self.world.steps == 0:
            self.world.emit(Rang())


class Ear(System):
    def process(self, dt):
        self.heard = len(self.world.events(Rang))


class Newcomer(System):
    def process(self, dt):
        pass


@pytest.mark.parametrize("listed", [True, False])
def test_a_saved_event_reaches_those_yet_to_see_it_though_systems_were_added(path, monkeypatch, listed):
    world = World([Ear(), Bell(), Ear()])
    world.step()
    world.save(path)
    if not listed:
        monkeypatch.setattr("ecs_engine.core.state.saves.LATER_SYSTEMS", {"Newcomer"})
        payload = read_document(path, "save", 1)[1]
        del payload["systems"]
        write_document(path, "save", 1, payload)
    world = World([Newcomer(), Newcomer(), early := Ear(), Bell(), late := Ear()])
    world.load(path)
    world.step()
    assert (early.heard, late.heard) == (1, 0)


def test_a_saved_event_is_not_seen_twice_after_systems_were_dropped(path):
    world = World([Newcomer(), Newcomer(), Bell(), Ear()])
    world.step()
    world.save(path)
    world = World([Bell(), late := Ear()])
    world.load(path)
    world.step()
    assert late.heard == 0
