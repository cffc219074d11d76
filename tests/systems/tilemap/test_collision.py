import subprocess
import sys

import numpy as np
import pytest

from ecs_engine import AssetError, World
from ecs_engine.components.placement import Transform
from ecs_engine.components.tilemap import MapSensor, TileMap
from ecs_engine.core.errors import EntityError
from ecs_engine.physics.level_shapes import LevelShapes
from ecs_engine.systems import TileMapSystem, Tiles, register_object
from tests.loaders.tiled.maps import object_layer, points, props, save_map, tile_layer, tileset
from tests.systems.tilemap.levels import FLIPS, box, boxes, flipped, pieces, polygons, solid_pixels, tile

NOTCHED = {"polygon": points((0, 0), (12, 0), (12, 3), (5, 3), (0, 14))}


def test_a_block_of_tiles_is_one_box(level):
    world = level(tile_layer([[0, 0, 2], [1, 1, 0], [1, 1, 0]]))
    world.step()
    assert boxes(world) == [(0, 0, 32, 32)]


@pytest.mark.parametrize("seed", range(5))
def test_merged_boxes_cover_exactly_the_solid_cells_across_chunks(level, seed):
    cells = np.random.default_rng(seed).random((40, 70)) < 0.7
    world = level(tile_layer(cells))
    world.step()
    covered = np.zeros(cells.shape, int)
    for left, bottom, right, top in np.array(boxes(world), int) // 16:
        covered[bottom:top, left:right] += 1
    assert (covered[::-1] == cells).all()


@pytest.mark.parametrize("flags", FLIPS)
@pytest.mark.parametrize("as_object", [False, True])
def test_flips_apply_to_the_shapes_of_tiles_and_tile_objects(level, flags, as_object):
    layer = object_layer({"gid": 1 | flags, "x": 0, "y": 16}) if as_object else tile_layer([[1 | flags]])
    world = level(layer, tiles=[tile(0, NOTCHED, box(14, 10, 2, 4))], width=1, height=1)
    world.step()
    y, x = np.mgrid[0.5:16, 0.5:16]
    upright = (x < 12) & (y < 3) | (x < 5) & (y < 14 - x * 11 / 5) | (x > 14) & (y > 10) & (y < 14)
    # One pixel's middle lies exactly on the slanted side.
    assert (solid_pixels(world, 16, 16) != flipped(upright, flags)).sum() <= 1


def test_a_scaled_and_turned_tile_object_takes_its_shapes_along(level):
    world = level(object_layer({"gid": 1, "x": 0, "y": 0, "width": 32, "height": 16, "rotation": 90}))
    world.step()
    assert boxes(world) == [(0, 32, 16, 64)]


@pytest.mark.parametrize("where", ["tile", "tileset", "layer", "group"])
def test_solid_makes_a_tile_without_shapes_fill_its_cell(level, where):
    solid = {where: props(solid=True)}
    layer = tile_layer([[0, 1]], visible=False, properties=solid.get("layer", []))
    group = {"type": "group", "layers": [layer], "properties": solid.get("group", [])}
    tiles = tileset({"id": 0, "properties": solid.get("tile", [])}, properties=solid.get("tileset", []))
    world = level(group, tilesets=[tiles], width=2, height=1)
    world.step()
    assert boxes(world) == [(16, 0, 32, 16)]


@pytest.mark.parametrize(
    "fields", [{"properties": props(solid=False)}, {"properties": props(solid="false")}, {"parallaxx": 0.5}]
)
def test_scenery_layers_do_not_collide(level, fields):
    world = level(tile_layer([[1]], **fields), tiles=[tile(0, box(), solid=True)])
    world.step()
    assert not pieces(world)


def test_an_isometric_map_has_no_collision(level):
    world = level(tile_layer([[1]]), orientation="isometric")
    world.step()
    assert not pieces(world)


def test_platforms_merge_only_across_and_ladders_only_up(level):
    world = level(tile_layer([[1, 1, 2, 2]] * 2), tiles=[tile(0, one_way=True), tile(1, ladder=True)])
    world.step()
    assert boxes(world, one_way=True) == [(0, 0, 32, 16), (0, 16, 32, 32)]
    assert boxes(world, ladder=True) == [(32, 0, 48, 32), (48, 0, 64, 32)]


def test_a_shapes_own_properties_win_over_its_tiles(level):
    shapes = box(height=4, properties=props(collision_layer=4)), box(y=8, height=8)
    world = level(tile_layer([[1]]), tiles=[tile(0, *shapes, collision_layer=2, collision_mask=8)])
    world.step()
    assert boxes(world, layer=4, mask=8) == [(0, 12, 16, 16)]
    assert boxes(world, layer=2, mask=8) == [(0, 0, 16, 8)]


def test_a_property_of_the_wrong_type_is_ignored_with_one_warning(level, caplog):
    world = level(tile_layer([[1]]), tiles=[tile(0, box(), one_way="up"), tile(1, one_way="up")])
    world.run(2)
    assert boxes(world, one_way=False) == [(0, 0, 16, 16)]
    assert caplog.messages == [
        "level.tmj: tileset 'tiles': tile 0: ignoring property 'one_way', which is 'up'. "
        "Give it the type bool."
    ]


def test_sensors_belong_to_an_entity_named_for_what_has_the_property(level):
    tiles = [tile(0, class_name="spikes", sensor=True), tile(1, class_name="wave")]
    world = level(
        tile_layer([[1, 0]]), tile_layer([[0, 2]], "water", properties=props(sensor=True)), tiles=tiles
    )
    world.step()
    found = {
        world.get(owner, MapSensor).name: chunk[0].boxes.tolist()
        for (owner, _), chunk in world.resource(LevelShapes).chunks.items()
    }
    assert found == {"spikes": [[0, 0, 16, 16]], "water": [[16, 0, 32, 16]]}
    assert len(world) == 3


