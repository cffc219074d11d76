"""Saving a source file changes the running game."""

import ast
import os
import sys
from importlib import import_module, invalidate_caches
from itertools import count
from textwrap import dedent

import pygame
import pytest

from ecs_engine import World
from ecs_engine.app.reloading.sources import Sources
from ecs_engine.components import Text, Transform

IMPORTS = """\
from dataclasses import dataclass, field
from enum import Enum
from ecs_engine import System, World, component
from ecs_engine.components import Transform
from ecs_engine.tables import Name, Owner
"""


class Project:
    """A folder of modules that a test saves as an editor would."""

    def __init__(self, folder):
        self.folder, self.sources, self._clock = folder, None, count(1)

    def add(self, name, text):
        self.write(name, IMPORTS + dedent(text))
        invalidate_caches()
        module = import_module(name)
        self.sources = Sources()
        return module

    def write(self, name, text):
        file = self.folder / f"{name}.py"
        file.write_text(text, "utf-8")
        os.utime(file, (0, next(self._clock)))

    def edit(self, name, *changes):
        text = (self.folder / f"{name}.py").read_text("utf-8")
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        self.write(name, text)

    def reload(self):
        assert self.sources.reload_changed() == [], "a file that may be half written is left for now"
        return self.sources.reload_changed()

    def save(self, name, *changes):
        self.edit(name, *changes)
        assert [path.stem for path in self.reload()] == [name]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield Project(tmp_path)
    for file in tmp_path.glob("*.py"):
        sys.modules.pop(file.stem, None)


WALK = """
SPEED = 1

class Walk(System):
    def process(self, dt):
        for _, (place,) in self.world.query(Transform):
            place.x += SPEED * (1 + self.world.input.held("right"))

world = World([Walk()])
hero = world.spawn(Transform())
"""


def steps_by(game):
    place = game.world.get(game.hero, Transform)
    before = place.x
    game.world.step()
    return place.x - before


def test_a_system_and_a_constant_change_and_the_world_stays(project):
    game = project.add("game", WALK)
    world = game.world
    assert steps_by(game) == 1
    project.save("game", "SPEED = 1", "SPEED = 3", "Transform())", "Transform(50))")
    assert steps_by(game) == 3
    project.save("game", "place.x +=", "place.x -=")
    assert steps_by(game) == -3
    assert (game.world is world, len(world), world.get(1, Transform).x) == (True, 1, 1)


def test_a_save_parses_only_the_modules_that_it_concerns(project, monkeypatch):
    project.add("scenery", "TREES = 3")
    game = project.add("game", WALK)
    parsed, parse = set(), ast.parse
    monkeypatch.setattr(ast, "parse", lambda text, path: parsed.add(path.stem) or parse(text, path))
    project.save("game", "SPEED = 1", "SPEED = 3")
    monkeypatch.setattr(ast, "parse", parse)
    assert steps_by(game) == 3 and "game" in parsed and "scenery" not in parsed


def test_a_system_gains_a_method_an_attribute_and_a_call_of_super(project):
    game = project.add("game", WALK)
    added = "    extra = 10\n    def pace(self):\n        super().setup()\n        return self.extra\n"
    project.save("game", "    def process", f"{added}    def process", "+= SPEED", "+= self.pace()")
    assert steps_by(game) == 10
    project.save("game", "extra = 10", "extra = 10 * SPEED", "SPEED = 1", "SPEED = 2")
    assert steps_by(game) == 20
    project.save("game", "SPEED = 2", "SPEED = 4")
    assert steps_by(game) == 40
    project.save("game", "return self.extra", "return self.extra + 1")
    assert steps_by(game) == 41


