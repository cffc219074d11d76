"""Settings and save slots from run to run."""

import json
import os
from dataclasses import dataclass, field

import platformdirs
import pygame
import pytest

from ecs_engine import App, System, World
from ecs_engine.app.replay import read_replay, write_replay
from ecs_engine.components import Volumes
from ecs_engine.core.settings import Settings
from ecs_engine.core.state.slots import Saves

WINDOW = ["--renderer", "software", "--mute"]


@dataclass
class Seen:
    steps: list = field(default_factory=list)


def everything(world):
    settings, volumes = world.resource(Settings), world.resource(Volumes)
    chosen = volumes.music, world.input.bindings()["jump"], settings.fullscreen, settings.get("name", "")
    return chosen, [(slot.name, slot.time) for slot in world.resource(Saves).slots()]


def change_everything(world):
    world.resource(Volumes).music = 0.25
    world.input.rebind("jump", "key:k")
    world.resource(Settings).fullscreen = True
    world.resource(Settings).set("name", "Zoë 日本")
    world.resource(Saves).save(world, "One")


DEFAULTS, CHANGED = (1, ("key:space", "key:z", "pad:a"), False, ""), (0.25, ("key:k",), True, "Zoë 日本")


class Script(System):
    def __init__(self, *actions):
        self.actions = actions

    def process(self, dt):
        self.world.resource(Seen).steps.append(everything(self.world))
        if self.world.steps < len(self.actions):
            self.actions[self.world.steps](self.world)
        else:
            self.world.scenes.quit()


def run(*args, actions=(), bot=None, **settings):
    """Returns what each step began with."""
    app = App(World([Script(*actions)]), size=(32, 32), debug=False, **{"user_folder": "Game"} | settings)
    app.run(args, bot=bot)
    return app.world.resource(Seen).steps


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Stands for the platform's usual place."""
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name, **_: tmp_path / "home" / name)
    return tmp_path / "home"


@pytest.fixture
def there(tmp_path):
    return "--headless", "--user-folder", tmp_path


def test_what_a_player_chose_lasts_and_only_their_own_runs_see_it(home, monkeypatch):
    run(*WINDOW, actions=[change_everything])
    assert not home.exists(), "a test reached the player's folder"
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    run(*WINDOW, actions=[change_everything])
    [(chosen, [(slot, _)])] = run(*WINDOW)
    assert (chosen, slot) == (CHANGED, "One")
    assert sorted(os.listdir(home / "Game")) == ["settings.json", "slot-one.save"]
    assert run("--headless") == run(*WINDOW, bot=id) == run(*WINDOW, user_folder=None) == [(DEFAULTS, [])]


def test_headless_runs_are_the_same_every_time():
    assert run("--headless", actions=[change_everything] * 2)[-1] == (CHANGED, [("One", 1)])


def test_saving_a_slot_that_will_not_last_warns_once(caplog):
    run(*WINDOW, actions=[change_everything] * 2, user_folder=None)
    assert ["user_folder" in record.message for record in caplog.records] == [True]


def test_only_changes_are_stored_and_what_a_later_version_stored_is_kept(there, tmp_path):
    file = tmp_path / "settings.json"
    run(*there, "--fullscreen")
    assert not file.exists()
    later = {"haptics": [1], "bindings": {"dash": ["pad:y"], "jump": []}, "bindings 2": {"jump": ["key:m"]}}
    file.write_text(json.dumps(later), "utf-8")
    actions = [lambda world: world.input.reset_bindings(), lambda world: world.resource(Settings).set("a", 1)]
    run(*there, "--fullscreen", actions=actions)
    assert json.loads(file.read_bytes()) == later | {"bindings": {}, "options": {"a": 1}}


def test_a_change_is_written_soon_so_that_a_kill_does_not_lose_it(tmp_path):
    wait = [lambda world: None] * 45
    found = []
    actions = [change_everything, *wait, lambda world: found.extend(tmp_path.glob("settings.json"))]
    run(*WINDOW, "--user-folder", tmp_path, actions=actions)
    assert found


