import math
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from ecs_engine import Assets, EntityError, NavMesh, World
from ecs_engine.components import NavBody, PathFollower, PathStatus, TileMap, Transform, Velocity
from ecs_engine.geometry.navmesh import sectors
from ecs_engine.geometry.navmesh.mesh import floor_of, space_of
from ecs_engine.systems import PathFollowerSystem, Tiles, navmesh_from_map, register_object, standard_systems
from tests.loaders.tiled.maps import object_layer, points, props, save_map, tile_layer, tileset
from tests.systems.tilemap.levels import FLIPS, box, level, polygons, tile  # noqa: F401

# ruff: noqa: F811

TILES = [
    tile(0, box()),
    tile(1, box(y=8, height=8)),
    tile(2, {"polygon": points((0, 16), (16, 16), (16, 0))}),
    tile(3, box(2.3, 3.1, 11, 9, ellipse=True)),
]
SOLID = props(solid=True)
DOOR = [[0, 1, 0], [0, 0, 0], [0, 1, 0]]


@pytest.fixture
def meshed(level):
    def make(*layers, tiles=TILES, **fields):
        world = level(*layers, tiles=tiles, systems=standard_systems(), **fields)
        navmesh_from_map(world, 1)
        return world

    return make


def scattered(random, columns=36, rows=20):
    gids = random.integers(1, 5, (rows, columns)) | random.choice(FLIPS, (rows, columns))
    return gids * (random.random((rows, columns)) < 0.1)


def clearance(world, places):
    """The distance from each place to the nearest solid, which is negative inside one."""
    least = np.full(len(places), math.inf)
    at = np.array(places)[:, :2] @ [1, 1j]
    for polygon in polygons(world):
        starts = polygon @ [1, 1j]
        sides = np.roll(starts, -1) - starts
        local = (at[:, None] - starts) / sides
        distance = abs((local - local.real.clip(0, 1)) * sides).min(1)
        least = np.minimum(least, np.where((local.imag > 0).all(1), -distance, distance))
    return least


def is_floor(world, *places):
    return [world.resource(NavMesh).height(place) is not None for place in places]


@pytest.mark.parametrize("seed", range(4))
def test_the_floor_is_what_the_solids_leave_and_paths_keep_clear_of_them(meshed, tmp_path, seed):
    random = np.random.default_rng(seed)
    things = object_layer(
        box(*random.uniform(0, 300, 2), 90, 20, rotation=random.uniform(0, 360), properties=SOLID),
        {"x": 230, "y": 90, "polygon": points((0, 0), (70, 9), (20, 20), (9, 70)), "properties": SOLID},
        {"x": 400, "y": 30, "polyline": points((0, 0), (33, 70), (90, 61)), "properties": SOLID},
    )
    world = meshed(tile_layer(scattered(random)), tile_layer(scattered(random)), things)
    world.save(tmp_path / "game.save")
    later = World()
    later.load(tmp_path / "game.save")
    mesh, places = world.resource(NavMesh), random.uniform(0, (576, 320), (1000, 2))
    room, saved = clearance(world, places), later.resource(NavMesh)
    on_floor = np.array(is_floor(world, *places))
    assert on_floor[room > 0].all() and not on_floor[room < -0.02].any()
    walls = np.array(mesh.border).mean(1)[:, :2]
    assert abs(clearance(world, walls[(walls % (576, 320) > 1e-6).all(1)])).max() < 1e-5
    for start, goal in pairwise(places[room > 5][:20]):
        path = mesh.path(start, goal, 4)
        assert path == saved.path(start, goal, 4)
        if path:
            assert (
                clearance(world, np.concatenate([np.linspace(*leg, 9) for leg in pairwise(path)])).min()
                > 3.99
            )


