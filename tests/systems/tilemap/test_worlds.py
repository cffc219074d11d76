"""Levels that are loaded and dropped around the camera."""

import json

import pytest

from ecs_engine import AssetError, Assets, World
from ecs_engine.components import Camera, FromMap, Health, TileMap, TileWorld, Transform
from ecs_engine.systems import Tiles, register_object, standard_systems
from tests.loaders.ldtk.projects import entities, entity, int_grid, level, save_project
from tests.loaders.tiled.maps import save_map, tile_layer
from tests.systems.tilemap.levels import boxes
from tests.systems.tilemap.test_costs import calls_for

CAMERA, WORLD = 1, 2


def save_row(folder, count=4, gap=1000, **last):
    """Levels named for their place in a row, each with a wall, a bat and a coin."""
    layers = entities(entity("Bat"), entity("Coin", 16)), int_grid([[0, 0], [1, 0]])
    levels = [level(*layers, name=f"L{n}", worldX=gap * n) for n in range(count)]
    save_project(folder, *levels[:-1], levels[-1] | last)


def empty_world(folder):
    world = World(standard_systems(), assets=Assets(folder))
    register_object(world, "Bat", lambda world, item: world.spawn(Transform(item.x, item.y), Health(1)))
    register_object(world, "Coin", lambda world, item: world.spawn(Transform(item.x, item.y)))
    return world


@pytest.fixture
def start(tmp_path, request):
    def make(name="world.ldtk", **settings):
        world = empty_world(tmp_path)
        request.addfinalizer(world.close)
        world.spawn(Transform(), Camera())
        world.spawn(TileWorld(name, **settings))
        world.step()
        return world

    save_row(tmp_path)
    return make


def loaded(world):
    return [each.name.rpartition("#")[2] for _, (each,) in world.query(TileMap)]


def go(world, x):
    world.get(CAMERA, Transform).x = x
    world.step()
    return loaded(world)


def test_a_level_comes_within_the_margin_and_goes_beyond_twice_that(start):
    world = start(margin=100)
    assert loaded(world) == ["L0"]
    assert [go(world, x) for x in (659, 661, 561, 559, 371)] == [[], ["L1"], ["L1"], [], ["L0"]]


def test_a_level_collides_and_has_its_objects_in_the_step_that_loads_it(start):
    world = start(solid=["Walls"])
    go(world, 2000)
    assert boxes(world) == [(2000, -32, 2016, -16)]
    assert [(place.x, place.y) for _, (place, _) in world.query(Transform, Health)] == [(2008, -8)]


def test_what_a_camera_follows_has_its_level_before_the_camera_arrives(start):
    world = start()
    camera = world.get(CAMERA, Camera)
    camera.follow, camera.smoothing = world.spawn(place := Transform()), 10
    world.step()
    place.x = 3000
    world.step()
    assert loaded(world) == ["L0", "L3"]


def test_every_active_camera_keeps_its_levels(start):
    world = start()
    world.spawn(Transform(3000), Camera(viewport=(0, 0, 40, 40)))
    world.spawn(Transform(1200), Camera(viewport=(0, 0, 40, 40)))
    world.spawn(Transform(2000), Camera(active=False))
    world.step()
    assert loaded(world) == ["L0", "L3"]


def test_a_level_comes_back_with_its_edits_and_without_what_was_gone(start):
    world = start(solid=["Walls"])
    Tiles(world, world.entities(TileMap)[0], "Walls")[1, 0] = "wall"
    [(coin, _)] = world.query(FromMap, without=Health)
    world.despawn(coin)
    go(world, 1000)
    go(world, 0)
    assert boxes(world) == [(0, -32, 16, -16), (16, -16, 32, 0)]
    assert len(world.entities(FromMap)) == len(world.entities(Health)) == 1


def test_an_entity_in_view_keeps_its_level_and_is_never_doubled(start):
    world = start()
    [(bat, (place, _))] = world.query(Transform, Health)
    place.x = 3000
    assert go(world, 3000) == ["L0", "L3"]
    world.remove(bat, FromMap)
    assert go(world, 3000) == ["L3"]
    assert go(world, 0) == ["L0"] and world.entities(Health).tolist() == [bat]


@pytest.mark.parametrize("way", ["save", "snapshot"])
def test_play_goes_on_alike_from_a_save_or_a_snapshot(start, tmp_path, way):
    world, other = start(solid=["Walls"]), empty_world(tmp_path)
    Tiles(world, world.entities(TileMap)[0], "Walls")[1, 0] = "wall"
    world.despawn_many(world.entities(Health))
    go(world, 1000)
    world.save(tmp_path / "slot.save")
    other.load(tmp_path / "slot.save") if way == "save" else other.restore(world.snapshot())
    for x in (1000, 2000, 0):
        assert (go(world, x), world.state_hash(), boxes(world)) == (
            go(other, x),
            other.state_hash(),
            boxes(other),
        )
    assert len(boxes(other)) == 2 and not len(other.entities(Health))
    other.close()


def test_settings_and_a_move_reach_the_levels(start):
    world = start()
    world.despawn(WORLD)
    owner = world.spawn(component := TileWorld("world.ldtk", 3), place := Transform(-1000, 5))
    world.step()
    component.solid, component.visible, place.x = ["Walls"], False, -990
    world.step()
    assert [(each.layer, each.visible) for _, (each,) in world.query(TileMap)] == [(3, False)]
    assert boxes(world) == [(10, -27, 26, -11)]
    world.despawn(owner)
    assert len(world) == 1


def test_only_one_depth_is_loaded(start, tmp_path):
    save_row(tmp_path, 2, gap=0, worldDepth=1)
    world = start()
    assert loaded(world) == ["L0"]
    world.get(WORLD, TileWorld).depth = 1
    assert go(world, 0) == ["L1"]


def test_a_level_that_the_editor_moves_is_placed_again(start, tmp_path):
    save_row(tmp_path, 1)
    world = start(solid=["Walls"])
    save_row(tmp_path, 1, worldX=64)
    world.assets.reload_changed()
    world.step()
    assert boxes(world) == [(64, -32, 80, -16)]


def test_a_tiled_world_whose_maps_have_different_layers(start, tmp_path):
    save_map(tmp_path, tile_layer([[1]], "sea"), name="sea.tmj")
    save_map(tmp_path, tile_layer([[1], [0]], "land"), name="land.tmj")
    maps = [{"fileName": "sea.tmj"}, {"fileName": "land.tmj", "x": 16}, {"fileName": "land.tmj", "y": -32}]
    (tmp_path / "a.world").write_text(json.dumps({"maps": maps}), "utf-8")
    assert boxes(start("a.world", solid=["land"])) == [(0, 16, 16, 32), (16, -16, 32, 0)]
    levels = start("a.world", y_sort=["land"]).query(TileMap)
    assert [each.y_sort for _, (each,) in levels] == [(), ("land",), ("land",)]
    with pytest.raises(AssetError, match=r"entity 2's TileWorld: sea\.tmj has no layer 'lnad'"):
        start("a.world", solid=["lnad"])


def test_a_step_and_a_new_level_cost_the_same_in_a_larger_world(start, tmp_path):
    def calls(count):
        save_row(tmp_path, count)
        world = start()
        go(world, 1000)
        return calls_for(world, lambda: go(world, 0))

    assert calls(200) < 1.1 * calls(2)


def test_a_level_that_the_game_despawns_starts_afresh(start):
    world = start()
    world.despawn_many(world.entities(FromMap))
    world.despawn_many(world.entities(TileMap))
    assert go(world, 0) == ["L0"] and len(world.entities(FromMap)) == 2
