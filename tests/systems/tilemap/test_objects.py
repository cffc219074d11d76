import pytest

from ecs_engine.components.placement import Transform
from ecs_engine.components.tilemap import FromMap, TileMap
from ecs_engine.core.errors import AssetError
from ecs_engine.systems import TileMapSystem, register_object
from tests.loaders.tiled.maps import object_layer, save_map, tileset


def coin(x, **fields):
    return {"type": "coin", "x": x, "y": 64, "point": True} | fields


def make_coin(world, item):
    world.spawn(Transform(item.x, item.y))


def coins(world):
    return {entity: place.x for entity, (place, _) in world.query(Transform, FromMap)}


@pytest.fixture
def world(level):
    world = level(object_layer(coin(10), coin(20), coin(30), {"type": "door"}))
    register_object(world, "coin", make_coin)
    return world


def test_objects_spawn_once_in_file_order_and_in_world_coordinates(world):
    world.add(1, Transform(100, 0))
    world.run(3)
    assert coins(world) == {2: 110, 3: 120, 4: 130}
    assert world.get(3, FromMap) == FromMap(1, 2)


def test_a_class_registered_later_spawns_then(world):
    world.step()
    register_object(world, "door", make_coin)
    world.step()
    assert coins(world) == {2: 10, 3: 20, 4: 30, 5: 0}


def test_objects_without_ids_or_with_the_same_one_all_spawn(level):
    world = level(object_layer(coin(1, id=0), coin(2, id=0), coin(3, id=7), coin(4, id=7)))
    register_object(world, "coin", make_coin)
    world.step()
    assert list(coins(world).values()) == [1, 2, 3, 4]


def test_a_collected_coin_stays_collected_through_restore_and_load(world, ecs_sandbox, tmp_path):
    world.step()
    world.despawn(2)
    world.save(tmp_path / "game.save")
    snapshot = world.snapshot()
    world.despawn(1)
    world.step()
    world.restore(snapshot)
    later = ecs_sandbox([TileMapSystem()], assets=world.assets)
    register_object(later, "coin", make_coin)
    later.load(tmp_path / "game.save")
    world.step()
    later.step()
    assert coins(world) == coins(later) == {3: 20, 4: 30}
    assert later.state_hash() == world.state_hash()


def test_going_back_to_before_the_first_step_spawns_the_same_again(world):
    snapshot = world.snapshot()
    world.step()
    digest = world.state_hash()
    world.restore(snapshot)
    world.step()
    assert world.state_hash() == digest


def test_a_reload_respawns_only_what_changed(level, tmp_path):
    world = level(object_layer(coin(10), coin(20), coin(30), coin(40)))
    register_object(world, "coin", make_coin)
    world.step()
    world.despawn(2)
    world.get(3, Transform).x = 21
    save_map(tmp_path, object_layer(coin(10), coin(20), coin(35), coin(50, id=9)), tilesets=[tileset()])
    world.assets.reload_changed()
    world.step()
    assert coins(world) == {3: 21, 6: 35, 7: 50}


def test_entities_go_with_their_map_unless_they_are_set_free(world):
    world.step()
    world.remove(3, FromMap)
    world.despawn(1)
    assert world.entities(Transform).tolist() == [3]


def test_a_new_name_changes_the_level(world, tmp_path):
    save_map(tmp_path, object_layer(coin(10)), name="next.tmj")
    world.step()
    world.get(1, TileMap).name = "next.tmj"
    world.step()
    assert coins(world) == {5: 10}


def test_a_new_component_restarts_the_level(world):
    world.step()
    world.despawn(2)
    world.add(1, TileMap("level.tmj"))
    world.step()
    assert coins(world) == {5: 10, 6: 20, 7: 30}


def test_a_copy_of_a_map_in_play_has_objects_of_its_own(world):
    world.step()
    world.spawn(world.get(1, TileMap), Transform(100, 0))
    world.step()
    assert list(coins(world).values()) == [10, 20, 30, 110, 120, 130]


def test_a_function_may_despawn_the_map(world):
    register_object(world, "coin", lambda world, item: world.despawn(1))
    world.step()
    assert len(world) == 0


def test_an_error_in_the_games_function_says_which_object(world):
    register_object(world, "door", lambda world, item: item.properties["key"])
    with pytest.raises(KeyError) as caught:
        world.step()
    assert caught.value.__notes__ == ["while spawning object 4 of class 'door' in level.tmj"]


def test_a_missing_map_names_its_entity(world):
    world.spawn(TileMap("levle.tmj"))
    with pytest.raises(AssetError, match=r"entity 2's TileMap: levle.tmj: .* Did you mean 'level.tmj'"):
        world.step()


def test_an_object_is_found_by_id_or_name(level):
    tilemap = level(object_layer(coin(10), coin(20, name="last"))).assets.tilemap("level.tmj")
    assert tilemap.find_object(2) is tilemap.find_object("last")
    with pytest.raises(AssetError, match=r"no object 'lsat'\. Did you mean 'last'"):
        tilemap.find_object("lsat")
