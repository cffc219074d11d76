import json

import pytest

from ecs_engine import AssetError, Assets
from ecs_engine.loaders.ldtk import schema
from ecs_engine.loaders.tilemap import FLIP_X, FLIP_Y
from tests.loaders.ldtk.projects import (
    TILESET,
    entities,
    entity,
    field,
    int_grid,
    layer,
    level,
    load_level,
    rectangle,
    save_project,
    tile,
    tiles,
)


def test_layers_come_back_to_front_with_their_settings(tmp_path):
    ground = tiles(tile(0, 0, 0), visible=False, __opacity=0.5, __pxTotalOffsetX=3, __pxTotalOffsetY=4)
    loaded = load_level(tmp_path, entities(), ground, __bgColor="#102030")
    assert [each.name for each in loaded.layers] == ["Ground", "Things"]
    back = loaded.layers[0]
    assert (back.visible, back.opacity, back.offset) == (False, 0.5, (3, -4))
    assert (loaded.grid.size, loaded.background) == ((32, 32), (16, 32, 48, 255))


def test_a_cell_holds_its_top_tile_with_its_flips(tmp_path):
    loaded = load_level(tmp_path, tiles(tile(16, 0, 0), tile(16, 0, 2, flips=3), tile(0, 16, 1)))
    ground = loaded.layer("Ground")
    assert ground.gid((1, 0)) & (FLIP_X | FLIP_Y) == FLIP_X | FLIP_Y
    assert [loaded.tile(ground.gid(cell)).id for cell in [(1, 0), (0, 1)]] == [2, 1]
    assert ground.tile_count == 2


def test_an_int_grid_cell_is_a_tile_that_knows_its_value(tmp_path):
    loaded = load_level(tmp_path, int_grid([[1, 0], [5, 2]], tile(16, 0, 0)))
    walls = loaded.layer("Walls")
    found = [loaded.tile(walls.gid(cell)) for cell in [(0, 0), (0, 1), (1, 1)]]
    assert [(each.class_name, each.properties["value"]) for each in found] == [
        ("wall", 1),
        ("5", 5),
        ("Ladder", 2),
    ]
    assert walls.gid((1, 0)) == 0


def test_tiles_carry_their_tags_and_data(tmp_path):
    tags = [{"enumValueId": "Ice", "tileIds": [1]}, {"enumValueId": "OneWay", "tileIds": [1, 2]}]
    tagged = TILESET | {"enumTags": tags, "customData": [{"tileId": 1, "data": "cold"}]}
    loaded = load_level(tmp_path, tiles(), defs={"tilesets": [tagged]})
    assert loaded.tile(loaded.gid("Ice")).properties == {
        "tags": ("Ice", "OneWay"),
        "one_way": True,
        "data": "cold",
    }


def test_a_level_need_not_be_whole_cells_and_layers_need_not_share_a_grid(tmp_path):
    fine = layer("Tiles", "Fine", 13, 5, 3, side=8)
    loaded = load_level(tmp_path, fine, tiles(columns=3), width=40, height=20)
    assert loaded.grid.size == (40, 20)
    assert [each.grid.center((0, 0)) for each in loaded.tile_layers] == [(8, 12), (4, 16)]
    assert [each.grid.cell_at((39, 3)) for each in loaded.tile_layers] == [(2, 1), (4, 2)]


def test_an_entity_is_an_object_at_the_middle_of_its_box(tmp_path):
    hero = entity("Hero", 8, 32, width=8, height=12, __pivot=[0.5, 1], __tags=["actor"])
    loaded = load_level(tmp_path, entities(hero, __pxTotalOffsetX=2))
    item = loaded.find_object("Hero")
    assert (item.class_name, item.x, item.y, item.width, item.height) == ("Hero", 10, 6, 8, 12)
    assert item.tags == ("actor",) and loaded.find_object("Hero-8-32") is item


