import weakref

import pygame
import pytest
from PIL import Image

from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.world import World
from ecs_engine.graphics.window import opening_size
from ecs_engine.loaders.assets import Assets
from tests.app.scenes import Pawn, Rule, level, title

RED, GREEN, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 0)
both_renderers = pytest.mark.parametrize("backend", ["gl", "software"])


def paint(folder, name, color):
    Image.new("RGB", (20, 20), color).save(folder / name)


def square(folder, color, x, *systems):
    paint(folder, f"{x}.png", color)
    world = World(systems, Assets(folder))
    world.spawn(Transform(x, 50), Sprite(f"{x}.png"))
    return world


@pytest.mark.parametrize("rate", [20, 60, 240])
@pytest.mark.parametrize("delay", range(4))
def test_a_tap_within_one_frame_is_pressed_in_exactly_one_step(sit, rate, delay):
    desk = sit(level())
    desk.frames(delay, rate)
    desk.key("space")
    desk.key("space", pygame.KEYUP)
    desk.frames(12, rate)
    assert desk.world.get(1, Pawn).jumps == 1


def test_a_stalled_frame_runs_five_steps(sit):
    desk = sit(World())
    desk.live.frame(10)
    desk.frames()
    assert desk.game.steps == 1 + 5 + 1


@pytest.mark.parametrize("scale", [0.25, 3])
def test_time_scale_changes_how_often_steps_come(sit, scale):
    desk = sit(World())
    desk.world.scenes.time_scale = scale
    desk.frames(20)
    assert desk.game.steps == 1 + 20 * scale


def test_a_slow_frame_does_not_carry_its_steps_or_its_press_into_the_next_scene(sit):
    desk = sit(title())
    desk.key("space")
    desk.frames(rate=12)
    assert (desk.world.steps, desk.world.get(1, Pawn).jumps) == (1, 0)


@both_renderers
def test_a_pushed_scene_is_drawn_over_the_frozen_one(sit, tmp_path, backend):
    desk = sit(square(tmp_path, RED, 50), backend)
    desk.world.scenes.push(square, tmp_path, GREEN, 60)
    desk.frames()
    assert [desk.color(x, 50) for x in (45, 55, 65)] == [RED, GREEN, GREEN]
    desk.world.scenes.pop()
    desk.frames()
    assert [desk.color(x, 50) for x in (45, 55, 65)] == [RED, RED, BLACK]


def test_a_resumed_scene_is_never_drawn_earlier_than_it_was_frozen(sit):
    desk = sit(world := level())
    times = []
    for frame in range(30):
        if frame in (5, 18):
            desk.key("p")
            desk.key("p", pygame.KEYUP)
        desk.frames(rate=144)
        times.append(world.steps + world.alpha)
    assert times == sorted(times)
    assert desk.world is world


def test_a_scene_that_was_drawn_and_inspected_is_freed(sit, tmp_path):
    desk = sit(World())
    desk.world.scenes.switch(square, tmp_path, RED, 50)
    desk.tap("f1", "tab")
    left = weakref.ref(desk.world), weakref.ref(desk.world._store)
    desk.world.scenes.switch(World)
    desk.frames()
    assert [ref() for ref in left] == [None, None]


def test_leaving_a_scene_frees_its_gl_objects(sit, tmp_path):
    desk = sit(square(tmp_path, RED, 50), "gl")
    counts = []
    for x in range(60, 66):
        desk.world.scenes.switch(square, tmp_path, GREEN, x)
        desk.frames(3)
        counts.append(desk.renderer.gl_objects)
    assert len(set(counts)) == 1
    desk.world.scenes.switch(World)
    desk.frames(3)
    assert desk.renderer.gl_objects < counts[0]


@both_renderers
@pytest.mark.parametrize("debug", [True, False])
def test_a_saved_picture_shows_within_half_a_second(sit, tmp_path, monkeypatch, backend, debug):
    wall = [0.0]
    monkeypatch.setattr("ecs_engine.app.reloading.reloader.perf_counter", lambda: wall[0])
    desk = sit(square(tmp_path, RED, 50), backend, debug=debug)
    desk.world.scenes.push(World)
    paint(tmp_path, "50.png", GREEN)
    for _ in range(15):
        wall[0] += 1 / 60
        desk.frames()
    assert desk.color(50, 50) == (GREEN if debug else RED)


@both_renderers
def test_the_mouse_follows_the_letterbox_through_any_size(sit, backend):
    desk = sit(level(), backend)
    for size in [(1, 1), (900, 2), (840, 360)]:
        desk.resize(*size)
        desk.frames()
    desk.click(100 + 64, 360 - 20)
    assert desk.world.input.mouse == (32, 10)


def test_f11_and_alt_enter_toggle_fullscreen_and_confirm_nothing(sit):
    desk = sit(world := title())
    desk.key("return", mod=pygame.KMOD_LALT)
    desk.frames()
    assert (desk.window.fullscreen, desk.world) == (True, world)
    desk.tap("f11")
    assert not desk.window.fullscreen


def test_the_close_button_ends_the_loop(sit):
    desk = sit(World([Rule(lambda world: world.steps == 2 and pygame.event.post(pygame.Event(pygame.QUIT)))]))
    desk.live.play(None, None)
    assert desk.game.steps >= 3
    assert not desk.game.interrupted


@pytest.mark.parametrize(
    ("game", "desktop", "window"),
    [
        ((480, 270), (1920, 1080), (1440, 810)),
        ((1280, 720), (1366, 768), (1280, 720)),
        ((3840, 2160), (1920, 1200), (1920, 1080)),
    ],
)
def test_a_window_opens_at_a_whole_scale_that_fits(game, desktop, window):
    assert opening_size(game, desktop) == window


def test_a_software_window_opens_after_an_opengl_one(sit):
    for backend in ("software", "gl", "software"):
        with sit(World(), backend) as desk:
            assert desk.renderer.backend == backend
