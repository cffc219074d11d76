"""Encodings, paths and image formats."""

import io
import json
import os
import random
import re
import string
import sys

import numpy as np
import pygame
import pytest
from PIL import Image

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.assets import Assets
from ecs_engine.loaders.files import decode_text
from tests.loaders.sheets import ase
from tests.loaders.sheets.samples import (
    BLINK,
    DESCRIPTION,
    LIBGDX,
    OLD_LIBGDX,
    STARLING,
    as_bytes,
    atlas,
    numbered,
    png,
    png_chunk,
    raw_png,
    tag,
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_in_any_common_encoding_and_line_end(load, encoding, line_end):
    texts = {
        "hero.sheet.toml": DESCRIPTION.replace("clips.walk", 'clips."épée"'),
        "hero.json": json.dumps(atlas(frameTags=[tag("épée", 0, 1)]), indent=1, ensure_ascii=False),
    }
    for name, text in texts.items():
        assert list(load(name, text.replace("\n", line_end).encode(encoding)).clips) == ["épée"]


@pytest.mark.parametrize("word", ["ÅÄÖ", "£5", "a–b", "°", "µ", "€", "a +AGE- b"])  # noqa: RUF001
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_lone_accent_or_sign_is_kept_wherever_it_is(encoding, word):
    for text in f"{word}\n", f'image = "{word}.png"', "1," * 200_000 + f'"{word}"\n':
        assert decode_text(text.encode(encoding), "a.txt") == text


def test_short_utf_8_and_ascii_are_read_as_they_are():
    dice = random.Random(1)
    texts = ["", *string.ascii_letters, "OTTO: Hello.", "BMX.png", "MZ", "ID3 = 1", "~{<:~}"]
    for letters in string.printable[:97], string.printable[:97] + "éßÃ€日本語Жя😀" * 3:
        texts += ["".join(dice.choices(letters, k=dice.randint(1, 12))) for _ in range(200)]
    assert [decode_text(text.encode(), "a.txt") for text in texts] == texts


@pytest.mark.parametrize("declared", ["UTF-8", "UTF-16", "ISO-8859-1", "windows-1252"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
def test_an_xml_declaration_may_be_out_of_date(encoding, declared):
    text = f'<?xml version="1.0" encoding="{declared}"?><map name="Café €"/>'
    assert decode_text(text.encode(encoding), "a.tmx") == text


@pytest.mark.parametrize("padding", [b"\x1a", bytes(500)])
def test_padding_after_the_text_is_dropped(padding):
    assert decode_text(b"a = 1" + padding, "a.txt") == "a = 1"


@pytest.mark.parametrize("text", ["GIF89a is a format.", "\x1b[31mred"])
def test_a_byte_order_mark_settles_text_that_looks_like_binary_data(text):
    assert decode_text(text.encode("utf-8-sig"), "a.txt") == text


def test_a_picture_is_not_text():
    with pytest.raises(AssetError, match=r"^a\.json is cut off or is not text"):
        decode_text(png(numbered(4, 4)), "a.json")


@pytest.mark.parametrize(
    ("name", "text"), [("A.XML", STARLING), ("B.ATLAS", LIBGDX), ("c.atlas", OLD_LIBGDX)], ids=list("abc")
)
def test_an_atlas_is_the_same_however_it_was_saved(load, name, text):
    expected = load(name, text)
    shouted = re.sub(r"\w+(?=[:=])|SubTexture|TextureAtlas|true", lambda word: word[0].upper(), text)
    for content in [
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.replace("\n", " \r").encode("cp1252"),
        text.encode("utf-16"),
        text.encode("utf-16-be"),
        text.replace("hero.png", r"C:\art\HERO.png"),
        shouted.replace("VERSION", "version").replace("ENCODING", "encoding"),
    ]:
        sheet = load(name, content)
        assert (sheet.frames, sheet.clips) == (expected.frames, expected.clips)


@pytest.mark.parametrize(
    ("name", "content"), [("a.xml", STARLING), ("a.atlas", LIBGDX), ("a.gif", BLINK)], ids=list("abc")
)
def test_a_description_adds_to_any_format_and_follows_its_saves(save, tmp_path, name, content):
    save(name, content)
    save("a.sheet.toml", f'source = "{name}"\nmarkers = [{{ name = "foot", frame = 1, at = [1, 1] }}]')
    assets = Assets(tmp_path)
    assert [list(frame.markers) for frame in assets.sheet("a.sheet.toml").frames[:2]] == [[], ["foot"]]
    save(name, as_bytes(content) + b"\n")
    assert assets.reload_changed() == ["a.sheet.toml"]


def test_extensions_in_upper_case(load):
    assert len(load("A.SHEET.TOML", DESCRIPTION).frames) == 8
    assert len(load("B.JSON", atlas()).frames) == 4
    assert len(load("C.ASE", ase.everything()).frames) == 2
    assert len(load("D.PNG", numbered(1, 1)).frames) == 1


@pytest.mark.parametrize(
    "reference",
    [
        r"C:\Users\Artist\game\hero.png",
        r"\\studio\share\hero.png",
        "/Users/artist/game/hero.png",
        "../../old/place/hero.png",
        r".\HERO.PNG",
    ],
)
def test_an_image_path_from_the_artists_computer_is_found_beside_the_sheet(load, reference):
    assert len(load("hero.json", atlas(image=reference)).frames) == 4
    assert len(load("hero.sheet.toml", DESCRIPTION.replace("hero.png", reference)).frames) == 8


@pytest.mark.parametrize("written", [r'"art\new.png"', r'"art\\new.png"', r"'art\new.png'"])
def test_a_backslash_typed_in_a_description_is_a_folder(load, save, written):
    save("art/new.png", numbered(3, 1))
    assert load("hero.sheet.toml", f"image = {written}").frames[0].size == (3, 1)


def test_backslashes_that_an_exporter_did_not_escape_are_folders(load, save):
    save("new/tree.png", numbered(16, 4))
    for reference in (r"C:\Users\artist\new\tree.png", r"new\tree.png"):
        text = json.dumps(atlas()).replace("hero.png", reference)
        assert load("hero.json", text).pages[0].shape == (4, 16, 4)


def test_a_copy_beside_the_sheet_wins_over_the_artists_original(load, save, tmp_path):
    save("original/hero.png", numbered(16, 4))
    assert load("game/hero.json", atlas(image=str(tmp_path / "original/hero.png"))).pages[0].shape[0] == 4
    save("game/hero.png", numbered(16, 5))
    assert load("game/hero.json", atlas(image=str(tmp_path / "original/hero.png"))).pages[0].shape[0] == 5


def test_a_name_may_have_backslashes_or_the_wrong_case(save, tmp_path):
    save("Art/Hero.png", numbered(3, 1))
    assert Assets(tmp_path).sheet("art\\hero.PNG").frames[0].size == (3, 1)


def test_the_root_stays_put_when_the_working_folder_changes(save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assets = Assets()
    monkeypatch.chdir(tmp_path.parent)
    assert assets.sheet("hero.png") is assets.sheet("hero.png")


def test_a_frozen_game_finds_its_root_in_the_bundle(save, tmp_path, monkeypatch):
    save("art/hero.png", numbered(3, 1))
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
    assert Assets("art").sheet("hero.png").frames[0].size == (3, 1)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("heor.png", "heor.png: no such file in .* Did you mean 'hero.png'"),
        ("nowhere/hero.png", "nowhere/hero.png: no such file, for there is no folder"),
        (".", "this is a folder"),
        ("", "an asset is named by its path"),
        (None, "an asset is named by its path"),
        ("nul\0.png", "no such file"),
        ("x" * 5000, "no such file"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_name_that_is_no_file(save, tmp_path, name, message):
    with pytest.raises(AssetError, match=message):
        Assets(tmp_path).sheet(name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this platform has no named pipes")
def test_a_pipe_is_refused_rather_than_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.png")
    with pytest.raises(AssetError, match=r"pipe\.png"):
        Assets(tmp_path).sheet("pipe.png")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (png(numbered(4, 4))[:-5], "is cut off"),
        (png(numbered(4, 4)).replace(b"\7\xff", b"\6\xff"), "is damaged at byte 33"),
        (b"version https://git-lfs.github.com/spec/v1\n", "is a Git LFS pointer"),
        (b"8BPS" + bytes(50), "is not a PNG, JPEG"),
    ],
    ids=["empty", "cut", "damaged", "pointer", "photoshop"],
)
def test_a_file_that_is_no_picture(load, content, message):
    with pytest.raises(AssetError, match=f"^hero.png {message}"):
        load("hero.png", content)


INDEXED = png_chunk(b"PLTE", bytes([1, 2, 3, 4, 5, 6]))


@pytest.mark.parametrize(
    ("colour_type", "depth", "row", "extra", "pixels"),
    [
        (6, 8, [9, 8, 7, 1, 1, 2, 3, 128], b"", [[9, 8, 7, 1], [1, 2, 3, 128]]),
        (6, 16, [9, 9, 8, 8, 7, 7, 1, 1] * 2, b"", [[9, 8, 7, 1]] * 2),
        (2, 8, [1, 2, 3, 4, 5, 6], png_chunk(b"tRNS", b"\0\4\0\5\0\6"), [[1, 2, 3, 255], [4, 5, 6, 0]]),
        (4, 8, [9, 100, 8, 255], b"", [[9, 9, 9, 100], [8, 8, 8, 255]]),
        (0, 8, [9, 200], png_chunk(b"tRNS", b"\0\x09"), [[9, 9, 9, 0], [200, 200, 200, 255]]),
        (0, 1, [0b01000000], b"", [[0, 0, 0, 255], [255, 255, 255, 255]]),
        (0, 2, [0b01110000], png_chunk(b"tRNS", b"\0\1"), [[85, 85, 85, 0], [255, 255, 255, 255]]),
        (0, 16, [9, 9, 200, 200], b"", [[9, 9, 9, 255], [200, 200, 200, 255]]),
        (0, 16, [9, 1, 200, 2], png_chunk(b"tRNS", b"\x09\1"), [[9, 9, 9, 0], [200, 200, 200, 255]]),
        (0, 8, [9, 9], png_chunk(b"tEXt", b"flawed\0checksum")[:-4] + bytes(4), [[9, 9, 9, 255]] * 2),
        (3, 8, [0, 1], INDEXED + png_chunk(b"tRNS", b"\x80"), [[1, 2, 3, 128], [4, 5, 6, 255]]),
        (3, 4, [0x10], INDEXED + png_chunk(b"tRNS", b"\0"), [[4, 5, 6, 255], [1, 2, 3, 0]]),
        (3, 1, [0b10000000], INDEXED, [[4, 5, 6, 255], [1, 2, 3, 255]]),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_every_kind_of_png_gives_straight_rgba(load, colour_type, depth, row, extra, pixels):
    file = raw_png(2, 1, [row], depth=depth, colour_type=colour_type, extra=extra)
    assert load("kind.png", file).image(0).tolist() == [pixels]


@pytest.mark.parametrize(("extension", "loss"), [("bmp", 0), ("tga", 0), ("jpg", 6)])
def test_other_image_formats_load_whole_and_are_refused_when_cut(load, extension, loss):
    art, file = numbered(20, 9), io.BytesIO()
    pygame.image.save(pygame.image.frombytes(art.tobytes(), (20, 9), "RGBA"), file, f"art.{extension}")
    assert np.abs(load(f"art.{extension}", file.getvalue()).image(0) - art.astype(int)).max() <= loss
    with pytest.raises(AssetError, match=f"^art.{extension} is"):
        load(f"art.{extension}", file.getvalue()[:-40])


@pytest.mark.parametrize("extension", ["bmp", "gif", "qoi", "tga", "webp"])
def test_lossless_formats_keep_their_transparency(load, extension):
    art, file = numbered(20, 9), io.BytesIO()
    art[..., :3] *= 64  # Few enough colours for a GIF.
    art[2, 3] = 0
    Image.fromarray(art).save(file, extension, lossless=True, exact=True)
    assert load(f"art.{extension}", file.getvalue()).image(0).tolist() == art.tolist()
    with pytest.raises(AssetError, match=f"^art.{extension} is cut off"):
        load(f"art.{extension}", file.getvalue()[:-30])
