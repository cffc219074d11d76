import base64
import gzip
import json
import zlib

import numpy as np
import pytest
import zstandard

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.assets import Assets
from ecs_engine.loaders.tilemap import FLIP_X
from tests.loaders.sheets import ase
from tests.loaders.tiled.maps import (
    GREEN,
    RED,
    filled,
    load_map,
    load_tmx,
    object_layer,
    props,
    save_map,
    save_png,
    tile_layer,
    tileset,
)
from tests.loaders.tiled.samples import JSON, XML, save_samples, summary

GIDS = [1, 0, 3, 4 | FLIP_X]
RAW = np.array(GIDS, "<u4").tobytes()
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def cells(tilemap):
    return [tilemap.tile_layers[0].gid((column, row)) for row in (0, 1) for column in (0, 1)]


def test_every_corpus_map_matches_its_description(corpus):
    expected = json.loads((corpus / "expected.json").read_text("utf-8"))
    maps = {name: facts for name, facts in expected.items() if name.startswith("tiled/")}
    assert maps
    for name, facts in maps.items():
        tilemap = Assets(corpus).tilemap(name)
        assert facts == {
            "orientation": tilemap.grid.orientation,
            "infinite": tilemap.infinite,
            "tile_size": [tilemap.grid.tile_width, tilemap.grid.tile_height],
            "tile_layers": [{"name": layer.name, "tiles": layer.tile_count} for layer in tilemap.tile_layers],
            "objects": len(tilemap.objects),
        }, name


def test_xml_and_json_give_the_same_map(tmp_path):
    save_samples(tmp_path)
    assets = Assets(tmp_path)
    assert summary(assets.tilemap("level.tmx")) == summary(assets.tilemap("level.tmj"))


