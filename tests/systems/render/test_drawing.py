"""Passes, a game's own strokes, and the debug overlays."""

import numpy as np
import pytest

from ecs_engine.components.body import Body
from ecs_engine.components.camera import Camera
from ecs_engine.components.color import unpack_color
from ecs_engine.components.placement import Gravity, Transform, Velocity
from ecs_engine.components.shapes import AABB, Capsule, Polygon, Sphere
from ecs_engine.components.sprite import ScreenAnchor, Sprite
from ecs_engine.core.system import Phase, System
from ecs_engine.graphics.drawing import Drawing
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.systems import standard_systems
from ecs_engine.systems.render import overlays
from tests.drawing import BLUE, GREEN, RED, covered, solid


class Sketch(System):
    def process(self, dt):
        self.world.resource(Drawing).box((10 + self.world.steps, 10), (2, 2), (255, 0, 0, 128), filled=True)


def test_lines_boxes_and_circles_cover_the_pixels_that_they_name(stage):
    s = stage()
    drawing = s.world.resource(Drawing)
    drawing.line((2, 3), (9, 3), RED)
    drawing.box((20, 20), (10, 6), GREEN, width=2)
    drawing.circle((40, 30), 8, BLUE)
    drawn = s.draw()
    assert [covered(drawn, color) for color in (RED, GREEN, BLUE)] == [
        (2, 3, 10, 4),
        (14, 16, 26, 24),
        (32, 22, 48, 38),
    ]
    assert not drawn[20, 20, :3].any() and not drawn[30, 40, :3].any()
    drawing.circle((40, 30), 8, BLUE, filled=True)
    assert np.count_nonzero(s.draw()[..., 2]) == pytest.approx(np.pi * 64, rel=0.05)
    assert covered(s.draw()) is None


def test_a_line_with_far_ends_has_no_gaps(stage):
    s = stage(200, 200)
    s.world.resource(Drawing).line((-1e9, -5e8), (1e9, 5e8))
    drawn = s.draw()[..., 0]
    assert drawn.any(axis=0).all()
    assert drawn.argmax(axis=0) == pytest.approx(np.arange(200) / 2, abs=1)


def test_a_steps_strokes_show_once_in_every_frame_at_any_frame_rate(stage):
    s = stage(systems=[Sketch()])
    for steps in (1, 0, 0, 3, 0):
        for _ in range(steps):
            s.world.step()
        drawn = s.draw()
        assert covered(drawn) == (8 + s.world.steps, 9, 10 + s.world.steps, 11)
        assert drawn[..., 0].max() == 128


def test_a_render_system_added_later_still_draws_in_the_same_frame(stage):
    s, sketch = stage(), Sketch()
    sketch.phase = Phase.RENDER
    s.world.add_system(sketch)
    assert [s.draw()[10, 10, 0] for _ in range(2)] == [128, 128]


def test_a_stroke_lies_between_layers_and_the_hud_ignores_the_camera(stage):
    s = stage()
    drawing = s.world.resource(Drawing)
    s.world.spawn(Transform(), Camera(2))
    s.world.spawn(Transform(), Sprite(s.sheet("top", solid(2, 2, GREEN)), layer=2))
    s.world.spawn(Transform(), Sprite(s.sheet("under", solid(40, 40))))
    drawing.box((1, 1), (2, 2), BLUE, filled=True, draw_pass=DrawPass.HUD, layer=-5)
    drawing.box((0, 0), (4, 4), RED, filled=True, layer=1)
    drawn = s.draw()
    assert [covered(drawn, color) for color in (RED, GREEN, BLUE)] == [
        (28, 20, 36, 28),
        (30, 22, 34, 26),
        (0, 0, 2, 2),
    ]


def test_each_pass_can_be_hidden_and_shows_what_changed_meanwhile(stage):
    s, place = stage(), Transform(5, 5)
    drawing = s.world.resource(Drawing)
    s.world.spawn(place, Sprite(s.sheet("a", solid(2, 2, RED))))
    s.world.spawn(Transform(5, -5), Sprite(s.sheet("b", solid(2, 2, GREEN))), ScreenAnchor())
    s.draw()
    drawing.passes, place.x = DrawPass.HUD, 9
    assert covered(s.draw()) == (4, 42, 6, 44)
    drawing.passes ^= DrawPass.HUD | DrawPass.ENTITIES
    assert covered(s.draw()) == (8, 4, 10, 6)


