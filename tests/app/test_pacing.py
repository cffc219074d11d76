import random

import pytest

from ecs_engine.app.pacing import Pacer
from ecs_engine.core.clock import FixedClock


class Wall:
    def __init__(self):
        self.time = 0.0

    def sleep(self, seconds):
        self.time += seconds

    def pacer(self, rate):
        return Pacer(rate, lambda: self.time, self.sleep)


def test_after_a_stall_five_steps_run_and_the_backlog_is_dropped():
    clock = FixedClock(1 / 60)
    assert [clock.advance(elapsed) for elapsed in (10, 1 / 60, 1 / 60)] == [5, 1, 1]


@pytest.mark.parametrize("rate", [20, 30, 59.94, 60, 144, 240])
@pytest.mark.parametrize("scale", [0.25, 1, 8])
def test_the_drawn_time_follows_the_wall_at_any_frame_rate(rate, scale):
    clock, steps = FixedClock(1 / 60), 0
    for frame in range(1, 500):
        steps += clock.advance(1 / rate, scale)
        assert (steps + clock.alpha) / 60 == pytest.approx(frame / rate * scale)


def test_frames_are_capped_when_vsync_is_not_honoured():
    wall = Wall()
    pacer = wall.pacer(60)
    counted = sum(pacer.wait() for _ in range(630))
    assert wall.time == pytest.approx(10)
    assert counted == pytest.approx(10, abs=0.01)


def test_under_vsync_the_cap_never_waits_and_jitter_is_smoothed():
    wall, noise = Wall(), random.Random(0)
    pacer = wall.pacer(60)
    for frame in range(1, 600):
        wall.time = arrived = frame / 60 + noise.uniform(0, 0.0007)
        assert pacer.wait() == pytest.approx(1 / 60, abs=0.0001)
        assert wall.time == arrived
