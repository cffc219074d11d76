"""The files around a map: worlds, a project's classes, and pictures that are missing."""

import contextlib
import json
import random
import re

import pytest
from PIL import Image

from ecs_engine import AssetError, Assets
from ecs_engine.loaders import limits
from ecs_engine.systems.tilemap.objects import checksums
from tests.loaders.tiled.maps import load_map, load_tmx, object_layer, props, save_map, tile_layer, tileset
from tests.loaders.tiled.test_bad_maps import with_one_value_replaced


def custom(name, use_as, *members):
    return {"name": name, "type": "class", "useAs": use_as, "members": list(members)}


PROJECT = {
    "propertyTypes": [
        {"name": "Mood", "type": "enum", "values": ["calm"]},
        custom(
            "Gun", ["property"], *props(shots=6, spread=1.5), {"name": "glow", "type": "color", "value": ""}
        ),
        custom(
            "guard",
            ["object", "tile"],
            *props(speed=40.0, life=3),
            {"name": "gun", "type": "class", "propertyType": "Gun", "value": {"shots": 2}},
        ),
        custom("boss", ["object"], *props(life=9)),
        custom(
            "level", ["map", "layer", "tileset"], {"name": "song", "type": "file", "value": "music/a.ogg"}
        ),
    ]
}
PATTERN = {"regexp": r"area-(-?\d+)-(-?\d+)\.tmj", "multiplierX": 64, "multiplierY": 32, "offsetX": 5}
WORLD = {
    "type": "world",
    "maps": [{"fileName": "level.tmj", "x": 1, "y": 2, "width": 3}],
    "patterns": [PATTERN],
}


def save(path, content):
    path.write_text(json.dumps(content), "utf-8")


def test_class_defaults_lie_under_a_tiles_and_an_objects_own_properties(tmp_path):
    save(tmp_path / "game.tiled-project", PROJECT)
    things = object_layer(
        {"type": "guard"}, {"gid": 1, "properties": props(life=1)}, {"gid": 1, "type": "boss"}
    )
    loaded = load_map(
        tmp_path, things, tilesets=[tileset({"id": 0, "type": "guard", "properties": props(speed=5)})]
    )
    gun = {"shots": 2, "spread": 1.5, "glow": None}
    assert [item.properties for item in loaded.objects] == [
        {"speed": 40, "life": 3, "gun": gun},
        {"speed": 5, "life": 1, "gun": gun},
        {"speed": 5, "life": 9},
    ]
    assert loaded.tile(1).properties["life"] == 3


def test_a_property_of_a_class_gets_its_defaults_and_types_in_both_formats(tmp_path):
    save(tmp_path / "game.tiled-project", PROJECT)
    gun = {"name": "gun", "type": "class", "propertytype": "Gun", "value": {"glow": "#ff0000"}}
    xml = (
        '<properties><property name="gun" type="class" propertytype="Gun"><properties>'
        '<property name="glow" type="color" value="#ff0000"/></properties></property></properties>'
    )
    expected = {"gun": {"shots": 6, "spread": 1.5, "glow": (255, 0, 0, 255)}}
    assert load_map(tmp_path, properties=[gun]).properties == load_tmx(tmp_path, xml).properties == expected


def test_the_project_may_be_above_the_map_but_not_above_the_assets(tmp_path):
    save(tmp_path / "Game.Tiled-Project", PROJECT)
    of_class = {"class": "level"}
    (tmp_path / "maps").mkdir()
    layers = tile_layer([[1]], **of_class), object_layer({"type": "level"})
    save_map(tmp_path / "maps", *layers, tilesets=[tileset(**of_class)], **of_class)
    loaded = Assets(tmp_path).tilemap("maps/level.tmj")
    found = [each.properties for each in (loaded, loaded.layers[0], loaded.tilesets[0], loaded.objects[0])]
    assert found == [{"song": "music/a.ogg"}] * 3 + [{}]
    assert Assets(tmp_path / "maps").tilemap("level.tmj").properties == {}


