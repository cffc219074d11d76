"""The grid, and how it keeps up with a world that changes."""

import itertools
import math

import numpy as np
import pytest

from ecs_engine import EntityError, World
from ecs_engine.components import (
    AABB,
    Body,
    Capsule,
    Controller,
    Intent,
    Polygon,
    Sphere,
    Transform,
    Velocity,
)
from ecs_engine.events import Collision, SensorEntered
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.debug import occupied_cells, shapes_in_view
from ecs_engine.physics.level_shapes import LevelShapes, Pieces
from ecs_engine.physics.pairs import PairFinder
from ecs_engine.systems import BroadphaseSystem, ray_cast
from tests.systems.physics.scenes import Level, box, near


def test_boxes_that_share_four_cells_are_one_pair():
    world = World([broadphase := BroadphaseSystem(cell_size=16)])
    a, b = world.spawn(Transform(), AABB(10, 10), Body()), world.spawn(Transform(1, 1), AABB(10, 10))
    world.step()
    assert broadphase.pairs == [(a, b)]


def test_shapes_meet_across_zero():
    world = World([broadphase := BroadphaseSystem(cell_size=1)])
    entities = [world.spawn(Transform(x - 0.5), AABB(1.1, 1), Body()) for x in range(-9, 9)]
    assert broadphase.pairs == list(itertools.pairwise(entities))


def brute_force(world):
    boxes = [
        (e, t.x, t.y, b.width, b.height, world.try_get(e, Body)) for e, (t, b) in world.query(Transform, AABB)
    ]
    return [
        (a[0], b[0])
        for a, b in itertools.combinations(boxes, 2)
        if (a[5] or b[5]) and 2 * abs(a[1] - b[1]) < a[3] + b[3] and 2 * abs(a[2] - b[2]) < a[4] + b[4]
    ]


@pytest.mark.parametrize("cell_size", [None, 0.001, 16, 1e4])
@pytest.mark.parametrize("seed", range(3))
def test_pairs_equal_brute_force_through_teleports_resizes_and_despawns(cell_size, seed):
    world, random = World([broadphase := BroadphaseSystem(cell_size)]), np.random.default_rng(seed)

    def place():
        return random.uniform(-100, 100, 2) + random.choice([0, 0, 1e6, -(2.0**24)], 2) * (seed > 0)

    def size():
        return random.uniform(1, 2, 2) * random.choice(
            [0.01, 8, 8, 8, 8, 60, 1e7], p=[0.1, *[0.2] * 4, 0.09, 0.01]
        )

    def spawn():
        return world.spawn(Transform(*place()), AABB(*size()), *([Body()] if random.random() < 0.5 else []))

    entities = [spawn() for _ in range(250)]
    for _ in range(8):
        world.step()
        expected = brute_force(world)
        assert broadphase.pairs == expected
        owners = collision_world_of(world).colliders.shapes["entity"]
        found = [tuple(sorted((owners[pair.a], owners[pair.b]))) for pair in world.resource(PairFinder).pairs]
        assert len(set(found)) == len(found)
        assert set(found) >= {pair for pair in expected if all(world.try_get(e, Body) for e in pair)}
        for index in random.integers(len(entities), size=60):
            entity, change = entities[index], random.integers(4)
            at, shape = world.get(entity, Transform), world.get(entity, AABB)
            if change == 0:
                at.x, at.y = place()
            elif change == 1:
                shape.width, shape.height = size()
            elif change == 2:
                world.despawn(entity)
                entities[index] = spawn()
            else:
                world.remove(entity, Body) if world.try_get(entity, Body) else world.add(entity, Body())


def test_a_static_written_through_columns_is_noticed():
    world = Level()
    world.block(-50, -16, 50, 0)
    assert ray_cast(world, (0, 100), (0, -100)).point == near((0, 0))
    with world.columns(Transform, AABB) as (t, b):
        t.y += 10
        b.height += 10
    assert ray_cast(world, (0, 100), (0, -100)).point == near((0, 15))


def test_a_level_collides_as_its_owner_and_follows_edits_to_its_chunks():
    world = Level()
    owner, level = world.spawn(), world.resource(LevelShapes)

    def lay(chunk, top):
        lefts = 160.0 * chunk + np.arange(0, 160, 16)
        boxes = np.column_stack([lefts, lefts * 0 - 16, lefts + 16, lefts * 0 + top])
        level.replace(owner, chunk, [Pieces(boxes=boxes)])

    for chunk in range(10):
        lay(chunk, 0)
    ramp = Pieces(outline=np.array([(0, 0), (16, 0), (16, 16)]), origins=np.array([(2000, 0)]))
    level.replace(owner, "more", [ramp, Pieces(boxes=np.array([[40, 0, 50, 9]]), sensor=True)])
    hero = world.body(box(8, 8), 8, 4, (60, 0))
    world.run(60)
    assert {event.other for event in world.recorded(Collision)} == {owner}
    assert world.recorded(SensorEntered) == [SensorEntered(owner, hero.id)]
    for top in range(1, 40):
        lay(1 + top % 9, top)
        assert ray_cast(world, (160 * (1 + top % 9) + 16, 99), (160 * (1 + top % 9) + 16, -99)).point[
            1
        ] == near(top)
        assert ray_cast(world, (2008, 99), (2008, -99)).point[1] == near(8)
    level.remove(owner)
    world.run(1)
    assert not hero.body.grounded


