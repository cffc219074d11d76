import gc
import shutil
import tracemalloc

import numpy as np
import pytest

from ecs_engine import AssetError, Drawing, DrawPass, EntityError
from ecs_engine.components import Align, Camera, Menu, Parent, Pivot, ScreenAnchor, Sprite, Text, Transform
from ecs_engine.core.component import clone
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.view import View
from ecs_engine.systems import measure_text
from ecs_engine.systems.render import text as drawing
from ecs_engine.systems.render.placement import Placement
from ecs_engine.systems.render.text import TextDrawer
from tests.drawing import covered, solid
from tests.graphics.test_fonts import FREE_SANS

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
CORNER = Pivot.BOTTOM_LEFT


def letters(pixels, box, legend=None):
    """A part of a picture as rows of characters, top first."""
    left, bottom, right, top = box
    legend = {(0, 0, 0): ".", WHITE: "#"} | (legend or {})
    return [
        "".join(legend[tuple(pixel[:3])] for pixel in row)
        for row in pixels[bottom:top, left:right][::-1].tolist()
    ]


def with_font(scene, folder):
    scene.world.assets.root = folder
    shutil.copy(FREE_SANS, folder / "sans.ttf")
    return scene


def test_letters_are_drawn_pixel_for_pixel(stage):
    scene = stage(32, 16)
    scene.world.spawn(Transform(3, 1), Text("Ly", pivot=CORNER))
    pixels = scene.draw()
    assert covered(pixels) == (3, 1, 12, 10)
    assert letters(pixels, covered(pixels)) == [
        "#........",
        "#........",
        "#....#..#",
        "#....#..#",
        "#....#..#",
        "#....#..#",
        "####..###",
        "........#",
        "......##.",
    ]


@pytest.mark.parametrize("x", [16, 16.3, 16.5])
def test_built_in_font_is_sharp_anywhere(stage, x):
    scene = stage(64, 32)
    scene.world.spawn(Transform(x, x), Text("H", size=20))
    pixels = scene.draw()[..., 0]
    assert (np.unique(pixels).tolist(), (pixels == 255).sum()) == ([0, 255], 17 * 4)


def test_shadow_lies_under_outline_under_letter(stage):
    scene = stage(16, 16)
    scene.world.spawn(Transform(4, 4), Text("..", pivot=CORNER, outline=RED, shadow=BLUE))
    pixels = scene.draw()
    assert letters(pixels, covered(pixels), {RED: "o", BLUE: "s"}) == ["ooooo.", "o#o#os", "ooooos", ".sssss"]


@pytest.mark.parametrize(
    ("point", "box"),
    [
        (Pivot.TOP_LEFT, (0, 38, 5, 45)),
        (Pivot.BOTTOM_RIGHT, (59, 2, 64, 9)),
        (Pivot.CENTER, (30, 20, 35, 27)),
    ],
)
def test_anchored_text_keeps_inside_the_screen_whatever_the_camera_does(stage, point, box):
    scene = stage(64, 48)
    scene.world.spawn(Transform(500, 500, rotation=30), Camera(zoom=3))
    scene.world.spawn(Transform(), ScreenAnchor(point), Text("H"))
    assert covered(scene.draw()) == box


@pytest.mark.parametrize(("align", "left"), [(None, 0), (Align.CENTER, 6), (Align.RIGHT, 12)])
def test_wrapped_lines_are_aligned(stage, align, left):
    scene = stage(64, 24)
    text = Text("HHH H", wrap=20, align=align, pivot=CORNER)
    scene.world.spawn(Transform(), text)
    assert measure_text(scene.world, text) == (17, 24)
    assert covered(scene.draw()[:12]) == (left, 2, left + 5, 9)


def test_text_follows_its_parent_the_camera_and_far_places(stage):
    scene = stage(64, 48)
    scene.world.spawn(Transform(1e8, 0), Camera(zoom=2))
    parent = scene.world.spawn(Transform(1e8 + 1, 0, rotation=90))
    scene.world.spawn(Transform(), Parent(parent), Text("H", pivot=CORNER))
    assert covered(scene.draw()) == (16, 24, 30, 34)


