"""Animated GIFs."""

import re

import pytest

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


def test_the_trailer_may_be_missing(load, caplog):
    assert row(load("a.gif", BLINK[:-1]), 1) == [RED, GREEN]
    assert not caplog.records


@pytest.mark.parametrize(
    ("content", "frames", "message"),
    [
        (gif((1, 1), *[(0, 0, [[1]], 5, 1)] * 3)[:-4], 2, "frame 2 is cut off"),
        (gif((1, 1), *[(0, 0, [[1]], 5, 1)] * 3)[:-12], 2, "frame 2 is cut off"),
        (gif((1, 1), (0, 0, [[1]], 5, 1), (9, 0, [[1]], 5, 1)), 1, "frame 1 .*reaches outside"),
        (gif((1024, 1024), *[(0, 0, [[1]], 5, 1)] * 65), 1, "in 65 frames, but the limit is"),
    ],
    ids=["cut in pixels", "cut in a header", "outside", "vast"],
)
def test_a_fault_after_the_first_frame_is_a_warning(load, caplog, content, frames, message):
    sheet = load("a.gif", content)
    assert [sheet.image(index)[0, 0].tolist() for index in range(len(sheet.frames))] == [RED] * frames
    assert re.search(f"no further than frame {frames - 1}: a.gif.*{message}", caplog.text)
