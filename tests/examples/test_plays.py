"""Plays each example. The manual's pictures show each as its test leaves it."""

from importlib import import_module

import numpy as np
import pytest

from ecs_engine import Assets, Drawing, DrawPass, assets
from ecs_engine.components import (
    AABB,
    Animator,
    Attached,
    Body,
    Camera,
    Controller,
    Emitter,
    FromMap,
    HitSphere,
    Lifetime,
    Markers,
    Material,
    Music,
    PathFollower,
    PathStatus,
    PostEffect,
    Separation,
    Sphere,
    Sprite,
    Text,
    TextField,
    TileMap,
    Transform,
    Tween,
    Velocity,
    YSort,
)
from ecs_engine.events import Collision, Died, MarkerTriggered, PlaySound, Said, SensorEntered
from ecs_engine.systems import Tiles, camera_at, standard_systems
from ecs_engine.testing import Sandbox

MINT, INK = (116, 205, 184), (33, 26, 51)


def start(name):
    world = Sandbox(standard_systems(), Assets(assets.FOLDER), dimensions=3 if name == "room_in_3d" else 2)
    import_module(f"ecs_engine.examples.{name}").build(world)
    return world


@pytest.fixture
def world(request):
    with start(request.node.name.removeprefix("test_")) as world:
        yield world


def the(world, kind, *having):
    """The component of the one entity that has all of these."""
    (entity,) = world.entities(kind, *having)
    return world.get(entity, kind)


def places(world, *having):
    return np.array([(place.x, place.y) for _, (place, *_) in world.query(Transform, *having)])


def texts(world):
    return [str(text.text) for _, (text,) in world.query(Text)]


def pixel(world, x, y):
    return tuple(world.picture(480, 270)[269 - int(y), int(x), :3])


def test_sprites(world):
    world.tap("right", "up")
    assert texts(world) == ["← jump →\nspeed 1.25"]
    world.tap("left")
    world.run(12)
    assert texts(world) == ["← walk →\nspeed 1.25"]


def test_markers(world):
    world.tap("key:m")
    assert DrawPass.MARKERS in world.resource(Drawing).passes
    world.run(60, holding="right")
    world.run_until(MarkerTriggered, holding="right")
    world.run(9, holding="right")
    assert tuple(places(world, Attached)[0]) == pytest.approx(the(world, Markers).points["hand"])
    assert len(world.recorded(PlaySound)) > 2


def test_controls(world):
    for x in (300, 340, 380):
        world.input.move_mouse(x, 220)
        world.tap("mouse:left")
        world.run(8)
    world.run(30, holding=["right", "key:left_shift"])
    assert the(world, Transform, Emitter).x == pytest.approx(120 + 130)
    assert len(world.entities(Lifetime)) == 3 and "key:left_shift" in texts(world)


def test_controller(world):
    world.run(80, holding="right")
    world.run(14, holding=["right", "jump"])
    place = the(world, Transform, Controller)
    assert place.x > 270 and place.y > 100 and the(world, Animator).clip == "jump"


def test_collision(world):
    crates = len(world.entities(Sprite, AABB))
    world.run_until(SensorEntered)
    world.run_until(PlaySound)
    world.run(12)
    assert len(world.entities(Sprite, AABB)) <= crates - 2 and len(world.entities(Body)) == 1


def test_casts(world):
    world.input.move_mouse(460, 205)
    world.step()
    rows, columns = np.nonzero((world.picture(480, 270)[..., :3] == MINT).all(axis=2))
    assert 270 < columns.max() < 440 and rows.min() < 130  # The ball set out, and was stopped short.


def test_heap(world):
    world.input.move_mouse(240, 200)
    world.run(10, holding="mouse:left")
    world.run(seconds=20)
    bodies = places(world, Body)
    assert len(bodies) == 230 and bodies[:, 1].min() > 36 and 90 < bodies[:, 1].max() < 200
    world.run(10)
    assert places(world, Body) == pytest.approx(bodies, abs=0.1)


def test_oriented_shapes(world):
    world.run(3, holding="right")
    plank = world.entities(AABB)[0]
    assert world.get(plank, Transform).rotation == pytest.approx(-21)
    world.run(seconds=5)
    slope = next(touch.normal for touch in world.recorded(Collision) if touch.other == plank)
    assert slope == pytest.approx((np.sin(np.radians(21)), np.cos(np.radians(21))))


def test_shots(world):
    world.run(seconds=2)
    world.input.move_mouse(420, 160)
    world.run(seconds=2, holding="fire")
    assert world.recorded(Died) and len(world.entities(HitSphere)) > 3


def test_crowd(world):
    def distances():
        return np.hypot(*(places(world, Separation) - (576, 432)).T)

    before = distances().mean()
    world.run(seconds=2)
    assert distances().mean() < before - 40 and (distances() < 50).sum() > 40
    world.run(40, holding="mouse:left")
    assert (distances() < 50).sum() < 4


def test_paths(world):
    world.input.move_mouse(252, 60)
    world.tap("mouse:left")
    world.run_until(lambda: np.allclose(places(world, PathFollower)[0], (252, 60), atol=5), within=15)
    world.input.move_mouse(300, 204)
    world.tap("mouse:left")
    world.run(30)
    assert world.get(world.entities(PathFollower)[0], PathFollower).status is PathStatus.WALKING


