import itertools

import numpy as np
import pytest

from ecs_engine.geometry.separation import separation
from tests.geometry.records import Maker


def measure(make, a, b, x, y):
    gap, normal = separation(a, b, (float(x), float(y), 0.0), make.corners)
    return pytest.approx((gap, *normal[:2]))


@pytest.mark.parametrize(
    ("offset", "expected"),
    [((5, 0), (2, 1, 0)), ((0, -3), (0, 0, -1)), ((-1, 2), (-1, 0, 1)), ((6, 7), (5, 0.6, 0.8))],
    ids=["apart", "touching", "overlapping", "corner to corner"],
)
def test_two_boxes(offset, expected):
    make = Maker()
    assert measure(make, make.box(1, 1), make.box(2, 2), *offset) == expected


def test_two_discs_part_along_the_line_of_their_centres():
    make = Maker()
    assert measure(make, make.disc(2), make.disc(4), 3, -4) == (-1, 0.6, -0.8)


def test_shapes_on_one_spot_part_sideways():
    make = Maker()
    assert measure(make, make.disc(1), make.disc(1), 0, 0) == (-2, 1, 0)


def test_a_disc_over_a_ramp_is_measured_across_the_slope():
    make = Maker()
    assert measure(make, make.disc(1), make.polygon((-4, -3), (4, -3), (4, 3)), -3, 4) == (4, -0.6, 0.8)


@pytest.mark.parametrize("kinds", list(itertools.product(range(4), repeat=2)))
def test_the_gap_is_the_widest_along_any_direction_and_its_normal_closes_it(kinds):
    random = np.random.default_rng(kinds)
    for _ in range(20):
        make, offset = Maker(), (*random.uniform(-10, 10, 2), 0.0)
        a, b = (make.random(kind, random) for kind in kinds)
        gap, normal = separation(a, b, offset, make.corners)
        touching = np.subtract(offset, np.multiply(normal, gap))
        assert make.slow_gaps(a, b, [offset, touching]) == pytest.approx([gap, 0], abs=0.01)
