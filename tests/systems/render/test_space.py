"""Drawing and picking in a 3D world."""

from itertools import product

import numpy as np
import pytest

from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Transform
from ecs_engine.components.scenery import Block, Floor, Shadow
from ecs_engine.components.sprite import Pivot, Sprite
from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.world import World
from ecs_engine.spatial.views import screen_to_floor, world_to_screen
from tests.drawing import BLUE, GREEN, RED, WHITE, covered, solid

FEET = Pivot.BOTTOM_MIDDLE


def slab(side, rise=0):
    """A square about the origin that climbs by `rise` for each unit of x."""
    a, b, c, d = (
        (x * side / 2, y * side / 2, x * side / 2 * rise) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    )
    return [(a, b, c), (a, c, d)]


@pytest.fixture
def scene(stage):
    s = stage(64, 64, dimensions=3)
    s.camera = Camera(pitch=30)
    s.world.spawn(Transform(), s.camera)
    for name, color in (("red", RED), ("green", GREEN), ("blue", BLUE), ("white", WHITE)):
        s.sheet(name, solid(8, 16, color))
    return s


def color_at(s, *point):
    x, y = world_to_screen(s.world, point)
    return tuple(s.draw()[int(y), int(x), :3].tolist())


def test_with_no_camera_x_runs_right_and_z_up(stage):
    s = stage(dimensions=3)
    s.world.spawn(Transform(10, 99, 5), Sprite(s.sheet("a", solid(4, 6)), pivot=FEET))
    assert covered(s.draw()) == (8, 5, 12, 11)


def test_an_upright_sprite_is_foreshortened_and_two_sided_and_a_facing_one_is_whole(scene):
    sprite = Sprite("red", pivot=FEET)
    scene.world.spawn(Transform(), sprite)
    scene.camera.pitch = 60
    for scene.camera.yaw, half in ((0, 4), (60, 2), (180, 4)):
        left, _, right, top = covered(scene.draw())
        assert (left, right, top) == pytest.approx(
            (32 - half, 32 + half, 40 + 3 * (half == 2)), abs=half == 2
        )
    sprite.face_camera = True
    for scene.camera.yaw, scene.camera.pitch in product((0, 77, 200), (0, 45, 80, 90)):
        assert covered(scene.draw()) == (28, 32, 36, 48)


@pytest.mark.parametrize(("yaw", "expected"), [(0, RED), (180, GREEN)])
def test_the_nearer_sprite_wins_whatever_the_layers(scene, yaw, expected):
    scene.camera.yaw = yaw
    scene.world.spawn(Transform(0, -2), Sprite("red"))
    scene.world.spawn(Transform(0, 2), Sprite("green", layer=5))
    assert color_at(scene, 0, 0, 0) == expected


def test_sprites_in_one_plane_keep_their_draw_order_at_any_angle(scene):
    scene.world.spawn(Transform(3, 0, 1, scale_x=4, scale_y=2), Sprite("red"))
    scene.world.spawn(Transform(-1), Sprite("green"))
    for scene.camera.yaw, scene.camera.pitch in product((0, 33, -50, 160), (10, 47)):
        assert {color_at(scene, x, 0, z) for x, z in product((-3, 0, 1), (-4, 4))} == {GREEN}


def test_clear_texels_hide_nothing_and_the_rest_are_opaque(scene):
    scene.sheet("cut", np.hstack([solid(4, 16, (255, 0, 0, 100)), solid(4, 16, (255, 0, 0, 160))]))
    scene.world.spawn(Transform(0, -2), Sprite("cut"))
    scene.world.spawn(Transform(0, 2), Sprite("green"))
    assert (color_at(scene, -2, 0, 0), color_at(scene, 2, 0, 0)) == (GREEN, RED)


def test_a_fading_sprite_shows_what_was_spawned_later_behind_it(scene):
    scene.world.spawn(Transform(0, -2), Sprite("red", alpha=0.5))
    scene.world.spawn(Transform(0, 2), Sprite("green", layer=3))
    assert color_at(scene, 0, 0, 0) == pytest.approx((128, 127, 0), abs=1)


def test_a_block_hides_the_legs_of_a_sprite_behind_it_and_none_of_one_before_it(scene):
    scene.world.spawn(Transform(), Floor("white", slab(200)))
    scene.world.spawn(Transform(0, 0, 4), Block("blue", 200, 4, 8, top="green"))
    place = Transform(0, 3)
    scene.world.spawn(place, Sprite("red", pivot=FEET))
    assert [color_at(scene, 0, *at) for at in ((-9, 0), (-2, 2), (0, 8), (3, 14))] == [
        WHITE,
        BLUE,
        GREEN,
        RED,
    ]
    place.y = -3
    assert [color_at(scene, 0, -3, z) for z in (1, 8, 14)] == [RED] * 3


