"""Oriented shapes turn, scale and mirror with their world transforms."""

import math

import numpy as np
import pytest

from ecs_engine import EntityError, World
from ecs_engine.components import AABB, Body, Capsule, Gravity, Parent, Polygon, Sphere, Transform, Velocity
from ecs_engine.events import SensorEntered, SensorExited
from ecs_engine.physics import oriented, proxies
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.systems import move_and_collide, overlapping, ray_cast, shape_cast, standard_systems
from ecs_engine.testing import Sandbox
from tests.geometry.records import DIRECTIONS
from tests.physics.test_collision_world import spy, top_at

approx = pytest.approx
DIAGONAL = 0.5**0.5


@pytest.fixture
def world():
    with Sandbox(standard_systems()) as sandbox:
        yield sandbox


def bounds(world):
    """Left, bottom, right and top of the only shape, found by casting a long wall at it from each side."""
    tall, wide = AABB(2, 1000), AABB(1000, 2)
    casts = [(tall, (-400, 0), 0), (wide, (0, -400), 1), (tall, (400, 0), 0), (wide, (0, 400), 1)]
    stops = [shape_cast(world, wall, start, np.negative(start)).point[axis] for wall, start, axis in casts]
    return np.add(stops, (1, 1, -1, -1)).tolist()


@pytest.mark.parametrize(
    ("place", "shape", "expected"),
    [
        (Transform(rotation=90, scale_x=3), AABB(20, 4, offset=(10, 0)), [0, -2, 20, 2]),
        (Transform(rotation=90), AABB(20, 4, offset=(10, 0), oriented=True), [-2, 0, 2, 20]),
        (Transform(scale_x=-2), AABB(20, 4, offset=(10, 0), oriented=True), [-40, -2, 0, 2]),
        (Transform(rotation=45), AABB(2**0.5, 2**0.5, oriented=True), [-1, -1, 1, 1]),
        (Transform(0, 0, 0, 180, 2, 2), Sphere(3, offset=(5, 0), oriented=True), [-16, -6, -4, 6]),
        (Transform(scale_x=2), Sphere(3, oriented=True), [-6, -3, 6, 3]),
        (Transform(rotation=90), Capsule(2, 10, oriented=True), [-7, -2, 7, 2]),
        (Transform(scale_y=2), Capsule(2, 10, oriented=True), [-2, -14, 2, 14]),
        (Transform(scale_x=-1), Polygon([(0, 0), (8, 0), (8, 4)], oriented=True), [-8, 0, 0, 4]),
        (Transform(rotation=90, scale_x=0), Polygon([(0, 0), (8, 0), (8, 4)], oriented=True), [-4, 0, 0, 0]),
        (Transform(1, 2, 0, 30, 0, 0), Polygon([(0, 0), (8, 0), (8, 4)], oriented=True), [1, 2, 1, 2]),
    ],
)
def test_a_shape_follows_its_transform_only_if_it_is_oriented(world, place, shape, expected):
    world.spawn(place, shape)
    assert bounds(world) == approx(expected, abs=1e-6)


def test_a_child_turns_with_a_grandparent_that_has_no_shape(world):
    ship = world.spawn(Transform(100))
    turret = world.spawn(Transform(10), Parent(ship))
    gun = world.spawn(Transform(), Parent(turret), AABB(20, 2, offset=(10, 0), oriented=True))
    assert bounds(world) == approx([110, -1, 130, 1])
    world.get(ship, Transform).rotation = 90
    assert bounds(world) == approx([99, 10, 101, 30])
    world.remove(gun, Parent)
    assert bounds(world) == approx([0, -1, 20, 1])


def test_a_shape_can_opt_in_be_edited_and_opt_out(world):
    entity = world.spawn(Transform(rotation=90), Capsule(1, 10))
    for field, value, expected in [
        ("oriented", True, [-6, -1, 6, 1]),
        ("length", 2, [-2, -1, 2, 1]),
        ("oriented", False, [-1, -2, 1, 2]),
    ]:
        setattr(world.get(entity, Capsule), field, value)
        assert bounds(world) == approx(expected)


def test_restoring_a_snapshot_turns_a_shape_back(world):
    entity = world.spawn(Transform(), AABB(20, 2, oriented=True))
    snapshot = world.snapshot()
    world.get(entity, Transform).rotation = 90
    assert top_at(world, 0) == 10
    world.restore(snapshot)
    assert top_at(world, 0) == 1


