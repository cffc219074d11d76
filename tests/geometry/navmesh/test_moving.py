import math

import numpy as np
import pytest
from pytest import approx

from ecs_engine.geometry.navmesh.mesh import NavMesh
from tests.geometry.navmesh.floors import Plan, bridge, drawn, random_triangles, ring, square


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize(
    ("start", "by", "end"), [(90 + 50j, 20 + 10j, 95 + 60j), (90 + 90j, 20 + 20j, 95 + 95j)]
)
def test_disc_slides_along_a_wall_and_into_a_corner(start, by, end, turns):
    start, end = ((point - 50 - 50j) * 1j**turns + 50 + 50j for point in (start, end))
    by *= 1j**turns
    assert square().move((start.real, start.imag), (by.real, by.imag), 5) == approx((end.real, end.imag, 0))


@pytest.mark.parametrize("distance", [40, 80, 1e6])
def test_long_move_cannot_cross_a_hole(distance):
    assert ring().move((10, 50), (distance, 0), 5) == approx((35, 50, 0))


def test_sliding_past_the_seams_of_a_wall_loses_nothing():
    mesh = drawn(".#.#.#.#.#", "..........", "..........")
    assert mesh.move((5, 4), (90, -30), 4) == approx((95, 4, 0))


def test_disc_enters_a_corridor_of_exactly_its_width_but_no_narrower():
    mesh = drawn("..####", "......", "..####")
    assert mesh.move((10, 15), (100, 0), 5) == approx((55, 15, 0))
    assert mesh.move((10, 15), (100, 0), 6)[0] == approx(20 - math.sqrt(6**2 - 5**2))


def test_disc_slips_round_a_corner_that_it_catches():
    point = (10, 17)
    for _ in range(60):
        point = drawn("..####", "......", "..####").move(point, (1, 0), 5)
    assert point == approx((55, 15, 0), abs=0.01)


def test_disc_stops_in_a_sharp_corner():
    wedge = NavMesh.from_polygons([(0, -30), (40, 0), (0, 30)])
    assert wedge.move((10, 3), (500, 0), 3) == approx((35, 0, 0))


def test_a_bridge_and_the_floor_under_it_do_not_block_each_other():
    assert bridge().move((50, 10, 0), (0, 500), 5) == approx((50, 95, 0))
    assert bridge().move((115, 70, 30), (-500, 0), 5) == approx((15, 70, 30))
    assert bridge().move((50, 70, 30), (0, 500), 5) == approx((50, 75, 30))


def test_nearest_brings_a_point_onto_the_floor():
    assert ring().nearest((42, 50), 5) == approx((35, 50, 0))
    assert ring().nearest((500, -500), 5) == approx((95, 5, 0))
    assert ring().nearest((20, 20, 9)) == (20, 20, 0)


@pytest.mark.parametrize("seed", range(12))
def test_no_move_leaves_a_random_mesh(seed):
    plan, rng = Plan(random_triangles(seed)), np.random.default_rng(seed)
    for radius in (0, 3, 10):
        for start in plan.places(rng, 2, radius):
            trail = [start]
            for by in rng.normal(size=(40, 2)) * rng.choice([1, 10, 1000], (40, 1)):
                trail.append(plan.mesh.move(trail[-1], by, radius))
            trail = np.array(trail[1:])
            assert plan.clearance(trail).min() >= radius - 1e-5
            assert trail[:, 2] == approx(plan.heights(trail), abs=0.02)
            assert plan.mesh.path(start, trail[-1], radius * 0.9)


@pytest.mark.parametrize("point", [(math.nan, 0), (0, math.inf), (1,), (1, 2, 3, 4), "ab", None, 5])
def test_a_bad_point_is_refused(point):
    with pytest.raises(ValueError, match="a point must be"):
        square().move((5, 5), point)


@pytest.mark.parametrize("radius", [-1, math.nan, math.inf])
def test_a_bad_radius_is_refused(radius):
    with pytest.raises(ValueError, match="a radius must be"):
        square().path((5, 5), (6, 6), radius)
