import math
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from ecs_engine.geometry.navmesh.mesh import NavMesh
from tests.geometry.navmesh.floors import (
    Plan,
    bridge,
    drawn,
    length,
    random_triangles,
    rectangle,
    ring,
    samples,
    square,
)


def test_a_clear_way_is_one_straight_line():
    assert ring().path((10, 10), (90, 30), 5) == [(10, 10, 0), (90, 30, 0)]
    assert ring().path((10, 10), (10, 10), 5) == [(10, 10, 0)]


def test_a_point_goes_tight_round_the_corner_of_an_l():
    assert drawn(".#", "..").path((5, 18), (18, 5)) == [(5, 18, 0), (10, 10, 0), (18, 5, 0)]


def test_a_wide_agent_takes_the_long_way_and_a_wider_one_has_none():
    mesh = square().without(rectangle(45, 20, 55, 45), rectangle(45, 55, 55, 101))
    assert length(mesh.path((20, 50), (80, 50), 5)) == approx(60)
    assert min(y for _, y, _ in mesh.path((20, 50), (80, 50), 6)) == approx(14, abs=0.01)
    assert mesh.path((20, 50), (80, 50), 10.25) is None


def test_a_gap_between_two_corners_is_measured_across_its_narrowest():
    mesh = square().without(rectangle(-1, -1, 50, 50), rectangle(55, 62, 101, 101))
    assert mesh.path((20, 80), (80, 20), 6.5)
    assert mesh.path((20, 80), (80, 20), 6.625) is None


def test_a_gap_between_a_corner_and_the_middle_of_a_wall_counts():
    mesh = square().without([(50, 8), (70, 101), (30, 101)])
    assert mesh.path((10, 30), (90, 30), 4)
    assert mesh.path((10, 30), (90, 30), 4.125) is None


def test_a_maze_one_cell_wide_admits_an_agent_of_that_width():
    mesh = drawn(".....", "####.", ".....", ".####", ".....")
    assert mesh.path((5, 45), (45, 5), 5)[-1] == approx((45, 5, 0))
    assert mesh.path((5, 45), (45, 5), 5.125) is None


def test_there_is_no_way_to_an_island_or_off_the_mesh():
    assert drawn(".#.").path((5, 5), (25, 5)) is None
    assert drawn(".#", "#.").path((5, 15), (15, 5)) is None
    assert ring().path((10, 10), (50, 50)) is None
    assert ring().path((-10, 10), (20, 20)) is None
    assert square().path((50, 50), (50, 51), 51) is None


def test_an_end_near_the_border_is_moved_to_where_the_agent_fits():
    assert square().path((50, 50), (100, 100), 5)[-1] == approx((95, 95, 0), abs=0.01)


def test_an_end_is_not_moved_through_a_thin_wall():
    mesh = square().without(rectangle(3, 10, 3.5, 101))
    assert mesh.path((50, 50), (2.9, 50), 5) is None


def test_the_way_onto_a_bridge_from_under_it_is_by_the_ramp():
    path = bridge().path((50, 70, 0), (50, 70, 30), 5)
    assert approx((105, 20, 0), abs=0.01) in path and approx((105, 60, 30), abs=0.01) in path
    assert all(bridge().height(point) == approx(point[2]) for point in samples(path, 5))
    assert len(bridge().path((50, 10, 0), (50, 90, 0), 5)) == 2


def test_a_spiral_ramp_is_climbed_turn_by_turn():
    def rim(step, radius):
        return radius * math.cos(step * math.pi / 6), radius * math.sin(step * math.pi / 6), step * 3

    tower = NavMesh.from_polygons(
        *([rim(i, 20), rim(i, 50), rim(i + 1, 50), rim(i + 1, 20)] for i in range(36))
    )
    path = tower.path(rim(1, 35), rim(25, 35), 5)
    assert path[-1] == approx(rim(25, 35))
    assert length(path) == approx(2 * math.tau * 25, rel=0.06)


def regions(is_open):
    """Labels the connected parts of a grid of booleans."""
    labels = np.where(is_open, np.arange(is_open.size).reshape(is_open.shape) + 1, 0)
    while True:
        wide = np.pad(labels, 1)
        spread = is_open * np.max(
            [labels, wide[2:, 1:-1], wide[:-2, 1:-1], wide[1:-1, 2:], wide[1:-1, :-2]], 0
        )
        if (spread == labels).all():
            return labels
        labels = spread


@pytest.mark.parametrize("seed", range(9))
def test_paths_on_a_random_mesh_keep_clear_and_agree_with_a_flood_fill(seed):
    plan, rng = Plan(random_triangles(seed, side=5)), np.random.default_rng(seed)
    grid = np.moveaxis(np.mgrid[-5:106, -5:106], 0, -1)
    clearance = plan.clearance(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    for radius in (2, 5, 7):
        # Between points of the grid, clearance can differ from theirs by half a diagonal.
        surely, maybe = regions(clearance >= radius + 0.5), regions(clearance >= radius - 0.71)
        for a, b in pairwise(map(tuple, rng.choice(np.argwhere(surely), 16))):
            path = plan.mesh.path(grid[a], grid[b], radius)
            if path is None:
                assert surely[a] != surely[b]
                continue
            assert maybe[a] == maybe[b]
            points = samples(path, 1)
            assert plan.clearance(points).min() >= radius - 0.002
            assert points[:, 2] == approx(plan.heights(points), abs=0.02)


@pytest.mark.parametrize("seed", [1, 2, 4])
def test_paths_are_near_the_shortest_that_a_visibility_graph_finds(seed):
    plan, rng = Plan(random_triangles(seed, side=4)), np.random.default_rng(seed)
    ends = plan.places(rng, 6, 1)
    nodes = np.concatenate([ends[:, 0] + 1j * ends[:, 1], np.unique(plan.walls)])
    shortest = np.full((len(nodes),) * 2, np.inf)
    for i, node in enumerate(nodes):
        along = np.linspace(node, nodes, 60).ravel()
        sees = ~np.isnan(plan.heights(np.column_stack([along.real, along.imag]))).reshape(60, -1).any(0)
        shortest[i, sees] = abs(nodes - node)[sees]
    for via in range(len(nodes)):
        shortest = np.minimum(shortest, shortest[:, via, None] + shortest[via])
    paths = {(i, j): plan.mesh.path(ends[i], ends[j]) for i in range(6) for j in range(i)}
    ratios = [length(path) / shortest[pair] for pair, path in paths.items() if path]
    assert min(ratios) >= 1 - 1e-9 and np.median(ratios) < 1.02


def test_a_hole_for_paths_only_leaves_the_floor_and_survives_later_cuts():
    mesh = bridge().without(rectangle(40, 55, 50, 70, 30), paths_only=True).without(rectangle(5, 5, 9, 9))
    assert mesh.height((45, 65, 30)) == 30 and mesh.height((7, 7)) is None
    assert max(y for _, y, _ in mesh.path((20, 65, 30), (80, 65, 30), 2)) == approx(72, abs=0.01)
    assert mesh.path((20, 65, 30), (41, 65, 35), 2)[-1] == approx((38, 65, 30), abs=0.01)
