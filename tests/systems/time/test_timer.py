import pytest

from ecs_engine import EntityError
from ecs_engine.components import Timer
from ecs_engine.events import TimerFired
from ecs_engine.systems import TimerSystem


@pytest.fixture
def world(ecs_sandbox):
    return ecs_sandbox([TimerSystem()])


def test_a_timer_faster_than_the_step_loses_no_ticks(world):
    world.spawn(Timer.per_second(30))
    for _ in range(10):
        world.step(0.1)
        assert len(world.events(TimerFired)) == 3


def test_a_tenth_of_a_second_is_every_sixth_step_for_an_hour(world):
    world.spawn(Timer(0.1))
    world.run(216_000)
    assert world.recorded_steps(TimerFired) == list(range(6, 216_001, 6))


@pytest.mark.parametrize("interval", [0, 0.1])
def test_a_one_shot_fires_once_and_can_be_started_again(world, interval):
    timer = world.get(world.spawn(Timer(interval, repeat=False)), Timer)
    world.step(5)
    world.step(5)
    assert len(world.recorded(TimerFired)) == 1 and not timer.active
    timer.active = True
    assert world.run_until(TimerFired) == (6 if interval else 1)


@pytest.mark.parametrize("steps_off", [0, 10])
def test_deactivating_resets(world, steps_off):
    timer = world.get(world.spawn(Timer(0.1)), Timer)
    world.run(5)
    timer.active = False
    world.run(steps_off)
    timer.active = True
    assert world.run_until(TimerFired) == 6


@pytest.mark.parametrize("interval", [0, -1, 1e-12, float("nan")])
def test_an_impossible_interval_names_the_entity(world, interval):
    world.spawn(Timer(1))
    world.spawn(Timer(interval))
    with pytest.raises(EntityError, match=r"entity 2 has Timer\.interval"):
        world.step()


def test_an_endless_interval_never_fires(world):
    world.spawn(Timer(float("inf")))
    world.step(1e9)
    assert not world.recorded(TimerFired)


def test_a_step_that_would_fill_memory_with_firings_is_refused(ecs_sandbox):
    world = ecs_sandbox([TimerSystem()])
    world.spawn(Timer(0.001))
    with pytest.raises(EntityError, match=r"entity 1 has Timer\.interval = 0\.001, but it would fire more"):
        world.step(1e12)
