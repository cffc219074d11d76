import contextlib
import cProfile
import json
import pstats
import random
import re
import tracemalloc

import pytest

from ecs_engine import AssetError, Assets
from tests.loaders.ldtk.projects import (
    TILESET,
    WALLS,
    entities,
    entity,
    field,
    int_grid,
    level,
    load_level,
    project,
    rectangle,
    save_project,
    tile,
    tiles,
)
from tests.loaders.tiled.maps import save_tiles
from tests.loaders.tiled.test_bad_maps import with_one_value_replaced

FIELDS = [
    field("to", "EntityRef", {"entityIid": "a", "levelIid": "iid-Level_0"}),
    field("path", "Array<Point>", [{"cx": 1, "cy": 0}]),
    field("icon", "Tile", rectangle(1)),
    field("tint", "Color", "#102030"),
    field("file", "FilePath", "a.wav"),
]
SAMPLE = project(
    level(
        entities(
            entity("Door", 0, 0, *FIELDS, __tile=rectangle(3)), entity("Bat", __tile=rectangle(1), defUid=2)
        ),
        tiles(tile(0, 0, 0), tile(3, 0, 1, a=0.5)),
        int_grid([[1, 0], [0, 2]], tile(0, 0, 3)),
        bgRelPath="tiles.png",
        __bgPos={"topLeftPx": [0, 0], "scale": [2, 2], "cropRect": [8, 0, 16, 16]},
        __neighbours=[{"dir": "e", "levelIid": "iid-Level_0"}],
        worldX=0,
    ),
    defs={
        "layers": [WALLS | {"gridSize": 16}, {"uid": 11, "parallaxFactorX": 0.5}],
        "entities": [
            {"uid": 20, "tileRenderMode": "NineSlice", "nineSliceBorders": [2, 2, 2, 2]},
            {"uid": 2, "tileRenderMode": "Cover"},
        ],
        "tilesets": [
            TILESET | {"spacing": 0, "padding": 0, "enumTags": [{"enumValueId": "A", "tileIds": [1]}]}
        ],
    },
)


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (int_grid([[1, 3]]), "layer 'Walls': cell 1, 0: the layer defines no value 3"),
        (
            int_grid([[1, 1]]) | {"intGridCsv": [1]},
            "layer 'Walls': 2 x 1 is 2 cells, but its intGridCsv has 1",
        ),
        (tiles(tile(0, 0, 9)), "layer 'Ground': tileset 'Tiles' has no tile at 144, 0"),
        (tiles(tile(0, 0, 0), __tilesetDefUid=7), "layer 'Ground': the project has no tileset with uid 7"),
        (tiles(tile(0, 0, 0, flips="up")), "layerInstances: [0].gridTiles[0].f: expected int"),
        (
            entities(entity("Bat", 1, 2, field("speed", "Int", "fast"))),
            "layer 'Things': entity 'Bat' at 1, 2: field 'speed': expected int",
        ),
    ],
)
def test_an_error_names_the_file_and_the_place(tmp_path, layer, message):
    with pytest.raises(AssetError, match=re.escape(f"world.ldtk: level 'Level_0': {message}")):
        load_level(tmp_path, layer)


def test_a_level_that_is_not_there(tmp_path):
    save_project(tmp_path, level())
    with pytest.raises(
        AssetError, match=r"world\.ldtk has no level 'Level0'; it has: Level_0\. Did you mean"
    ):
        Assets(tmp_path).tilemap("world.ldtk#Level0")
    with pytest.raises(AssetError, match=r"gone\.ldtk: no such file"):
        Assets(tmp_path).tilemap("gone.ldtk#Level_0")


def test_a_level_file_is_not_loaded_alone(tmp_path):
    (tmp_path / "Level_0.ldtkl").write_text(json.dumps(level()), "utf-8")
    with pytest.raises(AssetError, match=r"Level_0\.ldtkl is a part of an LDtk project"):
        Assets(tmp_path).tilemap("Level_0.ldtkl")


def test_broken_json_is_reported_with_its_line(tmp_path):
    (tmp_path / "world.ldtk").write_text('{\n"defs": {},\n"levels": [', "utf-8")
    with pytest.raises(AssetError, match=r"world\.ldtk: line 3, column \d+: the file is cut off"):
        Assets(tmp_path).tilemap("world.ldtk")


