"""Small files that ask for too much."""

import struct
import zlib

import pygame
import pytest
from PIL import Image

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.limits import MAX_FILE_BYTES, MAX_FRAMES
from tests.loaders.sheets import ase
from tests.loaders.sheets.samples import RED, atlas, numbered, raw_png


def claimed_cel(width, height):
    return ase.any_cel(0, 2, struct.pack("<HH", width, height) + zlib.compress(b""))


TOO_LARGE = {
    "wide.png": raw_png(16_385, 1, []),
    "large.png": raw_png(8193, 8192, []),
    "large.bmp": b"BM" + bytes(12) + struct.pack("<Iii", 40, 20_000, -20_000),
    "large.gif": b"GIF89a" + bytes(7) + b"," + struct.pack("<4H", 0, 0, 20_000, 20_000) + bytes(3),
    "large.jpg": b"\xff\xd8\xff\xc0" + struct.pack(">HBHHB3x", 11, 8, 20_000, 20_000, 1) + b"\xff\xda\0\2",
    "large.qoi": b"qoif" + struct.pack(">II", 20_000, 20_000) + bytes(9) + b"\1",
    "large.tga": b"\0\0\x0a" + bytes(9) + struct.pack("<HHBB", 20_000, 20_000, 32, 0),
    "large.webp": b"RIFF\x16\0\0\0WEBPVP8L\x0a\0\0\0\x2f\xff\xff\xff\x0f" + bytes(5),
    "canvas.aseprite": ase.document([], size=(65_535, 65_535)),
    "frames.aseprite": ase.document([], size=(1024, 1024), count=65),
    "cel.aseprite": ase.document([ase.layer(), claimed_cel(65_535, 65_535)]),
    "links.aseprite": ase.document([ase.layer(), claimed_cel(8192, 8192)], *[[ase.link(0, 0)]] * 8),
    "groups.aseprite": ase.document([ase.group(level=level) for level in range(2000)]),
    "layers.aseprite": ase.document([ase.layer()] * 1025, *[[]] * 1024),
    "frames.xml": "<TextureAtlas>" + "<SubTexture/>" * (MAX_FRAMES + 1),
    "frames.atlas": "hero.png\n" + "a\n" * (MAX_FRAMES + 1),
    "frames.json": {"frames": [{}] * (MAX_FRAMES + 1)},
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_file_over_a_limit_is_refused_before_anything_is_decompressed(load, monkeypatch, name):
    monkeypatch.delattr(pygame.image, "load")
    monkeypatch.delattr(Image.Image, "convert")
    monkeypatch.delattr(zlib, "decompressobj")
    with pytest.raises(AssetError, match=f"^{name}.* but the limit is"):
        load(name, TOO_LARGE[name])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.sheet.toml", 'source = "*.png"'),
        ("a.atlas", "hero.png\na\nbounds: 0,0,1,1\n\nlarge.png\n"),
        ("a.json", {"textures": [{"image": name, "frames": []} for name in ("hero.png", "large.png")]}),
    ],
    ids=["pattern", "libgdx", "json"],
)
def test_the_picture_that_takes_a_sheet_over_the_limit_is_not_decoded(load, save, name, content):
    save("large.png", raw_png(8192, 8192, []))  # It holds no pixels, so decoding it is another error.
    with pytest.raises(AssetError, match=r"has 67,108,992 .*pixels, but the limit is"):
        load(name, content)


def test_the_widest_image_loads(load):
    assert load("wide.png", numbered(16_384, 1)).frames[0].size == (16_384, 1)


def test_a_grid_of_too_many_cells(load, save):
    save("hero.png", numbered(257, 256))
    with pytest.raises(AssetError, match="has 65,792 frames, but the limit is 65,536"):
        load("hero.sheet.toml", 'image = "hero.png"\ngrid = 1')


def test_a_trimmed_frame_that_claims_a_vast_source(load):
    content = atlas(1, array=True)
    content["frames"][0]["sourceSize"] = {"w": 99_999, "h": 99_999}
    with pytest.raises(AssetError, match=r"frames\[0\] is 99999x99999 pixels, but the limit"):
        load("hero.json", content)


def test_a_cel_that_inflates_past_its_stated_size(load):
    bomb = ase.any_cel(0, 2, struct.pack("<HH", 1, 1) + zlib.compress(bytes(RED) * 10**6))
    with pytest.raises(AssetError, match="not the size that it states"):
        load("hero.aseprite", ase.document([ase.layer(), bomb]))


def test_a_vast_file_is_not_read(load, tmp_path):
    with (tmp_path / "vast.png").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(AssetError, match="bytes, but the limit is"):
        load("hero.sheet.toml", 'image = "vast.png"')
