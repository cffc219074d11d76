"""Starling and Sparrow XML atlases."""

import numpy as np
import pytest

from ecs_engine.core.errors import AssetError
from tests.loaders.sheets.samples import STARLING, numbered

PAGE = numbered(16, 8)


def xml(*regions, image="hero.png"):
    def element(**given):
        attributes = {"name": "a", "x": 0, "y": 0, "width": 2, "height": 2} | given
        return "<SubTexture " + " ".join(f'{k}="{v}"' for k, v in attributes.items() if v is not None) + "/>"

    return f'<TextureAtlas imagePath="{image}">{"".join(element(**each) for each in regions)}</TextureAtlas>'


def test_frames_keep_the_order_of_the_file_and_numbered_names_make_a_clip(load):
    sheet = load("hero.xml", STARLING)
    assert [frame.name for frame in sheet.frames] == ["walk_10.png", "walk_2.png", "épée"]
    assert {name: clip.frames for name, clip in sheet.clips.items()} == {"walk": (1, 0)}
    assert np.array_equal(sheet.image(2), PAGE[:4, 8:12])


def test_a_trimmed_frame_that_lies_turned_clockwise_comes_back_whole_and_upright(load):
    expected = np.zeros((5, 6, 4), np.uint8)
    expected[2:4, 1:4] = np.rot90(PAGE[:3, 4:6])
    assert np.array_equal(load("hero.xml", STARLING).image(1), expected)


def test_a_pivot_holds_for_the_rest_of_its_clip(load):
    assert [frame.pivot for frame in load("hero.xml", STARLING).frames] == [(3, 5), (3, 5), (2, 2)]


def test_a_picture_that_hangs_over_its_frame_keeps_its_place_about_the_pivot(load):
    over = {"frameX": 1, "frameY": "-0", "frameWidth": 4, "frameHeight": 4}
    plain, pivoted = load("a.xml", xml(over, over | {"pivotX": 1, "pivotY": 1})).frames
    assert (plain.size, plain.offset, plain.pivot, pivoted.pivot) == ((5, 4), (0, 0), (3, 2), (2, 1))


def test_an_empty_frame_is_clear(load):
    assert load("a.xml", xml({"width": 0, "height": 0})).image(0).tolist() == [[[0, 0, 0, 0]]]


def test_animates_numbered_symbols_are_separate_clips(load):
    names = ["Symbol 10000", "Symbol 10001", "Symbol 20000", "idle0000", "run_00001"]
    sheet = load("a.xml", xml(*({"name": name} for name in names)))
    assert list(sheet.clips) == ["Symbol 1", "Symbol 2", "idle", "run"]


def test_a_picture_that_was_renamed_after_its_xml_file_is_found(load):
    assert load("hero.xml", xml({}, image="sprites.png")).pages[0].shape == (8, 16, 4)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (xml({"x": 15}), r"SubTexture\['a'\] is 2x2 at \(15, 0\), which reaches outside hero.png"),
        (xml({"width": None}), r"SubTexture\['a'\].width is missing"),
        (xml({"y": "top"}), r"SubTexture\['a'\].y is 'top'"),
        (xml({}, image="heor.png"), "refers to 'heor.png'.*Did you mean 'hero.png'"),
        (STARLING[:-30], "line 6: the XML is cut short"),
        ('<TextureAtlas><sprite n="a"/></TextureAtlas>', "Export it for Starling or Sparrow"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + xml({"name": "&b;"}), "line 1: <!DOCTYPE> declares entities"),
        ("<a>" * 100, "nested more than 64 deep"),
    ],
    ids=lambda value: value[-20:],
)
def test_an_error_names_the_file_the_place_and_the_cause(load, content, message):
    with pytest.raises(AssetError, match=f"^a.xml.*{message}"):
        load("a.xml", content)
