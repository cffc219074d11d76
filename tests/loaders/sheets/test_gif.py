"""Animated GIFs."""

import pytest

from ecs_engine.core.errors import AssetError
from tests.loaders.sheets.samples import BLINK, BLUE, CLEAR, GREEN, RED, gif, numbered


def row(sheet, index):
    return [pixel if pixel[3] else CLEAR for pixel in sheet.image(index)[0].tolist()]


@pytest.mark.parametrize(
    ("disposal", "left"), [(1, GREEN), (2, CLEAR), (3, RED)], ids=["keep", "clear", "restore"]
)
def test_a_frame_is_painted_over_what_the_last_one_left(load, disposal, left):
    frames = (0, 0, [[1, 0]], 5, 1), (0, 0, [[2]], 5, disposal), (0, 0, [[0, 3]], 5, 1)
    sheet = load("a.gif", gif((2, 1), *frames))
    assert [row(sheet, index) for index in range(3)] == [[RED, CLEAR], [GREEN, CLEAR], [left, BLUE]]


def test_delays_are_as_a_browser_plays_them(load):
    sheet = load("a.gif", gif((1, 1), *[(0, 0, [[1]], delay, 1) for delay in (0, 1, 2, 250)]))
    assert sheet.clip("").durations == (0.1, 0.1, 0.02, 2.5)


def test_a_grid_cuts_up_the_first_picture(load, save):
    save("a.gif", BLINK)
    sheet = load("a.sheet.toml", 'image = "a.gif"\ngrid = 1')
    assert [row(sheet, index) for index in range(len(sheet.frames))] == [[RED], [CLEAR]]


def test_another_format_under_this_extension_is_one_frame(load):
    assert [frame.size for frame in load("a.gif", numbered(3, 2)).frames] == [(3, 2)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BLINK[:-3], "is cut off after frame 1"),
        (gif((1, 1), (0, 0, [[1]], 5, 1), (9, 0, [[1]], 5, 1)), "frame 1 .*reaches outside"),
        (gif((1024, 1024), *[(0, 0, [[1]], 5, 1)] * 65), "in 65 frames of 1024x1024, but the limit is"),
    ],
    ids=["cut", "outside", "vast"],
)
def test_an_error_names_the_file_and_the_frame(load, content, message):
    with pytest.raises(AssetError, match=f"^a.gif.*{message}"):
        load("a.gif", content)
