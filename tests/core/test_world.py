import gc
import weakref
from dataclasses import dataclass

import numpy as np
import pytest

from ecs_engine import MissingError, Phase, System, World, component
from ecs_engine.components import Timer, Transform, Velocity
from ecs_engine.events import TimerFired
from ecs_engine.systems import TimerSystem


@dataclass
class Tag:
    label: str = ""


class Calls(System):
    def __init__(self, action, phase=Phase.UPDATE):
        self.action, self.phase = action, phase

    def process(self, dt):
        self.action(self.world)


def entities(world, *kinds, **options):
    return [entity for entity, _ in world.query(*kinds, **options)]


def test_queries_keep_spawn_order_when_rows_are_reused():
    world = World()
    world.spawn_many(4, Transform())
    world.despawn(1)
    world.spawn(Transform(), Tag())
    world.add(3, Tag())
    assert entities(world, Transform) == world.entities(Transform).tolist() == [2, 3, 4, 5]
    assert entities(world, Tag, Transform) == [3, 5]
    assert entities(world, Transform, without=Tag) == [2, 4]


def test_errors_say_what_is_missing():
    world = World()
    entity = world.spawn(Transform())
    with pytest.raises(MissingError, match="entity 1 has no Velocity; it has Transform"):
        world.get(entity, Velocity)
    world.despawn(entity)
    with pytest.raises(MissingError, match="entity 1 is not alive"):
        world.add(entity, Tag())
    assert world.try_get(entity, Transform) is None


def test_despawn_during_a_loop():
    def despawn_even(world):
        for entity, _ in world.query(Timer):
            if entity % 2 == 0:
                world.despawn(entity)
                world.despawn(entity)

    world, named = World([Calls(despawn_even, Phase.INPUT), TimerSystem()]), []
    world.spawn_many(100, Timer(1 / 60))
    world.on(TimerFired, lambda event: named.append(event.entity))
    world.step()
    world.despawn(2)
    world.step()
    assert len(world) == 50
    assert named == 2 * list(range(1, 100, 2))


def test_no_handler_hears_of_an_entity_that_an_earlier_one_despawned():
    world, named = World([TimerSystem()]), []
    world.spawn_many(3, Timer(0.01, repeat=False))
    world.on(TimerFired, lambda event: (named.append(event.entity), world.despawn(2), world.spawn(Tag())))
    world.step()
    assert named == [1, 3]


def test_a_loop_skips_what_stops_matching_and_does_not_visit_newcomers():
    world, visited = World(), []
    world.spawn_many(5, Transform(), Tag())
    for entity, (place, _) in world.query(Transform, Tag):
        visited.append((entity, place.x))
        if entity == 1:
            world.despawn(2)
            world.remove(3, Tag)
            world.add(4, Transform(x=9))
            world.spawn_many(100, Transform(), Tag())
    assert visited == [(1, 0), (4, 9), (5, 0)]


@pytest.mark.parametrize("gaps", [0, 2, 100])
def test_columns_write_through_however_the_rows_lie(gaps):
    world = World()
    world.spawn_many(300, Transform(), Velocity(x=np.arange(300)))
    for entity in range(2, 2 + 2 * gaps, 2):
        world.remove(entity, Velocity)
    with world.columns(Transform, Velocity) as (t, v):
        t.x += v.x * 2
        t.y = 5
    for entity, (place,) in world.query(Transform):
        moving = world.try_get(entity, Velocity)
        assert (place.x, place.y) == ((2 * (entity - 1), 5) if moving else (0, 0))


def test_spawning_and_despawning_inside_columns_loses_no_write():
    world = World()
    world.spawn_many(3, Transform())
    with world.columns(Transform) as (t,):
        t.x += 1
        world.despawn(2)
        newcomers = world.spawn_many(1000, Transform(x=50))
        t.x += 1
    assert [world.get(entity, Transform).x for entity in (1, 3, newcomers[0])] == [2, 2, 50]


def test_columns_of_a_games_own_component():
    @component
    class Fuel:
        litres: float = 10

    world = World()
    world.spawn_many(2, Fuel())
    with world.columns(Fuel) as (fuel,):
        fuel.litres -= [1, 2]
        with pytest.raises(AttributeError, match="Did you mean 'litres'"):
            fuel.liters -= 1
    assert [fuel.litres for _, (fuel,) in world.query(Fuel)] == [9, 8]


def test_spawn_many_refuses_a_wrong_number_of_values():
    world = World()
    with pytest.raises(ValueError, match="give one value, or 3 of them"):
        world.spawn_many(3, Transform(x=[1, 2]))
    assert len(world) == 0