def test_the_debug_view_has_the_shapes_in_a_window_and_their_cells():
    world = Level()
    ramp = world.spawn(Transform(10, 0), Polygon([(0, 0), (4, 0), (4, 4)], one_way=True))
    hero = world.body(Capsule(2, 6), 30, 0)
    world.block(900, 0, 910, 10)
    view = shapes_in_view(world, 0, -10, 100, 10)
    assert view.entities.tolist() == [ramp, hero.id]
    assert view.outlines[0].tolist() == [[10, 0], [14, 0], [14, 4]]
    assert (view.halves[1].tolist(), view.moving.tolist()) == ([2, 5, 2], [False, True])
    assert len(occupied_cells(world)) == 3


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ((Transform(x=math.nan), AABB(1, 1)), "has Transform.x = nan"),
        ((Transform(y=math.inf), AABB(1, 1), Body()), "has Transform.y = inf"),
        ((Transform(), Velocity(1e100), AABB(1, 1), Body()), "is more than"),
        ((Transform(), AABB(-1, 1)), "has AABB.width = -1"),
        ((Transform(), Sphere(math.nan)), "has Sphere.radius = nan"),
        ((Transform(), Capsule(1, math.inf)), "has Capsule.length = inf"),
        ((Transform(), AABB(1, 1, offset=(math.nan, 0))), "has AABB.offset"),
        ((Transform(), Body()), "has a Body but no shape"),
        ((AABB(1, 1),), "has AABB but no Transform"),
        ((Transform(), AABB(1, 1), Sphere(1)), "has AABB and Sphere"),
        ((Transform(), Polygon([(0, 0), (9, 0), (1, 1), (0, 9)])), "has Polygon.*convex"),
        ((Transform(), Polygon([(0, 0), (1, 1), (2, 2)])), "has Polygon.*one line"),
        ((Transform(), Polygon([])), "has Polygon.*three"),
        ((Transform(), Polygon(7)), "has Polygon.*pairs"),
        ((Transform(), AABB(1, 1), Body(mass=0)), "has Body.mass = 0"),
        ((Transform(), AABB(1, 1), Body(restitution=-1)), "has Body.restitution = -1"),
        ((Transform(), AABB(1, 1), Body(max_slope=math.nan)), "has Body.max_slope = nan"),
        ((Transform(), AABB(1, 1), Body(), Velocity(), Controller()), "has a Controller but no Intent"),
        (
            (Transform(), AABB(1, 1), Body(), Velocity(), Controller(-1), Intent()),
            "has Controller.speed = -1",
        ),
        ((Transform(), AABB(1, 1), Body(), Velocity(), Controller(), Intent(math.nan)), "has Intent.x = nan"),
    ],
)
def test_bad_input_names_the_entity_until_it_is_gone(parts, message):
    world = Level()
    world.floor()
    hero, bad = world.body(box(8, 8), 50, 4), world.spawn(*parts)
    for _ in range(2):
        with pytest.raises(EntityError, match=f"entity {bad} {message}"):
            world.step()
    world.despawn(bad)
    hero.at.y, hero.speed.y = 4, 0
    world.run(2)
    assert hero.body.grounded


def test_a_polygon_in_3d_and_a_bad_cell_size_are_refused():
    world = Level(dimensions=3)
    world.spawn(Transform(), Polygon([(0, 0), (1, 0), (1, 1)]))
    with pytest.raises(EntityError, match="entity 1 has a Polygon, which is 2D"):
        world.step()
    with pytest.raises(ValueError, match="cell_size"):
        BroadphaseSystem(cell_size=0)


def test_a_busy_world_goes_on_the_same_after_a_restore_or_a_load(tmp_path):
    world, random = Level(), np.random.default_rng(3)
    blocks = [world.block(16 * i, -16, 16 * i + 16, 0) for i in range(-40, 40)]
    world.block(0, 0, 60, 60, sensor=True)
    for x in random.uniform(-99, 99, 40):
        world.body(
            Sphere(5), x, 50 + x / 3, (0, 0), Controller(crouch_height=4), Intent(x=-x / 99, jump=x > 0)
        )
    world.run(20)
    world.despawn(blocks[3])
    world.get(blocks[40], Transform).y += 3
    world.spawn(Transform(0, 90), Velocity(), Sphere(5), Body())
    world.run(20)
    snapshot, fresh = world.snapshot(), Level()
    world.save(tmp_path / "save")
    fresh.load(tmp_path / "save")
    world.run(60)
    fresh.run(60)
    later = world.state_hash()
    world.restore(snapshot)
    world.run(60)
    assert later == world.state_hash() == fresh.state_hash()


@pytest.mark.parametrize("spread", [20, 60, 200, 5000])
def test_the_solver_is_given_every_pair_of_touching_bodies_however_the_grid_is_laid_out(spread):
    random = np.random.default_rng(spread)
    for count in range(2, 60):
        world = World([BroadphaseSystem()])
        for x, y in random.integers(0, (spread, random.integers(1, spread)), (count, 2)).tolist():
            world.spawn(Transform(x, y), AABB(7.5, 7.5), Body())
        world.step()
        pairs, entities = world.resource(PairFinder).pairs, world.row_entities
        found = np.sort(entities[np.column_stack([pairs["a"], pairs["b"]])], axis=1).tolist()
        assert sorted(map(tuple, found)) == world.system(BroadphaseSystem).pairs
