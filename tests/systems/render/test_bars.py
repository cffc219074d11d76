import pytest

from ecs_engine.components import Bar, Camera, Pivot, ScreenAnchor, Transform
from tests.drawing import covered
from tests.systems.render.test_text import BLUE, CORNER, RED, WHITE, letters


@pytest.mark.parametrize(
    ("value", "inside"),
    [(-1, "----"), (0, "----"), (0.001, "r---"), (0.5, "rr--"), (0.999, "rrr-"), (1, "rrrr"), (7, "rrrr")],
)
def test_only_0_looks_empty_and_only_1_full(stage, value, inside):
    scene = stage(16, 16)
    scene.world.spawn(Transform(8, 8), Bar(6, 3, value, color=RED, background=BLUE, border=WHITE))
    pixels = scene.draw()
    assert letters(pixels, covered(pixels), {RED: "r", BLUE: "-"}) == ["######", f"#{inside}#", "######"]


def test_without_border_and_background_only_the_filling_shows(stage):
    scene = stage(16, 16)
    scene.world.spawn(Transform(1, 2), Bar(10, 2, 0.3, background=None, border=None, pivot=CORNER))
    assert covered(scene.draw()) == (1, 2, 4, 4)


def test_faded_bar_shows_nothing_of_itself_through_itself(stage):
    scene = stage(16, 16)
    scene.world.spawn(Transform(8, 8), Bar(8, 4, color=RED, background=BLUE, border=WHITE, alpha=0.5))
    assert scene.draw()[8, 8, :3].tolist() == pytest.approx([128, 0, 0], abs=1)


@pytest.mark.parametrize(("dimensions", "offset"), [(2, (0, 5)), (3, (0, 0, 10))])
def test_bar_stays_level_above_a_turned_and_mirrored_entity(stage, dimensions, offset):
    scene = stage(64, 48, dimensions=dimensions)
    scene.world.spawn(Transform(50, 50), Camera(zoom=2, yaw=30, pitch=60))
    scene.world.spawn(Transform(50, 50, rotation=45, scale_x=-3), Bar(10, 4, offset=offset))
    assert covered(scene.draw()) == (22, 30, 42, 38)


def test_anchored_bar_ignores_the_camera(stage):
    scene = stage(64, 48)
    scene.world.spawn(Transform(50, 50), Camera(zoom=2))
    scene.world.spawn(Transform(-2, -2), ScreenAnchor(Pivot.TOP_RIGHT), Bar(20, 5))
    scene.world.spawn(Transform(50, 50), Bar(20, 5, visible=False))
    assert covered(scene.draw()) == (42, 41, 62, 46)
