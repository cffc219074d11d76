import pytest

from ecs_engine import World
from ecs_engine.components import ScreenAnchor, Text, Transform
from ecs_engine.spatial.screen import Screen
from tests.app.scenes import Pawn, Rule, level


def door(seconds=0.2, then=level):
    def rule(world):
        if world.input.pressed("confirm"):
            world.scenes.fade(seconds).switch(then)

    world = World([Rule(rule)])
    world.resource(Screen).background = (240, 0, 0)
    return world


def green():
    world = World()
    world.resource(Screen).background = (0, 240, 0)
    return world


@pytest.mark.parametrize(
    ("seconds", "time_scale", "frozen"), [(0.2, 1, 6), (0.2, 0.5, 3), (0, 1, 0), (1e-9, 1, 1)]
)
def test_the_old_scene_is_frozen_for_half_the_time_and_then_the_new_one_runs(
    play, seconds, time_scale, frozen
):
    first = door(seconds)
    first.scenes.time_scale = time_scale
    first.input.tap("confirm")
    app = play(first, "--frames", "20")
    assert (first.steps, app.world.steps) == (1, 19 - frozen)


def test_a_fade_replays_and_presses_made_during_it_are_dropped(play, tmp_path, capsys):
    steps = iter(range(1, 21))

    def bot(world):
        step = next(steps)
        if step in (2, 5, 12):
            world.input.tap("key:space")
        if step == 4:
            world.input.press("key:right")

    recorded = play(door(), "--frames", "20", "--record", tmp_path / "run", bot=bot).world.get(1, Pawn)
    assert recorded == Pawn(x=24, jumps=1)
    assert play(door(), "--replay", tmp_path / "run").world.get(1, Pawn) == recorded
    assert "20 of 20 steps replayed identically" in capsys.readouterr().out


@pytest.mark.parametrize("backend", ["gl", "software"])
def test_the_picture_goes_through_black_with_no_flash_and_the_hud_goes_too(sit, backend):
    first = door(then=green)
    first.spawn(Transform(), ScreenAnchor(), Text("■", size=100, color=(240, 0, 0), layer=2**31 - 1))
    desk = sit(first, backend)
    desk.tap("return")
    shown = []
    for _ in range(15):
        desk.frames()
        shown.append(desk.renderer.pixels()[..., :2].reshape(-1, 2))
    assert all((frame.max(axis=0) - frame.min(axis=0) <= 1).all() for frame in shown)
    reds, greens = ([int(frame[0, channel]) for frame in shown] for channel in (0, 1))
    assert reds == sorted(reds, reverse=True) and greens == sorted(greens) and greens[-1] == 240
    assert len(set(reds)) >= 5 <= len(set(greens)) and min(map(max, reds, greens)) <= 240 / 6 + 1


def test_a_fade_with_no_change_fades_in_and_the_scene_runs(sit):
    world = green()
    world.scenes.fade(0.2, (255, 255, 255))
    desk = sit(world)
    assert desk.color(0, 0) == (255, 255, 255)
    desk.frames(8)
    assert (desk.color(0, 0), world.steps) == ((0, 240, 0), 9)


@pytest.mark.parametrize("arguments", [(-1,), (float("nan"),), (1, (0, 0)), (1, (0, 0, 300))])
def test_a_bad_fade_is_refused_at_once(arguments):
    with pytest.raises(ValueError, match="a fade"):
        World().scenes.fade(*arguments)
