import math

import numpy as np
import pytest

from ecs_engine import EntityError, MissingError, System, World
from ecs_engine.components import AABB, Body, Parent, Polygon, Sphere, Transform, Velocity
from ecs_engine.systems import move_and_collide, move_and_slide, ray_cast, shape_cast
from tests.systems.physics.scenes import Level, each_shape, near

each_move = pytest.mark.parametrize("move", [move_and_collide, move_and_slide])
UP = 0, 1


@pytest.fixture
def world():
    return Level()


def place(world, entity):
    at = world.get(entity, Transform)
    return at.x, at.y


@each_shape
@pytest.mark.parametrize("extra", [list, lambda: [Body()], lambda: [Body(kinematic=True), Velocity()]])
def test_a_move_stops_at_a_wall_or_slides_along_it(world, shape, extra):
    wall = world.block(24, -500, 25, 500)
    stops, slides = (world.spawn(Transform(0, y), shape(8, 8), *extra()) for y in (0, 100))
    stopped, slid = move_and_collide(world, [stops], [(80, 40)]), move_and_slide(world, [slides], [(80, 40)])
    assert (place(world, stops), place(world, slides)) == (near((20, 10)), near((20, 140)))
    assert (stopped.travel[0], slid.travel[0]) == (near((20, 10)), near((20, 40)))
    for moves in stopped, slid:
        assert (moves.other[0], moves.ground[0]) == (wall, 0)
        assert (moves.normal[0], moves.deflected[0]) == (near((-1, 0)), near((0, 40)))


@each_move
def test_results_come_in_the_order_of_the_entities(world, move):
    floor = world.floor()
    low, high = (world.spawn(Transform(y, y), AABB(2, 2)) for y in (5, 50))
    moves = move(world, np.array([high, low]), (0, -8))
    assert moves.travel.tolist() == [[0, -8], [0, -4]]
    assert (moves.other.tolist(), moves.normal.tolist()) == ([0, floor], [[0, 0], [0, 1]])


@each_move
def test_no_entities_make_no_moves(move):
    assert move(World(), [], []).travel.shape == (0, 2)


@each_move
def test_only_what_stops_a_body_is_in_the_way(world, move):
    hero = world.spawn(Transform(), AABB(8, 8, mask=1))
    world.spawn(Transform(6), AABB(8, 8), Parent(hero))
    world.block(20, -9, 30, 9, sensor=True)
    world.block(40, -9, 50, 9, layer=2)
    world.block(60, -9, 70, 9, Body())
    lift = world.block(104, -9, 110, 9, Body(kinematic=True))
    moves = move(world, [hero], (128, 0))
    assert (moves.other[0], place(world, hero)) == (lift, (100, 0))


@each_move
def test_those_that_drop_pass_through_one_way_shapes(world, move):
    world.block(-50, -4, 50, 0, one_way=True)
    entities = [world.spawn(Transform(x, 8), AABB(8, 8)) for x in (-20, 20)]
    assert move(world, entities, (0, -32), drop=[False, True]).travel[:, 1].tolist() == [-4, -32]


@each_move
def test_an_entity_inside_a_solid_is_pushed_out_first(world, move):
    world.floor()
    sunk = world.spawn(Transform(0, 1), AABB(8, 8))
    move(world, [sunk], (10, 0))
    assert place(world, sunk) == near((10, 4))


@pytest.mark.parametrize(("step_height", "end"), [(0, (16, 4)), (4, (30, 7))])
def test_a_slide_climbs_a_stair_that_is_low_enough(world, step_height, end):
    floor, stair = world.floor(), world.block(20, 0, 90, 3)
    hero = world.spawn(Transform(0, 4), AABB(8, 8))
    moves = move_and_slide(world, [hero], (30, -1), up=UP, step_height=step_height)
    assert (place(world, hero), moves.ground[0]) == (near(end), stair if step_height else floor)


def test_a_slide_goes_round_the_corner_of_a_ceiling(world):
    world.block(2, 10, 50, 20)
    hero = world.spawn(Transform(), AABB(8, 8))
    move_and_slide(world, [hero], (0, 30), up=UP, corner_correction=3)
    assert place(world, hero) == near((-2, 30))


@pytest.mark.parametrize(("max_slope", "holds"), [(50, True), (40, False)])
def test_only_a_gentle_slope_is_ground(world, max_slope, holds):
    ramp = world.spawn(Transform(), Polygon([(-100, -100), (100, -100), (100, 100)]))
    hero = world.spawn(Transform(-4, 4), AABB(8, 8))
    moves = move_and_slide(world, [hero], (0, -10), up=UP, max_slope=max_slope)
    assert (moves.travel[0], moves.ground[0]) == (near((0, 0) if holds else (-5, -5)), ramp if holds else 0)


