import math
import re

import numpy as np
import pytest

from ecs_engine.geometry.navmesh.mesh import NavMesh
from ecs_engine.geometry.navmesh.polygons import area, is_convex
from tests.geometry.navmesh.floors import Plan, bridge, drawn, random_triangles, rectangle, ring, square

CORNERS = rectangle(0, 0, 10, 10)


def border_length(mesh):
    return sum(math.dist(*edge) for edge in mesh.border)


def floor_area(mesh):
    return sum(map(area, mesh.cells))


@pytest.mark.parametrize("second", [(0, 2, 3), (3, 2, 0)])
def test_two_triangles_of_either_winding_become_one_quad(second):
    mesh = NavMesh(CORNERS, [(0, 1, 2), second])
    assert [sorted(cell) for cell in mesh.cells] == [[(0, 0, 0), (0, 10, 0), (10, 0, 0), (10, 10, 0)]]
    assert mesh.neighbours == ((),)
    assert len(mesh.border) == 4


def test_vertices_that_nearly_coincide_are_welded():
    mesh = NavMesh.from_polygons([(0, 0), (10.5, 0), (10.499, 10)], [(0.001, 0), (10.501, 10), (0, 10)])
    assert len(mesh.border) == 4


def test_a_grid_of_triangles_merges_into_one_cell():
    squares = [np.add(CORNERS, (10 * x, 10 * y)) for x in range(6) for y in range(5)]
    mesh = NavMesh.from_polygons(*(corners[three] for corners in squares for three in ([0, 1, 2], [0, 2, 3])))
    assert [len(cell) for cell in mesh.cells] == [4]


def test_a_concave_face_is_split_and_its_parts_are_neighbours():
    mesh = NavMesh.from_polygons([(0, 0), (20, 0), (20, 10), (10, 10), (10, 20), (0, 20)])
    assert all(mesh.neighbours) and all(map(is_convex, mesh.cells))
    assert (floor_area(mesh), border_length(mesh)) == (300, 80)


@pytest.mark.parametrize("miss", [0, 0.004, -0.004])
def test_a_corridor_that_meets_the_middle_of_a_wall_is_joined_to_it(miss):
    mesh = NavMesh.from_polygons(rectangle(0, 0, 30, 30), rectangle(30 + miss, 10, 60, 20))
    assert border_length(mesh) == pytest.approx(180, abs=0.02)
    assert mesh.path((5, 15), (55, 15), 4) == [(5, 15, 0), (55, 15, 0)]


def test_the_border_has_the_floor_on_its_left():
    for a, b in ring().border:
        left = np.add(a, b) / 2 + np.array([a[1] - b[1], b[0] - a[0], 0]) / math.dist(a, b)
        assert ring().height(left) == 0


def test_faces_on_different_slopes_are_not_merged():
    mesh = NavMesh.from_polygons(
        rectangle(0, 0, 10, 10, 0), [(10, 0, 0), (20, 0, 5), (20, 10, 5), (10, 10, 0)]
    )
    assert len(mesh.cells) == 2
    assert [mesh.height((x, 5, 100)) for x in (5, 14, 21)] == [0, 2, None]


def test_height_is_of_the_level_below_the_point():
    assert [bridge().height((50, 70, z)) for z in (-5, 0, 20, 29.5, 30, 500)] == [0, 0, 0, 30, 30, 30]


def test_a_grid_lists_its_top_row_first():
    mesh = NavMesh.from_grid([[1, 0], [1, 1]], 16, origin=(100, 0))
    assert [mesh.height(point) for point in [(108, 24), (124, 24), (124, 8)]] == [0, None, 0]


def test_squares_that_touch_at_a_corner_are_not_neighbours():
    assert drawn(".#", "#.").neighbours == ((), ())


def test_footprints_may_overlap_be_concave_and_cross_the_border():
    elbow = [(50, 50), (70, 50), (70, 60), (60, 60), (60, 70), (50, 70)]
    mesh = square().without(rectangle(-5, -5, 10, 10), rectangle(5, 5, 20, 20), elbow[::-1])
    assert floor_area(mesh) == pytest.approx(10_000 - 100 - 225 + 25 - 300)