def test_handlers_change_whether_functions_closures_or_lambdas(project):
    game = project.add(
        "game",
        """
        heard = []
        def plain(event, word="plain"):
            heard.append(word)
        def build(world):
            def closure(event):
                heard.append(("closure", len(world)))
            world.on(int, plain)
            world.on(int, closure)
            world.on(int, lambda event: heard.append("first"))
            world.on(int, lambda event: heard.append("second"))
        """,
    )
    game.build(world := World())
    first, second = (f'    world.on(int, lambda event: heard.append("{n}"))\n' for n in ("first", "second"))
    project.save("game", first + second, second + first.replace("first", "1st"), '"plain"', '"PLAIN"')
    project.save("game", '"closure"', '"CLOSURE"', "heard = []", "\n\nheard = []")
    world.emit(1)
    world.step()
    assert game.heard == ["PLAIN", ("CLOSURE", 0), "1st", "second"]


@pytest.mark.parametrize(
    ("imports", "name"),
    [
        ("from rules import SPEED", "SPEED"),
        ("from rules import SPEED as PACE", "PACE"),
        ("from rules import *", "SPEED"),
        ("import rules", "rules.SPEED"),
    ],
)
def test_a_constant_reaches_those_that_import_it_and_are_made_from_it(project, imports, name):
    project.add("rules", "BASE = 1\nSPEED = BASE + 1\nOTHER = 0")
    game = project.add("game", f"{imports}\nOTHER = 7\nJUMP = 10 * {name}")
    project.save("rules", "BASE = 1", "BASE = 2")
    assert (game.JUMP, game.OTHER) == (30, 7)


ENEMY = """
@component
class Enemy:
    health: int = 3
    speed: float = 1
    notes: list = field(default_factory=list)

@component
class Boss(Enemy):
    rage: float = 0

@dataclass
class Score:
    points: int = 0
"""


def test_a_component_gains_loses_and_retypes_fields(project):
    game = project.add("game", ENEMY)
    world, spare = World(), game.Enemy(8, 2.5)
    world.spawn_many(2, game.Enemy([5, 6], notes=["a"]))
    boss, held = world.spawn(game.Boss(9, rage=4)), world.get(1, game.Enemy)
    gained = "    kind: Name = 'bat'\n    bag: dict = field(default_factory=dict)\n    health: float"
    project.save("game", "    speed: float = 1\n", "", "    health: int", gained)
    held.health += 0.5
    held.bag["gold"] = 1
    enemies = [enemy for _, (enemy,) in world.query(game.Enemy)]
    assert enemies == [game.Enemy("bat", {"gold": 1}, 5.5, ["a"]), game.Enemy("bat", {}, 6, ["a"])]
    assert (spare, hasattr(held, "speed")) == (game.Enemy(health=8), False)
    assert world.get(boss, game.Boss) == game.Boss(health=9, rage=4)
    world.spawn(game.Enemy("rat"))
    with world.columns(game.Enemy) as (enemy,):
        assert (enemy.kind == "bat").tolist() == [True, True, False]


def test_snapshots_and_saves_outlast_a_change_of_fields(project, tmp_path):
    game = project.add("game", ENEMY)
    world = World()
    gone, score = world.spawn(game.Enemy(5)), world.add_resource(game.Score(4))
    snapshot = world.snapshot()
    world.despawn(gone)
    best = "    best: list = field(default_factory=list)\n    points"
    project.save("game", "speed: float = 1", "armour: int = 2", "    points", best)
    score.points, score.best = 9, [*score.best, 9]
    world.restore(snapshot)
    assert (world.get(gone, game.Enemy), score) == (game.Enemy(5, 2), game.Score([], 4))
    world.save(tmp_path / "slot")
    (other := World()).load(tmp_path / "slot")
    assert other.get(gone, game.Enemy) == game.Enemy(5, 2)
    assert other.state_hash() == world.state_hash()


def test_a_gained_owner_field_ties_lives_together(project):
    game = project.add("game", ENEMY)
    world = World()
    leader, follower = world.spawn(Transform()), world.spawn(game.Enemy())
    project.save("game", "speed: float = 1", "leader: Owner = 0")
    world.get(follower, game.Enemy).leader = leader
    world.despawn(leader)
    assert len(world) == 0


