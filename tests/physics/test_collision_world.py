"""The collision world follows each change at the cost of that change, and outlives errors."""

import math

import numpy as np
import pytest

from ecs_engine import EntityError, Phase, System, World
from ecs_engine.components import AABB, Body, Parent, Polygon, Sphere, Transform, Velocity
from ecs_engine.physics import collision_world, followers, pieces, proxies
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.level_shapes import LevelShapes, Pieces
from ecs_engine.systems import MotionSystem, ray_cast, ray_cast_many
from tests.systems.physics.scenes import Level, box, near


def spy(monkeypatch, module, name):
    """The arguments of each call from now on."""
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: calls.append(arguments) or real(*arguments))
    return calls


def top_at(world, x):
    hit = ray_cast(world, (x, 500), (x, -500))
    return hit and hit.point[1]


@pytest.mark.parametrize("parts", [(), (Velocity(), Body())], ids=["statics", "bodies"])
def test_a_ray_reads_and_places_only_the_shapes_that_changed(monkeypatch, parts):
    world = Level()
    made = [world.spawn(Transform(20 * n), AABB(10, 10), *parts) for n in range(300)]
    world.run(1)
    assert top_at(world, 0) == 5
    read, placed = (
        spy(monkeypatch, proxies, "_assign_roles"),
        spy(monkeypatch, collision_world, "place_shapes"),
    )
    assert (top_at(world, 0), read, placed) == (5, [], [])
    world.spawn(Transform(-20, 9), Sphere(1), *parts)
    world.despawn(made[0])
    world.get(made[1], Transform).y = 3
    world.get(made[2], AABB).height = 2
    assert [top_at(world, x) for x in (-20, 0, 20, 40)] == near([10, None, 8, 1])
    assert [len(call[2]) for call in read] == [3]
    assert [(len(call[2]), call[3]) for call in placed] == [(4, False)]


def test_a_step_in_which_a_body_comes_and_goes_reads_those_two(monkeypatch):
    world = Level()
    made = world.spawn_many(300, Transform(20 * np.arange(300)), AABB(10, 10), Velocity(1), Body())
    world.run(1)
    read = spy(monkeypatch, proxies, "_assign_roles")
    world.body(box(2, 2), 0, 50)
    world.despawn(made[7])
    world.run(3)
    assert [len(call[2]) for call in read] == [2]


def test_moving_a_parent_places_only_its_own_children(monkeypatch):
    world = World()
    parents = world.spawn_many(50, Transform(20 * np.arange(50)))
    for parent in parents:
        world.spawn(Transform(0, 10), Parent(parent), AABB(4, 4))
    assert top_at(world, 60) == 12
    moved = spy(monkeypatch, followers, "update_proxies")
    world.get(parents[3], Transform).y = 5
    assert (top_at(world, 60), [len(call[1]) for call in moved]) == (17, [1])


def test_editing_a_polygon_reads_that_one_and_reuses_its_corners(monkeypatch):
    world = World()
    made = [world.spawn(Transform(20 * n), Polygon([(-5, 0), (5, 0), (0, n + 1)])) for n in range(50)]
    assert top_at(world, 0) == near(1)
    read, corners = spy(monkeypatch, proxies, "outline_of"), collision_world_of(world).colliders.corners
    for height in range(1, 200):
        world.get(made[0], Polygon).points = [(-5, 0), (5, 0), (0, height)]
        assert (top_at(world, 0), top_at(world, 20)) == near((height, 2))
    assert len(read) == 199 and collision_world_of(world).colliders.corners is corners


def test_replacing_a_chunk_moves_only_its_proxies_and_reuses_its_records(monkeypatch):
    world = World()
    owner, level = world.spawn(), world.resource(LevelShapes)

    def lay(chunk, top):
        level.replace(
            owner, chunk, [Pieces(boxes=np.array([(x, 0, x + 5, top) for x in (10 * chunk, 10 * chunk + 5)]))]
        )

    for chunk in range(50):
        lay(chunk, 1)
    assert top_at(world, 1) == 1
    moved, shapes = spy(monkeypatch, pieces, "update_proxies"), collision_world_of(world).colliders.shapes
    for top in range(2, 99):
        lay(0, top)
        assert (top_at(world, 1), top_at(world, 11)) == near((top, 1))
    assert {len(call[1]) for call in moved} == {2} and collision_world_of(world).colliders.shapes is shapes
    world.spawn_many(500, Transform(-99), AABB(2, 2))
    assert (top_at(world, 11), top_at(world, -99)) == near((1, 1))