def test_bad_strokes_are_refused_where_they_are_made():
    with pytest.raises(ValueError, match="finite"):
        Drawing().line((0, np.nan), (1, 1))
    with pytest.raises(ValueError, match="one pass"):
        Drawing().circle((0, 0), 1, draw_pass=DrawPass.GAME)
    with pytest.raises(ValueError, match="a point is"):
        Drawing().box((0,), (1, 1))


def test_pivots_and_markers_are_drawn_where_the_sprite_puts_them(stage):
    s = stage()
    s.sheet("a", solid(16, 16), markers=[{"name": "hand", "frame": 0, "at": [16, 0]}])
    s.world.spawn(Transform(30, 20), Sprite("a", flip_x=True))
    s.world.resource(Drawing).passes = DrawPass.PIVOTS
    assert covered(s.draw()) == (28, 18, 33, 23)
    s.world.resource(Drawing).passes = DrawPass.MARKERS
    assert covered(s.draw()) == (20, 26, 25, 31)


def test_shapes_the_grid_and_contacts_are_drawn_without_changing_the_state(stage):
    s = stage(systems=standard_systems())
    world, drawing = s.world, s.world.resource(Drawing)
    world.spawn(Transform(20, 4), AABB(20, 4))
    world.spawn(Transform(20, 14), Capsule(4, 8), Body(), Velocity(), Gravity())
    world.spawn(Transform(50, 30), Sphere(5, sensor=True))
    world.spawn(Transform(50, 4), Polygon([(0, 0), (8, 0), (8, 8)], one_way=True))
    world.step()
    world.step()
    state, drawing.passes = world.state_hash(), DrawPass.SHAPES
    drawn = s.draw()
    assert covered(drawn, unpack_color(overlays.STATIC)) == (10, 2, 31, 7)
    assert covered(drawn, unpack_color(overlays.MOVING)) == pytest.approx((16, 6, 25, 22), abs=1)
    assert covered(drawn, unpack_color(overlays.SENSOR)) == (45, 25, 55, 35)
    assert covered(drawn, unpack_color(overlays.ONE_WAY)) == pytest.approx((50, 4, 59, 13), abs=1)
    drawing.passes = DrawPass.CONTACTS
    assert covered(s.draw()) == (18, 4, 23, 15)
    drawing.passes = DrawPass.GRID
    assert covered(s.draw())
    assert world.state_hash() == state


def test_oriented_shapes_are_drawn_turned(stage):
    s = stage()
    s.world.resource(Drawing).passes = DrawPass.SHAPES
    s.world.spawn(Transform(15, 15, rotation=45), AABB(14, 14, oriented=True))
    s.world.spawn(Transform(45, 30, rotation=90), Capsule(4, 20, sensor=True, oriented=True))
    drawn = s.draw()
    assert covered(drawn, unpack_color(overlays.STATIC)) == pytest.approx((5, 5, 25, 25), abs=1)
    assert covered(drawn, unpack_color(overlays.SENSOR)) == pytest.approx((31, 26, 59, 34), abs=1)
    assert covered(drawn[:, 44:46]) == pytest.approx((0, 26, 2, 35), abs=1)


def test_a_turned_box_has_its_contact_drawn_at_its_lowest_corner(stage):
    s = stage(systems=standard_systems())
    s.world.resource(Drawing).passes = DrawPass.CONTACTS
    s.world.spawn(Transform(30, 4), AABB(60, 4))
    s.world.spawn(Transform(30, 15, rotation=30), AABB(30, 4, oriented=True), Body(), Velocity(), Gravity())
    for _ in range(10):
        s.world.step()
    assert covered(s.draw()) == pytest.approx((16, 4, 21, 15), abs=1)


def test_a_3d_box_is_drawn_with_all_its_edges_and_a_capsule_stands(stage):
    s = stage(dimensions=3)
    s.world.resource(Drawing).passes = DrawPass.SHAPES
    s.world.spawn(Transform(), Camera(pitch=30))
    box = s.world.spawn(Transform(), AABB(20, 16, 0))
    assert covered(s.draw()) == (22, 20, 43, 29)
    s.world.despawn(box)
    s.world.spawn(Transform(), Capsule(5, 23))
    assert covered(s.draw()) == pytest.approx((27, 9, 37, 39), abs=1)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_every_pass_of_an_empty_world_is_empty(stage, dimensions):
    s = stage(dimensions=dimensions)
    s.world.resource(Drawing).passes = DrawPass.GAME | DrawPass.DEBUG
    assert covered(s.draw()) is None