def test_a_scene_has_the_settings_while_it_is_built(there):
    run(*there, actions=[change_everything])
    found = []

    def title():
        world = World()
        found.append((world.resource(Settings).get("name", ""), "one" in world.resource(Saves)))
        return world

    (first := World()).scenes.switch(title)
    App(first).run([*there, "--frames", "2"])
    assert found == [("Zoë 日本", True)] and World().resource(Settings).get("name", "") == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_any_editor_loads(there, tmp_path, encoding):
    text = '{\r\n\t"volumes": {"music": 7},\r\n "options": {"name": "é"}}'
    (tmp_path / "settings.json").write_bytes(text.encode(encoding))
    assert run(*there) == [((1, DEFAULTS[1], False, "é"), [])]


DAMAGE = {
    "empty": b"",
    "cut": b'{"volumes": {"mus',
    "zeros": bytes(40),
    "not text": b'{"options": {"name": "\xff"}}',
    "a list": b"[]",
    "nan": b'{"volumes": {"music": NaN}}',
    "too large a number": b'{"options": {"speed": 1e999}}',
    "text for a number": b'{"volumes": {"music": "loud"}}',
    "no such key": b'{"bindings": {"jump": ["key:spcae"]}}',
    "nested": b"[" * 100_000,
    "vast": b" " * 1_000_000 + b"{}",
}


@pytest.mark.parametrize("data", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_file_is_set_aside_with_a_warning(there, tmp_path, caplog, data):
    (tmp_path / "settings.json").write_bytes(data)
    (tmp_path / "settings.damaged-1.json").write_bytes(b"earlier")
    assert run(*there, actions=[change_everything])[0] == (DEFAULTS, [])
    assert [path.read_bytes() for path in sorted(tmp_path.glob("*damaged*"))] == [b"earlier", data]
    assert run(*there)[0][0] == CHANGED
    [warning] = caplog.messages
    assert "settings.json is damaged" in warning and "settings.damaged-2.json" in warning


def test_a_folder_that_cannot_be_written_only_warns(tmp_path, caplog):
    (tmp_path / "file").touch()
    change = [lambda world: world.resource(Settings).set("a", 1)]
    run("--headless", "--user-folder", tmp_path / "file", actions=change)
    assert "settings.json could not be written" in caplog.text


def test_a_replay_brings_its_own_settings_saves_and_clock(there, tmp_path, capsys):
    def press_f11(world):
        pygame.event.post(pygame.Event(pygame.KEYDOWN, scancode=pygame.KSCAN_F11, mod=0))

    run(*there, actions=[change_everything])
    rest = [lambda world: world.resource(Saves).save(world, "Two"), *[id] * 8]
    played = run(*WINDOW, *there[1:], "--record", tmp_path / "run", actions=[press_f11, *rest])
    assert [step[0][2] for step in (played[0], played[-1])] == [True, False]
    (tmp_path / "slot-one.save").unlink()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run("--replay", tmp_path / "run", *there[1:], actions=[id, *rest]) == played
    assert "replayed identically" in capsys.readouterr().out
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_a_replay_cannot_name_a_file_outside_its_folder(tmp_path):
    run("--headless", "--record", tmp_path / "run")
    replay = read_replay(tmp_path / "run")
    replay.files["slot-/../../x.save"] = b""
    write_replay(tmp_path / "run", replay)
    with pytest.raises(SystemExit, match="is damaged"):
        run("--replay", tmp_path / "run")


@pytest.mark.parametrize("name", ["", "/tmp", "../up", "Who?", "C:\\games", "dot."])
def test_a_folder_name_that_some_platform_refuses_is_refused_everywhere(name):
    with pytest.raises(ValueError, match="user_folder"):
        App(World(), user_folder=name)


def test_a_whole_number_is_an_int_where_the_default_is():
    settings = Settings()
    settings.set("lives", 3.0)
    assert [repr(settings.get("lives", default)) for default in (1, 1.0, False)] == ["3", "3.0", "False"]


def test_an_option_of_another_kind_gives_way_to_the_default():
    settings = Settings()
    for name, value in {"a": "text", "b": 3, "c": True}.items():
        settings.set(name, value)
    assert [settings.get("a", 1), settings.get("b", 0.5), settings.get("c", 7), settings.get("b", False)] == [
        1,
        3,
        7,
        False,
    ]
    with pytest.raises(TypeError, match="a bool, a number or text"):
        settings.set("list", [1])