def test_an_xml_map_may_use_json_tilesets_and_templates(tmp_path):
    save_samples(tmp_path)
    mixed = XML["level.tmx"].replace("tiles.tsx", "tiles.tsj").replace("coin.tx", "coin.tj")
    (tmp_path / "mixed.tmx").write_text(mixed, encoding="utf-8")
    assets = Assets(tmp_path)
    assert summary(assets.tilemap("mixed.tmx")) == summary(assets.tilemap("level.tmx"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["level.tmx", "level.tmj"])
def test_a_map_saved_by_a_text_editor_loads_the_same(tmp_path, name, encoding):
    save_samples(tmp_path)
    (tmp_path / "edited").write_text("\n" + (XML | JSON)[name], encoding=encoding, newline="\r\n")
    assets = Assets(tmp_path)
    assert summary(assets.tilemap("edited")) == summary(assets.tilemap(name))


@pytest.mark.parametrize("compression", PACKERS)
def test_base64_data_in_each_compression(tmp_path, compression):
    packed = base64.b64encode(PACKERS[compression](RAW)).decode()
    data = f'<data encoding="base64" compression="{compression}">\n  {packed}\n</data>'
    assert cells(load_tmx(tmp_path, f"<layer>{data}</layer>")) == GIDS


def test_csv_and_xml_data(tmp_path):
    csv = f'<data encoding="csv">\n1,0,\n3,{GIDS[3]}\n</data>'
    xml = f'<data><tile gid="1"/><tile/><tile gid="3"/><tile gid="{GIDS[3]}"/></data>'
    assert cells(load_tmx(tmp_path, f"<layer>{csv}</layer>")) == GIDS
    assert cells(load_tmx(tmp_path, f"<layer>{xml}</layer>")) == GIDS


def test_a_flipped_empty_cell_is_empty(tmp_path):
    assert load_map(tmp_path, tile_layer([[FLIP_X, 1]])).tile_layers[0].tile_count == 1


def test_an_old_map_with_a_doctype_loads(tmp_path):
    doctype = '<!DOCTYPE map SYSTEM "map.dtd">'
    assert (
        load_tmx(tmp_path, '<layer name="empty"><data/></layer>', prologue=doctype).layers[0].name == "empty"
    )


def test_a_sparse_infinite_map_keeps_only_the_chunks_with_tiles(tmp_path):
    chunks = [{"x": x, "y": x, "width": 2, "height": 1, "data": [1, 2]} for x in (-1, 10**9)]
    layer = load_map(tmp_path, {"type": "tilelayer", "chunks": chunks}, infinite=True).tile_layers[0]
    assert len(layer.chunks) == 3
    assert [layer.gid(cell) for cell in [(-1, -1), (0, -1), (10**9 + 1, 10**9), (5, 5)]] == [1, 2, 2, 0]


def test_the_cells_of_a_shared_map_cannot_be_written(tmp_path):
    with pytest.raises(ValueError, match="read-only"):
        load_map(tmp_path, tile_layer([[1]])).tile_layers[0].chunks[0, 0][0, 0] = 2


def test_groups_hand_their_settings_down(tmp_path):
    settings = {"offsetx": 1, "offsety": 2, "opacity": 0.5, "parallaxx": 0.5, "tintcolor": "#80ff00"}
    inner = tile_layer([[1]], "walls", properties=props(a=2), **settings)
    group = {"type": "group", "name": "cave", "visible": False, "properties": props(a=1, b=1)} | settings
    layer = load_map(tmp_path, group | {"layers": [inner]}).layer("cave/walls")
    assert (layer.offset, layer.opacity, layer.parallax) == ((2, -4), 0.25, (0.25, 1))
    assert (layer.tint, layer.visible, layer.properties) == ((64, 255, 0, 255), False, {"a": 2, "b": 1})


def test_asking_for_a_misspelt_layer_suggests_the_right_one(tmp_path):
    with pytest.raises(AssetError, match="Did you mean 'ground'"):
        load_map(tmp_path, tile_layer([[1]])).layer("gruond")


def test_margin_and_spacing_place_the_tiles(tmp_path):
    save_png(tmp_path / "spaced.png", filled(RED, 37, 37))
    tilemap = load_map(tmp_path, tilesets=[tileset(image="spaced.png", margin=1, spacing=3)])
    assert [tilemap.tile(gid).rect[:2] for gid in (1, 2, 3, 4)] == [(1, 1), (20, 1), (1, 20), (20, 20)]


def test_widening_the_image_moves_no_tile(tmp_path):
    save_png(tmp_path / "wider.png", filled(RED, 48, 32))
    assert load_map(tmp_path, tilesets=[tileset(image="wider.png", columns=2)]).tile(3).rect[:2] == (0, 16)


def test_a_collection_may_skip_ids_and_use_part_of_an_image(tmp_path):
    whole, part = {"id": 0, "image": "tiles.png"}, {"id": 7, "image": "tiles.png", "x": 16, "width": 8}
    tilemap = load_map(tmp_path, tilesets=[tileset(whole, part | {"class": "door"}, image="")])
    assert (tilemap.tile(1).rect, tilemap.tile(8).rect) == ((0, 0, 64, 16), (16, 0, 8, 16))
    assert tilemap.gid("door") == 8
    assert tilemap.gid("door", flip_x=True, flip_diagonal=True) == 0xA000_0008
    with pytest.raises(AssetError, match="no tileset has a tile with gid 2"):
        tilemap.tile(2)


def test_the_transparent_colour_is_cleared(tmp_path):
    image = load_map(tmp_path, tilesets=[tileset(transparentcolor="#ff0000")]).tile(1).image
    assert (image[0, 0, 3], tuple(image[0, 16])) == (0, GREEN)


def test_an_embedded_image_is_read(tmp_path):
    save_png(tmp_path / "green.png", filled(GREEN))
    packed = base64.b64encode((tmp_path / "green.png").read_bytes()).decode()
    layer = f'<imagelayer><image format="png"><data encoding="base64">{packed}</data></image></imagelayer>'
    assert tuple(load_tmx(tmp_path, layer).layers[0].image[0, 0]) == GREEN


def test_properties_of_every_type(tmp_path):
    body = """<properties>
     <property name="text">two\nlines</property><property name="digits" value="007"/>
     <property name="on" type="bool" value="false"/><property name="speed" type="float" value="1e-3"/>
     <property name="target" type="object" value="7"/><property name="unset" type="color" value=""/>
     <property name="glow" type="color" value="#80102030"/>
     <property name="route" type="list"><item type="int" value="1"/><item value="b"/></property>
     <property name="outer" type="class"><properties><property name="inner" type="class"><properties>
      <property name="depth" type="int" value="2"/>
     </properties></property></properties></property>
    </properties>"""
    assert load_tmx(tmp_path, body).properties == {
        "text": "two\nlines",
        "digits": "007",
        "on": False,
        "speed": 0.001,
        "target": 7,
        "unset": None,
        "glow": (16, 32, 48, 128),
        "route": (1, "b"),
        "outer": {"inner": {"depth": 2}},
    }


def test_a_file_property_is_a_name_that_assets_can_load(tmp_path):
    music = {"name": "music", "type": "file", "value": "../sounds/cave.ogg"}
    save_map(tmp_path, tilesets=[], properties=[music])
    (tmp_path / "levels").mkdir()
    (tmp_path / "level.tmj").rename(tmp_path / "levels/cave.tmj")
    assert Assets(tmp_path).tilemap("levels/cave.tmj").properties == {"music": "sounds/cave.ogg"}


def test_json_from_before_properties_were_lists(tmp_path):
    old = tileset(tiles={"1": {"type": "grass"}}, tileproperties={"2": {"wet": True}})
    tilemap = load_map(tmp_path, tilesets=[old], properties={"lives": "3"}, propertytypes={"lives": "int"})
    assert (tilemap.properties, tilemap.gid("grass")) == ({"lives": 3}, 2)
    assert tilemap.tile(3).properties == {"wet": True}


@pytest.mark.parametrize("name", ["level.tmx", "tiles.tsx", "coin.tx", "tiles.png"])
def test_saving_any_file_of_a_map_reloads_it(tmp_path, name):
    save_samples(tmp_path)
    assets = Assets(tmp_path)
    assets.tilemap("level.tmx")
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes() + b"\n")
    assert assets.reload_changed() == ["level.tmx"]


