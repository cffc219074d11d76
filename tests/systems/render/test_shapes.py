"""Polygons, arcs, gradients and quads from arrays."""

import numpy as np
import pytest
from pytest import approx

from ecs_engine import AssetError, Drawing, DrawPass
from ecs_engine.components import Blend, Camera, Sprite, Transform
from ecs_engine.testing import Sandbox, assert_same_picture
from tests.drawing import BLUE, GREEN, RED, WHITE, covered, offscreen, solid

NOTCHED = [(4, 4), (40, 4), (40, 30), (30, 30), (30, 14), (14, 14), (14, 30), (4, 30)]


@pytest.fixture
def s(stage):
    made = stage()
    made.drawing = made.world.resource(Drawing)
    return made


@pytest.mark.parametrize("points", [NOTCHED, np.array(NOTCHED[::-1])])
def test_a_concave_polygon_covers_its_inside_once(s, points):
    s.drawing.polygon(points, (255, 0, 0, 128), filled=True)
    expected = np.zeros((48, 64))
    expected[4:30, 4:40], expected[14:, 14:30] = 128, 0
    assert s.draw()[..., 0] == approx(expected, abs=1)


def test_a_turned_polygon_has_no_seams_and_one_that_crosses_itself_has_a_hole(s):
    s.world.spawn(Transform(rotation=17), Camera(2))
    turns = np.arange(5) * 0.8 * np.pi
    s.drawing.polygon(11 * np.column_stack([np.cos(turns), np.sin(turns)]), (255, 0, 0, 128), filled=True)
    drawn = s.draw()[..., 0]
    assert len(np.unique(drawn)) == 2 and drawn[24, 32] == 0
    assert np.count_nonzero(drawn) == approx(0.776 * 22**2, rel=0.05)


def test_an_outline_is_closed_and_a_flat_polygon_draws_nothing(s):
    s.drawing.polygon([(1, 1), (5, 5), (9, 9)], filled=True)
    s.drawing.polygon([], filled=True)
    s.drawing.arc((9, 9), 5, 30, 30, filled=True)
    assert covered(s.draw()) is None
    s.drawing.polygon(NOTCHED, width=2)
    drawn = s.draw()
    assert covered(drawn) == (3, 3, 41, 31) and drawn[17, 4, 0] == 255 and drawn[8, 8, 0] == 0


@pytest.mark.parametrize(("start", "end", "box"), [(0, 90, (30, 24, 50, 44)), (0, -180, (10, 4, 50, 24))])
def test_an_arc_is_a_wedge_or_a_band(s, start, end, box):
    share = abs(end - start) / 360
    for options, area in (({"filled": True}, 400 * np.pi), ({"width": 4}, 144 * np.pi)):
        s.drawing.arc((30, 24), 20, start, end, **options)
        drawn = s.draw()
        assert covered(drawn) == box and np.count_nonzero(drawn[..., 0]) == approx(area * share, rel=0.05)


def test_gradients_run_from_one_colour_to_the_other(s):
    s.drawing.gradient((32, 24), (64, 48), RED, BLUE)
    assert s.draw()[:, 9, 2] == approx((np.arange(48) + 0.5) / 48 * 255, abs=1.5)
    s.drawing.polygon(NOTCHED, WHITE, fade_to=(0, 0, 0, 0), angle=180)
    assert s.draw()[8, 4:40, 0] == approx((np.arange(36) + 0.5) / 36 * 255, abs=2)
    s.drawing.arc((30, 24.5), 20, 0, 360, RED, fade_to=BLUE)
    assert s.draw()[24, 30:49, 2] == approx((np.arange(19) + 0.5) / 20 * 255, abs=2)


def test_later_marks_of_any_kind_cover_earlier_ones_within_a_layer(s):
    s.drawing.box((10, 10), (2, 2), WHITE, filled=True, layer=1)
    s.drawing.box((10, 10), (16, 16), RED, filled=True, layer=0)
    s.drawing.gradient((10, 10), (12, 12), GREEN, GREEN, layer=0)
    s.drawing.quads([(10, 10)], scale_x=8, tint=BLUE, layer=0)
    s.drawing.box((10, 10), (4, 4), RED, filled=True, layer=0)
    assert [tuple(pixel) for pixel in s.draw()[10, [2, 4, 6, 8, 9], :3]] == [RED, GREEN, BLUE, RED, WHITE]


def test_quads_look_like_the_same_sprites(s):
    s.world.spawn(Transform(1e6, 0), Camera(2))
    s.sheet("a", np.random.default_rng(0).integers(0, 256, (4, 8, 4), np.uint8), grid=[4, 4], pivot=[1, 1])
    places, frames, turns = np.array([(1e6 - 8, 2), (1e6 - 6, 3), (1e6 + 8, 0)]), [0, 1, 1], [0, 90, 180]
    tints, layers = [RED, WHITE, (9, 200, 90)], [2, 1, 0]
    s.drawing.quads(
        places, "a", frame=frames, rotation=turns, scale_x=2, scale_y=-1, tint=tints, layer=layers
    )
    for (x, y), frame, turn, tint, layer in zip(places, frames, turns, tints, layers, strict=True):
        place = Transform(x, y, rotation=turn, scale_x=2, scale_y=-1)
        s.world.spawn(place, Sprite("a", frame, tint=tint, layer=layer, visible=False))
    places += 5  # The call took a copy.
    from_arrays = s.draw()
    for _, (sprite,) in s.world.query(Sprite):
        sprite.visible = True
    assert covered(from_arrays) and np.array_equal(s.draw(), from_arrays)


def test_quads_blend_and_go_on_the_hud(s):
    s.world.spawn(Transform(99, 99), Camera(3))
    s.sheet("a", solid(4, 4, (100, 0, 0)))
    s.drawing.quads([(6, 6)] * 2, "a", blend=Blend.ADD, draw_pass=DrawPass.HUD)
    s.drawing.quads([])
    assert covered(s.draw(), (200, 0, 0)) == (4, 4, 8, 8)


def test_bad_arrays_are_refused(s):
    for options, cause in (
        ({"rotation": [1, 2, 3]}, "rotation must be one value or 2"),
        ({"scale_x": [1, np.inf]}, "inf in scale_x"),
        ({"tint": (300, 0, 0)}, "a tint is"),
    ):
        with pytest.raises(ValueError, match=cause):
            s.drawing.quads([(0, 0), (1, 1)], **options)
    with pytest.raises(ValueError, match="nan in points"):
        s.drawing.polygon([(0, 0), (1, 1), (np.nan, 0)], filled=True)
    s.drawing.quads([(0, 0)], s.sheet("a", solid(2, 2)), frame=1)
    with pytest.raises(AssetError, match="frame 1, but a has frames 0 to 0"):
        s.draw()
    assert covered(s.draw()) is None


def test_the_renderers_agree():
    offscreen(1, 1, "gl").close()
    pictures = []
    for backend in ("gl", "software"):
        with Sandbox() as world:
            drawing = world.resource(Drawing)
            drawing.gradient((32, 24), (64, 48), (20, 30, 90), (240, 150, 60), angle=60)
            drawing.polygon([(3, 3), (30, 11.3), (57, 2), (41.7, 44), (29, 20)], RED, fade_to=(0, 255, 0, 90))
            drawing.arc((20, 30), 14, 20, 290, (255, 255, 255, 200), width=3)
            pictures.append(world.picture(64, 48, backend=backend))
    assert_same_picture(*pictures, tolerance=3, max_pixels=4)
