import itertools

import numpy as np
import pytest

from ecs_engine.geometry.sweep import MISS, sweep, sweep_balls, sweep_one_way
from ecs_engine.geometry.tolerances import SLOP
from tests.geometry.records import Maker


def flat(x, y):
    return float(x), float(y), 0.0


def boxes(offset, move):
    """Sweep a box 2 wide against one 4 wide, so that they touch 3 apart."""
    make = Maker()
    return sweep(make.box(1, 1), make.box(2, 2), flat(*offset), flat(*move), make.corners, SLOP)


def test_a_box_strikes_the_face_that_it_moves_at():
    assert boxes((-5, 1), (8, 0)) == (0.25, (-1, 0, 0), 0, False)


def test_no_move_is_too_fast():
    assert boxes((0, 1027), (0, -4096)) == (0.25, (0, 1, 0), 0, False)


@pytest.mark.parametrize(
    ("offset", "move"),
    [((-5, 0), (1, 0)), ((-5, 0), (2, 0)), ((-5, 3), (10, 0)), ((3, 0), (5, 0)), ((-5, 2), (4, 4))],
    ids=["falls short", "ends touching", "slides along", "leaves", "passes the corner"],
)
def test_a_move_that_never_sinks_in_is_a_miss(offset, move):
    assert boxes(offset, move).time == MISS


def test_a_move_exactly_into_a_corner_lands_on_top():
    assert boxes((-5, 5), (4, -4)) == (0.5, (0, 1, 0), 0, True)


def test_an_overlap_at_the_start_is_a_strike_with_a_depth():
    assert boxes((0, 2), (0, 9)) == (0, (0, 1, 0), 1, False)


def test_a_disc_lands_on_a_ramp():
    make = Maker()
    ramp = make.polygon((-4, -3), (4, -3), (4, 3))
    strike = sweep(make.disc(4), ramp, flat(3, 9.25), flat(-6, -8.5), make.corners, SLOP)
    assert (strike.time, *strike.normal) == pytest.approx((0.5, -0.6, 0.8, 0))


@pytest.mark.parametrize(
    ("offset", "move", "time"),
    [((0, 5), (0, -4), 0.5), ((0, -5), (0, 9), MISS), ((-5, 0), (9, 0), MISS), ((0, 2), (0, -4), MISS)],
    ids=["from above", "from below", "from the side", "from inside"],
)
def test_a_one_way_box_is_struck_only_from_above(offset, move, time):
    make = Maker()
    assert sweep_one_way(make.disc(1), make.box(2, 2), flat(*offset), flat(*move), make.corners).time == time


def test_the_closed_form_for_balls_agrees_with_the_general_sweep():
    make, random = Maker(), np.random.default_rng(0)
    for offset, move in random.uniform(-9, 9, (200, 2, 2)):
        quick = sweep_balls(5.0, flat(*offset), flat(*move))
        slow = sweep(make.disc(2), make.disc(3), flat(*offset), flat(*move), make.corners, SLOP)
        assert (quick.time, quick.depth, *quick.normal) == pytest.approx(
            (slow.time, slow.depth, *slow.normal), abs=1e-6
        )


@pytest.mark.parametrize("kinds", list(itertools.product(range(4), repeat=2)))
def test_the_way_is_clear_up_to_a_strike_where_the_shapes_touch(kinds):
    random, strikes = np.random.default_rng(kinds), 0
    for turn in random.uniform(0, 2 * np.pi, 20):
        make, start = Maker(), 30 * np.array([np.cos(turn), np.sin(turn)])
        (a, b), move = (make.random(kind, random) for kind in kinds), random.uniform(-7, 7, 2) - start
        time = sweep(a, b, flat(*start), flat(*move), make.corners, SLOP).time
        gaps = make.slow_gaps(a, b, np.linspace(start, start + move * min(time, 1), 40))
        assert gaps.min() > -0.01
        assert time == MISS or gaps[-1] < 0.01
        strikes += time != MISS
    assert strikes
