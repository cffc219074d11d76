"""Cameras with a viewport or a picture."""

import numpy as np
import pytest

from ecs_engine import AssetError, Assets, Drawing, EntityError, Screen, World
from ecs_engine.components import (
    Ambient,
    Camera,
    Light,
    Parallax,
    Pivot,
    ScreenAnchor,
    Sprite,
    Text,
    TileMap,
    Transform,
)
from ecs_engine.spatial.anchors import screen_anchors
from ecs_engine.systems import camera_at, screen_to_floor, screen_to_world, standard_systems, world_to_screen
from tests.drawing import BLACK, BLUE, GREEN, RED, WHITE, Stage, covered, offscreen, solid

LEFT, RIGHT = (0, 0, 32, 48), (32, 0, 32, 48)


def square(scene, x, y, color, *more, side=4, **options):
    name = f"square {side}"
    scene.sheet(name, solid(side, side))
    return scene.world.spawn(Transform(x, y), Sprite(name, tint=color, **options), *more)


def test_a_split_screen_follows_each_player_in_its_own_half(stage):
    scene = stage(systems=standard_systems())
    red, green = square(scene, 500, 0, RED), square(scene, -500, 90, GREEN)
    scene.world.spawn(Transform(), Camera(follow=red, viewport=LEFT))
    scene.world.spawn(Transform(), Camera(2, follow=green, viewport=RIGHT))
    for _ in range(2):
        scene.world.step()
        picture = scene.draw()
        assert covered(picture, RED) == (14, 22, 18, 26) and covered(picture, GREEN) == (44, 20, 52, 28)
        scene.world.get(red, Transform).x += 7


def test_a_viewport_covers_the_main_view_and_clips_its_own(stage):
    scene = stage()
    scene.world.resource(Screen).background = BLUE
    square(scene, 0, 0, RED, side=64)
    square(scene, 1000, 0, GREEN, side=64)
    scene.world.spawn(Transform(), Camera())
    inset = scene.world.spawn(Transform(968, 0), Camera(viewport=(40, 30, 20, 10)))
    picture = scene.draw()
    assert covered(picture, BLUE) == (40, 30, 50, 40) and covered(picture, GREEN) == (50, 30, 60, 40)
    assert (picture[..., :3] == RED).all(axis=2).sum() == 64 * 48 - 200
    camera = scene.world.get(inset, Camera)
    camera.viewport = (-14, 44, 20, 10)
    assert covered(scene.draw(), GREEN) == (0, 44, 6, 48)
    camera.viewport = (5, 5, 0, 10)
    assert (scene.draw()[..., :3] == RED).all()
    camera.viewport, camera.active = LEFT, False
    assert (scene.draw()[..., :3] == RED).all()


def test_later_viewports_cover_earlier_ones_as_far_as_their_background_is_opaque(stage):
    scene = stage()
    scene.world.spawn(Transform(), Camera(viewport=(0, 0, 64, 48), background=RED))
    scene.world.spawn(Transform(), Camera(viewport=LEFT, background=(0, 0, 255, 128)))
    scene.world.spawn(Transform(), Camera(viewport=RIGHT, background=(0, 0, 0, 0)))
    picture = scene.draw()
    assert picture[0, 0] == pytest.approx((127, 0, 128, 255), abs=1) and tuple(picture[0, 40]) == (*RED, 255)


def test_a_camera_s_own_background_replaces_the_map_s(stage, tmp_path):
    size = 'width="1" height="1" tilewidth="8" tileheight="8"'
    (tmp_path / "a.tmx").write_text(
        f'<map orientation="orthogonal" {size} backgroundcolor="#00ff00"/>', "utf-8"
    )
    scene = stage(assets=Assets(tmp_path))
    scene.world.spawn(Transform(), TileMap("a.tmx"))
    scene.world.spawn(Transform(), Camera(viewport=LEFT, background=RED))
    scene.world.spawn(Transform(), Camera(viewport=RIGHT, layers=[]))
    assert [covered(scene.draw(), color) for color in (RED, GREEN)] == [(0, 0, 32, 48), (32, 0, 64, 48)]


def test_the_main_view_is_drawn_only_if_some_of_it_shows(stage):
    scene = stage()
    square(scene, 32, 24, RED, side=64)
    scene.world.spawn(Transform(900, 0), Camera(viewport=LEFT))
    right = scene.world.spawn(Transform(900, 0), Camera(viewport=RIGHT))
    assert covered(scene.draw()) is None
    calls = scene.renderer.draw_calls
    scene.world.get(right, Camera).viewport = (32, 0, 32, 47)
    assert covered(scene.draw()) == (32, 47, 64, 48) and scene.renderer.draw_calls == calls + 1