def test_in_3d_text_faces_the_camera(stage):
    scene = stage(64, 48, dimensions=3)
    scene.world.spawn(Transform(), Camera(yaw=40, pitch=60))
    scene.world.spawn(Transform(z=10, rotation=70), Text("H", pivot=CORNER))
    assert covered(scene.draw()) == (32, 31, 37, 38)


def test_layers_sort_among_sprites_and_the_hud_covers_all(stage):
    scene = stage(16, 16)
    scene.sheet("wall", solid(32, 32, BLUE))
    text = Text("H", color=RED, pivot=CORNER)
    entity = scene.world.spawn(Transform(), text)
    scene.world.spawn(Transform(), Sprite("wall", layer=1))

    def shown():
        return tuple(scene.draw()[4, 0, :3])

    assert shown() == BLUE
    text.layer = 1
    assert shown() == RED
    text.layer = -5
    scene.world.add(entity, ScreenAnchor(CORNER))
    assert shown() == RED
    scene.world.resource(Drawing).passes ^= DrawPass.HUD
    assert shown() == BLUE


@pytest.mark.parametrize(
    "change",
    [
        {"text": "other"},
        {"text": ""},
        {"size": 20},
        {"color": GREEN},
        {"alpha": 0.5},
        {"pivot": Pivot.TOP_LEFT},
        {"align": Align.RIGHT},
        {"wrap": 12},
        {"line_spacing": 2},
        {"shadow": RED},
        {"outline": RED},
        {"visible": False},
    ],
    ids=str,
)
def test_changed_field_draws_as_a_new_text_would(stage, change):
    scene = stage(64, 64)
    entity = scene.world.spawn(Transform(32, 32), Text("ab cd\ne"))
    before = scene.draw().copy()
    for field, value in change.items():
        setattr(scene.world.get(entity, Text), field, value)
    after = scene.draw().copy()
    scene.world.despawn(entity)
    scene.world.spawn(Transform())
    scene.world.spawn(Transform(32, 32), Text(**{"text": "ab cd\ne"} | change))
    assert np.array_equal(scene.draw(), after)
    assert not np.array_equal(before, after)


def test_reused_row_and_restored_world_show_their_own_text(stage):
    scene = stage(32, 16)
    entity = scene.world.spawn(Transform(), Text("H", pivot=CORNER))
    snapshot = scene.world.snapshot()
    scene.draw()
    scene.world.despawn(entity)
    scene.world.spawn(Transform(), Text("HH", pivot=CORNER))
    assert covered(scene.draw())[2] == 11
    scene.world.restore(snapshot)
    assert covered(scene.draw())[2] == 5


def test_only_changed_texts_are_laid_out_again_and_all_share_a_draw_call(stage, monkeypatch):
    scene = stage(64, 48)
    entities = [scene.world.spawn(Transform(number, 20), Text(str(number))) for number in range(100)]
    scene.draw()
    laid_out, typeset = [], drawing.typeset
    monkeypatch.setattr(drawing, "typeset", lambda *args: laid_out.append(args[1].text) or typeset(*args))
    scene.world.get(entities[3], Text).text = "new"
    scene.world.get(entities[4], Text).text = "4"
    scene.world.get(entities[5], Text).color = RED
    scene.world.get(entities[6], Transform).x = 0
    scene.draw()
    assert (laid_out, scene.renderer.draw_calls) == (["new"], 1)


def test_text_that_changes_each_frame_does_not_leak(stage):
    scene = stage(32, 16)
    text = Text("")
    scene.world.spawn(Transform(16, 8), text)

    def held_after(numbers):
        for number in numbers:
            text.text = f"{number} " * 10
            scene.draw()
        gc.collect()
        return tracemalloc.get_traced_memory()[0], scene.renderer.gl_objects

    tracemalloc.start()
    try:
        early, late = held_after(range(1000, 1030)), held_after(range(1030, 1130))
    finally:
        tracemalloc.stop()
    assert late[0] - early[0] < 30_000
    assert late[1] == early[1]


def test_glyphs_that_nothing_shows_are_swept_out(stage, monkeypatch):
    atlases, make = [], drawing.Atlas
    monkeypatch.setattr(drawing, "Atlas", lambda: atlases.append(make()) or atlases[-1])
    scene, text = stage(16, 16), Text("ABC")
    scene.world.spawn(Transform(), Text("H", pivot=CORNER))
    expected = scene.draw().copy()
    scene.world.spawn(Transform(5000, 0), text)
    for text.size in range(200, 400, 10):
        assert np.array_equal(scene.draw(), expected)
    assert drawing.MIN_PAGE_LIMIT < max(len(atlas.pages) for atlas in atlases) <= drawing.MIN_PAGE_LIMIT + 3