def test_a_footprint_with_heights_cuts_only_its_own_level():
    assert bridge().without(rectangle(40, 65, 50, 75, 0)).height((45, 70, 0)) == 30
    assert bridge().without(rectangle(40, 65, 50, 75, 30)).height((45, 70, 30)) == 0
    assert bridge().without(rectangle(40, 65, 50, 75)).height((45, 70, 30)) is None


@pytest.mark.parametrize("seed", range(10))
def test_turned_furniture_leaves_no_cracks(seed):
    rng = np.random.default_rng(seed)
    spots = [complex(x, y) for x in (20, 50, 80) for y in (20, 50, 80)]
    desks = [
        spot + np.array([-8 - 4j, 8 - 4j, 8 + 4j, -8 + 4j]) * np.exp(1j * rng.uniform(0, 7)) for spot in spots
    ]
    mesh = square().without(*(np.column_stack([desk.real, desk.imag]) for desk in desks))
    assert border_length(mesh) == pytest.approx(400 + 9 * 48, abs=0.1)


@pytest.mark.parametrize("thickness", [0, 1e-9, 1e-4, 0.004, 0.011])
def test_footprints_that_all_but_line_up_leave_the_floor_in_one_piece(thickness):
    mesh = square().without(rectangle(20, 20, 30, 30), rectangle(60, 20 + thickness, 70, 30 + thickness))
    assert border_length(mesh) == pytest.approx(480)


@pytest.mark.parametrize("seed", range(6))
def test_random_triangles_keep_their_area_and_border(seed):
    plan = Plan(random_triangles(seed))
    mesh = plan.mesh
    assert all(map(is_convex, mesh.cells)) and len(mesh.cells) < len(plan.triangles)
    assert floor_area(mesh) == pytest.approx(sum(abs(area(corners)) for corners in plan.triangles.tolist()))
    assert sum(map(area, mesh.triangles.tolist())) == pytest.approx(floor_area(mesh))
    seen_from_above = sum(math.dist(a[:2], b[:2]) for a, b in mesh.border)
    assert seen_from_above == pytest.approx(np.abs(np.diff(plan.walls)).sum())
    assert all(here in mesh.neighbours[there] for here, near in enumerate(mesh.neighbours) for there in near)


@pytest.mark.parametrize(
    ("vertices", "faces", "message"),
    [
        ([], [], "at least one face"),
        (CORNERS, [], "at least one face"),
        (
            [*CORNERS, (20, 0)],
            [(0, 1, 2), (0, 1, 4)],
            "face 1, with corners (0, 0, 0), (10, 0, 0), (20, 0, 0), has no",
        ),
        (CORNERS, [(0, 1, 2), (0, 0, 3)], "face 1, with corners"),
        (CORNERS, [(0, 0, 0)], "has no area"),
        (CORNERS, [(0, 1)], "face 0 has 2 corners"),
        (CORNERS, [(0, 1, 2), (0, 2, 4)], "face 1 uses vertex 4, but there are 4"),
        (CORNERS, [(0, 1, -1)], "face 0 uses vertex -1"),
        (CORNERS, [0, 1, 2], "face 0 must be a list of vertex indices"),
        (CORNERS, [(0, 1, 3, 2)], "crosses itself"),
        (CORNERS, [(0, 1, 2), (2, 1, 0)], "face 0 and face 1 overlap"),
        ([(0, 0), (1, 0), (0, math.nan)], [(0, 1, 2)], "face 0 has a corner at (0, nan, 0)"),
        ([(0, 0, 0), (9, 0, 0), (0, 0, 9)], [(0, 1, 2)], "stands upright"),
        ([(0, 0), (1, 0, 0)], [(0, 1, 0)], "vertices must be a list of points"),
    ],
)
def test_faces_that_make_no_floor_are_named(vertices, faces, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        NavMesh(vertices, faces)


@pytest.mark.parametrize(
    "other", [rectangle(50, 50, 150, 70, 0), [(40, 40, 0), (60, 40, 0), (60, 60, 9), (40, 60, 9)]]
)
def test_a_face_laid_on_top_of_another_is_reported(other):
    with pytest.raises(ValueError, match="face 0 and face 1 overlap"):
        NavMesh.from_polygons(rectangle(0, 0, 100, 100, 0), other)