def test_each_view_shows_its_own_layers(stage):
    scene = stage()
    for x, layer, color in ((-8, -3, RED), (0, 0, GREEN), (8, 50, BLUE)):
        square(scene, x, 0, color, layer=layer)
    scene.world.spawn(Transform(16, 0), Camera(layers=range(-10, 10)))
    scene.world.spawn(Transform(), Camera(viewport=RIGHT, layers=[50, (-5, -1)]))
    scene.world.resource(Drawing).box((0, 10), (2, 2), WHITE, filled=True)
    picture = scene.draw()
    shown = [
        [covered(half, color) is not None for color in (RED, GREEN, BLUE)] for half in np.hsplit(picture, 2)
    ]
    assert shown == [[True, True, False], [True, False, True]]
    assert covered(picture[:, :32], WHITE) == (15, 33, 17, 35)


def test_each_view_has_its_own_hud_and_the_screen_s_covers_them(stage):
    scene = stage()
    world = scene.world
    left, right = (world.spawn(Transform(900, 0), Camera(viewport=half)) for half in (LEFT, RIGHT))
    square(scene, -2, -2, RED, ScreenAnchor(Pivot.TOP_RIGHT, camera=left))
    green = square(scene, 2, 2, GREEN, ScreenAnchor(Pivot.BOTTOM_LEFT, camera=right))
    square(scene, 0, 0, BLUE, ScreenAnchor(Pivot.CENTER))
    boxes = [covered(scene.draw(), color) for color in (RED, GREEN, BLUE)]
    assert boxes == [(28, 44, 32, 48), (32, 0, 36, 4), (30, 22, 34, 26)]
    assert np.ravel(screen_anchors(world, world.rows_of([green]))).tolist() == [1, 32, 0]
    world.despawn(right)
    world.get(left, Camera).viewport = None
    assert [covered(scene.draw(), color) for color in (RED, GREEN)] == [(60, 44, 64, 48), None]


def test_parallax_follows_each_view_s_own_camera(stage):
    scene = stage()
    square(scene, 0, 0, RED, Parallax(0.5, 0))
    for x, half in ((8, LEFT), (-16, RIGHT)):
        scene.world.spawn(Transform(x, 300), Camera(viewport=half))
    picture = scene.draw()
    assert [covered(half) for half in np.hsplit(picture, 2)] == [(10, 22, 14, 26), (22, 22, 26, 26)]


def test_a_view_that_was_off_catches_up(stage):
    scene = stage()
    red, gone = square(scene, 900, 0, RED), square(scene, 900, 8, GREEN)
    camera = scene.world.get(scene.world.spawn(Transform(900, 0), Camera(viewport=LEFT)), Camera)
    scene.draw()
    camera.active = False
    scene.world.despawn(gone)
    for _ in range(3):
        scene.world.get(red, Transform).x += 2
        scene.world.step()
        scene.draw(0.5)
    camera.active = True
    assert covered(scene.draw()) == (20, 22, 24, 26)


def test_a_viewport_is_drawn_at_the_window_s_resolution(monkeypatch):
    with offscreen(64, 48, "gl") as renderer:
        scene = Stage(renderer, (), 2, None)
        square(scene, 900, 0, RED, side=3)
        scene.world.spawn(Transform(900, 0), Camera(viewport=RIGHT))
        renderer._device.clear((128, 96), BLACK)
        monkeypatch.setattr("ecs_engine.systems.render.system.begin_world", lambda *_: (2, 2))
        assert covered(scene.draw()) == (93, 45, 99, 51)


@pytest.mark.parametrize("size", [(16, 12), (16, 600)])
def test_a_sprite_shows_what_a_camera_draws_in_the_same_frame(stage, size):
    scene = stage()
    world = scene.world
    picture = world.assets.add_picture("mirror", size)
    red = square(scene, 904, 2, RED)
    world.spawn(Transform(32, 24), Sprite("mirror"))
    camera = world.spawn(Transform(900, 0), Camera(picture="mirror", background=BLUE))
    assert covered(scene.draw(), RED) == (34, 24, 38, 28) and covered(scene.draw(), BLUE)[::2] == (24, 40)
    world.get(red, Transform).x -= 4
    assert covered(scene.draw(), RED) == (30, 24, 34, 28)
    assert not picture.pixels.any()

    world.despawn(camera)
    square(scene, -900, 0, GREEN, side=700)
    assert covered(scene.draw(), RED) == (30, 24, 34, 28)
    picture.write(solid(1, size[1], GREEN))
    assert covered(scene.draw())[::2] == (24, 25)


def test_a_camera_that_sees_its_own_picture_sees_the_last_frame(stage):
    scene = stage()
    scene.world.assets.add_picture("hall", (64, 48))
    scene.world.spawn(Transform(40, 24), Sprite("hall"))
    square(scene, 2, 24, RED)
    scene.world.spawn(Transform(32, 24), Camera(picture="hall", background=(0, 0, 0, 0)))
    assert [covered(scene.draw())[2] for _ in range(3)] == [12, 20, 28]


