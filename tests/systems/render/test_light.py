"""The ambient colour, lights and their shadows, on both renderers."""

import numpy as np
import pytest
from pytest import approx

from ecs_engine import Assets, Drawing, DrawPass, EntityError, Screen, assets
from ecs_engine.components import (
    AABB,
    Ambient,
    Body,
    Camera,
    Capsule,
    Hidden,
    Light,
    Parent,
    Polygon,
    ScreenAnchor,
    Sphere,
    Sprite,
    TileMap,
    Transform,
    Velocity,
)
from ecs_engine.systems import standard_systems
from ecs_engine.testing import Sandbox, assert_same_picture
from tests.drawing import BLACK, RED, WHITE, covered, offscreen, solid


@pytest.fixture
def dark(stage):
    """A white world with no ambient light, so that a picture of it is a picture of the light."""

    def make(width=100, height=100, **options):
        s = stage(width, height, **options)
        s.world.resource(Screen).background = WHITE
        s.world.add_resource(Ambient(BLACK))
        return s

    return make


def falloff(x, y, radius, size=(100, 100)):
    ys, xs = np.indices(size[::-1]) + 0.5
    return 255 * np.maximum(1 - ((xs - x) ** 2 + (ys - y) ** 2) / radius**2, 0) ** 2


def test_ambient_multiplies_the_world_and_not_the_hud_or_the_layers_above_it(stage):
    s = stage()
    s.sheet("a", solid(4, 4, (200, 100, 50)))
    s.world.spawn(Transform(10, 10), Sprite("a", layer=3))
    s.world.spawn(Transform(20, 10), Sprite("a", layer=4))
    s.world.spawn(Transform(10, -10), Sprite("a"), ScreenAnchor())
    ambient = s.world.add_resource(Ambient((128, 255, 0)))
    for ambient.top_layer, upper in ((None, [100, 100, 0, 255]), (3, [200, 100, 50, 255])):
        drawn = s.draw()
        assert drawn[[10, 10, 38], [10, 20, 10]].tolist() == [[100, 100, 0, 255], upper, [200, 100, 50, 255]]


def test_lights_fall_off_smoothly_and_add_to_each_other_and_the_ambient(dark):
    s = dark()
    s.world.add_resource(Ambient((20, 0, 0)))
    s.world.spawn(Transform(40, 50), Light(40))
    s.world.spawn(Transform(70, 95), Light(30, RED, intensity=0.5))
    drawn, first = s.draw(), falloff(40, 50, 40)
    assert drawn[..., 1] == approx(first, abs=1)
    assert drawn[..., 0] == approx(np.minimum(20 + first + falloff(70, 95, 30) / 2, 255), abs=2)


def test_a_large_screen_with_a_coarser_light_map_is_lit_in_the_same_places(dark):
    s = dark(801, 601)
    s.world.spawn(Transform(760, 570), Light(60))
    assert abs(s.draw()[..., 0] - falloff(760, 570, 60, (801, 601))).max() <= 2


@pytest.mark.parametrize(
    ("parent", "lit"),
    [({}, (70, 50)), ({"rotation": 90}, (50, 70)), ({"scale_x": -1}, (30, 50))],
)
def test_a_cone_turns_and_mirrors_with_its_parent(dark, parent, lit):
    s = dark()
    s.world.spawn(Transform(), Parent(s.world.spawn(Transform(50, 50, **parent))), Light(45, spread=60))
    drawn = s.draw()[..., 0]
    assert drawn[lit[::-1]] == approx(falloff(50, 50, 45)[lit[::-1]], abs=1)
    assert np.count_nonzero(drawn) == approx(np.pi * 45**2 / 6, rel=0.15)


def test_lights_and_solids_are_drawn_between_steps(dark):
    s = dark(systems=standard_systems())
    s.world.spawn(Transform(10, 50), Velocity(x=1200), Light(80, intensity=9, penetration=0))
    s.world.spawn(Transform(40, 50), Velocity(x=1200), AABB(10, 400))
    s.world.step()
    assert [covered(s.draw(alpha))[2] for alpha in (0, 0.5, 1)] == approx([36, 46, 56], abs=1)