def test_a_slide_in_three_dimensions():
    world = World(dimensions=3)
    floor = world.spawn(Transform(z=-5), AABB(100, 100, 10))
    ball = world.spawn(Transform(z=10), Sphere(2))
    moves = move_and_slide(world, [ball], [(3, 4, -20)], up=(0, 0, 1))
    assert (moves.travel[0], moves.ground[0], world.get(ball, Transform).z) == (
        near((3, 4, -8)),
        floor,
        near(2),
    )


def test_a_move_ends_where_a_cast_of_its_shape_does(world):
    random = np.random.default_rng(0)
    for x, y in random.uniform(0, 200, (40, 2)):
        world.spawn(Transform(x, y), AABB(12, 12) if x < y else Sphere(6))
    balls = [world.spawn(Transform(-20, y), Sphere(3, layer=2, mask=1)) for y in range(0, 200, 4)]
    wanted = random.uniform((50, -80), (200, 80), (len(balls), 2))
    casts = [
        shape_cast(world, world.get(ball, Sphere), place(world, ball), place(world, ball) + move)
        for ball, move in zip(balls, wanted, strict=True)
    ]
    moves = move_and_collide(world, balls, wanted)
    assert moves.other.tolist() == [hit.entity if hit else 0 for hit in casts] and moves.other.any()
    assert moves.travel == near(wanted * [[hit.fraction if hit else 1] for hit in casts])


def test_a_system_moves_entities_and_the_world_sees_it(world):
    world.block(24, -50, 25, 50)
    walker, idler = (world.spawn(Transform(0, y), AABB(8, 8)) for y in (0, 20))

    class Walk(System):
        def process(self, dt):
            move_and_slide(self.world, [walker, idler], [(3, 0), (0, 0)])

    world.add_system(Walk())
    watch = world.watch(Transform)
    watch.poll()
    world.run(10)
    assert world.row_entities[watch.poll()].tolist() == [walker]
    assert ray_cast(world, (0, 0), (50, 0)).point == near((16, 0))


@each_move
def test_bad_input_is_named_and_moves_nothing(world, move):
    good, bare, gone = world.spawn(Transform(), Sphere(1)), world.spawn(Transform()), world.spawn()
    child, other = world.spawn(Transform(), Sphere(1), Parent(bare)), world.spawn(Transform(9), Sphere(1))
    world.despawn(gone)
    for entities, wanted, error, words in [
        ([good, gone], (1, 0), MissingError, f"entity {gone} is not alive"),
        ([good, bare], (1, 0), EntityError, f"entity {bare} has no shape"),
        ([good, child], (1, 0), EntityError, f"entity {child} has a Parent"),
        ([good, good], (1, 0), ValueError, f"entity {good} is listed twice"),
        ([good, other], [(1, 0), (math.nan, 0)], ValueError, f"entity {other} cannot move by"),
        ([good], (1, 0, 0), ValueError, r"shape \(1, 2\)"),
        (good, (1, 0), TypeError, "a list or an array"),
    ]:
        with pytest.raises(error, match=words):
            move(world, entities, wanted)
    assert place(world, good) == (0, 0)


@pytest.mark.parametrize(
    "options",
    [{"up": (0, 0)}, {"up": (0, 0, 1)}, {"max_slope": 91}, {"step_height": 4}, {"step_height": -1, "up": UP}],
)
def test_bad_options_are_named(world, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        move_and_slide(world, [], [], **options)


@pytest.mark.parametrize("flip", [(1, 1), (-1, 1), (1, -1), (-1, -1)])
@pytest.mark.parametrize("move", [(0, -16), (16, 0), (8, -24)])
def test_a_box_slides_along_a_diagonal_wall_that_it_meets_at_a_joint(world, flip, move):
    flip, move = np.array(flip), np.array(move)
    for tile in range(-2, 2):
        world.spawn(Transform(*flip * (16 * tile + 8, 16 * tile - 8)), AABB(16, 16))
        world.spawn(Transform(*flip * 16 * tile), Polygon((flip * [(0, 0), (16, 0), (16, 16)]).tolist()))
    hero = world.spawn(Transform(*flip * ((-4, 4) - move / 2)), AABB(8, 8))
    move_and_slide(world, [hero], flip * move)
    assert place(world, hero) == near(tuple(flip * np.add((-4, 4), move.sum() / 4)))