def test_a_query_with_an_entitys_own_shape_is_turned_as_the_entity_is(world):
    wall = world.spawn(Transform(y=50), AABB(100, 20))
    lance = world.spawn(Transform(rotation=90), AABB(30, 2, offset=(15, 0), oriented=True))
    shape = world.get(lance, AABB)
    assert shape_cast(world, shape, (0, 0), (0, 100)).point == (0, 10)
    assert [(o.entity, o.depth) for o in overlapping(world, shape, (0, 13))] == [(wall, 3)]
    assert move_and_collide(world, [lance], (0, 100)).travel.tolist() == [[0, 10]]


def test_a_sensor_that_turns_on_the_spot_notices_what_it_points_at(world):
    cone = world.spawn(Transform(), Velocity(), Capsule(2, 40, offset=(0, 20), sensor=True, oriented=True))
    thief = world.spawn(Transform(-20, 20), Sphere(2))
    seen = []
    for rotation in (0, 45, 90):
        world.get(cone, Transform).rotation = rotation
        world.step()
        seen.append([*world.events(SensorEntered), *world.events(SensorExited)])
    assert seen == [[], [SensorEntered(cone, thief)], [SensorExited(cone, thief)]]


@pytest.mark.parametrize("plank", [AABB(200, 10, oriented=True), Capsule(5, 200, oriented=True)])
def test_a_ball_stands_on_a_tilted_plank(world, plank):
    ground = world.spawn(Transform(rotation=30 if isinstance(plank, AABB) else 120), plank)
    ball = world.spawn(Transform(y=50), Velocity(), Gravity(), Sphere(4), Body())
    world.run(60)
    place = world.get(ball, Transform)
    assert (place.x, place.y) == approx((0, 9 / math.cos(math.radians(30))), abs=1e-3)
    assert world.get(ball, Body).ground == ground


def test_a_body_that_turns_against_a_floor_is_lifted_clear(world):
    world.spawn(Transform(y=-8), AABB(400, 16))
    crate = world.spawn(Transform(y=5), Velocity(), Gravity(), AABB(10, 10, oriented=True), Body())
    world.run(30)
    for _ in range(15):
        world.get(crate, Transform).rotation += 3
        world.step()
    assert world.get(crate, Transform).y == approx(10 * DIAGONAL, abs=1e-3)


@pytest.mark.parametrize("parts", [(), (Velocity(), Body())], ids=["solid", "body"])
def test_a_turning_bar_pushes_a_resting_body_aside(world, parts):
    bar = world.spawn(Transform(), AABB(80, 4, oriented=True), *parts)
    ball = world.spawn(Transform(20, 10), Velocity(), Sphere(4), Body())
    world.run(30)
    for _ in range(40):
        world.get(bar, Transform).rotation += 1
        world.step()
    world.run(30)
    place = world.get(ball, Transform)
    assert place.y > 10
    assert all(o.depth < 0.5 for o in overlapping(world, world.get(ball, Sphere), (place.x, place.y)))


def test_a_turn_costs_the_shapes_at_and_below_it(world, monkeypatch):
    made = world.spawn_many(300, Transform(20 * np.arange(300), rotation=10), AABB(10, 2, oriented=True))
    world.spawn(Transform(y=-50), Parent(made[1]), Sphere(1, oriented=True))
    top_at(world, 0)
    read, turned = spy(monkeypatch, proxies, "_assign_roles"), spy(monkeypatch, oriented, "_turn_shapes")
    world.get(made[1], Transform).rotation = 90
    assert [top_at(world, 20), top_at(world, 20)] == [5, 5]
    assert (read, [len(call[4]) for call in turned]) == ([], [2])


def test_shapes_that_come_and_go_use_the_same_corners_again(world):
    sizes = []
    for _ in range(40):
        for shape in (AABB(4, 4), Capsule(1, 3), Polygon([(0, 0), (8, 0), (8, 4)])):
            shape.oriented = True
            entity = world.spawn(Transform(rotation=20), shape)
            sizes.append(len(collision_world_of(world).at_rest().corners))
            world.despawn(entity)
            world.step()
    assert sizes[-1] == sizes[8]


