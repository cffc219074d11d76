"""Systems that run only while the world has their components."""

import esper
import pytest

from ecs_engine import Phase, System, World
from ecs_engine.components import Health, Lifetime, Transform, Velocity
from ecs_engine.core.system import idle_without
from ecs_engine.systems import LifetimeSystem, standard_systems


class Healer(System):
    def setup(self):
        self.calls = []

    @idle_without(Health)
    def before_step(self):
        self.calls.append("before")

    @idle_without(Health, Velocity)
    def process(self, dt):
        self.calls.append(dt)


def test_each_method_runs_only_while_there_is_one_of_its_components():
    world = World([healer := Healer()])
    world.spawn(Transform())
    world.step(1)
    mover = world.spawn(Velocity())
    world.step(2)
    world.add(mover, Health(1))
    world.step(3)
    world.despawn(mover)
    world.step(4)
    assert healer.calls == [2, "before", 3]


@pytest.mark.parametrize("spawn", [World.spawn, lambda _, component: esper.create_entity(component)])
def test_a_component_from_an_earlier_system_counts_in_the_same_step(spawn):
    class Spawner(System):
        phase = Phase.INPUT

        def process(self, dt):
            spawn(self.world, Health(1))

    world = World([healer := Healer(), Spawner()])
    world.step(1)
    assert healer.calls == [1]


def test_an_override_runs_in_every_step_and_may_call_the_idle_method():
    class Counting(Healer):
        def process(self, dt):
            self.calls.append("override")
            super().process(dt)

    world = World([healer := Counting()])
    world.step(1)
    world.spawn(Velocity())
    world.step(2)
    assert healer.calls == ["override", "override", 2]


def test_every_standard_system_may_be_called_on_an_empty_world():
    world = World(systems := standard_systems())
    for system in systems:
        system.before_step()
        system.process(1 / 60)
    world.spawn(Lifetime(1))
    world.system(LifetimeSystem).process(2)
    assert len(world) == 0


@pytest.mark.parametrize("step", [World.step, lambda _: esper.process(1)], ids=["plain", "timed by esper"])
def test_a_system_that_wakes_sees_what_changed_while_it_was_idle(step):
    class Observer(System):
        @idle_without(Health)
        def process(self, dt):
            self.seen = self.world.changed(Transform).tolist()

    world = World([observer := Observer()])
    moved, still, patient = world.spawn(Transform()), world.spawn(Transform()), world.spawn(Health(1))
    world.step()
    assert observer.seen == [moved, still]
    world.despawn(patient)
    world.get(moved, Transform).x = 1
    step(world)
    world.spawn(Health(1))
    world.step()
    assert observer.seen == [moved]


def test_the_decorator_needs_classes():
    with pytest.raises(TypeError, match="class"):
        idle_without(Health(1))
    with pytest.raises(TypeError, match="class"):
        idle_without(lambda self, dt: None)