def test_tiled_map(world):
    world.run(5, holding="down")
    assert the(world, Transform, Camera).y == 135  # It stops at the map's edge.
    for x in range(200, 280, 16):
        world.input.move_mouse(x, 136)
        world.tap("mouse:left")
    ground = Tiles(world, world.entities(TileMap)[0], "ground")
    assert ground.tile(ground.cell_at((600, 136))).class_name == "bricks"
    assert len(world.entities(FromMap)) > 50


def test_ldtk_level(world):
    world.run(60, holding="up")
    world.run(60, holding="left")
    assert the(world, Transform, Controller).y > 500 and len(world.entities(FromMap, YSort)) > 50


def test_camera(world):
    world.input.scroll(2)
    world.tap("jump")
    assert the(world, Camera).shake > 0 and the(world, Camera).zoom == pytest.approx(1.25 * 1.21)
    world.run(seconds=2)
    assert the(world, Transform, Camera).x == pytest.approx(the(world, Transform, Velocity).x, abs=30)
    world.run(5, holding="key:e")
    assert the(world, Transform, Camera).rotation == -8


def test_split_screen(world):
    before = places(world, Controller)
    world.input.press("right", player=2)
    world.run(10)
    first, second = places(world, Controller) - before
    assert not first.any() and second[0] > 10
    assert [camera_at(world, point) for point in ((9, 99), (470, 99), (240, 30))] == [*world.entities(Camera)]


def test_y_sort(world):
    def fur():
        return (world.picture(480, 270)[75:135, 210:270, :3] == (247, 154, 56)).all(axis=2).sum()

    world.step()
    in_the_open = fur()
    world.run_until(lambda: the(world, Transform, Controller).x > 600, holding="right")
    assert fur() < in_the_open / 2  # The house hides the fox.
    world.run(24, holding="left")


def test_particles(world):
    world.run(seconds=2)
    dark = sum(map(int, pixel(world, 100, 180)))
    world.input.move_mouse(100, 180)
    world.tap("mouse:left")
    assert sum(map(int, pixel(world, 100, 180))) > dark + 200
    world.run(40)


def test_tweens(world):
    world.input.move_mouse(440, 100)
    world.tap("mouse:left")
    world.run(46)
    *beetles, bird = places(world, Animator)
    assert tuple(bird) == (440, 100) and [beetles[0][0], beetles[1][0]] == pytest.approx([260, 200])


def test_materials(world):
    world.run(seconds=1, holding="jump")
    assert all(material.values[0] > 0.99 for _, (material,) in world.query(Material))
    world.run(seconds=1)


def test_post_effects(world):
    world.tap("key:1", "key:4")
    assert [effect.shader for _, (effect,) in world.query(PostEffect) if effect.active] == ["bloom", "crt"]


def test_light(world):
    def lower_right():
        return world.picture(480, 270)[170:230, 310:400, :3].mean()

    world.input.move_mouse(0, 135)
    world.run(30)
    dark = lower_right()
    world.input.move_mouse(420, 45)
    world.run(30)
    assert lower_right() > 1.5 * dark


def test_fog_of_war(world):
    world.step()
    assert pixel(world, 120, 135) == INK
    world.run(60, holding="left")
    assert pixel(world, 120, 135) != INK
    world.run(110, holding=["right"])
    world.run(40, holding=["right", "up"])


def test_drawing(world):
    world.input.move_mouse(280, 200)
    world.step()
    assert pixel(world, 380, 140) == (255, 250, 220)  # the sun


def test_widgets(world):
    world.click("Name")
    world.input.type("Hazel")
    world.click("Size", across=1)
    world.click("Walks")
    world.choose("Jump")
    assert texts(world) == ["Hazel"] and the(world, Animator).paused
    assert the(world, Transform, Tween).scale_x == 8
    world.run(30)


def test_dialogue(world):
    for choice in ("Run", None):
        world.run_until(lambda: len(world.entities(TextField)))
        world.run(seconds=1)
        world.input.type("Ash")
        world.click("OK")
        world.run(seconds=2)
        if choice:
            world.click(choice)
    assert [said.answer for said in world.recorded(Said)] == ["Ash", "Run", "Ash"]


def test_sound(world):
    world.run(seconds=2.5)
    for key in "1358":
        world.tap(f"key:{key}")
        world.run(5)
    world.tap("key:m")
    assert [sound.pitch for sound in world.recorded(PlaySound)][::3] == [0.5, 1] and the(world, Music).paused


def test_rewind(world):
    def progress():
        return the(world, Transform, Controller).x, len(world.entities(Sphere))

    world.run(5)
    world.tap("key:k")
    at_first = progress()
    world.run(100, holding="right")
    later = progress()
    assert later[1] < at_first[1]
    world.run(104, holding="key:r")
    assert progress() == at_first
    world.run(100, holding="right")
    assert progress() == later
    world.tap("key:l")
    assert progress()[1] == at_first[1] and progress()[0] < 45
    world.run(110, holding="right")
    world.run(14, holding=["right", "jump"])


def test_columns(world):
    world.step()
    before = places(world, Sprite)[1:]
    world.run(10)
    after = places(world, Sprite)[1:]
    assert len(after) == 10_000 and (after != before).any(axis=1).mean() > 0.99


def test_room_in_3d(world):
    world.run(30, holding="up")
    world.run(12, holding="right")
    world.run(36, holding=["right", "jump"])
    world.run(20)
    assert the(world, Transform, Controller).z == pytest.approx(16) and the(world, Body).grounded
