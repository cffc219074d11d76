import numpy as np
import pytest

from ecs_engine.geometry.convex_parts import convex_parts
from ecs_engine.geometry.outlines import outline_of


def is_inside(outline, x, y):
    sides = zip(outline, [*outline[1:], outline[0]], strict=True)
    return (
        sum(
            (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay) for (ax, ay), (bx, by) in sides
        )
        % 2
    )


def test_a_convex_outline_stays_whole_and_loses_its_needless_points():
    clockwise = [(0, 0), (0, 2), (0, 2), (1, 2), (2, 2), (3, 1), (2, 0)]
    assert convex_parts(clockwise) == [[(0, 0), (2, 0), (3, 1), (2, 2), (0, 2)]]


def test_a_step_is_two_boxes():
    assert convex_parts([(0, 0), (2, 0), (2, 2), (1, 2), (1, 1), (0, 1)]) == [
        [(0, 0), (1, 0), (1, 1), (0, 1)],
        [(1, 0), (2, 0), (2, 2), (1, 2)],
    ]


@pytest.mark.parametrize("outline", [[], [(1, 1)], [(0, 0), (4, 4)], [(0, 0), (1, 1), (3, 3)]])
def test_an_outline_without_an_inside_has_no_parts(outline):
    assert convex_parts(outline) == []


@pytest.mark.parametrize("seed", range(40))
def test_parts_are_convex_and_cover_any_outline_once(seed):
    dice = np.random.default_rng(seed)
    corners = dice.uniform(0, 8, (3 + seed % 9, 2))
    outline = [(x, y) for x, y in (corners.round() if seed % 2 else corners).tolist()]
    parts = convex_parts(outline)
    for part in parts:
        x, y = (np.roll(part, -1, axis=0) - part).T
        assert (x * np.roll(y, -1) - y * np.roll(x, -1) > -1e-9).all()
    for x, y in dice.uniform(0, 8, (100, 2)):
        assert sum(is_inside(part, x, y) for part in parts) == is_inside(outline, x, y)


@pytest.mark.parametrize("degrees", [0.001, 45, 89.9999])
def test_outlines_turned_by_a_hair_give_no_part_too_fine_to_collide(degrees):
    dice, turn = np.random.default_rng(0), np.exp(1j * np.radians(degrees))
    for _ in range(150):
        corners = (dice.integers(0, 16, (8, 2)) @ (1, 1j) * turn).round(6)
        for part in convex_parts([(corner.real, corner.imag) for corner in corners.tolist()]):
            assert len(outline_of(part).corners) == len(part)
