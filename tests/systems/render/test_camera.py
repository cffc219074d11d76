from itertools import pairwise

import numpy as np
import pytest

from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import EntityError
from ecs_engine.core.world import World
from ecs_engine.spatial.screen import Screen
from ecs_engine.spatial.teleports import teleport
from ecs_engine.spatial.views import screen_to_world, world_to_screen
from ecs_engine.systems.render.camera import CameraSystem
from tests.drawing import GREEN, RED, covered, solid


def following(**options):
    world, target, place = World([CameraSystem()]), Transform(), Transform(999, 999)
    world.add_resource(Screen(100, 60))
    world.spawn(place, Camera(follow=world.spawn(target), **options))
    world.step()
    return world, target, place


def test_the_target_roams_the_dead_zone_and_then_drags_the_camera():
    world, target, place = following(dead_zone=(20, 10), offset=(0, 3))
    for target.x, target.y, expected in ((9, 4, (0, 3)), (15, -8, (5, 0)), (0, 0, (5, 0))):
        world.step()
        assert (place.x, place.y) == expected


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_smoothing_does_not_depend_on_the_step(rate):
    world, target, place = following(smoothing=0.5)
    target.x = 100
    for _ in range(rate // 2):
        world.step(1 / rate)
    assert place.x == pytest.approx(100 * (1 - np.exp(-1)))


def test_bounds_hold_the_whole_view_and_centre_a_level_that_is_too_small():
    world, target, place = following(bounds=(0, 0, 400, 20), zoom=2)
    assert (place.x, place.y) == (25, 10)
    target.x = 1000
    world.step()
    assert screen_to_world(world, (100, 30)) == (400, 10)


def test_bounds_never_move_the_entity_that_carries_the_camera():
    world, place = World([CameraSystem()]), Transform(-50, -50)
    world.spawn(place, Camera(bounds=(0, 0, 1000, 1000)))
    world.step()
    assert (place.x, screen_to_world(world, (0, 0))) == (-50, (0, 0))


def test_it_jumps_with_a_teleport_and_stays_when_the_target_is_gone():
    world, _, place = following(smoothing=9)
    teleport(world, 1, (500, 0))
    assert screen_to_world(world, (50, 30)) == (500, 0)
    world.step()
    world.despawn(1)
    world.step()
    assert place.x == 500


def test_screen_and_world_convert_under_zoom_rotation_and_a_parent():
    world = World()
    assert screen_to_world(world, (3, 4)) == (3, 4)
    world.add_resource(Screen(100, 60))
    world.spawn(Transform(10), Camera(2), Parent(world.spawn(Transform(100, 100, rotation=90))))
    world.spawn(Transform(), Camera(active=False))
    assert screen_to_world(world, (70, 30)) == pytest.approx((100, 120))
    assert world_to_screen(world, (95, 110)) == pytest.approx((50, 40))


def test_the_picture_turns_against_the_camera_and_zoom_is_interpolated(stage):
    s, camera = stage(), Camera(1)
    s.world.spawn(Transform(rotation=90), camera)
    s.world.spawn(Transform(0, 10), Sprite(s.sheet("a", solid(2, 2))))
    s.world.step()
    camera.zoom = 3
    assert covered(s.draw(0.5)) == (50, 22, 54, 26)


def test_a_shake_moves_the_picture_but_not_the_aim_and_dies_away(stage):
    s = stage(systems=[CameraSystem()])
    s.world.spawn(Transform(), Camera(shake=8), Sprite(s.sheet("a", solid(2, 2))))
    seen = []
    for _ in range(60):
        seen.append(covered(s.draw())[:2])
        assert screen_to_world(s.world, (32, 24)) == (0, 0)
        s.world.step()
    assert 2 < np.abs(np.subtract(seen, (31, 23))).max() <= 8
    assert s.world.get(1, Camera).shake == 0


@pytest.mark.parametrize(("first", "zoom"), [(10.3, 1), (10.5, 1), (10.3, 1.5), (-0.5, 2)])
def test_snapped_sprites_keep_their_gap_as_the_camera_creeps(stage, first, zoom):
    s, place = stage(161, 15), Transform(25)
    s.world.spawn(place, Camera(zoom, pixel_snap=True))
    s.world.spawn(Transform(first), Sprite(s.sheet("a", solid(3, 3, RED))))
    s.world.spawn(Transform(50.7), Sprite(s.sheet("b", solid(4, 4, GREEN))))
    lefts = []
    for step in range(40):
        place.x = 25 + step / 10
        drawn = s.draw()
        lefts.append((covered(drawn, RED)[0], covered(drawn, GREEN)[0]))
    assert len({b - a for a, b in lefts}) == 1
    assert len(set(lefts)) == 5


@pytest.mark.parametrize("options", [{}, {"smoothing": 0.1}, {"dead_zone": (7.3, 0)}])
def test_a_followed_sprite_does_not_tremble_under_pixel_snap(stage, options):
    s, target = stage(systems=[CameraSystem()]), Transform()
    hero = s.world.spawn(target, Sprite(s.sheet("a", solid(3, 3))))
    s.world.spawn(Transform(), Camera(follow=hero, pixel_snap=True, **options))

    def run():
        target.x += 1.37

    s.world.on(str, lambda _: run())
    seen = []
    for _ in range(70):
        s.world.emit("run")
        s.world.step()
        seen += [covered(s.draw(alpha)) for alpha in (0.3, 1)]
    assert all(a == b for a, b in pairwise(seen[80:]))


@pytest.mark.parametrize(
    ("components", "message"),
    [
        ((Camera(),), "entity 1 has a Camera but no Transform"),
        ((Transform(), Camera(0)), "entity 1 has Camera.zoom = 0.0, but it must be above zero"),
        ((Transform(), Camera(yaw=np.nan)), "Camera.yaw = nan"),
        ((Transform(), Camera(dead_zone=4)), "Camera.dead_zone = 4"),
        ((Transform(), Camera(bounds=(9, 0, 0, 9))), r"\(left, bottom, right, top\)"),
        ((Transform(), Camera(follow=1)), "cannot follow itself"),
        ((Transform(np.nan), Camera()), "entity 1 has Transform.x = nan"),
    ],
)
def test_a_bad_camera_is_named(components, message):
    world = World()
    world.spawn(*components)
    with pytest.raises(EntityError, match=message):
        screen_to_world(world, (0, 0))