def test_a_new_project_reloads_the_map_and_saves_still_know_its_objects(tmp_path):
    save_map(tmp_path, object_layer({"type": "boss"}))
    assets = Assets(tmp_path)
    before = checksums(assets.tilemap("level.tmj"))
    save(tmp_path / "game.tiled-project", PROJECT)
    assert assets.reload_changed() == ["level.tmj"]
    assert assets.tilemap("level.tmj").objects[0].properties == {"life": 9}
    assert checksums(assets.tilemap("level.tmj")) == before


LOOP = custom("level", ["property", "map"], {"name": "next", "type": "class", "propertyType": "level"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", " is empty"),
        (json.dumps(PROJECT)[:-9], ": line 1, column .*cut off"),
        (json.dumps({"propertyTypes": [LOOP]}), ": class 'level'.* nested more than 64 deep"),
    ],
    ids=["empty", "cut", "a class holds itself"],
)
def test_a_damaged_project_costs_a_map_only_its_defaults(tmp_path, caplog, text, message):
    (tmp_path / "game.tiled-project").write_text(text, "utf-8")
    assert load_map(tmp_path, properties=props(own=1), **{"class": "level"}).properties == {"own": 1}
    assert re.search(rf"level\.tmj without its project's classes: game\.tiled-project{message}", caplog.text)


def test_a_half_saved_project_does_not_cost_a_running_game_its_defaults(tmp_path, caplog):
    save(tmp_path / "game.tiled-project", PROJECT)
    save_map(tmp_path, object_layer({"type": "boss"}))
    assets = Assets(tmp_path)
    assets.tilemap("level.tmj")
    (tmp_path / "game.tiled-project").write_text(json.dumps(PROJECT)[:-9], "utf-8")
    assert assets.reload_changed() == []
    assert assets.tilemap("level.tmj").objects[0].properties == {"life": 9}
    assert re.search(r"last good version of level\.tmj: game\.tiled-project: .*cut off", caplog.text)


def test_the_hidden_files_that_macos_leaves_are_no_projects_or_levels(tmp_path):
    save(tmp_path / "game.tiled-project", PROJECT)
    save(tmp_path / "a.world", {"patterns": [PATTERN]})
    save_map(tmp_path, name="area-0-0.tmj", **{"class": "level"})
    for name in ("._game.tiled-project", "._area-0-0.tmj"):
        (tmp_path / name).write_bytes(b"\0\5\x16\7")
    [level] = Assets(tmp_path).tileworld("a.world").levels
    assert Assets(tmp_path).tilemap(level.name).properties == {"song": "music/a.ogg"}


def test_the_picture_that_takes_a_map_over_the_limit_is_not_decoded(tmp_path, monkeypatch):
    save_map(tmp_path, tile_layer([[1]]))
    monkeypatch.setattr(limits, "MAX_MAP_PIXELS", 9)
    monkeypatch.delattr(Image.Image, "convert")
    with pytest.raises(AssetError, match="over the limit of 9 pixels"):
        Assets(tmp_path).tilemap("level.tmj")


def test_a_world_lists_maps_and_finds_others_by_pattern(tmp_path):
    for name in ("level.tmj", "area-0-0.tmj"):
        save_map(tmp_path, name=name)
    save(tmp_path / "a.world", WORLD)
    assets = Assets(tmp_path)
    assert assets.tileworld("a.world").levels == (
        ("level.tmj", (1, -66, 65, -2), 0),
        ("area-0-0.tmj", (5, -32, 69, 0), 0),
    )
    save_map(tmp_path, name="Area--1-2.TMJ")
    assert assets.reload_changed() == ["a.world"]
    assert assets.tileworld("a.world").level("Area--1-2.TMJ").bounds == (-59, -96, 5, -64)