@pytest.mark.parametrize("gaps", [False, True])
def test_a_ray_inside_a_columns_block_sees_each_write(gaps):
    world = World()
    for y in (0, -100):
        world.spawn(Transform(0, y), AABB(10, 10))
        world.spawn_many(gaps, Transform())
    with world.columns(Transform, AABB) as (at, size):
        at.x += 50
        assert (top_at(world, 0), top_at(world, 50)) == (None, 5)
        size.height[0] = 20
        assert top_at(world, 50) == 10


@pytest.mark.parametrize("seed", range(3))
def test_rays_agree_with_a_fresh_world_after_any_changes_and_mistakes(seed):
    world, random = Level(), np.random.default_rng(seed)
    starts, ends = random.uniform(-120, 120, (2, 200, 2))

    def shape():
        size = random.uniform(2, 30)
        return [AABB(size, 9), Sphere(size), Polygon([(0, 0), (size, 0), (0, 9)])][random.integers(3)]

    for _ in range(25):
        for _ in range(6):
            world.spawn(
                Transform(*random.uniform(-99, 99, 2)), shape(), *[Velocity(60), Body()][: random.integers(3)]
            )
        first, second, third, fourth = sorted(
            random.choice(world.entities(Transform), 4, replace=False).tolist()
        )
        world.get(first, Transform).x += 30
        world.add(third, Parent(first))
        for kind in (AABB, Sphere, Polygon):
            if world.try_get(second, kind):
                world.remove(second, kind)
        world.add(second, shape())
        world.despawn(fourth)
        mistake = world.spawn(
            *[(Transform(), Sphere(-1)), (Transform(math.nan), Sphere(1))][random.integers(2)]
        )
        with pytest.raises(EntityError):
            top_at(world, 0)
        world.despawn(mistake)
        world.run(int(random.integers(2)))
        fresh = World()
        fresh.restore(world.snapshot())
        np.testing.assert_equal(ray_cast_many(world, starts, ends), ray_cast_many(fresh, starts, ends))


class Faulty(System):
    phase, failing = Phase.BROADPHASE, False

    def process(self, dt):
        if self.failing:
            raise EntityError("a game's own mistake")


@pytest.mark.parametrize(
    "parts",
    [
        (Transform(), Body()),
        (Transform(), AABB(-1, 1)),
        (Transform(math.nan), AABB(1, 1)),
        (Transform(), Velocity(math.nan)),
        (Transform(99, 99), AABB(1, 1), Body(mass=0)),
        None,
    ],
    ids=["no shape", "size", "place", "velocity", "mass", "a game's system"],
)
def test_steps_that_raise_do_not_put_a_body_through_the_floor(parts):
    world = Level()
    world.add_system(faulty := Faulty())
    world.block(-200, -2, 200, 0)
    crate = world.body(box(4, 4), 0, 25, (0, -600))
    world.run(2)
    mistake, faulty.failing = world.spawn(*parts or ()), parts is None
    for _ in range(3):
        with pytest.raises(EntityError):
            world.step()
    world.despawn(mistake)
    faulty.failing = False
    assert ray_cast(world, (50, 9), (50, -9)).point == (50, 0)
    world.run(5)
    assert crate.at.y == near(2)


def test_a_transform_written_after_a_step_that_raised_stays():
    world = Level()
    crate, mistake = world.body(box(4, 4), 0, 0, (60, 0), falls=False), world.spawn(Transform(), Body())
    with pytest.raises(EntityError):
        world.step()
    world.despawn(mistake)
    crate.at.x = 50
    world.run(1)
    assert crate.at.x == near(51)


def test_motion_is_never_taken_back_in_a_world_without_collision():
    world = World([MotionSystem()])
    mover = world.spawn(Transform(), Velocity(60), AABB(1, 1), Body())
    for _ in range(3):
        world.step()
    assert world.get(mover, Transform).x == near(3)