def test_a_horde_crosses_a_map_of_slopes_and_round_stones_without_sticking(meshed):
    random = np.random.default_rng(5)
    world = meshed(tile_layer(scattered(random)))
    mesh, places = world.resource(NavMesh), random.uniform((5, 5), (571, 315), (300, 2))
    goal, *starts = places[clearance(world, places) > 5].tolist()
    horde = [
        world.spawn(Transform(*start), Velocity(), NavBody(4), PathFollower(240, goal))
        for start in starts
        if mesh.path(start, goal, 4)
    ]
    world.run(200)
    assert len(horde) > 200
    assert {world.get(each, PathFollower).status for each in horde} == {PathStatus.ARRIVED}


def test_a_corridor_along_the_edge_of_a_sector_takes_an_agent_of_its_own_width(meshed):
    rows = np.zeros((20, 32), int)
    rows[:, [15, 17]] = 1
    mesh = meshed(tile_layer(rows)).resource(NavMesh)
    assert mesh.path((264, 8), (264, 312), 8) is not None
    assert mesh.path((264, 8), (264, 312), 8.5) is None
    assert mesh.move((264, 8), (-50, 280), 4) == approx((260, 288, 0))


def test_only_solids_on_the_layers_asked_for_are_cut_out(meshed):
    kinds = {"sensor": True}, {"one_way": True}, {"ladder": True}, {"collision_layer": 2}
    world = meshed(tile_layer([[1, 2, 3, 4]]), tiles=[tile(i, box(), **kind) for i, kind in enumerate(kinds)])
    centres = [(x, 8) for x in (8, 24, 40, 56)]
    assert is_floor(world, *centres) == [True, True, True, False]
    navmesh_from_map(world, 1, mask=1)
    world.step()
    assert all(is_floor(world, *centres))


def test_an_object_that_the_game_spawns_itself_is_not_cut_out(meshed):
    world = meshed(object_layer(box(type="crate", properties=SOLID)))
    assert is_floor(world, (8, 56)) == [False]
    register_object(world, "crate", lambda world, item: None)
    world.step()
    assert is_floor(world, (8, 56)) == [True]


def test_the_mesh_moves_with_the_map(meshed):
    world = meshed(tile_layer([[0, 1]]))
    world.add(1, Transform(-100.3, 200))
    world.step()
    assert is_floor(world, (8, 8), (-92, 208), (-76, 208)) == [False, True, False]


def test_an_infinite_map_ends_where_its_tiles_do(meshed):
    chunk = {"x": -16, "y": 0, "width": 3, "height": 1, "data": [2, 0, 2]}
    world = meshed({"type": "tilelayer", "name": "ground", "chunks": [chunk]}, infinite=True)
    assert is_floor(world, (-250, 60), (-210, 60), (-200, 60), (-230, 40)) == [True, True, False, False]


def test_a_follower_waits_at_a_wall_until_a_tile_is_taken_out(meshed):
    world = meshed(tile_layer(DOOR))
    ground = Tiles(world, 1, "ground")
    ground[1, 1] = 1
    robot = world.spawn(Transform(8, 8), Velocity(), NavBody(5), PathFollower(120, (40, 8)))
    world.run(5)
    assert world.get(robot, PathFollower).status is PathStatus.NO_WAY
    ground[1, 1] = 0
    world.run(40)
    assert world.get(robot, PathFollower).status is PathStatus.ARRIVED


def test_a_reload_or_another_level_changes_the_mesh(meshed, tmp_path):
    world = meshed(tile_layer([[0, 1]]))
    save_map(tmp_path, tile_layer([[1, 0]]), tilesets=[tileset(*TILES)])
    world.assets.reload_changed()
    world.step()
    assert is_floor(world, (8, 8), (24, 8), (40, 8)) == [False, True, False]
    save_map(tmp_path, tile_layer([[0, 1, 0]]), name="next.tmj", tilesets=[tileset(*TILES)])
    world.get(1, TileMap).name = "next.tmj"
    world.step()
    assert is_floor(world, (8, 8), (24, 8), (40, 8)) == [True, False, True]