def test_systems_run_by_phase_then_by_registration():
    order = []
    phases = {
        "late": Phase.LATE,
        "a": Phase.UPDATE,
        "draw": Phase.RENDER,
        "b": Phase.UPDATE,
        "in": Phase.INPUT,
    }
    world = World([Calls(lambda _, name=name: order.append(name), phase) for name, phase in phases.items()])
    world.step()
    assert order == ["in", "a", "b", "late"]
    world.render()
    assert order[4:] == ["draw"]


@pytest.mark.parametrize("dt", [-1, float("nan"), float("inf")])
def test_a_bad_step_is_refused(dt):
    with pytest.raises(ValueError, match="dt must be"):
        World().step(dt)


def test_a_world_steps_on_after_a_system_raised():
    divisors = [1, 0]
    world = World([Calls(lambda _: 1 / divisors.pop())])
    with pytest.raises(ZeroDivisionError):
        world.step()
    world.step()
    assert not divisors


def test_notice_of_components_added_replaced_and_removed():
    world, seen = World(), []
    world.on_add(Tag, lambda entity, tag: seen.append(f"+{tag.label}"))
    world.on_remove(Tag, lambda entity, tag: seen.append(f"-{tag.label}"))
    entity = world.spawn(Tag("a"))
    world.add(entity, Tag("b"))
    world.remove(entity, Tag)
    world.despawn(*world.spawn_many(1, Tag("c")))
    assert seen == ["+a", "-a", "+b", "-b", "+c", "-c"]


def test_resources_are_made_on_demand_and_belong_to_one_world():
    first, second = World(), World()
    first.resource(Tag).label = "mine"
    assert (first.resource(Tag).label, second.resource(Tag).label) == ("mine", "")
    with pytest.raises(MissingError, match="add_resource"):
        first.resource(Timer)


def test_a_world_that_nobody_holds_is_collected():
    world = World([TimerSystem()])
    world.spawn(Timer(1))
    world.step()
    gone = weakref.ref(world)
    world = World()
    gc.collect()
    assert gone() is None


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda world: World(TimerSystem()), "a list of systems"),
        (lambda world: World(assets="art"), r"write assets=Assets\('art'\)"),
        (lambda world: world.query(Transform()), "leave out the parentheses"),
        (lambda world: world.query([Transform]), "unpack it"),
        (lambda world: world.get(1, Transform()), "leave out the parentheses"),
        (lambda world: world.get(Transform, 1), "expected an entity"),
        (lambda world: world.events(TimerFired(1)), "leave out the parentheses"),
        (lambda world: world.emit(TimerFired), "got its class"),
        (lambda world: world.spawn_many(Transform(), 3), "a count first"),
        (lambda world: world.render(float("nan")), "from 0 to 1"),
        (lambda world: world.add_system(Calls(print, "late")), "must be a Phase"),
        (lambda world: World(seed=None), "seed must be a whole number"),
        (lambda world: TimerSystem().process(1), "has no world yet"),
    ],
)
def test_an_ordinary_mistake_is_told_the_way_out(mistake, advice):
    world = World()
    world.spawn(Transform())
    with pytest.raises((TypeError, ValueError, AttributeError), match=advice):
        mistake(world)


def test_a_replacement_whose_entity_a_handler_despawned_is_not_announced():
    world, added = World(), []
    entity = world.spawn(Tag("old"))
    world.on_remove(Tag, lambda entity, tag: world.despawn(entity))
    world.on_add(Tag, lambda entity, tag: added.append(tag))
    world.add(entity, Tag("new"))
    assert (added, len(world)) == ([], 0)


def test_a_system_that_is_removed_during_a_step_does_not_take_its_turn():
    world = World([Calls(lambda world: world.remove_system(TimerSystem), Phase.INPUT), TimerSystem()])
    world.spawn(Timer(0.5))
    world.step(1)
    assert world.events(TimerFired) == []


def test_each_event_is_seen_once_though_systems_come_and_go():
    class Idle(System):
        phase, priority = Phase.INPUT, 1

        def process(self, dt):
            pass

    early, late = [], []
    world = World([TimerSystem()])
    for seen, phase in ((early, Phase.INPUT), (late, Phase.UPDATE)):
        world.add_system(Calls(lambda world, seen=seen: seen.append(len(world.events(TimerFired))), phase))
    world.spawn(Timer(1))
    world.step(1)
    for change in [lambda: world.add_system(Idle()), lambda: world.remove_system(Idle)]:
        change()
        change()
        world.step(1)
    assert (early, late) == ([0, 1, 1], [1, 1, 1])


def test_numpy_numbers_serve_as_arguments(tmp_path):
    plain, other = World(seed=3), World(dimensions=np.int64(2), seed=np.int64(3))
    for world, count, dt in ((plain, 2, 0.5), (other, np.int64(2), np.float32(0.5))):
        world.spawn_many(count, Transform())
        world.step(dt)
        world.save(tmp_path / "slot.save")
    assert other.state_hash() == plain.state_hash()
