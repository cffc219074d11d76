import numpy as np
import pytest

from ecs_engine import AssetError
from ecs_engine.components import Markup, Menu, Text, Transform
from ecs_engine.graphics.fonts.atlas import Atlas
from ecs_engine.systems import measure_text
from ecs_engine.systems.render.glyph_runs import glyph_run
from ecs_engine.testing.sheets import strip_sheet
from ecs_engine.ui.text import typeset
from tests.drawing import covered
from tests.loaders.bmfont_samples import write_font
from tests.systems.render.test_text import BLUE, CORNER, GREEN, RED, letters, with_font

LEGEND = {RED: "r", GREEN: "g", BLUE: "b"}
FONTS = [None, "sans.ttf", "tiny.fnt"]


@pytest.fixture
def scene(stage, tmp_path):
    scene = with_font(stage(64, 40), tmp_path)
    write_font(tmp_path)
    scene.world.assets.add_sheet("gems", strip_sheet("gems", [GREEN, BLUE], (4, 4), {}))
    scene.world.assets.add_sheet("tall", strip_sheet("tall", [GREEN], (4, 20), {}))
    return scene


def drawn(scene, words, *more, **style):
    entity = scene.world.spawn(Transform(10, 4), Text(words, pivot=CORNER, **style), *more)
    pixels = scene.draw().copy()
    scene.world.despawn(entity)
    return pixels


def test_spans_and_icons_pixel_for_pixel(scene):
    pixels = drawn(scene, Markup("[b]l[/b][color=red]L[/][icon=gems#1][i]I[/i]"))
    assert letters(pixels, covered(pixels), LEGEND) == [
        "##..r.........###",
        "##..r....bbbb..#.",
        "##..r....bbbb..#.",
        "##..r....bbbb..#.",
        "##..r....bbbb.#..",
        "##..r.........#..",
        ".##.rrrr.....###.",
    ]


def test_a_string_with_brackets_is_drawn_as_it_is(scene):
    plain = drawn(scene, "[b]A[/b]")
    assert np.array_equal(plain, drawn(scene, Markup("{name}", name="[b]A[/b]")))
    assert covered(plain)[2] > 40


@pytest.mark.parametrize("font", FONTS)
def test_every_kind_of_font_takes_every_style(scene, font):
    plain = drawn(scene, "AVA", font=font)
    assert np.array_equal(drawn(scene, Markup("A[color=white]V[/]A"), font=font), plain)
    red = drawn(scene, Markup("[color=red]AVA[/]"), font=font, color=BLUE)
    assert np.array_equal(red[..., 0], plain[..., 0]) and not red[..., 1:3].any()
    bold, italic = (drawn(scene, Markup(f"[{tag}]AVA[/]"), font=font) for tag in "bi")
    assert bold[..., 0].sum() > 1.2 * plain[..., 0].sum()
    assert italic[..., 0].mean() == pytest.approx(plain[..., 0].mean(), rel=0.05)
    assert not np.array_equal(italic, plain)
    icon = drawn(scene, Markup("A[icon=gems]"), font=font, color=RED)
    assert (icon[..., :3] == GREEN).all(axis=2).sum() == 16


def test_a_tall_icon_makes_room_for_itself_and_casts_a_plain_shadow(scene):
    words = Markup("[icon=tall]\nH")
    assert measure_text(scene.world, Text(words)) == (5, 32)
    pixels = drawn(scene, words, shadow=RED)
    assert letters(pixels, (10, 15, 15, 17), LEGEND) == ["ggggr", ".rrrr"]


def test_shown_reveals_in_reading_order_and_moves_nothing(scene):
    text = Text(Markup("H [b]H[/b] H"), wrap=16, pivot=CORNER)
    scene.world.spawn(Transform(10, 4), text)
    whole, inked = scene.draw().copy(), []
    for text.shown in range(6):
        pixels = scene.draw()
        assert (pixels <= whole).all()
        inked.append(int(pixels[..., 0].sum()) // 255)
    assert inked == [0, 17, 17, 47, 47, 64]


def test_a_menu_colours_its_selected_line_but_not_a_span(scene):
    pixels = drawn(scene, Markup("l[color=blue]l[/]"), Menu(color=RED))
    assert letters(pixels, (10, 8, 15, 9), LEGEND) == ["r..b."]


def test_a_missing_icon_names_the_entity(scene):
    entity = scene.world.spawn(Transform(), Text(Markup("Take [icon=gems#7]")))
    with pytest.raises(AssetError, match=f"entity {entity} has an icon in 'Take ': gems has no frame 7"):
        scene.draw()


def test_bitmap_font_keeps_its_colours_kerns_enlarges_and_reloads(scene, tmp_path):
    pixels = drawn(scene, "AV!", font="tiny.fnt")
    assert letters(pixels, covered(pixels), LEGEND) == [
        ".#.#.#.g",
        "#.##.#.g",
        "####.#.g",
        "#.##.#..",
        "#.#.#..g",
    ]
    large = drawn(scene, "AV!", font="tiny.fnt", size=13)
    assert letters(large, covered(large), LEGEND)[:2] == ["..##..##..##..gg"] * 2
    font = tmp_path / "tiny.fnt"
    font.write_text(font.read_text("utf-8").replace("amount=-1", "amount=2"), "utf-8")
    assert scene.world.assets.reload_changed() == ["tiny.fnt"]
    assert covered(drawn(scene, "AV!", font="tiny.fnt"))[2] == covered(pixels)[2] + 3


@pytest.mark.parametrize("font", FONTS)
def test_styles_and_icons_stay_in_place_in_a_dense_window(scene, font):
    text = Text(Markup("[b]A[/b][icon=tall][i]V[/i]"), font=font, size=20)
    runs = (glyph_run(scene.world, Atlas(), text, *typeset(scene.world, text), -1, each) for each in (1, 3))
    coarse, fine = (np.array(run.pictures[["left", "bottom", "right", "top"]].tolist()) for run in runs)
    assert fine == pytest.approx(coarse, abs=2)