def test_edits_in_any_order_leave_the_mesh_that_a_fresh_build_gives(meshed):
    random = np.random.default_rng(1)
    world = meshed(tile_layer(scattered(random)))
    for _ in range(12):
        space_of(world.resource(NavMesh), 20)
        Tiles(world, 1, "ground")[random.integers(13, 19), random.integers(1, 7)] = random.integers(5)
        world.step()
    fresh = World(standard_systems(), world.assets)
    fresh.restore(world.snapshot())
    edited, built = world.resource(NavMesh), navmesh_from_map(fresh, 1)
    assert edited is not built
    assert floor_of(edited).edges.tobytes() == floor_of(built).edges.tobytes()
    assert space_of(edited, 20).edges.tobytes() == space_of(built, 20).edges.tobytes()


def test_an_edit_cuts_one_sector_again_and_scenery_cuts_none(meshed, monkeypatch):
    world, cut = meshed(tile_layer(np.zeros((96, 96))), tiles=TILES[:1]), []
    world.resource(NavMesh).path((8, 8), (99, 99), 5)
    monkeypatch.setattr(sectors, "_less", lambda *given, less=sectors._less: cut.append(1) or less(*given))
    Tiles(world, 1, "ground")[40, 40] = 1
    world.step()
    mesh = world.resource(NavMesh)
    mesh.path((8, 8), (99, 99), 5)
    assert len(cut) == 1 + 4  # The square, and the four cells round the tile.
    Tiles(world, 1, "ground")[41, 40] = 2
    world.step()
    assert world.resource(NavMesh) is mesh


@pytest.mark.parametrize(
    "change", [lambda w: Tiles(w, 1, "ground").paste((9, 9), [[1] * 9]), lambda w: w.despawn(1)]
)
def test_a_snapshot_and_a_save_go_on_as_the_world_does(meshed, ecs_sandbox, tmp_path, change):
    def play(world):
        world.run(5)
        if world.alive(1):
            Tiles(world, 1, "ground")[20, 10] = 1
        world.run(20)
        return world.state_hash()

    random = np.random.default_rng(2)
    world = meshed(tile_layer(scattered(random)))
    goal = world.spawn(Transform(300, 150), Velocity(20), NavBody(4))
    for x, y in random.uniform(0, (576, 320), (40, 2)).tolist():
        world.spawn(Transform(x, y), Velocity(), NavBody(4), PathFollower(90, goal))
    change(world)
    world.run(3)
    snapshot = world.snapshot()
    world.save(tmp_path / "game.save")
    expected = play(world)
    world.restore(snapshot)
    assert play(world) == expected
    later = ecs_sandbox(standard_systems(), assets=Assets(tmp_path))
    later.load(tmp_path / "game.save")
    assert play(later) == expected


@pytest.mark.parametrize("paths_only", [False, True])
def test_a_mesh_that_the_game_gives_the_world_stays(meshed, paths_only):
    world = meshed(tile_layer(DOOR))
    own = world.add_resource(world.resource(NavMesh).without([(0, 0), (9, 0), (0, 9)], paths_only=paths_only))
    Tiles(world, 1, "ground")[1, 1] = 1
    world.step()
    assert world.resource(NavMesh) is own and own.path((8, 40), (40, 40), 5)
    assert is_floor(world, (2, 2), (8, 8)) == [paths_only, True]


def test_a_map_that_makes_no_mesh_is_explained(meshed, level):
    with pytest.raises(EntityError, match=r"entity 1's map, level\.tmj.*leave no floor"):
        meshed(tile_layer([[1]]))
    with pytest.raises(EntityError, match="it is isometric"):
        meshed(tile_layer([[0]]), orientation="isometric")
    with pytest.raises(EntityError, match="without a TileMapSystem"):
        navmesh_from_map(level(tile_layer([[0]]), systems=[PathFollowerSystem()]), 1)