def test_a_new_field_without_a_default_is_refused_and_nothing_is_lost(project):
    game = project.add("game", ENEMY)
    world = World()
    world.spawn(game.Enemy(5))
    with pytest.raises(TypeError, match=r"give the new field Enemy\.level a default"):
        project.save("game", "    health", "    level: int\n    health")
    assert world.get(1, game.Enemy) == game.Enemy(5)
    project.save("game", "level: int", "level: int = 7")
    assert world.get(1, game.Enemy) == game.Enemy(7, 5)


def test_what_an_error_held_up_runs_after_the_next_save(project):
    game = project.add("game", "A = 1\nB = 1\nC = A")
    with pytest.raises(NameError):
        project.save("game", "A = 1", "A = 2", "B = 1", "B = oops")
    with pytest.raises(SyntaxError):
        project.save("game", "oops", "(")
    project.save("game", "B = (", "B = 5")
    assert (game.A, game.B, game.C) == (2, 5, 2)


def test_a_file_that_was_empty_for_a_while_is_still_followed(project):
    game = project.add("game", WALK)
    text = (project.folder / "game.py").read_text("utf-8")
    project.write("game", "")
    project.reload()
    project.write("game", text.replace("+=", "-="))
    project.reload()
    assert steps_by(game) == -1


@pytest.mark.parametrize("name", ["world", "WORLD"])
def test_a_world_and_what_was_spawned_in_it_are_not_made_again(project, name):
    game = project.add("game", f"X = 3\n{name} = World(seed=X)\nHERO = {name}.spawn(Transform(X))\n")
    world = getattr(game, name)
    project.save("game", "X = 3", "X = 4")
    assert (game.X, getattr(game, name), len(world)) == (4, world, 1)


def test_an_enum_asks_for_a_restart(project, caplog):
    game = project.add("game", "class Mood(Enum):\n    CALM = 1")
    calm = game.Mood.CALM
    project.save("game", "CALM = 1", "CALM = 1\n    ANGRY = 2")
    assert list(game.Mood) == [calm]
    assert "Mood is an enum or a named tuple, so restart the game" in caplog.text


@pytest.fixture
def watched(sit, project, monkeypatch):
    """The walking game, in a window that someone is taken to be looking at."""
    monkeypatch.setattr("ecs_engine.app.reloading.reloader.UNSEEN_DRIVERS", ())
    monkeypatch.setattr("ecs_engine.app.reloading.reloader.RELOAD_INTERVAL", 0)
    monkeypatch.setattr("ecs_engine.app.inspector.history.perf_counter", lambda: 0.0)
    desk = sit(project.add("game", WALK).world)
    desk.frames()
    return desk


def shown(desk):
    overlay = desk.live.overlay()
    return "\n".join(text.text for _, (text,) in overlay.query(Text)) if overlay else ""


@pytest.mark.parametrize(
    ("typo", "message"), [("+= SPED", "NameError: name 'SPED'"), ("+= = SPEED", "SyntaxError")]
)
def test_an_error_pauses_shows_where_and_the_next_save_goes_on(watched, project, typo, message):
    place = watched.world.get(1, Transform)
    project.edit("game", "+= SPEED", typo)
    watched.frames(3)
    stopped_at = place.x
    watched.frames(5)
    assert place.x == stopped_at
    assert all(part in shown(watched) for part in (message, "game.py, line 12", f"place.x {typo}"))
    project.edit("game", typo, "+= 10 * SPEED")
    watched.frames(3)
    assert (place.x - stopped_at, shown(watched)) == (20, "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No module named 'extra'"),
        ("BOOST = oops", "extra.py, line 1"),
        ("BOOST =", "extra.py, line 1"),
    ],
)
def test_saving_a_module_that_could_not_be_imported_goes_on(watched, project, text, message):
    if text:
        project.write("extra", text)
    project.edit("game", "SPEED = 1", "from extra import BOOST\nSPEED = BOOST")
    watched.frames(5)
    assert message in shown(watched)
    project.write("extra", "BOOST = 5")
    watched.frames(3)
    assert (shown(watched), sys.modules["game"].SPEED) == ("", 5)