def test_what_is_hidden_neither_shines_nor_shades(dark):
    s = dark()
    lamp, wall = s.world.spawn(Transform(50, 50)), s.world.spawn(Transform(60, 50), AABB(4, 40), Hidden())
    s.world.spawn(Transform(), Parent(lamp), Light(40))
    assert s.draw()[50, 70, 0] > 100
    s.world.remove(wall, Hidden)
    assert s.draw()[50, 70, 0] == 0
    s.world.add(lamp, Hidden())
    assert covered(s.draw()) is None


@pytest.mark.parametrize(
    ("parts", "shades"),
    [
        (lambda: [AABB(10, 10)], True),
        (lambda: [Sphere(5)], True),
        (lambda: [Capsule(3, 8)], True),
        (lambda: [Capsule(3, 8, oriented=True)], True),
        (lambda: [Polygon([(-5, -5), (5, 0), (-5, 5)])], True),
        (lambda: [AABB(10, 10), Body(kinematic=True)], True),
        (lambda: [AABB(10, 10), Body()], False),
        (lambda: [AABB(10, 10, sensor=True)], False),
        (lambda: [AABB(10, 10, one_way=True)], False),
        (lambda: [AABB(10, 10, layer=4)], False),
    ],
)
def test_which_shapes_cast_shadows(dark, parts, shades):
    s = dark()
    s.world.spawn(Transform(20, 50), Light(80, blocked_by=3))
    s.world.spawn(Transform(45, 50, rotation=30), *parts())
    drawn, clear = s.draw()[..., 0], falloff(20, 50, 80)
    assert drawn[50, 65] == (0 if shades else approx(clear[50, 65], abs=1))
    assert drawn[:, :38] == approx(clear[:, :38], abs=1) and drawn[75:] == approx(clear[75:], abs=1)


def test_each_light_is_blocked_by_its_own_layers(dark):
    s = dark()
    for color, layers in (((255, 0, 0), 1), ((0, 255, 0), 2), ((0, 0, 255), 0)):
        s.world.spawn(Transform(50, 50), Light(80, color, blocked_by=layers))
    s.world.spawn(Transform(30, 50), AABB(10, 10, layer=1))
    s.world.spawn(Transform(70, 50), AABB(10, 10, layer=2))
    assert (s.draw()[50, [10, 90], :3] > 0).tolist() == [[False, True, True], [True, False, True]]


@pytest.mark.parametrize("place", [(48, 48), (40, 40), (37.3, 55.1), (32, 32), (48, 31.8)])
def test_no_light_leaves_a_room_through_joints_or_corners(dark, place):
    s = dark()
    for along in range(32, 64, 4):
        for x, y in ((along, 28), (along, 64), (28, along), (64, along)):
            s.world.spawn(Transform(x + 2, y + 2), AABB(4, 4))
    s.world.spawn(Transform(*place), Light(90))
    drawn = s.draw()[..., 0].copy()
    assert drawn[34:62, 34:62].min() > 100
    drawn[28:68, 28:68] = 0
    assert not drawn.any()


def test_a_floor_of_tiles_is_lit_like_one_slab_and_equally_deep_from_any_angle(dark):
    pictures = []
    for boxes in ([(50, 20, 200, 40)], [(x, y, 8, 8) for x in range(-46, 150, 8) for y in range(4, 40, 8)]):
        s = dark()
        s.world.spawn(Transform(20, 48), Light(120))
        for x, y, *size in boxes:
            s.world.spawn(Transform(x, y), AABB(*size))
        pictures.append(s.draw())
    assert_same_picture(*pictures, tolerance=2)
    share = pictures[0][..., 0] / falloff(20, 48, 120)
    assert share[39].min() > 0.9 and share[34] == approx(0.56, abs=0.12) and not share[:27].any()


