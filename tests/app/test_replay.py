import os
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from ecs_engine.app.app import App
from ecs_engine.app.replay import KIND, VERSION, read_replay
from ecs_engine.core.container import write_document
from ecs_engine.core.errors import SaveError
from ecs_engine.core.world import World
from tests.app.scenes import Pawn, Rule, level, play_through, title

TESTS = Path(__file__).parents[1]
ENDING = Pawn(x=25, jumps=2, clicked_at=120)


@pytest.fixture
def recorded(tmp_path, play):
    path = tmp_path / "run.replay"
    assert play(title(), "--record", path, bot=play_through()).world.get(1, Pawn) == ENDING
    return path


def test_a_replay_follows_the_game_through_its_scenes(recorded, play, capsys):
    assert play(title(), "--replay", recorded).world.get(1, Pawn) == ENDING
    assert "40 of 40 steps replayed identically" in capsys.readouterr().out


def test_the_version_1_replay_still_plays(play):
    assert play(title(), "--replay", TESTS / "fixtures" / "version_1.replay").world.get(1, Pawn) == ENDING


def test_a_fresh_process_replays_without_pygame(recorded):
    script = (
        "import sys; from ecs_engine.app.app import App; from tests.app.scenes import title;"
        "App(title()).run();"
        "assert not {'pygame', 'OpenGL'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", script, "--replay", recorded]
    result = subprocess.run(
        command, cwd=TESTS.parent, env=os.environ | {"PYTHONHASHSEED": "7"}, capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "identically" in result.stdout


def test_a_replay_does_not_depend_on_the_players_bindings(recorded, play):
    world = title()
    world.input.bind("confirm", "key:q")
    world.input.bind("right", "key:l")
    assert play(world, "--replay", recorded).world.get(1, Pawn) == ENDING


def test_the_first_step_that_differs_is_reported(recorded, play):
    quicker = World(
        [Rule(lambda world: world.input.pressed("confirm") and world.scenes.switch(level, speed=3))]
    )
    with pytest.raises(SystemExit, match=r"run\.replay differs at step 6 of 40"):
        play(quicker, "--replay", recorded)


def test_a_game_that_ends_early_differs(recorded, play):
    with pytest.raises(SystemExit, match="step 2 of 40: the game ended"):
        play(World([Rule(lambda world: world.scenes.quit())]), "--replay", recorded)


def test_a_replay_of_another_game_says_so(recorded, play):
    with pytest.raises(SystemExit, match="recorded in 'Game', at 480x270 and 60 steps"):
        play(level(), "--replay", recorded, title="Other")


def test_frames_stops_a_replay_part_way(recorded, play):
    assert play(title(), "--replay", recorded, "--frames", "7").world.get(1, Pawn).x == 4


def test_a_crash_is_recorded_and_happens_again(tmp_path, play):
    def fragile():
        return World([Rule(lambda world: 1 / (not world.input.pressed("jump")))])

    path = tmp_path / "crash.replay"
    with pytest.raises(ZeroDivisionError):
        play(fragile(), "--record", path, bot=lambda world: world.steps == 4 and world.input.tap("jump"))
    app = App(fragile())
    with pytest.raises(ZeroDivisionError):
        app.run(["--replay", path])
    assert app.steps == 5


def test_every_cut_and_every_flipped_byte_is_refused_by_name(recorded):
    whole = recorded.read_bytes()
    for place in range(0, len(whole), 3):
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :]):
            recorded.write_bytes(damaged)
            with pytest.raises(SaveError, match=r"run\.replay"):
                read_replay(recorded)


@pytest.mark.parametrize(
    ("version", "edit", "message"),
    [
        (VERSION + 1, {}, "newer"),
        (VERSION, {"steps": 99}, "99 steps but 40 hashes"),
        (VERSION, {"inputs": 1}, "inputs"),
    ],
)
def test_a_well_packed_file_with_wrong_content_is_refused(recorded, version, edit, message):
    write_document(recorded, KIND, version, msgspec.to_builtins(read_replay(recorded)) | edit)
    with pytest.raises(SaveError, match=rf"run\.replay.*{message}"):
        read_replay(recorded)


def test_a_missing_replay_or_a_save_ends_the_program_with_a_message(tmp_path, play):
    World().save(tmp_path / "game.save")
    for name in ("none.replay", "game.save"):
        with pytest.raises(SystemExit, match=name):
            play(title(), "--replay", tmp_path / name)