@pytest.mark.parametrize(
    ("axis", "size", "pitch"),
    [("y", (28, 31), (28, 23)), ("x", (31, 29), (23, 28)), ("y", (28, 32), (28, 23))],
)
def test_hexagons_with_an_odd_side_are_as_far_apart_as_in_tiled(tmp_path, axis, size, pitch):
    cells = {"tilewidth": size[0], "tileheight": size[1], "hexsidelength": 15, "staggeraxis": axis}
    grid = load_map(tmp_path, orientation="hexagonal", **cells).grid
    assert np.subtract(grid.center((2, 2)), grid.center((0, 0))).tolist() == [2 * pitch[0], -2 * pitch[1]]


@pytest.mark.parametrize(
    ("skew", "corner", "size"), [((8, 0), (32, 32), (96, 64)), ((-8, 4), (32, 44), (96, 80))]
)
def test_an_oblique_map_leans_with_its_objects(tmp_path, skew, corner, size):
    cell = object_layer({"x": 16, "y": 16, "width": 16, "height": 16})
    loaded = load_map(tmp_path, cell, orientation="oblique", skewx=skew[0], skewy=skew[1])
    grid, [item] = loaded.grid, loaded.objects
    assert grid.size == size
    assert tuple(np.concatenate(grid.corners(np.array([1]), np.array([1])))) == corner == item.outline[0]
    assert (item.x, item.y) == grid.center((1, 1))
    assert all(grid.cell_at(grid.center(cell)) == cell for cell in [(0, 0), (3, 1), (-2, 9)])


def test_an_aseprite_file_is_a_picture_of_its_first_frame(tmp_path):
    frames = (ase.layer(), ase.cel(0, [[RED, GREEN]])), (ase.cel(0, [[GREEN, RED]]),)
    (tmp_path / "tiles.aseprite").write_bytes(ase.document(*frames, size=(2, 1)))
    loaded = load_map(tmp_path, tilesets=[tileset(image="tiles.aseprite", tilewidth=1, tileheight=1)])
    assert loaded.tile(2).image.tolist() == [[list(RED), list(GREEN)]]
