"""Maps as the engine draws them, against Tiled's own renderer. docs/tiled.md lists where they differ."""

import json
import os
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image

import ecs_engine.assets
from ecs_engine import Assets
from ecs_engine.components import TileWorld
from ecs_engine.systems import TileMapSystem
from tests.loaders.tiled.maps import object_layer, save_map, tile_layer, tileset
from tests.systems.tilemap.levels import FLIPS
from tests.systems.tilemap.test_drawing import Scene

MOST_CELLS = 24
"""Along a side of a map of 100 cells or more, which only takes longer."""

PARALLAX = ("parallaxx", "parallaxy")

NOT_COMPARED = {
    "tiled/tiled-examples/forest/forest.tmx": "its tiles are rectangles of one picture, which came in 1.9",
    "tiled/rs-tiled/templates/example.tmx": "its tileset's picture has grown wider since it was saved",
}
BETWEEN_PIXELS = {
    "sandbox.tmx",
    "title.json",
    "orthogonal-outside.tmx",
    "map-with-many-layers.tmj",
    "map-with-many-layers.tmx",
    "map-override-object-bug.tmj",
}
"""These have objects that are scaled or at fractions of a pixel, where the two may pick different texels."""


@pytest.fixture(scope="module", autouse=True)
def rasterizer():
    if not shutil.which("tmxrasterizer"):
        assert not (sys.platform == "linux" and os.environ.get("ECS_ENGINE_REQUIRE_GL")), "install Tiled"
        pytest.skip("Tiled's tmxrasterizer is not installed")


def by_tiled(path, background=None):
    target = path.with_name(f"{path.name}.png")
    settings = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(path.parent)}
    subprocess.run(
        ["tmxrasterizer", "--no-smoothing", path, target], env=settings, check=True, capture_output=True
    )
    with Image.open(target) as image:
        return np.array(
            Image.alpha_composite(Image.new("RGBA", image.size, background or "black"), image.convert("RGBA"))
        )


def differing(path):
    """The share of pixels that differ by more than rounding."""
    tilemap = Assets(path.parent).tilemap(path.name)
    expected, grid = by_tiled(path, tilemap.background), tilemap.grid
    (height, width), left, top = expected.shape[:2], 0, grid.size[1]
    if tilemap.infinite and grid.orientation == "orthogonal":
        # Tiled's picture starts at the first of its blocks of 16 x 16 cells that has a tile.
        chunks = [each for layer in tilemap.tile_layers for each in layer.chunks.items()]
        firsts = [np.argwhere(gids).min(axis=0)[::-1] + np.multiply(place, 32) for place, gids in chunks]
        column, row = np.min(firsts or [(0, 0)], axis=0) // 16 * 16
        left, top = column * grid.tile_width, top - row * grid.tile_height
    scene = Scene(path.parent, path.name, (width, height), "software")
    drawn = scene.look_at(left + width / 2, top - height / 2)
    scene.close()
    wrong = np.abs(drawn.astype(int) - expected).max(axis=2) > 3
    return wrong.mean()


def make_comparable(path):
    """Take out what only one of the two draws: parallax, the outlines of shapes, text, and templates."""
    grid = Assets(path.parent).tilemap(path.name).grid
    size = {"width": MOST_CELLS, "height": MOST_CELLS} if min(grid.columns, grid.rows) >= 100 else {}
    if path.suffix == ".tmx":
        root = ET.parse(path).getroot()
        root.attrib.update({name: str(cells) for name, cells in size.items()})
        for layer in root.iter():
            layer.attrib = {name: value for name, value in layer.items() if name not in PARALLAX}
            layer[:] = [each for each in layer if each.tag != "object" or is_plain_tile(each.attrib)]
        ET.ElementTree(root).write(path, "utf-8")
    else:

        def comparable(node):
            objects = {"objects": list(filter(is_plain_tile, node["objects"]))} if "objects" in node else {}
            return {name: value for name, value in node.items() if name not in PARALLAX} | objects

        path.write_text(
            json.dumps(json.loads(path.read_text("utf-8"), object_hook=comparable) | size), "utf-8"
        )


def is_plain_tile(item):
    return "gid" in item and "template" not in item


def test_the_corpus(corpus, tmp_path):
    shutil.copytree(corpus / "tiled", tmp_path / "tiled", copy_function=shutil.copyfile)
    listed = json.loads((corpus / "expected.json").read_text("utf-8"))
    paths = [tmp_path / name for name in listed if name.startswith("tiled/") and name not in NOT_COMPARED]
    assert len(paths) == 34
    for path in paths:
        make_comparable(path)
        assert differing(path) <= (0.002 if path.name in BETWEEN_PIXELS else 0), path


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered"])
def test_flips_tints_and_offsets(tmp_path, orientation):
    cells = tile_layer(np.reshape([4 | flips for flips in FLIPS], (2, 4)), tintcolor="#80ff40", opacity=0.5)
    objects = object_layer({"gid": 4, "x": 16, "y": 32, "width": 32, "height": 16}, opacity=1)
    stagger = {"staggeraxis": "y", "staggerindex": "odd"}
    tiles = tileset(tileoffset={"x": 2, "y": -3}, imagewidth=64, imageheight=16)
    layers = (each | {"visible": True} for each in (cells, objects))
    save_map(tmp_path, *layers, orientation=orientation, tilesets=[tiles], **stagger)
    assert differing(tmp_path / "level.tmj") == 0


def test_a_world(tmp_path):
    for number, name in enumerate(["first.tmj", "at-1-1.tmj"], 1):
        save_map(
            tmp_path,
            tile_layer([[number, 4]] * number, visible=True, opacity=1),
            name=name,
            orientation="orthogonal",
        )
    pattern = {"regexp": r"at-(\d+)-(\d+)\.tmj$", "multiplierX": 32, "multiplierY": 8, "offsetX": 4}
    listed = {"fileName": "first.tmj", "x": 0, "y": 0, "width": 32, "height": 16}
    (tmp_path / "a.world").write_text(json.dumps({"maps": [listed], "patterns": [pattern]}), "utf-8")
    expected = by_tiled(tmp_path / "a.world")
    assert expected.shape == (40, 68, 4)
    scene = Scene(tmp_path, "first.tmj", (68, 40), "software")
    scene.world.despawn(1)
    scene.world.add_system(TileMapSystem())
    scene.world.spawn(TileWorld("a.world"))
    scene.world.step()
    drawn = scene.look_at(34, -20)
    scene.close()
    assert (drawn == expected).all()


def test_the_platformers_level(tmp_path):
    shutil.copytree(ecs_engine.assets.FOLDER / "platformer", tmp_path, dirs_exist_ok=True)
    make_comparable(tmp_path / "level.tmx")
    assert differing(tmp_path / "level.tmx") == 0