@pytest.mark.parametrize("key", ["unknown", "levels"])
def test_endless_nesting_is_refused(tmp_path, key):
    (tmp_path / "world.ldtk").write_text(f'{{"defs": {{}}, "{key}": {"[" * 10**6}{"]" * 10**6}}}', "utf-8")
    with pytest.raises(AssetError, match=r"world\.ldtk: "):
        Assets(tmp_path).tilemap("world.ldtk")


VAST = [
    {"layers": [tiles(columns=10**5, rows=10**5)]},
    {"layers": [tiles(columns=1, rows=2**24)]},
    {"layers": [tiles()], "defs": {"tilesets": [TILESET | {"pxWid": 10**8, "tileGridSize": 1}]}},
    {"layers": [], "defs": {"layers": [WALLS | {"gridSize": 10**5}]}},
    {
        "layers": [entities(entity("Wall", width=10**6, height=10**6, __tile=rectangle(0)))],
        "defs": {"entities": [{"uid": 20, "tileRenderMode": "Repeat"}]},
    },
]


@pytest.mark.parametrize("case", VAST)
def test_what_is_too_large_is_refused_before_it_is_made(tmp_path, case):
    load_level(tmp_path, tiles())
    tracemalloc.start()
    try:
        with pytest.raises(AssetError, match="limit"):
            load_level(tmp_path, *case["layers"], defs=case.get("defs"))
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


def test_ten_times_the_level_is_ten_times_the_work(tmp_path):
    def calls(count):
        things = entities(*(entity("Bat", x, 0, *FIELDS, __tile=rectangle(1)) for x in range(count)))
        ground = tiles(*(tile(8 * x, 0, x % 4) for x in range(20 * count)), columns=10 * count)
        save_project(tmp_path, level(things, ground), *(level(name=f"L{n}") for n in range(count)))
        with cProfile.Profile() as profile:
            Assets(tmp_path).tilemap("world.ldtk")
        return pstats.Stats(profile).total_calls

    calls(1)
    assert calls(300) < 11 * calls(30)


def load_each(folder, versions):
    """Load each version of a project. Anything but an AssetError fails the test."""
    save_tiles(folder)
    loaded = 0
    for version in versions:
        (folder / "world.ldtk").write_bytes(version)
        with contextlib.suppress(AssetError):
            Assets(folder).tileworld("world.ldtk")
            Assets(folder).tilemap("world.ldtk")
            loaded += 1
    return loaded


def test_a_file_cut_short_never_loads(tmp_path):
    whole = json.dumps(SAMPLE).encode()
    assert load_each(tmp_path, [whole]) == 1
    assert load_each(tmp_path, (whole[:end] for end in range(0, len(whole), 23))) == 0


def test_damaged_bytes_give_only_asset_errors(tmp_path):
    whole, dice = json.dumps(SAMPLE).encode(), random.Random(1)
    places = (dice.randrange(len(whole)) for _ in range(150))
    assert load_each(tmp_path, (whole[:at] + dice.randbytes(1) + whole[at + 1 :] for at in places)) < 150


def test_damage_to_a_separate_level_names_its_file(tmp_path):
    save_project(tmp_path, level(layerInstances=None, externalRelPath="a.ldtkl"), defs=SAMPLE["defs"])
    whole, dice, refused = json.dumps(SAMPLE["levels"][0]).encode(), random.Random(2), []
    versions = [whole]
    for at in dice.sample(range(len(whole)), 60):
        versions += [whole[:at], whole[:at] + dice.randbytes(1) + whole[at + 1 :]]
    for version in versions:
        (tmp_path / "a.ldtkl").write_bytes(version)
        try:
            Assets(tmp_path).tilemap("world.ldtk")
        except AssetError as error:
            assert str(error).startswith("a.ldtkl")
            refused.append(version)
    assert whole not in refused and set(versions[1::2]) <= set(refused)


@pytest.mark.filterwarnings("error")
def test_odd_values_give_only_asset_errors(tmp_path):
    versions = [json.dumps(each).encode() for each in with_one_value_replaced(SAMPLE, random.Random(3))]
    assert 0 < load_each(tmp_path, versions) < len(versions)
