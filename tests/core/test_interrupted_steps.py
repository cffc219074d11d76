"""A step that raises, or that is snapshotted or saved half-way, leaves a sound world."""

from dataclasses import dataclass

import pytest

from ecs_engine import Phase, System, World, register
from ecs_engine.components import AABB, Body, Gravity, Transform, Velocity
from ecs_engine.systems import standard_systems


@register
@dataclass(frozen=True)
class Tick:
    step: int


class Listener(System):
    def setup(self):
        self.heard = []

    def process(self, dt):
        self.heard += [tick.step for tick in self.world.events(Tick)]


class Sender(System):
    def __init__(self, offset):
        self.offset = offset

    def process(self, dt):
        self.world.emit(Tick(self.offset + self.world.steps))


class Once(System):
    def __init__(self, step, action, phase=Phase.UPDATE):
        self.step, self.action, self.phase = step, action, phase

    def process(self, dt):
        if self.world.steps == self.step and self.action:
            action, self.action = self.action, None
            self.result = action(self.world)


def fail(world):
    raise KeyError


def relay(action):
    listeners = Listener(), Listener(), Listener()
    early, middle, late = listeners
    systems = [early, Sender(0), middle, once := Once(1, action), late, Sender(100)]
    return World(systems), listeners, once


def test_each_system_sees_each_event_once_although_a_step_raised():
    world, listeners, _ = relay(fail)
    world.step()
    with pytest.raises(KeyError):
        world.step()
    world.step()
    world.step()
    assert [sorted(each.heard) for each in listeners] == [[0, 1, 2, 100, 102], *[[0, 1, 2, 3, 100, 102]] * 2]


@pytest.mark.parametrize("how", ["snapshot", "save"])
def test_after_going_back_to_half_a_step_each_system_sees_what_it_had_not(how, tmp_path):
    path = tmp_path / "half.save"
    world, listeners, once = relay(World.snapshot if how == "snapshot" else lambda world: world.save(path))
    world.step()
    world.step()
    world.restore(once.result) if how == "snapshot" else world.load(path)
    for listener in listeners:
        listener.heard.clear()
    world.step()
    assert [listener.heard for listener in listeners] == [[1], [1], [100, 1, 1]]


def test_a_handler_that_raises_loses_no_other_call():
    world, calls = World(), []

    def fragile(tick):
        calls.append(("fragile", tick.step))
        if len(calls) == 1:
            raise KeyError

    world.on(Tick, fragile)
    world.on(Tick, lambda tick: calls.append(("sturdy", tick.step)))
    world.emit_many(Tick, step=[1, 2])
    with pytest.raises(KeyError):
        world.step()
    world.step()
    assert calls == [("fragile", 1), ("sturdy", 1), ("fragile", 2), ("sturdy", 2)]


@pytest.mark.parametrize("how", ["snapshot", "save"])
@pytest.mark.parametrize("phase", [phase for phase in Phase if phase != Phase.RENDER])
def test_a_state_kept_in_any_phase_has_no_body_through_the_floor(phase, how, tmp_path):
    path = tmp_path / "half.save"
    once = Once(2, World.snapshot if how == "snapshot" else lambda world: world.save(path), phase)
    world = World([*standard_systems(), once])
    world.spawn(Transform(y=-1), AABB(400, 2))
    crate = world.spawn(Transform(0, 25), Velocity(0, -600), Gravity(), AABB(4, 4), Body())
    for _ in range(3):
        world.step()
    world.restore(once.result) if how == "snapshot" else world.load(path)
    for _ in range(30):
        world.step()
    assert world.get(crate, Transform).y == pytest.approx(2)


def test_a_deferred_action_runs_after_the_last_system_and_before_a_restore():
    seen = []

    def act(world):
        world.restore(start)
        world.defer(lambda: seen.append(len(world)))

    world = World([Once(0, act), Once(0, World.spawn, Phase.LATE)])
    start = world.snapshot()
    world.step()
    world.defer(lambda: seen.append(len(world)))
    assert seen == [1, 0]