def test_pictures_repeat_a_texel_to_a_unit_and_stand_upright(scene):
    picture = np.random.default_rng(0).integers(1, 256, (4, 8, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    floor = scene.world.spawn(Transform(), Floor(scene.sheet("a", picture), slab(64)))
    scene.camera.pitch = 90
    assert np.array_equal(scene.draw()[::-1], np.tile(picture, (16, 8, 1)))
    scene.world.despawn(floor)
    scene.world.spawn(Transform(), Block("a", 64, 64, 64))
    for scene.camera.yaw, scene.camera.pitch in ((0, 0), (90, 0), (180, 0), (270, 0), (0, 90)):
        assert np.array_equal(scene.draw()[::-1], np.tile(picture, (16, 8, 1)))


def test_a_shadow_lies_on_the_highest_ground_below_and_follows_its_slope(scene):
    scene.world.spawn(Transform(), Floor("white", slab(60, rise=0.5)))
    bridge = scene.world.spawn(Transform(0, 0, 20), Floor("green", slab(20)))
    place = Transform(z=10)
    scene.world.spawn(place, Shadow(8, alpha=1))
    assert [color_at(scene, x, 0, x / 2) for x in (-11, -6, 6, 11)] == [WHITE, (0, 0, 0), (0, 0, 0), WHITE]
    assert color_at(scene, 0, 0, 20) == GREEN
    place.z = 25
    assert (color_at(scene, 0, 0, 0), color_at(scene, 0, 0, 20)) == (WHITE, (0, 0, 0))
    scene.world.despawn(bridge)
    assert color_at(scene, 0, 0, 0) == (0, 0, 0)


def test_a_shadow_stops_at_the_edge_of_a_desk(scene):
    scene.world.spawn(Transform(), Floor("white", slab(200)))
    scene.world.spawn(Transform(0, 0, 10), Block("green", 20, 20, 20))
    scene.world.spawn(Transform(8, 0, 21), Shadow(8, alpha=1))
    assert [color_at(scene, x, 0, 20) for x in (-3, 8, 13)] == [GREEN, (0, 0, 0), WHITE]


def test_scenery_follows_edits_and_reloads_and_only_what_moves_is_sent_again(scene):
    scene.world.spawn_many(200, Transform(np.arange(200.0), 500), Block("white", 4, 4, 4))
    place, block = Transform(), Block("red", 4, 4, 4)
    scene.world.spawn(place, block)
    for place.x in (0, 5, 10):
        assert covered(scene.draw())[0] == 30 + place.x
    assert scene.renderer.uploaded_bytes < 2000
    block.width, block.offset = 8, (3, 0)
    scene.sheet("red", solid(2, 2, BLUE))
    assert covered(scene.draw(), BLUE)[0] == 41
    scene.draw()
    assert scene.renderer.uploaded_bytes == 0


@pytest.mark.parametrize(
    ("part", "error", "message"),
    [
        (Floor("red", [(0, 0, 0), (1, 1, 1)]), EntityError, "entity 2 has a Floor whose triangles"),
        (Floor("red", slab(np.nan)), EntityError, "entity 2 has a Floor whose triangles"),
        (Floor("nowhere.png", slab(4)), AssetError, "entity 2 shows 'nowhere.png'"),
        (Block("red", 1, -1, 1), EntityError, "entity 2 has Block.height = -1"),
        (Shadow(np.nan), EntityError, "entity 2 has Shadow.radius = nan"),
    ],
)
def test_bad_scenery_names_the_entity(scene, part, error, message):
    scene.world.spawn(Transform(), part)
    with pytest.raises(error, match=message):
        scene.draw()


def test_picking_finds_the_nearest_ground_from_any_angle_without_a_renderer():
    world, camera = World(dimensions=3), Camera(2)
    world.spawn(Transform(5, 6, 7), camera)
    assert screen_to_floor(world, world_to_screen(world, (40, -30, 0))) == pytest.approx((40, -30, 0))
    world.spawn(Transform(), Floor("a", slab(100, rise=0.2)))
    world.spawn(Transform(-30, -30, 5), Block("a", 10, 10, 10))
    for camera.yaw, camera.pitch, point in product((0, 50, 200), (30, 90), ((20, 20, 4), (-30, -28, 10))):
        assert screen_to_floor(world, world_to_screen(world, point)) == pytest.approx(point)
    assert screen_to_floor(world, world_to_screen(world, (90, 0, 0))) is None


def test_scenery_survives_a_save(tmp_path):
    world, other = World(dimensions=3), World(dimensions=3)
    world.spawn(Transform(), Floor("a", np.array(slab(4))), Block("a", 1, 2, 3), Camera(bounds=(0, 0, 1, 1)))
    world.save(tmp_path / "game.save")
    other.load(tmp_path / "game.save")
    assert other.state_hash() == world.state_hash()