def test_every_type_of_field(tmp_path):
    fields = [
        field("int", "Int", 3),
        field("float", "Float", 2),
        field("bool", "Bool", True),
        field("text", "String", "12"),
        field("lines", "Multilines", "é\n{b}"),
        field("color", "Color", "#FF8000"),
        field("enum", "LocalEnum.Item", "Key"),
        field("file", "FilePath", "sounds\\hit.wav"),
        field("point", "Point", {"cx": 1, "cy": 0}),
        field("unset", "Point", None),
        field("list", "Array<Color>", ["#000000", None]),
        field("tile", "Tile", rectangle(1, w=32)),
    ]
    loaded = load_level(tmp_path, entities(entity("Chest", 0, 0, *fields)), fieldInstances=fields[:1])
    found = dict(loaded.find_object("Chest").properties)
    assert loaded.tile(found.pop("tile")).rect == (16, 0, 32, 16)
    assert found == {
        "int": 3,
        "float": 2.0,
        "bool": True,
        "text": "12",
        "lines": "é\n{b}",
        "color": (255, 128, 0, 255),
        "enum": "Key",
        "file": "sounds/hit.wav",
        "point": (24, 24),
        "unset": None,
        "list": ((0, 0, 0, 255), None),
    }
    assert type(found["float"]) is float and loaded.properties == {"int": 3}


def test_a_reference_is_an_id_and_leads_to_another_level(tmp_path):
    to = field("to", "EntityRef", {"entityIid": "Exit-0-0", "levelIid": "iid-Cave"})
    beside = [{"dir": "e", "levelIid": "iid-Cave"}]
    first = level(entities(entity("Door", 0, 0, to)), __neighbours=beside)
    save_project(tmp_path, first, level(entities(entity("Bat"), entity("Exit")), name="Cave"))
    assets = Assets(tmp_path)
    start = assets.tilemap("world.ldtk")
    target = start.find_object("Door").properties["to"]
    assert assets.tilemap(start.references[target]).find_object(target).class_name == "Exit"
    assert start.neighbours == {"e": ("world.ldtk#Cave",)}


def test_a_level_in_its_own_file_loads_and_reloads(tmp_path):
    def save(number):
        (tmp_path / "world" / "Level_0.ldtkl").write_text(
            json.dumps(level(tiles(tile(0, 0, number)))), "utf-8"
        )

    def shown():
        loaded = assets.tilemap("world.ldtk#Level_0")
        return loaded.tile(loaded.layer("Ground").gid((0, 0))).id

    (tmp_path / "world").mkdir()
    save(1)
    save_project(tmp_path, level(layerInstances=None, externalRelPath="World\\level_0.LDTKL"))
    assets = Assets(tmp_path)
    assert shown() == 1
    save(2)
    assert assets.reload_changed() == ["world.ldtk#Level_0"]
    assert shown() == 2


def test_several_worlds_and_their_layouts(tmp_path):
    rooms = [level(name="A", width=64), level(name="B")]
    worlds = [
        {"identifier": "Row", "worldLayout": "LinearHorizontal", "levels": rooms},
        {"identifier": "Pit", "worldLayout": "LinearVertical", "levels": [level(name="A"), level(name="C")]},
        {"identifier": "Free", "levels": [level(name="D", worldX=-5, worldY=7, worldDepth=1)]},
    ]
    save_project(tmp_path, worlds=worlds)
    assets = Assets(tmp_path)
    assert [
        assets.tileworld(name).levels for name in ("world.ldtk", "world.ldtk#Pit", "world.ldtk#Free")
    ] == [
        (("world.ldtk#Row/A", (0, -32, 64, 0), 0), ("world.ldtk#B", (64, -32, 96, 0), 0)),
        (("world.ldtk#Pit/A", (0, -32, 32, 0), 0), ("world.ldtk#C", (0, -64, 32, -32), 0)),
        (("world.ldtk#D", (-5, -39, 27, -7), 1),),
    ]
    assert [assets.tilemap(f"world.ldtk#{name}").grid.size[0] for name in ("Row/A", "Pit/A")] == [64, 32]
    row = assets.tileworld("world.ldtk#Row")
    assert row.level_at((64, -1)) == row.level("B") and row.level_at((64, 0)) is None


