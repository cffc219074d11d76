import cProfile
import pstats

import numpy as np
import pytest

from ecs_engine.components.placement import Transform
from ecs_engine.components.tilemap import TileMap
from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.tilemap import FLIP_X
from ecs_engine.physics.level_shapes import LevelShapes
from ecs_engine.systems import TileMapSystem, Tiles
from tests.loaders.tiled.maps import filled, object_layer, save_map, save_png, tile_layer
from tests.systems.tilemap.levels import boxes


def test_cells_are_read_and_written_by_gid_or_class(level):
    ground = Tiles(level(tile_layer([[1, 2]])), 1, "ground")
    ground[0, 0], ground[1, 0], ground[-40, 70] = 0, "rock", 3 | FLIP_X
    assert [ground[0, 0], ground[1, 0], ground[-40, 70], ground[500, 500]] == [0, 1, 3 | FLIP_X, 0]
    assert ground.tile((0, 0)) is None
    assert ground.tile((1, 0)).class_name == "rock"


def test_a_paste_may_cross_chunks(level):
    ground = Tiles(level(tile_layer([[1]])), 1, "ground")
    ground.paste((-1, -1), [[1, 2], [3, 0]])
    assert [[ground[column, row] for column in (-1, 0)] for row in (-1, 0)] == [[1, 2], [3, 0]]


def test_cells_and_positions_follow_the_map_and_the_layer(level):
    world = level(tile_layer([[1, 1], [1, 1]], offsetx=4))
    world.add(1, Transform(100, 200))
    ground = Tiles(world, 1, "ground")
    assert ground.center((1, 0)) == (128, 224)
    assert ground.cell_at((119, 201)) == (0, 1)


def test_two_entities_of_one_file_are_edited_apart(level):
    world = level(tile_layer([[1]]))
    other = world.spawn(world.get(1, TileMap))
    Tiles(world, 1, "ground")[0, 0] = 2
    assert Tiles(world, other, "ground")[0, 0] == 1


def test_layers_of_one_name_without_ids_are_edited_apart(level):
    world = level(tile_layer([[1, 0]]), tile_layer([[0, 1]]))
    Tiles(world, 1, "ground")[1, 0] = 0
    world.step()
    assert boxes(world) == [(0, 0, 16, 16), (16, 0, 32, 16)]


@pytest.mark.parametrize(
    ("cell", "tile", "error", "message"),
    [
        ((0, 0), 9, AssetError, "no tileset has a tile with gid 9"),
        ((0, 0), -1, AssetError, "no tileset has a tile with gid -1"),
        ((0, 0), "rok", AssetError, "Did you mean 'rock'"),
        ((0, 0), 1.5, ValueError, "whole gids"),
        ((0.5, 0), 1, TypeError, "Use cell_at"),
    ],
)
def test_a_bad_edit_is_explained_and_changes_nothing(level, cell, tile, error, message):
    ground = Tiles(level(tile_layer([[2]])), 1, "ground")
    with pytest.raises(error, match=message):
        ground[cell] = tile
    assert ground[0, 0] == 2


def test_only_a_tile_layer_has_tiles(level):
    with pytest.raises(AssetError, match="'things' is not a tile layer; those are: ground"):
        Tiles(level(tile_layer([[1]]), object_layer()), 1, "things")


def test_a_restore_brings_back_tiles_and_their_shapes(level):
    world = level(tile_layer([[1, 1, 1]]))
    ground = Tiles(world, 1, "ground")
    ground[0, 0] = 0
    world.step()
    snapshot, digest = world.snapshot(), world.state_hash()
    ground[1, 0] = ground[0, 0] = 2
    ground[99, 0] = 1
    assert world.state_hash() != digest
    world.step()
    world.restore(snapshot)
    assert world.state_hash() == digest
    world.step()
    assert [ground[column, 0] for column in range(3)] == [0, 1, 1]
    assert boxes(world) == [(16, 0, 48, 16)]


def test_edits_are_saved(level, ecs_sandbox, tmp_path):
    world = level(tile_layer([[1, 1]]))
    Tiles(world, 1, "ground")[0, 0] = 0
    world.save(tmp_path / "game.save")
    later = ecs_sandbox([TileMapSystem()], assets=world.assets)
    later.load(tmp_path / "game.save")
    world.step()
    later.step()
    assert boxes(later) == [(16, 0, 32, 16)]
    assert later.state_hash() == world.state_hash()


def test_edits_lie_over_a_reloaded_file_unless_their_tile_is_gone(level, tmp_path):
    world = level(tile_layer([[1, 1, 1]]))
    ground = Tiles(world, 1, "ground")
    ground.paste((0, 0), [[1, 4]])
    world.step()
    save_png(tmp_path / "tiles.png", filled((9, 9, 9, 255), width=32))
    save_map(tmp_path, tile_layer([[2, 2, 2]]))
    world.assets.reload_changed()
    world.step()
    assert [ground[column, 0] for column in range(3)] == [1, 0, 2]


def test_edits_do_not_follow_to_the_next_level(level, tmp_path):
    world = level(tile_layer([[1]]))
    save_map(tmp_path, tile_layer([[3]]), name="next.tmj")
    ground = Tiles(world, 1, "ground")
    ground[0, 0] = 2
    world.get(1, TileMap).name = "next.tmj"
    assert ground[0, 0] == 3
    world.step()
    world.get(1, TileMap).name = "level.tmj"
    assert ground[0, 0] == 1


def test_one_edit_costs_the_same_however_many_chunks_were_edited_before(level):
    def calls_for_one_edit(side):
        world = level(tile_layer([[1]], name="ground"))
        tiles = Tiles(world, 1, "ground")
        tiles.paste((0, 0), np.ones((side, side), int))
        world.step()
        world.step()
        world.resource(LevelShapes).changed.clear()
        with cProfile.Profile() as profile:
            tiles[5, 5] = 0
            world.step()
        assert len(world.resource(LevelShapes).changed) == 1
        return pstats.Stats(profile).total_calls

    assert calls_for_one_edit(512) < 1.2 * calls_for_one_edit(32)


def test_a_snapshot_is_untouched_by_edits_after_it_or_after_its_restore(level):
    world = level(tile_layer([[1, 1]], name="ground"))
    tiles = Tiles(world, 1, "ground")
    tiles[0, 0] = 0
    world.step()
    snapshot, shapes = world.snapshot(), boxes(world)
    for _ in range(2):
        tiles[1, 0] = 0
        world.step()
        assert boxes(world) == []
        world.restore(snapshot)
        world.step()
        assert (tiles[0, 0], tiles[1, 0], boxes(world)) == (0, 1, shapes)
