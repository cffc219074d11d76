import math

import numpy as np
import pytest

from ecs_engine import World
from ecs_engine.components import AABB, Capsule, Parent, Polygon, Sphere, Transform
from ecs_engine.systems import overlapping, ray_cast, ray_cast_many, shape_cast, shape_cast_many
from tests.systems.physics.scenes import Level, box, each_shape, each_tile, near


@each_shape
def test_a_ray_sees_a_spawn_and_a_write_with_no_step(shape):
    world = World()
    target = world.spawn(Transform(50), shape(10, 10))
    hit = ray_cast(world, (0, 0), (100, 0))
    assert (hit.entity, *hit.point, *hit.normal, hit.distance, hit.fraction) == near(
        (target, 45, 0, -1, 0, 45, 0.45)
    )
    world.add(target, Parent(world.spawn(Transform(20))))
    assert ray_cast(world, (0, 0), (100, 0)).distance == near(65)
    world.get(target, Transform).y = 6
    assert ray_cast(world, (0, 0), (100, 0)) is None


@each_tile
@pytest.mark.parametrize("start", [(16, 10), (6, 10), (26, 10)])
def test_a_ray_at_a_seam_strikes_the_floor(tile, start):
    world = Level()
    for left in (0, 16):
        world.block(left, -16, left + 16, 0, tile=tile)
    hit = ray_cast(world, start, (32 - start[0], -10))
    assert (*hit.point, *hit.normal) == near((16, 0, 0, 1))


@each_tile
def test_a_ray_that_starts_on_a_seam_strikes_the_floor_only_if_it_points_in(tile):
    world = Level()
    for left in (0, 16):
        world.block(left, -16, left + 16, 0, tile=tile)
    hits = ray_cast_many(world, (16, 0), [(16, -9), (9, -9), (25, -9), (16, 9), (9, 9), (25, 9)])
    assert hits.fraction.tolist() == [0, 0, 0, 1, 1, 1]
    assert hits.normal[:3].tolist() == [[0, 1]] * 3


@pytest.mark.parametrize("flip_x", [1, -1])
@pytest.mark.parametrize("flip_y", [1, -1])
@pytest.mark.parametrize("rise", [16, 8])
@pytest.mark.parametrize(
    "shape", [None, AABB(8, 8), Sphere(4), Capsule(4, 8), Polygon([(-4, -4), (4, -4), (4, 4), (-4, 4)])]
)
def test_a_cast_onto_a_tiled_slope_has_its_normal_at_the_joints_too(shape, rise, flip_x, flip_y):
    world, flip = World(), np.array([flip_x, flip_y])
    for column in range(8):
        for row in range(column):
            world.spawn(Transform(*flip * (16 * column + 8, rise * (row + 0.5))), AABB(16, rise))
        slope = Polygon((flip * [(0, 0), (16, 0), (16, rise)]).tolist())
        world.spawn(Transform(*flip * (16 * column, rise * column)), slope)
    normal = flip * (-rise, 16) / math.hypot(rise, 16)
    aims = flip * np.arange(32, 96, 0.5)[:, None] * (1, rise / 16)
    for way in flip * [(0, -32), (32, 0), (32, -32), (-8, -32)]:
        # The second set of casts starts where the first one stopped, already touching.
        starts = aims - way
        for _ in range(2):
            ends = starts + 2 * way
            hits = (
                shape_cast_many(world, shape, starts, ends) if shape else ray_cast_many(world, starts, ends)
            )
            assert abs(hits.normal - normal).max() < 1e-3
            starts = hits.point


def test_what_a_ray_passes_through():
    world = Level()
    hero = world.body(box(8, 8), 0, 0)
    sensor, shelf = world.block(-5, 10, 5, 11, sensor=True), world.block(-5, 20, 5, 21, one_way=True)
    glass, roof = world.block(-5, 30, 5, 31, layer=2), world.block(-5, 40, 5, 41)
    up = (0, 0), (0, 99)
    assert ray_cast(world, *up).entity == glass
    assert ray_cast(world, *up, sensors=True).entity == sensor
    assert ray_cast(world, *up, mask=1).entity == ray_cast(world, *up, ignore=glass).entity == roof
    assert ray_cast(world, (0, 25), (0, 0)).entity == shelf
    assert ray_cast(world, (0, 25), (0, 0), ignore=[shelf]).entity == hero.id
    assert ray_cast(world, (0, 4), (0, 4)) is None


@each_shape
def test_a_shape_cast_slides_along_the_floor_and_skips_its_own_entity(shape):
    world = Level()
    world.floor()
    wall, hero = world.block(50, 0, 60, 50), world.body(own := shape(8, 8, offset=(0, 4)), 0, 0)
    hit = shape_cast(world, own, hero.place, (100, 0))
    assert (hit.entity, *hit.point) == near((wall, 46, 0))
    assert overlapping(world, own, hit.point) == []


def test_bad_questions_are_refused():
    with pytest.raises(ValueError, match="end must be 2 finite numbers"):
        ray_cast(World(), (0, 0), (math.nan, 0))
    with pytest.raises(ValueError, match="start must be 3"):
        ray_cast(World(dimensions=3), (0, 0), (1, 0, 0))
    with pytest.raises(ValueError, match="size"):
        overlapping(World(), Sphere(-1), (0, 0))
    with pytest.raises(TypeError, match="expected an AABB"):
        overlapping(World(), Transform(), (0, 0))


