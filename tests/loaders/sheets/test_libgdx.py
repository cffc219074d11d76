"""libGDX atlases."""

import numpy as np
import pytest

from ecs_engine.core.errors import AssetError
from tests.loaders.sheets.samples import LIBGDX, OLD_LIBGDX, numbered

PAGE = numbered(16, 8)


@pytest.mark.parametrize("text", [LIBGDX, OLD_LIBGDX], ids=["new", "old"])
def test_indices_trimming_rotation_and_splits(load, text):
    sheet = load("hero.atlas", text)
    assert [frame.name for frame in sheet.frames] == ["walk_10", "walk_2", "épée"]
    assert {name: clip.frames for name, clip in sheet.clips.items()} == {"walk": (1, 0)}
    assert [frame.borders for frame in sheet.frames] == [None, None, (1, 3, 2, 4)]
    expected = np.zeros((5, 6, 4), np.uint8)
    expected[1:3, 1:4] = np.rot90(PAGE[:3, 4:6], -1)
    assert np.array_equal(sheet.image(1), expected)
    assert np.array_equal(sheet.image(0), PAGE[:4, :4])


@pytest.mark.parametrize("turns", range(4))
def test_a_region_and_its_alias_lie_turned_counter_clockwise(load, save, turns):
    save("hero.png", np.rot90(PAGE, turns))
    sheet = load("a.atlas", "hero.png\n" + f"a\nbounds: 0, 0, 16, 8\nrotate: {90 * turns}\n" * 2)
    assert np.array_equal(sheet.image(0), PAGE) and np.array_equal(sheet.image(1), PAGE)


def test_a_clip_runs_across_pages_after_a_header(load, save):
    save("more.png", PAGE[::-1])
    text = "version: 1\nhero.png\nrun1\nbounds:0,0,1,1\n\n\nC:\\art\\more.png\nrun0\nbounds:0,0,1,1\norigin:a"
    sheet = load("a.atlas", text)
    assert [sheet.image(index)[0, 0, 1] for index in sheet.clips["run"].frames] == [7, 0]


def test_premultiplied_colours_are_made_straight(load, save):
    save("hero.png", np.array([[[51, 17, 0, 51]]]))
    assert load("a.atlas", "hero.png\npma: true\na\nbounds:0,0,1,1").image(0).tolist() == [[[255, 85, 0, 51]]]


def test_splits_that_overlap_are_cut_down_to_fit(load):
    assert load("a.atlas", "hero.png\na\nbounds:0,0,3,3\nsplit:2,2,0,9").frames[0].borders == (2, 0, 1, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\nbounds:15,0,2,2", r"line 2: 'a' is 2x2 at \(15, 0\), which reaches outside hero.png"),
        ("a\nxy: 0, 0", "line 2: 'a' needs bounds, or xy and size"),
        ("a\nbounds:0,0,2", r"line 3: bounds is .* must be \[x, y, width, height\]"),
        ("a\nbounds:0,0,2,x", r"line 3: bounds\[3\] is 'x'"),
        ("a\nbounds:0,0,2,2\nrotate:45", "line 4: rotate is '45'"),
        ("a\nbounds:0,0,2,2\nrotate:90\nb\nbounds:1,1,2,2\nrotate:90", "line 5: 'b' is rotated and overlaps"),
        ("a\nbounds:0,0,2,2\n\nrotate:90", "line 5 follows a blank line"),
        ("size:16,8", "has no regions"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(load, text, message):
    with pytest.raises(AssetError, match=f"^a.atlas.*{message}"):
        load("a.atlas", f"hero.png\n{text}")
