import base64
import contextlib
import json
import random
import re
import tracemalloc
import zlib

import pytest
import zstandard

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.assets import Assets
from tests.loaders.tiled.maps import load_map, load_tmx, object_layer, tile_layer, tileset
from tests.loaders.tiled.samples import JSON, XML, save_samples

ODD_VALUES = [
    None,
    True,
    -1,
    0,
    0.5,
    2**31,
    2**70,
    1e308,
    float("nan"),
    "",
    "x",
    "\0",
    "\ud800",
    [],
    [[]],
    {},
]
ODD_TEXTS = ["", "x", "-1", "0", "0.5", "2147483648", "1e999", "nan", "9" * 5000, "²", ".", "level.tmx"]


def packed_layer(data, compression, **fields):
    text = base64.b64encode(data).decode()
    return tile_layer([[0]], data=text, encoding="base64", compression=compression, **fields)


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (
            tile_layer([[1, 9]]),
            "layer 'ground': cell 1, 0: no tileset has a tile with gid 9 ('tiles' has 1 to 4)",
        ),
        (tile_layer([[1, 1]], data=[1]), "layer 'ground': 2 x 1 is 2 cells, but its data has 1"),
        (tile_layer([[1]], data="1,x"), "layer 'ground': its data has 'x'"),
        (tile_layer([[1]], opacity="dim"), "layer 'ground': opacity is 'dim'"),
        (tile_layer([[1]], tintcolor="red"), "layer 'ground': tintcolor is 'red'"),
        (packed_layer(b"abcd", "lzma"), "layer 'ground': compression is 'lzma'"),
        (packed_layer(b"abcd", "zlib"), "layer 'ground': its zlib data is damaged"),
        (object_layer({"name": "door", "gid": 9}), "layer 'things': object 1 'door': no tileset has"),
        (object_layer({"template": "gone.tx"}), "layer 'things': object 1: it refers to 'gone.tx'"),
        ({"type": "imagelayer", "name": "sky", "image": "sky.png"}, "layer 'sky': it refers to 'sky.png'"),
    ],
)
def test_an_error_names_the_file_and_the_element(tmp_path, layer, message):
    with pytest.raises(AssetError, match=re.escape(f"level.tmj: {message}")):
        load_map(tmp_path, layer)


def test_a_tileset_is_not_a_map(tmp_path):
    save_samples(tmp_path)
    with pytest.raises(AssetError, match=r"tiles\.tsx is not a Tiled map: it holds a 'tileset'"):
        Assets(tmp_path).tilemap("tiles.tsx")


def test_broken_xml_is_reported_with_its_line(tmp_path):
    with pytest.raises(AssetError, match=r"level\.tmx, line 3: the XML is cut short or damaged"):
        load_tmx(tmp_path, "\n<layer>", prologue="\n")


def test_an_animation_of_a_missing_tile_is_refused(tmp_path):
    with pytest.raises(AssetError, match="tile 0: its animation shows tile 9"):
        load_map(tmp_path, tilesets=[tileset({"id": 0, "animation": [{"tileid": 9, "duration": 1}]})])


def test_entities_are_refused(tmp_path):
    entities = '<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;&a;">]>'
    with pytest.raises(AssetError, match="declares entities"):
        load_tmx(tmp_path, '<layer name="&b;"/>', prologue=entities)


def test_an_oversized_layer_is_refused_by_its_stated_size(tmp_path):
    with pytest.raises(AssetError, match="over the limit of 16,777,216 a layer"):
        load_map(tmp_path, tile_layer([[1]], width=100_000, height=100_000))


def test_many_large_layers_are_refused(tmp_path):
    with pytest.raises(AssetError, match="over the limit of 67,108,864 cells a map"):
        load_map(tmp_path, *[tile_layer([[1]], width=4096, height=4096, data=[])] * 5)


@pytest.mark.parametrize(("compression", "pack"), [("zlib", zlib.compress), ("zstd", zstandard.compress)])
def test_data_that_unpacks_to_far_too_much_is_not_unpacked(tmp_path, compression, pack):
    load_map(tmp_path)
    layer = packed_layer(pack(bytes(2**25)), compression)
    tracemalloc.start()
    try:
        with pytest.raises(AssetError, match="its data has more than that"):
            load_map(tmp_path, layer)
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


def test_endless_nesting_is_refused(tmp_path):
    with pytest.raises(AssetError, match="nested more than 64 deep"):
        load_tmx(tmp_path, "<group>" * 5000 + "</group>" * 5000)
    group, value = {"type": "group"}, {}
    for _ in range(100):
        group, value = {"type": "group", "layers": [group]}, {"inner": value}
    with pytest.raises(AssetError, match="more than 64 groups"):
        load_map(tmp_path, group)
    with pytest.raises(AssetError, match="nested more than 64 deep"):
        load_map(tmp_path, properties=value)


def load_each(folder, name, versions):
    """Load the map with each version of one of its files. Anything but an AssetError fails the test."""
    save_samples(folder)
    loaded = 0
    for version in versions:
        (folder / name).write_bytes(version)
        with contextlib.suppress(AssetError):
            Assets(folder).tilemap("level.tmx" if name in XML else "level.tmj")
            loaded += 1
    return loaded


@pytest.mark.parametrize("name", XML | JSON)
def test_a_file_cut_short_never_loads(tmp_path, name):
    whole = (XML | JSON)[name].encode().strip()
    assert load_each(tmp_path, name, (whole[:end] for end in range(0, len(whole), 23))) == 0


@pytest.mark.parametrize("name", XML | JSON)
def test_damaged_bytes_give_only_asset_errors(tmp_path, name):
    whole, dice = (XML | JSON)[name].encode(), random.Random(1)
    places = (dice.randrange(len(whole)) for _ in range(80))
    versions = (whole[:at] + dice.randbytes(1) + whole[at + 1 :] for at in places)
    assert load_each(tmp_path, name, versions) < 80


@pytest.mark.parametrize("name", XML)
def test_odd_attributes_give_only_asset_errors(tmp_path, name):
    text, dice = XML[name], random.Random(2)
    versions = [
        (text[: value.start(1)] + odd + text[value.end(1) :]).encode()
        for value in re.finditer(r'="([^"]*)"', text)
        for odd in dice.sample(ODD_TEXTS, 3)
    ]
    assert load_each(tmp_path, name, versions) < len(versions)


def with_one_value_replaced(node, dice):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        inner = with_one_value_replaced(node[key], dice) if isinstance(node[key], dict | list) else ()
        for value in [*dice.sample(ODD_VALUES, 3), *inner]:
            copy = node.copy()
            copy[key] = value
            yield copy


@pytest.mark.parametrize("name", JSON)
def test_odd_values_give_only_asset_errors(tmp_path, name):
    documents = with_one_value_replaced(json.loads(JSON[name]), random.Random(3))
    versions = [json.dumps(document).encode() for document in documents]
    assert load_each(tmp_path, name, versions) < len(versions)