def test_a_light_on_the_floor_lights_all_above_it_and_fades_along_it(dark):
    s = dark()
    s.world.spawn(Transform(50, 20), AABB(80, 40))
    s.world.spawn(Transform(50, 40), Light(90))
    share = s.draw()[..., 0] / falloff(50, 40, 90)
    assert share[39, 11:89].min() > 0.1 and share[39, 35:65].min() > 0.7
    assert share[41:].min() > 0.95 and not share[:27].any()


def test_a_light_shines_out_of_the_solids_that_it_is_in(dark):
    s = dark()
    for x in (45, 55):
        s.world.spawn(Transform(x, 50), AABB(10, 20))
    s.world.spawn(Transform(50, 50), Light(40))
    assert s.draw()[..., 0] == approx(falloff(50, 50, 40), abs=1)


def test_light_and_shadow_follow_a_turned_and_zoomed_camera_far_from_the_origin(dark):
    s, far = dark(), 3e6
    s.world.spawn(Transform(far, 0, rotation=90), Camera(2))
    s.world.spawn(Transform(far, 0), Light(24))
    s.world.spawn(Transform(far, 8), AABB(6, 2))
    drawn = s.draw()[..., 0]
    assert drawn[:, :60] == approx(falloff(50, 50, 48)[:, :60], abs=1) and drawn[50, 75] == 0


def test_each_view_is_lit_from_its_own_camera(dark):
    s = dark()
    s.world.spawn(Transform(500, 500), Light(20))
    s.world.spawn(Transform(500, 500), Camera(0.5, viewport=(60, 10, 30, 30)))
    assert s.draw()[..., 0] == approx(falloff(75, 25, 10), abs=1)


def test_in_3d_a_light_faces_the_screen(dark):
    s = dark(dimensions=3)
    s.world.spawn(Transform(), Camera(pitch=0))
    s.world.spawn(Transform(10, 300, 20), Light(20))
    s.world.spawn(Transform(20, 300, 20), AABB(4, 4, 4))
    assert s.draw()[..., 0] == approx(falloff(60, 70, 20), abs=1)


def test_overlays_stay_bright(dark):
    s = dark()
    s.world.resource(Drawing).passes |= DrawPass.SHAPES
    s.world.resource(Drawing).box((5, 5), (4, 4), RED, filled=True, draw_pass=DrawPass.SHAPES)
    assert covered(s.draw(), RED) == (3, 3, 7, 7)


@pytest.mark.parametrize("field", ["radius", "intensity", "spread", "penetration", "angle"])
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_a_bad_light_is_named(dark, field, value):
    s, light = dark(), Light(10)
    s.world.spawn(Transform(), light)
    setattr(light, field, value)
    with pytest.raises(EntityError, match=f"entity 1 has Light.{field} = {value}"):
        s.draw()


def test_a_light_whose_parent_is_nowhere_names_the_parent(dark):
    s, place = dark(), Transform()
    s.world.spawn(Transform(), Parent(s.world.spawn(place)), Light(10))
    place.x = np.nan
    with pytest.raises(EntityError, match=r"entity 1 has Transform\.x = nan"):
        s.draw()


def test_the_renderers_agree_on_a_lit_map_and_leave_the_state_alone():
    offscreen(1, 1, "gl").close()
    with Sandbox(standard_systems(), Assets(assets.FOLDER)) as world:
        world.spawn(TileMap("platformer/level.tmx"))
        world.spawn(Transform(1400, 110), Camera())
        world.step()
        state = world.state_hash()
        day = world.picture(320, 180)
        assert world.state_hash() == state
        world.add_resource(Ambient((30, 30, 60)))
        world.spawn(Transform(1420, 70), Light(140, (255, 180, 90)))
        world.spawn(Transform(1500, 110), Light(160, spread=50, angle=200))
        state = world.state_hash()
        night = world.picture(320, 180)
        assert_same_picture(world.picture(320, 180, backend="gl"), night, tolerance=3)
        assert world.state_hash() == state
        assert night[130, 180] == approx(day[130, 180] * (1, 0.9, 0.7, 1), abs=25)
        assert (night[170:, :, :3] <= day[170:, :, :3] / 4).all(), "the ground's depths are in shadow"
