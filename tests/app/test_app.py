import os
import signal
import subprocess
import sys
from pathlib import Path

import pygame
import pytest

from ecs_engine.app.app import App
from ecs_engine.app.replay import read_replay
from ecs_engine.core.world import World
from tests.app.scenes import Pawn, Rule, level
from tests.app.test_live import RED, square


def python(script, *args, **env):
    desktop = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "PYGAME_HIDE_SUPPORT_PROMPT")
    bare = {name: value for name, value in os.environ.items() if name not in desktop}
    command = [sys.executable, "-c", f"from ecs_engine import *\n{script}", *args]
    return subprocess.run(
        command, env=bare | env, cwd=Path(__file__).parents[2], capture_output=True, text=True
    )


def test_headless_runs_one_step_a_frame(play):
    app = play(World(), "--frames", "30", step_rate=120)
    assert (app.steps, app.world.time) == (30, pytest.approx(0.25))


def test_the_callers_world_comes_back_whole_and_can_run_again(play):
    world = level()
    world.input.press("right")
    play(world, "--frames", "2")
    play(world, "--frames", "2")
    world.step()
    assert world.get(1, Pawn).x == 10


@pytest.mark.parametrize(
    "args", [["--headless"], ["--headless", "--renderer", "software"], ["--renderer=software"]]
)
def test_a_screenshot_shows_the_last_frame(tmp_path, args):
    path = tmp_path / "new folder" / "shot.png"
    App(square(tmp_path, RED, 50), size=(100, 80)).run([*args, "--frames", "2", "--screenshot", str(path)])
    picture = pygame.image.load(path)
    assert (picture.size, picture.get_at((50, 30))[:3], picture.get_at((50, 50))[:3]) == (
        (100, 80),
        RED,
        (0, 0, 0),
    )


@pytest.fixture
def terminal():
    """A shell makes its background jobs ignore Ctrl+C, and the tests may be one."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


def test_ctrl_c_finishes_the_step_and_saves_the_recording(tmp_path, play, terminal):
    world = World([Rule(lambda world: world.steps == 3 and signal.raise_signal(signal.SIGINT))])
    with pytest.raises(SystemExit, match="130"):
        play(world, "--record", tmp_path / "run.replay")
    assert len(read_replay(tmp_path / "run.replay").hashes) == 4
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_second_ctrl_c_breaks_into_an_endless_step(play, terminal):
    def endless(world):
        while True:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        play(World([Rule(endless)]))


def test_a_screenshot_needs_no_display_and_prints_no_banner(tmp_path):
    result = python("App(World()).run()", "--headless", "--frames", "1", "--screenshot", tmp_path / "a.png")
    assert (result.returncode, result.stdout, (tmp_path / "a.png").exists()) == (0, "", True)


def test_with_no_display_the_way_out_is_given():
    result = python("App(World()).run()", SDL_VIDEODRIVER="none")
    assert (result.returncode, "--headless" in result.stderr, "Traceback" in result.stderr) == (
        1,
        True,
        False,
    )


def test_without_gl_a_window_falls_back_on_software_unless_gl_was_asked_for():
    assert python("App(World()).run()", "--frames=1", SDL_VIDEODRIVER="dummy").returncode == 0
    result = python("App(World()).run()", "--frames=1", "--renderer=gl", SDL_VIDEODRIVER="dummy")
    assert (result.returncode, "software" in result.stderr, "Traceback" in result.stderr) == (1, True, False)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--frames", "-1"], "whole number"),
        (["--screenshot", "a.gif"], ".png"),
        (["--record", "."], "a folder"),
    ],
)
def test_bad_arguments_are_refused_before_the_game_starts(capsys, args, message):
    with pytest.raises(SystemExit, match="2"):
        App(World()).run(args)
    assert message in capsys.readouterr().err


def test_misuse_is_explained(play):
    with pytest.raises(TypeError, match=r"App\(level\(\)\)"):
        App(level)
    with pytest.raises(ValueError, match="whole pixels"):
        App(World(), size=(0, 0))
    with pytest.raises(RuntimeError, match="already run"):
        play(World(), "--frames", "0").run([])
