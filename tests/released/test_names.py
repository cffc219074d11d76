"""The release's names, arguments, flags and environment variables are all still there."""

import dataclasses
import inspect
import os
import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

from ecs_engine import App, World
from ecs_engine.assets import FOLDER
from ecs_engine.cli import main
from ecs_engine.testing import assert_same_picture
from tests.released import names
from tests.released.scenes import DEMOS
from tests.released.values import plain, released_names

RELEASED = released_names()
POSITIONAL = "POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD"


def broken_calls(old, new):
    """How calls that were written for the old parameters would go wrong with the new ones."""
    faults, left = [], {name: (kind, default) for name, kind, *default in new}
    for index, (name, kind, *default) in enumerate(old):
        if kind.startswith("VAR"):
            if not any(other[1] == kind for other in new):
                faults.append(f"*{name} is gone")
            continue
        there = new[index][0] if index < len(new) and new[index][1] in POSITIONAL else None
        if kind == "POSITIONAL_ONLY":
            name = there
        if name not in left or (kind in POSITIONAL and there != name):
            faults.append(f"{name} is gone or has moved")
            continue
        new_kind, new_default = left.pop(name)
        if new_kind == "POSITIONAL_ONLY" != kind:
            faults.append(f"{name} can no longer be named")
        if default and new_default != default:
            faults.append(f"the default of {name} was {default[0]!r}")
    required = [name for name, (kind, default) in left.items() if not default and not kind.startswith("VAR")]
    return faults + [f"{name} is required" for name in required]


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        (lambda a, b=1, *, c=2: 0, False),
        (lambda a, b=1, d=0, *, e=0, c=2: 0, False),
        (lambda a, *, c=2: 0, True),
        (lambda a, d=0, b=1, *, c=2: 0, True),
        (lambda z, b=1, *, c=2: 0, True),
        (lambda a, b=5, *, c=2: 0, True),
        (lambda a, *, b=1, c=2: 0, True),
        (lambda a, /, b=1, *, c=2: 0, True),
        (lambda a, b=1, *, c=2, d: 0, True),
    ],
)
def test_only_new_optional_arguments_are_allowed(now, broken):
    assert bool(broken_calls(names.parameters(lambda a, b=1, *, c=2: 0), names.parameters(now))) == broken


@pytest.mark.parametrize(
    ("module", "name"), [(module, name) for module, held in RELEASED["modules"].items() for name in held]
)
def test_a_released_name_takes_what_it_took(module, name):
    old, value = RELEASED["modules"][module][name], getattr(import_module(module), name)
    assert name in import_module(module).__all__
    if "value" in old:
        assert plain(value) == old["value"]
    if "parameters" in old:
        assert not broken_calls(old["parameters"], names.parameters(value))
    for member, number in old.get("members", {}).items():
        assert plain(value[member].value) == number, member
    for base in old.get("bases", ()):
        assert base in [each.__name__ for each in value.__mro__]
    for method, parameters in old.get("methods", {}).items():
        assert not broken_calls(parameters, names.parameters(getattr(value, method))), method
    for constant, was in old.get("constants", {}).items():
        assert plain(getattr(value, constant)) == was, constant
    for special in old.get("special", ()):
        assert hasattr(value, special)
    for attribute in old.get("attributes", ()):
        assert hasattr(value(), attribute)
    fields = names.fields(value) if dataclasses.is_dataclass(value) else {}
    if "fields" in old:
        assert [field for field in fields if field in old["fields"]] == list(old["fields"])
        assert {field: fields[field] for field, default in old["fields"].items() if default} == {
            field: default for field, default in old["fields"].items() if default
        }
    for attribute, access in old.get("properties", {}).items():
        if attribute not in fields:
            member = inspect.getattr_static(value, attribute)
            assert access == "readable" or not isinstance(member, property) or member.fset, attribute


def test_the_demos_art_is_where_it_was():
    assert (FOLDER / "platformer" / "level.tmx").is_file()


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_a_command_lists_its_released_flags(command):
    assert set(RELEASED["flags"][command]) <= set(names.flags(command))


@pytest.mark.parametrize("renderer", ["auto", "gl", "software"])
def test_a_game_takes_the_released_flags(renderer, tmp_path):
    app, recording = App(World()), tmp_path / "run.replay"
    flags = ["--headless", "--fullscreen", "--mute", "--frames", "2", "--renderer", renderer]
    picture = ["--screenshot", str(tmp_path / "last.png")] if renderer == "software" else []
    app.run([*flags, *picture, "--record", str(recording)])
    assert app.steps == 2
    assert recording.is_file()
    assert (tmp_path / "last.png").is_file() == bool(picture)


def test_the_released_demos_are_listed(capsys):
    main(["demo"])
    assert set(DEMOS) <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("variable", "setting"),
    [(variable, setting) for variable, settings in RELEASED["environment"].items() for setting in settings],
)
def test_the_engine_starts_with_a_released_environment_variable(variable, setting, tmp_path):
    script = "from ecs_engine import World; world = World(); world.step(); print(world.steps)"
    setting = str(tmp_path / setting) if variable == "ECS_ENGINE_CACHE" else setting
    result = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {variable: setting}, capture_output=True, text=True
    )
    assert (result.returncode, result.stdout.split()[-1:]) == (0, ["1"]), result.stderr


def test_the_environment_can_have_pictures_written(tmp_path, monkeypatch):
    monkeypatch.setenv("ECS_ENGINE_UPDATE_PICTURES", "1")
    assert_same_picture(np.full((2, 2, 4), 255, np.uint8), tmp_path / "new.png")
    assert (tmp_path / "new.png").is_file()
