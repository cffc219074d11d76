import re
import tempfile
from pathlib import Path

import numpy as np
import pytest

from ecs_engine.loaders.files import Files
from ecs_engine.testing import assert_same_picture
from ecs_engine.testing.pictures import UPDATE_VARIABLE

GREY = np.full((2, 3, 4), (100, 100, 100, 255), np.uint8)


@pytest.fixture(autouse=True)
def not_updating(monkeypatch, tmp_path):
    monkeypatch.delenv(UPDATE_VARIABLE, raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def spotted(red):
    picture = GREY.copy()
    picture[1, 2, 0] = red
    return picture


def test_a_match_writes_nothing(tmp_path):
    assert_same_picture(GREY, GREY[..., :3])
    assert not list(tmp_path.iterdir())


def test_a_difference_is_located_and_drawn():
    message = (
        r"1 of 6 pixels .* column 2 and row 1 .* \(90, 100, 100, 255\) instead of \(100, 100, 100, 255\)"
    )
    with pytest.raises(AssertionError, match=message) as failure:
        assert_same_picture(spotted(90), GREY)
    paths = re.findall(r"^  (.*\.png)$", str(failure.value), re.MULTILINE)
    actual, expected, difference = (Files().read_image(Path(path)) for path in paths)
    assert np.array_equal(actual, spotted(90))
    assert np.array_equal(expected, GREY)
    assert np.argwhere((difference == (255, 0, 255, 255)).all(axis=2)).tolist() == [[1, 2]]


@pytest.mark.parametrize("red", [97, 103])
def test_the_tolerance_is_the_largest_difference_that_passes(red):
    assert_same_picture(spotted(red), GREY, tolerance=3)
    with pytest.raises(AssertionError):
        assert_same_picture(spotted(red), GREY, tolerance=2)


def test_a_few_pixels_may_be_allowed_to_differ():
    assert_same_picture(GREY // 2, GREY, max_pixels=6)
    with pytest.raises(AssertionError):
        assert_same_picture(GREY // 2, GREY, max_pixels=5)


def test_colour_is_ignored_only_where_both_are_transparent():
    clear = GREY * np.uint8([1, 1, 1, 0])
    assert_same_picture(clear, np.zeros_like(GREY))
    with pytest.raises(AssertionError):
        assert_same_picture(clear, GREY)


def test_sizes_that_differ_are_both_given():
    with pytest.raises(AssertionError, match="is 3x1, but 3x2 was expected"):
        assert_same_picture(GREY[:1], GREY)


def test_an_array_that_is_no_picture_is_refused():
    with pytest.raises(TypeError, match="the actual picture must be uint8"):
        assert_same_picture(GREY / 255, GREY)


def test_a_missing_reference_fails_until_it_is_asked_for(tmp_path, monkeypatch):
    reference = tmp_path / "new" / "grey.png"
    with pytest.raises(AssertionError, match=f"(?s)there is no picture.*actual.png.*{UPDATE_VARIABLE}=1"):
        assert_same_picture(GREY, reference)
    assert not reference.exists()
    monkeypatch.setenv(UPDATE_VARIABLE, "1")
    assert_same_picture(spotted(0), reference)
    assert_same_picture(GREY, reference)
    assert np.array_equal(Files().read_image(reference), GREY)
