import json

import pytest

from ecs_engine.loaders.tilemap import FLIP_X
from tests.loaders.tiled.maps import load_map, object_layer, points, props, tileset

BOX = {"x": 10, "y": 20, "width": 8, "height": 4}


def only(tmp_path, item, **fields):
    """The object on a map of 64 x 64 pixels."""
    (found,) = load_map(tmp_path, object_layer(item), **fields).objects
    return found


def save_template(folder, item, **fields):
    (folder / "thing.tj").write_text(json.dumps({"type": "template", "object": item} | fields), "utf-8")


def test_a_rectangle_is_placed_by_its_middle_with_y_up(tmp_path):
    item = only(tmp_path, BOX)
    assert (item.shape, item.x, item.y, item.width, item.height) == ("rectangle", 14, 42, 8, 4)


def test_a_clockwise_turn_around_the_corner_becomes_a_negative_rotation(tmp_path):
    item = only(tmp_path, BOX | {"rotation": 90})
    assert (item.x, item.y, item.rotation) == (8, 40, -90)
    assert set(item.outline) == {(10, 44), (10, 36), (6, 36), (6, 44)}


def test_a_polyline_keeps_its_origin_and_its_order(tmp_path):
    item = only(tmp_path, {"x": 10, "y": 20, "polyline": points((0, 0), (5, 0), (5, 3))})
    assert item.outline == ((10, 44), (15, 44), (15, 41))


def test_a_layers_offset_moves_its_objects(tmp_path):
    layer = object_layer({"x": 1, "y": 1, "point": True}, offsetx=10, offsety=3)
    assert load_map(tmp_path, layer).objects[0].outline == ((11, 60),)


@pytest.mark.parametrize(
    ("alignment", "middle"),
    [("unspecified", (14, 46)), ("topleft", (14, 42)), ("center", (10, 44)), ("bottomright", (6, 46))],
)
def test_a_tile_object_follows_its_tilesets_alignment(tmp_path, alignment, middle):
    item = only(tmp_path, BOX | {"gid": 1}, tilesets=[tileset(objectalignment=alignment)])
    assert (item.x, item.y) == middle


def test_a_tile_object_inherits_class_properties_and_size(tmp_path):
    coin = {"id": 0, "type": "coin", "properties": props(value=1, shiny=True)}
    item = only(tmp_path, {"gid": 1, "properties": props(value=5)}, tilesets=[tileset(coin)])
    assert (item.class_name, item.properties, item.width) == ("coin", {"value": 5, "shiny": True}, 16)


def test_objects_on_an_isometric_map_are_projected(tmp_path):
    cell = {"x": 0, "y": 0, "width": 16, "height": 16}
    tilemap = load_map(tmp_path, object_layer(cell, {"gid": 1}), orientation="isometric", tilewidth=32)
    diamond, tile = tilemap.objects
    assert set(diamond.outline) == {(64, 64), (80, 56), (64, 48), (48, 56)}
    assert (diamond.x, diamond.y) == tilemap.grid.center((0, 0))
    assert (tile.x, tile.y) == (64, 72)


def test_an_instance_overrides_only_what_it_states(tmp_path):
    save_template(
        tmp_path, BOX | {"name": "a", "type": "bat", "ellipse": True, "properties": props(hp=1, fly=True)}
    )
    item = only(tmp_path, {"template": "thing.tj", "type": "", "width": 2, "properties": props(hp=9)})
    assert (item.name, item.class_name, item.shape) == ("a", "bat", "ellipse")
    assert (item.x, item.width, item.height, item.properties) == (1, 2, 4, {"hp": 9, "fly": True})


def test_an_instance_may_override_the_class_and_the_points(tmp_path):
    save_template(tmp_path, {"type": "path", "polygon": points((0, 0), (1, 0), (1, 1))})
    item = only(tmp_path, {"template": "thing.tj", "class": "rail", "polyline": points((0, 0), (9, 0))})
    assert (item.class_name, item.shape, item.points) == ("rail", "polyline", ((0, 0), (9, 0)))


@pytest.mark.parametrize("links", [[], [{"firstgid": 5, "source": "extra.tsj"}]], ids=["unlisted", "listed"])
def test_a_templates_tile_is_renumbered_for_the_map(tmp_path, links):
    (tmp_path / "extra.tsj").write_text(json.dumps(tileset(name="extra")), "utf-8")
    save_template(tmp_path, {"gid": 2 | FLIP_X}, tileset={"firstgid": 1, "source": "extra.tsj"})
    tilemap = load_map(tmp_path, object_layer({"template": "thing.tj"}), tilesets=[tileset(), *links])
    assert (tilemap.objects[0].gid, len(tilemap.tilesets)) == (6 | FLIP_X, 2)


@pytest.mark.parametrize(("order", "expected"), [("topdown", (1, 0)), ("index", (0, 1))])
def test_painting_order(tmp_path, order, expected):
    assert (
        load_map(tmp_path, object_layer({"y": 9}, {"y": 1}, draworder=order)).layers[0].draw_order == expected
    )


def test_a_tiles_shapes_are_placed_from_its_lower_left(tmp_path):
    ledge = {"id": 0, "objectgroup": {"objects": [{"x": 0, "y": 0, "width": 16, "height": 4}]}}
    (shape,) = load_map(tmp_path, tilesets=[tileset(ledge)]).tile(1).shapes
    assert (shape.x, shape.y) == (8, 14)
