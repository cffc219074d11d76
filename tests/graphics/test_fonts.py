import random
from pathlib import Path

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecs_engine import AssetError, Assets
from ecs_engine.graphics.fonts.atlas import MARGIN, Atlas
from ecs_engine.graphics.fonts.clusters import clusters_of
from ecs_engine.graphics.fonts.layout import lay_out
from ecs_engine.graphics.fonts.outline_font import FontFile, OutlineFace, read_font
from ecs_engine.graphics.fonts.pixel_font import MISSING, PixelFace

FREE_SANS = Path(pygame.__file__).with_name("freesansbold.ttf")
PIXEL = PixelFace(1)


class Typewriter:
    """Every cluster is one pixel wide."""

    line_height = 10

    def step(self, cluster, following):
        return 1

    def width(self, cluster):
        return 1


def lines(text, wrap=0):
    return ["".join(line.clusters) for line in lay_out(Typewriter(), text, wrap=wrap).lines]


def free_sans(size):
    return OutlineFace(FontFile("free sans", FREE_SANS.read_bytes()), size)


def shape(glyph):
    return glyph.top, glyph.mask.shape, glyph.mask.tobytes()


def test_built_in_font_has_all_of_latin_1_and_its_letters_differ():
    characters = [chr(code) for code in [*range(33, 127), *range(161, 256)] if code != 0xAD]
    shapes = {character: shape(PIXEL.glyph(character)) for character in characters}
    assert shape(PIXEL.glyph(MISSING)) not in shapes.values()
    letters = [shapes[character] for character in characters if character.isalpha()]
    assert len(set(letters)) == len(letters)


def test_digits_are_equally_wide_so_that_a_score_does_not_wobble():
    assert {PIXEL.step(digit, "0") for digit in "0123456789"} == {6}


@pytest.mark.parametrize("face", [PIXEL, free_sans(20)])
def test_missing_glyph_is_a_hollow_box(face):
    mask = face.glyph("中").mask
    assert mask[[0, -1]].all() and mask[:, [0, -1]].all()
    assert not mask[1:-1, 1:-1].any()


def test_decomposed_accents_tabs_and_invisible_characters():
    assert clusters_of("e\u0301x\u0302\t\u200b\x00♥\ufe0f") == ["é", "x\u0302", *"    ", "♥"]


@pytest.mark.parametrize(
    ("text", "wrap", "expected"),
    [
        ("ab cd ef", 5, ["ab cd", "ef"]),
        ("ab   cd", 3, ["ab", "cd"]),
        ("a bcdefgh", 3, ["a", "bcd", "efg", "h"]),
        ("ab-cd", 4, ["ab-", "cd"]),
        ("at -50", 4, ["at", "-50"]),
        ("a b\xa0c", 4, ["a", "b\xa0c"]),
        ("一二三。四", 3, ["一二", "三。四"]),
        ("ab", 0.5, ["a", "b"]),
        ("a\r\n\nb", 0, ["a", "", "b"]),
        ("", 5, [""]),
    ],
)
def test_line_breaks(text, wrap, expected):
    assert lines(text, wrap) == expected


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("אב גד!", ["!", "גד", " ", "אב"]),
        ("a אב גד, b", ["a", " ", "גד", " ", "אב", ",", " ", "b"]),
        ("אב (a b) 12", [*"12 (a b) ", "אב"]),
    ],
)
def test_right_to_left_words_are_ordered_as_they_are_seen(text, seen):
    assert lay_out(Typewriter(), text).lines[0].clusters == seen


def test_alignment_and_spacing():
    block = lay_out(Typewriter(), "abcde\na", align=0.5, spacing=1.5)
    assert ([(line.left, line.top) for line in block.lines], block.width, block.height) == (
        [(0, 0), (2, 15)],
        5,
        25,
    )


@given(st.text("ab -\n", max_size=40), st.integers(1, 9))
def test_wrapping_loses_no_letter_and_keeps_to_the_width(text, wrap):
    wrapped = lines(text, wrap)
    assert max(map(len, wrapped)) <= wrap
    assert "".join("".join(wrapped).split()) == "".join(text.split())


@pytest.mark.parametrize("face", [PIXEL, free_sans(12)])
@given(text=st.text(st.characters(codec=None, exclude_categories=()), max_size=12))
def test_any_string_can_be_laid_out_and_drawn(face, text):
    for line in lay_out(face, text, wrap=30).lines:
        assert all(face.glyph(cluster).mask.ndim == 2 for cluster in line.clusters)


@pytest.mark.parametrize("text", ["AVATAR To", "Привет, jiffy"])
def test_outline_font_is_as_wide_as_pygame_draws_it(text):
    face = free_sans(40)
    assert lay_out(face, text).width == pytest.approx(pygame.font.Font(FREE_SANS, 40).size(text)[0], abs=2)


def test_outline_font_survives_its_module_being_shut_down():
    face = free_sans(20)
    before = shape(face.glyph("g"))
    pygame.font.quit()
    assert shape(face.glyph("g")) == before
    assert face.width("Q") > 0


def test_atlas_keeps_every_glyph_whole_across_pages():
    atlas = Atlas()
    wanted = [(face, letter) for face in map(PixelFace, (1, 9, 40, 2)) for letter in "AgW.é"]
    stamps = [atlas[face, letter, 0] for face, letter in wanted]
    assert len(atlas.pages) > 1
    for (face, letter), stamp in zip(wanted, stamps, strict=True):
        x, y = stamp.source & 0xFFFF, stamp.source >> 16 & 0xFFFF
        stored = atlas.pages[stamp.page].pixels[y : y + stamp.height, x : x + stamp.width, 3]
        assert np.array_equal(stored, np.pad(face.glyph(letter).mask, MARGIN))


def cut_fonts(whole):
    return [whole[:length] for length in [*range(0, 400, 3), *range(400, len(whole), 2_000)]]


def fonts_with_a_changed_byte(whole):
    chance = random.Random(1)
    return [whole[:at] + chance.randbytes(1) + whole[at + 1 :] for at in range(400)]


@pytest.mark.parametrize("damage", [cut_fonts, fonts_with_a_changed_byte])
def test_damaged_font_file_works_or_is_an_asset_error(tmp_path, damage):
    refusals = []
    for data in damage(FREE_SANS.read_bytes()):
        (tmp_path / "bad.ttf").write_bytes(data)
        try:
            face = OutlineFace(Assets(tmp_path).load("bad.ttf", read_font), 20)
            assert all(face.glyph(letter).mask.ndim == 2 for letter in "aZЖ")
        except AssetError as error:
            refusals.append(str(error))
    assert refusals and all("bad.ttf" in refusal for refusal in refusals)