def test_a_file_from_before_version_1(tmp_path):
    walls = layer("IntGrid", "Walls", 10, intGrid=[{"coordId": 3, "v": 1}])
    old = {"uid": 10, "intGridValues": [{"identifier": "a"}, {"identifier": "b"}]}
    shown = entity("Bat", iid="", __tile={"tilesetUid": 1, "srcRect": [16, 0, 16, 16]})
    loaded = load_level(tmp_path, entities(shown, shown), walls, defs={"layers": [old]})
    assert loaded.tile(loaded.layer("Walls").gid((1, 1))).class_name == "b"
    assert [(item.id, loaded.tile(item.gid).rect[0]) for item in loaded.objects] == [(-1, 16), (-2, 16)]


def test_a_missing_picture_matters_only_if_it_is_used(tmp_path):
    gone = {"tilesets": [TILESET | {"relPath": "gone.png"}]}
    assert load_level(tmp_path, tiles(), defs=gone).layer("Ground").tile_count == 0
    with pytest.raises(AssetError, match=r"world\.ldtk: tileset 'Tiles': it refers to 'gone\.png'"):
        load_level(tmp_path, tiles(tile(0, 0, 0)), defs=gone)


def test_levels_share_the_picture_of_a_tileset(tmp_path):
    save_project(tmp_path, level(tiles()), level(tiles(), name="Cave"))
    first, second = (Assets(tmp_path).tilemap(f"world.ldtk#{name}") for name in ("Level_0", "Cave"))
    assert first.tilesets[-1].tiles[0].image is second.tilesets[-1].tiles[0].image


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_however_it_was_saved(tmp_path, encoding):
    sign = entity("Sign", 0, 0, field("text", "String", "a\tb"))
    defs = {"tilesets": [TILESET | {"relPath": "..\\art\\TILES.png"}]}
    save_project(tmp_path, level(entities(sign), tiles(tile(0, 0, 1))), defs=defs)
    text = (tmp_path / "world.ldtk").read_text("utf-8").replace("\\t", "\t").replace("\n", "\r\n")
    (tmp_path / "Other.LDTK").write_bytes(text.encode(encoding))
    loaded = Assets(tmp_path).tilemap("other.ldtk#Level_0")
    assert (loaded.find_object("Sign").properties["text"], loaded.tile_layers[0].tile_count) == ("a\tb", 1)


def test_every_corpus_level_has_the_cells_and_entities_of_its_file(corpus):
    checked = 0
    for path in sorted((corpus / "ldtk").rglob("*.ldtk")):
        raw = json.loads(path.read_text("utf-8"))
        for each in [each for world in raw["worlds"] or [raw] for each in world["levels"]]:
            loaded = Assets(path.parent).tilemap(f"{path.name}#{each['identifier']}")
            layers = each["layerInstances"]
            assert len(loaded.objects) == sum(len(own["entityInstances"]) for own in layers)
            for own in layers:
                if own["__type"] == "IntGrid":
                    assert loaded.layer(own["__identifier"]).tile_count == sum(map(bool, own["intGridCsv"]))
            checked += 1
    assert checked >= 22


def test_a_worlds_levels_share_one_parse_of_the_project_until_it_is_saved(tmp_path, monkeypatch):
    save_project(tmp_path, level(), level(name="Cave"))
    assets, kinds, parse = Assets(tmp_path), [], schema.parse
    monkeypatch.setattr(
        schema, "parse", lambda text, kind, where: kinds.append(kind) or parse(text, kind, where)
    )
    assets.tilemap(assets.tileworld("world.ldtk").levels[0].name)
    assert kinds.count(schema.Project) == 1
    save_project(tmp_path, level(), level(name="Cave", width=48))
    assert assets.tilemap("world.ldtk#Cave").grid.size == (48, 32)