def test_a_worlds_paths_start_from_its_folder_however_they_are_written(tmp_path):
    save_map(tmp_path)
    (tmp_path / "worlds").mkdir()
    text = json.dumps({"maps": [{"fileName": "..\\LEVEL.tmj"}]}, indent=1).replace("\n", "\r\n")
    (tmp_path / "worlds" / "a.world").write_bytes(text.encode("utf-8-sig"))
    assert Assets(tmp_path).tileworld("worlds/a.world").levels[0].name.lower() == "level.tmj"


@pytest.mark.parametrize(
    ("world", "message"),
    [
        ({"maps": [{"fileName": "gone.tmx"}]}, ": map 1: it refers to 'gone.tmx'"),
        ({"maps": [{"x": 0}]}, r": maps\[0\]: it has no fileName"),
        ({"type": "map"}, " is not a Tiled world"),
        ({"patterns": [{"regexp": "("}]}, ": pattern 1: its regexp is not valid"),
        ({"patterns": [{"regexp": "(.)"}]}, ": pattern 1: its regexp must have two groups"),
        ({"patterns": [{"regexp": "(.)(.)"}]}, ": pattern 1: its groups must capture two whole numbers"),
        ({"patterns": [{"regexp": "((.*)*)x"}]}, ": pattern 1: its regexp repeats a group"),
    ],
)
def test_a_bad_world_names_the_place(tmp_path, world, message):
    save(tmp_path / "a.world", world)
    with pytest.raises(AssetError, match=rf"a\.world{message}"):
        Assets(tmp_path).tileworld("a.world")


@pytest.mark.parametrize(("name", "content"), [("a.world", WORLD), ("game.tiled-project", PROJECT)])
def test_damage_gives_only_asset_errors_or_warnings(tmp_path, caplog, name, content):
    save_map(tmp_path, object_layer({"type": "guard"}), **{"class": "level"})
    save_map(tmp_path, name="area-0-0.tmj")
    save(tmp_path / "a.world", WORLD)
    whole, dice, loaded = json.dumps(content).encode(), random.Random(4), 0
    versions = [json.dumps(each).encode() for each in with_one_value_replaced(content, dice)]
    for at in dice.sample(range(len(whole)), 40):
        versions += [whole[:at], whole[:at] + dice.randbytes(1) + whole[at + 1 :]]
    for version in versions:
        (tmp_path / name).write_bytes(version)
        caplog.clear()
        with contextlib.suppress(AssetError):
            loaded += bool(Assets(tmp_path).tileworld("a.world")) and not caplog.records
    assert 0 < loaded < len(versions)


COLLECTION = [
    {"id": 0, "image": "tiles.png"},
    {"id": 1, "image": "gone.png"},
    {"id": 2, "image": "tiles.png", "animation": [{"tileid": 1, "duration": 100}]},
]
PARTLY_THERE = [tileset(*COLLECTION, image=""), tileset(firstgid=10, image="gone.png")]


def test_pictures_that_nothing_shows_may_be_missing_and_are_watched_for(tmp_path):
    sketch = {"type": "imagelayer", "image": "sketch.png", "visible": False}
    save_map(tmp_path, tile_layer([[1]]), sketch, tilesets=PARTLY_THERE)
    assets = Assets(tmp_path)
    assert assets.tilemap("level.tmj").tile_layers[0].tile_count == 1
    (tmp_path / "gone.png").write_bytes((tmp_path / "tiles.png").read_bytes())
    assert assets.reload_changed() == ["level.tmj"]
    assert assets.tilemap("level.tmj").tile(11).id == 1


@pytest.mark.parametrize("gid", [2, 3, 11])
def test_a_missing_picture_that_is_used_is_named(tmp_path, gid):
    with pytest.raises(AssetError, match=rf"cell 0, 0: the picture of gid {gid} is missing: .*'gone\.png'"):
        load_map(tmp_path, tile_layer([[gid]]), tilesets=PARTLY_THERE)
