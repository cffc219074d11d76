"""Animated GIFs."""

import re

import pytest

from ecs_engine import AssetError, Assets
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


@pytest.mark.parametrize("ending", [b";", b";\r\n", b";,made by a tool"])
def test_whatever_follows_the_trailer_is_ignored(load, caplog, ending):
    assert len(load("a.gif", BLINK[:-1] + ending).frames) == 2
    assert not caplog.records


def test_a_file_that_lacks_only_its_trailer_keeps_every_frame(load):
    assert row(load("a.gif", BLINK[:-1]), 1) == [RED, GREEN]


def test_a_cut_anywhere_is_an_error_or_a_warning(load, caplog):
    for end in range(len(BLINK)):
        caplog.clear()
        try:
            load("a.gif", BLINK[:end])
        except AssetError as error:
            assert str(error).startswith("a.gif")
        else:
            assert re.search(r"a\.gif: frame [12] is cut off", caplog.text), end


def test_a_half_saved_file_does_not_replace_a_whole_one(save, tmp_path, caplog):
    three = gif((1, 1), *[(0, 0, [[1]], 5, 1)] * 3)
    save("a.gif", three[:-30])
    assets = Assets(tmp_path)
    assert len(assets.sheet("a.gif").frames) == 1
    for content, reloaded, frames in (three[:-4], ["a.gif"], 2), (three, ["a.gif"], 3), (three[:-4], [], 3):
        save("a.gif", content)
        assert (assets.reload_changed(), len(assets.sheet("a.gif").frames)) == (reloaded, frames)
    assert "last good version of a.gif: a.gif: frame 2 is cut off" in caplog.records[-1].getMessage()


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