def test_objects_collide_only_when_marked_and_not_spawned_by_the_game(level):
    solid = props(solid=True)
    world = level(object_layer(box(), box(16, properties=solid), box(32, type="lift", properties=solid)))
    world.step()
    assert boxes(world) == [(16, 48, 48, 64)]
    register_object(world, "lift", lambda world, item: None)
    world.step()
    assert boxes(world) == [(16, 48, 32, 64)]


def test_a_polyline_is_a_sliver_whose_top_is_the_line(level):
    line = {"y": 64, "polyline": points((0, 0), (0, 0), (32, -16))}
    world = level(object_layer(line, {"point": True}, properties=props(one_way=True)))
    world.step()
    assert [each.tolist() for each in polygons(world)] == [[[0, -0.25], [32, 15.75], [32, 16], [0, 0]]]


def test_shapes_follow_the_layers_offset_and_the_maps_position(level):
    world = level(tile_layer([[1]], offsetx=2, offsety=3))
    world.step()
    world.add(1, Transform(100, 200))
    world.step()
    assert boxes(world) == [(102, 197, 118, 213)]


def test_a_scaled_map_is_refused(level):
    world = level(tile_layer([[1]]))
    world.add(1, Transform(scale_x=2))
    with pytest.raises(EntityError, match="entity 1 has a TileMap, which cannot be turned or scaled"):
        world.step()


def test_an_edit_rebuilds_its_own_chunk_and_a_quiet_step_none(level):
    world = level(tile_layer(np.ones((64, 64))))
    world.step()
    before = dict(world.resource(LevelShapes).chunks)
    Tiles(world, 1, "ground")[40, 3] = 0
    world.run(2)
    after = world.resource(LevelShapes).chunks
    assert [key[1:] for (_, key), chunk in after.items() if chunk is not before[1, key]] == [(1, 0)]


def test_a_reload_replaces_the_shapes(level, tmp_path):
    world = level(tile_layer([[1, 0]]))
    world.step()
    save_map(tmp_path, tile_layer([[0, 1]]), tilesets=[tileset(tile(0, box(height=8)))])
    assert world.assets.reload_changed() == ["level.tmj"]
    world.step()
    assert boxes(world) == [(16, 8, 32, 16)]


@pytest.mark.parametrize(
    "end", [lambda w: w.despawn(1), lambda w: w.remove(1, TileMap), lambda w: w.remove_system(TileMapSystem)]
)
def test_shapes_go_with_the_map(level, end):
    world = level(tile_layer([[1, 2]]), tiles=[tile(0, box()), tile(1, sensor=True)])
    world.step()
    end(world)
    world.step()
    assert not pieces(world)


def test_shapes_follow_a_transform_that_comes_moves_and_goes(level):
    world = level(tile_layer([[1]]))

    def left_edge():
        world.step()
        world.step()
        return boxes(world)[0][0]

    assert left_edge() == 0
    world.add(1, place := Transform(5))
    assert left_edge() == 5
    place.x = 7
    assert left_edge() == 7
    world.remove(1, Transform)
    assert left_edge() == 0


def test_solid_fills_the_cells_of_its_layers_that_have_no_shape(level):
    tiles = [tile(0, box(height=4)), tile(2, solid=False)]
    world = level(tile_layer([[1, 2, 3, 0]]), tile_layer([[0, 0, 0, 2]], "grass"), tiles=tiles)
    component = world.get(1, TileMap)
    component.solid = ["ground"]
    world.step()
    assert component.solid == ("ground",)
    assert boxes(world) == [(0, 12, 16, 16), (16, 0, 32, 16)]
    Tiles(world, 1, "ground")[3, 0] = 4
    world.step()
    assert boxes(world)[-1] == (48, 0, 64, 16)
    component.solid = []
    world.step()
    assert boxes(world) == [(0, 12, 16, 16)]


def test_solid_takes_a_group_an_object_layer_or_one_class(level):
    group = {"type": "group", "name": "walls", "layers": [tile_layer([[2, 0, 0, 0]], "inner")]}
    layers = tile_layer([[0, 2, 3, 0]]), group, object_layer(box(48))
    world = level(*layers, tiles=[tile(2, class_name="rock")])
    world.add(1, TileMap("level.tmj", solid=["walls", "things", "ground/rock"]))
    world.step()
    assert [left for left, *_ in boxes(world)] == [0, 32, 48]


@pytest.mark.parametrize(("name", "hint"), [("Ground", "ground"), ("ground/rok", "rock")])
def test_a_misspelt_solid_is_refused(level, name, hint):
    world = level(tile_layer([[1]]))
    world.get(1, TileMap).solid = [name]
    with pytest.raises(
        AssetError, match=rf"entity 1's TileMap\.solid: level\.tmj has no .*Did you mean '{hint}'"
    ):
        world.step()


def test_solid_hashes_alike_in_a_process_that_met_other_names_first():
    program = """
import sys
from ecs_engine import World
from ecs_engine.components import TileMap
world = World([])
world.spawn(TileMap("a.tmx", solid=sys.argv[1:]))
world.get(1, TileMap).solid = ["x", "y"]
print(world.state_hash())
"""
    world = World([])
    world.spawn(TileMap("a.tmx", solid=["x", "y"]))
    other = subprocess.run([sys.executable, "-c", program, "z"], capture_output=True, check=True)
    assert other.stdout.decode().strip() == str(world.state_hash())