def test_in_3d_it_is_an_error():
    world = World(standard_systems(), dimensions=3)
    with pytest.raises(ValueError, match="oriented only in 2D"):
        overlapping(world, Sphere(1, oriented=True), (0, 0, 0))
    entity = world.spawn(Transform(), AABB(1, 1, 1, oriented=True))
    with pytest.raises(EntityError, match=rf"entity {entity} .*AABB\.oriented.* only in 2D"):
        world.step()


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [("rotation", math.nan, "rotation"), ("scale_x", math.inf, "scale_x"), ("scale_y", 1e20, "scale")],
)
@pytest.mark.parametrize("kind", [AABB, Capsule])
def test_a_bad_transform_is_named_and_can_be_mended(world, kind, field, value, message):
    entity = world.spawn(Transform(**{field: value}), kind(2, 2, oriented=True))
    with pytest.raises(EntityError, match=f"entity {entity} .*{message}"):
        top_at(world, 0)
    world.add(entity, Transform(rotation=90))
    assert top_at(world, 0) == approx(1 if kind is AABB else 2)


def random_transform(random, stretched):
    scale = random.uniform(0.5, 2, 2 if stretched else 1) * random.choice([-1, 1], 2)
    rotation = random.choice([random.uniform(-400, 400), 90 * random.integers(4)], p=[0.8, 0.2])
    return Transform(*random.uniform(-2, 2, 2), 0, rotation, *scale)


class Model:
    """A random shape under up to two parents, and its reach along each of DIRECTIONS, by brute force."""

    def __init__(self, world, random, kind, stretched):
        a, b = random.uniform(1, 4, 2)
        turns = np.sort(random.uniform(0, 2 * np.pi, 5))
        ring = np.column_stack([a * np.cos(turns), b * np.sin(turns)])
        self.shape, points, self.radius = [
            (AABB(2 * a, 2 * b), [(a, b), (-a, b), (-a, -b), (a, -b)], 0),
            (Sphere(a), [(0, 0)], a),
            (Capsule(a, 2 * b), [(0, b), (0, -b)], a),
            (Polygon(ring.tolist()), ring, 0),
        ][kind]
        self.shape.offset, self.shape.oriented = tuple(random.uniform(-2, 2, 2)), True
        matrix, parent = np.eye(3), ()
        for _ in range(random.integers(1, 4)):
            t = random_transform(random, stretched)
            self.entity = world.spawn(t, *parent)
            cos, sin = math.cos(math.radians(t.rotation)), math.sin(math.radians(t.rotation))
            local = np.array([[cos, -sin, t.x], [sin, cos, t.y], [0, 0, 1]])
            matrix, parent = matrix @ local @ np.diag([t.scale_x, t.scale_y, 1]), (Parent(self.entity),)
        world.add(self.entity, self.shape)
        self.origin, pulled = matrix[:2, 2], DIRECTIONS @ matrix[:2, :2]
        round_reach = self.radius * np.hypot(*pulled.T)
        self.reach = (pulled @ np.add(points, self.shape.offset).T).max(axis=1) + round_reach
        self.error = 0.005 * round_reach.max() if stretched else 0


def slow_gap(reach, target, position):
    """The signed distance from a shape with some reach, at a position, to a Model."""
    behind = np.roll(reach, len(reach) // 2)
    return (DIRECTIONS @ (position - target.origin) - behind - target.reach).max()


@pytest.mark.parametrize("stretched", [False, True])
@pytest.mark.parametrize("kind", range(4), ids=["box", "disc", "capsule", "polygon"])
def test_overlaps_casts_and_rays_agree_with_brute_force(kind, stretched):
    random, outcomes = np.random.default_rng(kind), set()
    for trial in range(24):
        world = World()
        probe, target = Model(world, random, trial % 4, stretched), Model(world, random, kind, stretched)
        error = 0.02 + probe.error + target.error
        for _ in range(4):
            start, end = target.origin + random.normal(size=(2, 2)) * 10
            gap = slow_gap(probe.reach, target, start)
            depth = sum(overlap.depth for overlap in overlapping(world, probe.shape, start))
            assert depth == approx(max(-gap, 0), abs=error)
            for reach, hit in (
                (probe.reach, shape_cast(world, probe.shape, start, end)),
                (0 * probe.reach, ray_cast(world, start, end, ignore=probe.entity)),
            ):
                if slow_gap(reach, target, start) < error:
                    continue
                stop = np.array(hit.point) if hit else end
                assert min(slow_gap(reach, target, p) for p in np.linspace(start, stop, 12)) > -error
                if hit:
                    assert slow_gap(reach, target, stop) == approx(0, abs=error)
                    assert slow_gap(reach, target, stop + hit.normal) == approx(1, abs=error)
                outcomes.add((depth > 0, hit is None))
    assert {(False, False), (False, True), (True, True)} <= outcomes
