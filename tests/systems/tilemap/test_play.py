"""Bodies on maps of the platformer's tileset."""

import numpy as np
import pytest

from ecs_engine.assets import FOLDER
from ecs_engine.components import AABB, Body, Gravity, MapSensor, Transform, Velocity
from ecs_engine.events import Collision, SensorEntered, SensorExited, Side
from ecs_engine.loaders.tilemap import FLIP_X
from ecs_engine.systems import Tiles, ray_cast, standard_systems
from tests.loaders.tiled.maps import tile_layer

EARTH, SLOPE_UP, PLANKS, SPIKES = 2, 17, 30, 32


@pytest.fixture
def meadow(level):
    tilesets = [{"firstgid": 1, "source": str(FOLDER / "platformer" / "tiles.tsx")}]
    return lambda rows: level(tile_layer(rows), systems=standard_systems(), tilesets=tilesets)


def drop(world, x, y, /, **velocity):
    return world.spawn(Transform(x, y), Velocity(**velocity), Gravity(), AABB(12, 16), Body())


def test_a_body_slides_over_the_seams_between_chunks(meadow):
    world = meadow([[EARTH] * 100])
    body = drop(world, 8, 24, x=120)
    world.run(600)
    assert (world.get(body, Transform).x, world.get(body, Transform).y) == pytest.approx((1208, 24), abs=0.01)
    assert {(event.other, event.side) for event in world.recorded(Collision)} == {(1, Side.TOP)}


@pytest.mark.parametrize(("flags", "height"), [(0, 4), (FLIP_X, 12)])
def test_a_ray_meets_a_flipped_slope(meadow, flags, height):
    world = meadow([[SLOPE_UP | flags]])
    world.step()
    assert ray_cast(world, (4, 30), (4, -10)).point[1] == pytest.approx(height)


def test_planks_are_jumped_through_and_landed_on(meadow):
    world = meadow([[PLANKS], [0], [EARTH]])
    body = drop(world, 8, 24, y=300)
    world.run(60)
    assert world.get(body, Transform).y == pytest.approx(56, abs=0.01)


def test_a_row_of_spikes_is_entered_and_left_once(meadow):
    world = meadow([[0] * 30 + [SPIKES] * 4 + [0] * 6, [EARTH] * 40])
    drop(world, 460, 24, x=120)
    world.run(60)
    assert [world.get(event.sensor, MapSensor).name for event in world.recorded(SensorEntered)] == ["spikes"]
    assert len(world.recorded(SensorExited)) == 1


def test_a_body_falls_when_its_tile_is_dug_out(meadow):
    world = meadow([[EARTH], [EARTH]])
    body = drop(world, 8, 40)
    world.run(60)
    Tiles(world, 1, "ground")[0, 0] = 0
    world.run(30)
    assert world.get(body, Transform).y == pytest.approx(24, abs=0.01)


def test_a_query_sees_an_edit_and_a_restore_before_the_next_step(meadow):
    world = meadow([[EARTH]])
    world.step()
    snapshot = world.snapshot()
    Tiles(world, 1, "ground")[0, 0] = 0
    assert ray_cast(world, (8, 30), (8, -10)) is None
    world.restore(snapshot)
    assert ray_cast(world, (8, 30), (8, -10)).entity == 1


def test_a_loaded_game_goes_on_alike_whatever_order_its_chunks_were_built_in(meadow, ecs_sandbox, tmp_path):
    dice = np.random.default_rng(0)
    rows = dice.choice([0, 0, 0, 0, 0, EARTH, SLOPE_UP, SLOPE_UP | FLIP_X, PLANKS, SPIKES], (40, 40))
    rows[:24], rows[-1] = 0, EARTH
    world = meadow(rows)
    for x in range(484, 544, 14):
        drop(world, x, 270, x=dice.uniform(-90, 90))
    for column in (33, 31, 32, 30) * 5:
        Tiles(world, 1, "ground")[column, int(dice.integers(24, 39))] = 0
        world.step()
    world.save(tmp_path / "game.save")
    later = ecs_sandbox(standard_systems(), assets=world.assets)
    later.load(tmp_path / "game.save")
    world.run(45)
    later.run(45)
    assert later.state_hash() == world.state_hash()