def test_views_that_come_and_go_leave_nothing_behind(stage):
    scene = stage()
    square(scene, 0, 0, RED)
    counts = []
    for _ in range(6):
        camera = scene.world.spawn(Transform(), Camera(viewport=LEFT))
        scene.draw()
        scene.world.despawn(camera)
        scene.draw()
        counts.append(scene.renderer.gl_objects)
    assert counts[1] == counts[-1]


@pytest.mark.parametrize("dimensions", [2, 3])
def test_both_renderers_draw_views_alike(dimensions):
    pictures = []
    for backend in ("gl", "software"):
        with offscreen(64, 48, backend) as renderer:
            scene = Stage(renderer, (), dimensions, None)
            world = scene.world
            world.assets.add_picture("mirror", (16, 16))
            for x, color in ((-6, RED), (0, GREEN), (6, BLUE)):
                square(scene, x, x, color, side=8)
            world.spawn(Transform(-20, 0), Sprite("mirror"))
            world.spawn(Transform(), Light(20))
            world.add_resource(Ambient((90, 90, 140)))
            world.spawn(Transform(), Camera(pitch=0))
            world.spawn(Transform(), Camera(picture="mirror", pitch=0, background=WHITE))
            inset = world.spawn(
                Transform(), Camera(0.5, viewport=(40, 24, 24, 24), pitch=0, background=(90, 90, 0, 200))
            )
            world.spawn(Transform(), ScreenAnchor(camera=inset), Text("P2"))
            pictures.append(scene.draw().astype(int))
    assert pictures[0][..., :3].std() > 20 and abs(pictures[0] - pictures[1]).max() <= 8


def test_the_screen_converts_through_the_view_under_the_point():
    world = World()
    main = world.spawn(Transform(1000, 0), Camera())
    minimap = world.spawn(Transform(50, 50), Camera(0.25, viewport=(400, 200, 80, 60)))
    assert [camera_at(world, point) for point in ((399, 200), (400, 200), (440, 260))] == [
        main,
        minimap,
        main,
    ]
    assert screen_to_world(world, (240, 135)) == (1000, 0) and screen_to_world(world, (450, 230)) == (90, 50)
    assert screen_to_world(world, (450, 230), camera=main) == (1210, 95)
    assert world_to_screen(world, (90, 50), camera=minimap) == (450, 230)
    assert world_to_screen(world, (1000, 0)) == (240, 135)
    world.despawn(main)
    assert camera_at(world, (0, 0)) is None


def test_the_floor_is_found_through_a_viewport():
    world = World(dimensions=3)
    camera = world.spawn(Transform(), Camera(yaw=30, pitch=45, viewport=(240, 0, 240, 270)))
    assert screen_to_floor(world, world_to_screen(world, (60, 20, 0), camera=camera)) == pytest.approx(
        (60, 20, 0)
    )


def test_bounds_hold_the_viewport_and_not_the_screen():
    world = World(standard_systems())
    hero = world.spawn(Transform())
    camera = world.spawn(Transform(), Camera(follow=hero, bounds=(0, 0, 900, 900), viewport=(0, 0, 100, 60)))
    world.step()
    assert (world.get(camera, Transform).x, world.get(camera, Transform).y) == (50, 30)


def test_views_are_saved(tmp_path):
    world, loaded = World(), World()
    camera = Camera(viewport=(0, 0.5, 3, 4), layers=[7, 1, (2, 4)], background=(0, 0, 0, 0))
    entity = world.spawn(Transform(), camera)
    assert camera.layers == ((1, 4), 7)
    world.save(tmp_path / "save")
    loaded.load(tmp_path / "save")
    assert loaded.get(entity, Camera) == camera and loaded.state_hash() == world.state_hash()


@pytest.mark.parametrize(
    "field",
    [
        {"viewport": (0, 0, 10)},
        {"viewport": (0, 0, -1, 5)},
        {"viewport": (0, float("nan"), 1, 5)},
        {"layers": 3},
        {"layers": [(5, 1)]},
        {"layers": "ab"},
        {"layers": range(0, 40, 2)},
    ],
)
def test_a_bad_viewport_or_layers_are_refused(field):
    with pytest.raises((ValueError, TypeError), match=rf"Camera.{next(iter(field))}"):
        World().spawn(Transform(), Camera(**field))


def test_errors_name_the_camera(stage):
    scene = stage()
    scene.world.assets.add_picture("mirror", (4, 4))
    entity = scene.world.spawn(Transform(), camera := Camera(picture="miror"))
    with pytest.raises(AssetError, match=f"entity {entity} draws into 'miror'.*Did you mean 'mirror'"):
        scene.draw()
    camera.viewport = LEFT
    with pytest.raises(EntityError, match=f"entity {entity} has a Camera with a viewport and a picture"):
        scene.draw()
    camera.picture, camera.viewport = None, (0, 0, 50_000, 10)
    with pytest.raises(EntityError, match=f"entity {entity} has Camera.viewport.*larger than"):
        scene.draw()