@pytest.fixture
def broken_scene(watched, project):
    project.edit("game", "SPEED = 1", "SPEED = 1\ndef ending(): return Wrld()")
    watched.frames(3)
    return sys.modules["game"].ending


@pytest.mark.parametrize("from_a_pause", [False, True])
def test_a_scene_that_raised_is_entered_after_the_next_save(watched, project, broken_scene, from_a_pause):
    level = watched.world
    if from_a_pause:
        level.scenes.push(World)
        watched.frames()
        watched.world.scenes.pop()
    watched.world.scenes.switch(broken_scene)
    watched.frames(2)
    assert "'Wrld' is not defined" in shown(watched) and watched.world is level
    project.edit("game", "Wrld", "World")
    watched.frames(3)
    assert (shown(watched), len(watched.game.stack.scenes), len(watched.world)) == ("", 1, 0)


def test_a_rewind_takes_back_the_request_for_a_scene_that_raised(watched, broken_scene):
    level = watched.world
    level.scenes.switch(broken_scene)
    watched.frames()
    watched.tap("leftbracket", "backslash")
    watched.frames(2)
    assert shown(watched) == "" and watched.world is level


def test_an_error_with_a_note_shows_its_message_too(watched, project):
    project.edit(
        "game", "place.x += ", "error = ValueError('no fuel'); error.add_note('hint'); raise error; "
    )
    watched.frames(3)
    assert "\nValueError: no fuel\nhint\n" in shown(watched)


def test_an_error_while_drawing_pauses_too(watched, project):
    label = watched.world.spawn(Transform(), Text(5))
    watched.frames(2)
    assert "Text.text = 5" in shown(watched)
    watched.world.get(label, Text).text = "5"
    watched.tap("backslash")
    assert shown(watched) == ""


def test_a_rewound_moment_plays_again_with_the_same_input_after_a_save(watched, project):
    place = watched.world.get(1, Transform)
    watched.tap("f1")
    start = place.x
    watched.key("d")
    watched.frames(3)
    watched.key("d", pygame.KEYUP)
    watched.frames(2)
    assert place.x == start + 3 * 2 + 2
    watched.tap(*["leftbracket"] * 5)
    assert place.x == start
    project.edit("game", "SPEED = 1", "SPEED = 10")
    watched.frames(2)
    watched.tap("backslash")
    watched.frames(5)
    assert place.x == start + 3 * 20 + 3 * 10


def test_a_games_own_exception_still_ends_it(watched, project):
    project.edit("game", "SPEED = 1", "class Won(Exception): pass", "place.x += ", "raise Won; ")
    with pytest.raises(Exception, match=r"^$") as caught:
        watched.frames(3)
    assert caught.typename == "Won"


@pytest.mark.parametrize("shipped", ["debug off", "frozen"])
def test_a_shipped_game_reloads_no_code_and_ends_at_an_error(sit, project, monkeypatch, shipped):
    monkeypatch.setattr("ecs_engine.app.reloading.reloader.UNSEEN_DRIVERS", ())
    monkeypatch.setattr("ecs_engine.app.reloading.reloader.RELOAD_INTERVAL", 0)
    monkeypatch.setattr(sys, "frozen", shipped == "frozen", raising=False)
    game = project.add("game", WALK)
    desk = sit(game.world, debug=shipped == "frozen")
    desk.frames()
    project.edit("game", "SPEED = 1", "SPEED = 2")
    desk.frames(3)
    assert game.SPEED == 1
    del game.SPEED
    with pytest.raises(NameError):
        desk.frames()