def test_many_rays_answer_in_arrays_with_entity_zero_for_a_miss():
    world = World()
    left, right = (world.spawn(Transform(x), AABB(10, 10)) for x in (-25, 55))
    hits = ray_cast_many(world, (0, 0), [(-100, 0), (0, 30), (100, 0)])
    assert [column.tolist() for column in hits] == [
        [left, 0, right],
        [[-20, 0], [0, 30], [50, 0]],
        [[1, 0], [0, 0], [-1, 0]],
        [20, 30, 50],
        [0.2, 1, 0.5],
    ]
    assert ray_cast_many(world, [], []).point.shape == (0, 2)


def test_each_of_many_casts_passes_through_its_own_caster():
    world = World(dimensions=3)
    near_one, far_one = (world.spawn(Transform(x), AABB(10, 10, 10)) for x in (20, 60))
    starts, casters = [(0, 0, 0)] * 2, [near_one, far_one]
    assert ray_cast_many(world, starts, (99, 0, 0), casters=casters).entity.tolist() == [far_one, near_one]
    hits = shape_cast_many(world, Sphere(2), starts, (99, 0, 0), casters=casters)
    assert hits.distance.tolist() == near([53, 13])


def test_bad_arrays_of_casts_are_refused():
    with pytest.raises(ValueError, match=r"ends\[1\] must be 2 finite numbers"):
        ray_cast_many(World(), (0, 0), [(1, 1), (math.inf, 0)])
    with pytest.raises(ValueError, match="3 starts but 2 ends"):
        ray_cast_many(World(), np.zeros((3, 2)), np.ones((2, 2)))
    with pytest.raises(ValueError, match="starts must be rows of 2 numbers"):
        ray_cast_many(World(), np.zeros((2, 5)), (1, 1))
    with pytest.raises(ValueError, match="casters must have an entity for each of 1 casts"):
        ray_cast_many(World(), (0, 0), (1, 1), casters=[1, 2])


def test_long_rays_strike_the_box_that_brute_force_finds_first():
    world, random = World(), np.random.default_rng(0)
    centers, sizes = random.uniform(-900, 900, (2000, 2)), random.choice([1, 6, 6, 6, 20], (2000, 2))
    made = np.array(world.spawn_many(2000, Transform(*centers.T), AABB(*sizes.T)))
    starts, ends = random.uniform(-1500, 1500, (2, 300, 1, 2))
    sides = np.array([(centers + sign * sizes / 2 - starts) / (ends - starts) for sign in (-1, 1)])
    enter, leave = sides.min(axis=0).max(axis=2), sides.max(axis=0).min(axis=2)
    times = np.where((enter >= 0) & (enter <= np.minimum(leave, 1)), enter, 1)
    hits = ray_cast_many(world, starts[:, 0], ends[:, 0])
    assert hits.entity.tolist() == np.where(times.min(axis=1) < 1, made[times.argmin(axis=1)], 0).tolist()
    assert hits.fraction == near(times.min(axis=1))


def reach(shape, directions):
    """How far a shape extends along each unit direction, straight from its definition."""
    if isinstance(shape, AABB):
        return abs(directions) @ np.array([shape.width, shape.height, shape.depth][: directions.shape[1]]) / 2
    if isinstance(shape, Polygon):
        return (directions @ np.array(shape.points).T).max(axis=1)
    return shape.radius + abs(directions[:, -1]) * getattr(shape, "length", 0) / 2


def slow_gap(a, b, offset, random):
    """The signed distance is the widest gap along any direction, found here by search."""
    best, gap = np.zeros((1, len(offset))), -math.inf
    for spread in 0.5 ** np.arange(22):
        directions = best + spread * random.normal(size=(4000 if spread == 1 else 300, len(offset)))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        gaps = directions @ offset - reach(a, -directions) - reach(b, directions)
        if gaps.max() > gap:
            best, gap = directions[gaps.argmax()][None], gaps.max()
    return gap


@pytest.mark.parametrize(("dimensions", "kinds"), [(2, 4), (3, 3)])
def test_depths_and_casts_agree_with_a_search_over_directions(dimensions, kinds):
    random = np.random.default_rng(dimensions)

    def make(kind):
        a, b, c = random.uniform(2, 12, 3)
        turns = np.sort(random.uniform(0, 2 * math.pi, 5))
        points = np.column_stack([a * np.cos(turns), b * np.sin(turns)]).tolist()
        return [AABB(a, b, c), Sphere(a / 2), Capsule(a / 2, b), Polygon(points)][kind]

    overlaps = strikes = 0
    for trial in range(10 * kinds * kinds):
        world, a, b = World(dimensions=dimensions), make(trial % kinds), make(trial // kinds % kinds)
        world.spawn(Transform(), b)
        offset = random.uniform(-8, 8, dimensions)
        gap, found = slow_gap(a, b, offset, random), overlapping(world, a, offset)
        assert sum(hit.depth for hit in found) == near(max(-gap, 0), 0.02)
        if found:
            overlaps += 1
            freed = offset + np.array(found[0].normal) * found[0].depth
            assert slow_gap(a, b, freed, random) == near(0, 0.02)
        start = offset / np.linalg.norm(offset) * 60
        end = random.uniform(-8, 8, dimensions)
        hit = shape_cast(world, a, start, end)
        if hit:
            strikes += 1
            assert slow_gap(a, b, np.array(hit.point), random) == near(0, 0.02)
        way = np.linspace(start, hit.point if hit else end, 30)
        assert not any(overlapping(world, a, point) for point in way[-10:])
    assert min(overlaps, strikes) > 25