def test_menu_points_at_its_selected_line(stage):
    scene = stage(32, 24)
    menu = Menu(color=RED)
    scene.world.spawn(Transform(12, 0), Text("H\nH", pivot=CORNER), menu)
    for menu.selected, bottom in ((0, 14), (1, 2)):
        pixels = scene.draw()
        assert covered(pixels * (pixels[..., 1:2] == 0)) == (3, bottom, 17, bottom + 7)


def test_font_file_is_antialiased_inside_its_measured_box_and_reloads(stage, tmp_path):
    scene = with_font(stage(96, 40), tmp_path)
    text = Text("Привет", font="sans.ttf", size=20, pivot=CORNER)
    scene.world.spawn(Transform(4, 4), text)
    pixels, (width, height) = scene.draw().copy(), measure_text(scene.world, text)
    left, bottom, right, top = covered(pixels)
    assert 4 <= left < 8 and width < right <= 4 + width and 4 <= bottom < top <= 4 + height
    assert len(np.unique(pixels[..., 0])) > 10 and pixels[..., 0].max() == 255
    (tmp_path / "sans.ttf").write_bytes(b"half a font")
    assert scene.world.assets.reload_changed() == []
    shutil.copy(FREE_SANS, tmp_path / "sans.ttf")
    assert scene.world.assets.reload_changed() == ["sans.ttf"]
    assert np.array_equal(scene.draw(), pixels)


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (Text(12), EntityError, r"entity 1 has Text.text = 12, .* str\(\)"),
        (Text("a", size=9999), EntityError, "entity 1 has Text.size"),
        (Text("a", wrap=np.nan), EntityError, "entity 1 has Text.wrap"),
        (Text("a", font="snas.ttf"), AssetError, "entity 1 has Text.font = 'snas.ttf'.*sans.ttf"),
        (Text("a", font="empty.ttf"), AssetError, "empty.ttf is not a TrueType"),
        (Text("a", align="left"), EntityError, "such as Align.LEFT"),
    ],
)
def test_mistakes_are_named(stage, tmp_path, text, error, message):
    scene = with_font(stage(16, 16), tmp_path)
    (tmp_path / "empty.ttf").touch()
    with pytest.raises(error, match=message):
        scene.world.spawn(Transform(), clone(text))
        scene.draw()


def test_font_file_is_drawn_at_the_targets_density_in_the_same_place(stage, tmp_path):
    world = with_font(stage(8, 8), tmp_path).world
    world.spawn(Transform(), Text("H", font="sans.ttf", size=40, outline=RED))
    drawer, quads = TextDrawer(world), []
    for scale in (1, 3):
        canvas = Canvas(View(64, 64, (0, 0, 0)), DrawPass.GAME, scale=(scale, scale))
        world.resource(Placement).update(canvas.view, (0,), True)
        drawer.draw(canvas)
        [call] = canvas.calls()
        shown = call.batch.order[call.start : call.stop]
        quads.append((call.batch.rect[shown], call.batch.source[shown]))
    (coarse, _), (fine, source) = quads
    assert fine == pytest.approx(coarse, abs=2)
    assert source[:, 2:] == pytest.approx(3 * (fine[:, 2:] - fine[:, :2]), abs=0.01)


def test_text_on_the_screen_follows_a_changed_anchor_and_in_3d_a_moved_camera(stage):
    scene = stage(64, 48, dimensions=3)
    camera, anchor = Transform(), ScreenAnchor(CORNER)
    scene.world.spawn(camera, Camera())
    scene.world.spawn(Transform(), Text("H", pivot=CORNER, color=RED))
    scene.world.spawn(Transform(), anchor, Text("H"))
    scene.draw()
    camera.x = 10
    assert covered(scene.draw(), RED) == (22, 26, 27, 33)
    anchor.point = Pivot.BOTTOM_RIGHT
    assert covered(scene.draw(), WHITE) == (59, 2, 64, 9)
