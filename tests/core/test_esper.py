"""Raw esper beside `World`."""

from dataclasses import dataclass

import esper
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from ecs_engine import EntityError, World
from ecs_engine.components import Timer, Transform, Velocity
from ecs_engine.core import esper_context
from ecs_engine.events import TimerFired
from ecs_engine.systems import MotionSystem, TimerSystem


@dataclass
class Plain:
    x: float


def test_the_private_names_that_the_engine_relies_on():
    world = World()
    record = esper._context_map[esper.current_world]
    names = "_entity_count _components _entities _dead_entities _get_component_cache _get_components_cache"
    names += " _processors _processors_dict _cache_dirty process_times event_registry"
    assert all(getattr(esper, name) is kept for name, kept in zip(names.split(), record, strict=True))
    assert names.split()[esper_context._DIRTY] == "_cache_dirty"
    assert (esper.create_entity(), world.spawn(), esper.create_entity()) == (1, 2, 3)


def test_plain_processors_run_in_their_own_world():
    class Push(esper.Processor):
        def process(self, dt):
            for _, place in esper.get_component(Transform):
                place.x += dt

    first, second = World([Push()]), World()
    esper.add_processor(Push())
    for world in (first, second):
        world.spawn(Transform())
    for _ in range(2):
        first.step(1)
        second.step(10)
    assert (first.get(1, Transform).x, second.get(1, Transform).x) == (2, 20)


def test_esper_process_is_a_step():
    world = World([TimerSystem()])
    entity = esper.create_entity(Timer(0.5))
    esper.process(0.5)
    assert world.events(TimerFired) == [TimerFired(entity)]


def test_a_deferred_delete_of_a_despawned_entity_breaks_nothing():
    world = World()
    entity = world.spawn(Transform())
    world.despawn(entity)
    esper.delete_entity(entity)
    world.step()
    world.step()
    assert len(world) == 0


def test_a_raw_change_is_noticed_after_switching_worlds():
    first = World()
    esper.create_entity(Transform(x=4))
    second = World()
    assert [place.x for _, (place,) in first.query(Transform)] == [4]
    assert len(second) == 0


def test_clear_database_empties_the_world():
    world = World()
    old = world.get(world.spawn(Transform(x=1)), Transform)
    esper.clear_database()
    entity = world.spawn(Transform(x=2))
    assert (len(world), old.x, world.get(entity, Transform).x) == (1, 1, 2)


KINDS = st.sampled_from([Transform, Velocity, Plain])
VALUES = st.integers(0, 99)
PICKS = st.integers(0, 999)


class AgainstAModel(RuleBasedStateMachine):
    """The model is a dict of entity to {type: x}."""

    def __init__(self):
        super().__init__()
        self.world, self.model, self.kept = World(), {}, None

    def pick(self, number):
        return list(self.model)[number % len(self.model)]

    @rule(values=st.dictionaries(KINDS, VALUES), raw=st.booleans())
    def spawn(self, values, raw):
        spawn = esper.create_entity if raw else self.world.spawn
        self.model[spawn(*(kind(x) for kind, x in values.items()))] = values

    @rule(count=st.integers(0, 20), kind=KINDS)
    def spawn_many(self, count, kind):
        self.model |= {entity: {kind: 7} for entity in self.world.spawn_many(count, kind(7))}

    @precondition(lambda self: self.model)
    @rule(number=PICKS, how=st.sampled_from(["world", "immediate", "deferred"]))
    def despawn(self, number, how):
        del self.model[entity := self.pick(number)]
        if how == "world":
            self.world.despawn(entity)
        else:
            esper.delete_entity(entity, immediate=how == "immediate")

    @precondition(lambda self: self.model)
    @rule(number=PICKS, kind=KINDS, x=VALUES, raw=st.booleans())
    def add(self, number, kind, x, raw):
        (esper.add_component if raw else self.world.add)(self.pick(number), kind(x))
        self.model[self.pick(number)][kind] = x

    @precondition(lambda self: self.model)
    @rule(number=PICKS, kind=KINDS, raw=st.booleans())
    def remove(self, number, kind, raw):
        if kind in self.model[entity := self.pick(number)]:
            removed = (esper.remove_component if raw else self.world.remove)(entity, kind)
            assert removed.x == self.model[entity].pop(kind)

    @rule()
    def move_in_bulk(self):
        with self.world.columns(Transform, Velocity) as (t, v):
            t.x += v.x
        for values in self.model.values():
            if {Transform, Velocity} <= values.keys():
                values[Transform] += values[Velocity]

    @rule()
    def step_beside_another_world(self):
        World().spawn(Transform())
        self.world.step()
        self.world.activate()

    @rule(restore=st.booleans())
    def snapshot_or_restore(self, restore):
        if restore and self.kept:
            snapshot, self.model = self.kept
            self.world.restore(snapshot)
        self.kept = self.world.snapshot(), {entity: dict(values) for entity, values in self.model.items()}

    @rule(kind=KINDS)
    def ask_esper_first(self, kind):
        expected = [(entity, values[kind]) for entity, values in self.model.items() if kind in values]
        assert [(e, c.x) for e, c in esper.get_component(kind) if esper.entity_exists(e)] == expected

    @rule()
    def check(self):
        """A rule, so that several raw changes can pile up unseen."""
        assert len(self.world) == len(self.model)
        for kinds in [(Transform,), (Plain,), (Velocity, Transform), (Plain, Velocity)]:
            matching = [entity for entity, values in self.model.items() if {*kinds} <= values.keys()]
            expected = [(entity, [self.model[entity][kind] for kind in kinds]) for entity in matching]
            assert [(e, [c.x for c in found]) for e, found in self.world.query(*kinds)] == expected
            assert [(e, [c.x for c in found]) for e, found in esper.get_components(*kinds)] == expected

    @invariant()
    def ids_only_rise(self):
        assert list(self.model) == sorted(self.model)

    def teardown(self):
        self.check()


TestAgainstAModel = AgainstAModel.TestCase
TestAgainstAModel.settings = settings(stateful_step_count=30)


def test_a_world_is_switched_back_to_by_its_esper_name():
    first = World()
    name, entity = esper.current_world, first.spawn(Plain(1))
    second = World()
    esper.switch_world(name)
    assert esper.get_component(Plain) == [(entity, Plain(1))]
    made = esper.create_entity(Plain(2))
    second.activate()
    assert (first.get(made, Plain), len(second)) == (Plain(2), 0)
    esper.delete_world(name)
    assert name not in esper.list_worlds()


def test_a_world_steps_on_after_a_raw_process_raised():
    world = World([TimerSystem()])
    timer = world.spawn(Timer(-1))
    with pytest.raises(EntityError):
        esper.process(1)
    world.get(timer, Timer).interval = 1
    world.step(1)
    assert world.events(TimerFired) == [TimerFired(timer)]


def processor(action):
    class Mine(esper.Processor):
        def process(self, *arguments, **named):
            action(*arguments, **named)

    return Mine()


def test_a_deferred_delete_waits_for_the_next_step_as_in_esper():
    read = []
    kill = processor(lambda dt: esper.delete_entity(1) if not read else None)
    world = World([kill, processor(lambda dt: read.append(esper.try_component(1, Plain)))])
    world.spawn(Plain(7))
    world.step()
    world.step()
    assert read == [Plain(7), None]


def test_an_entity_both_deleted_and_despawned_in_a_step_breaks_no_raw_process():
    world = World(
        [processor(lambda dt: [(esper.delete_entity(e), world.despawn(e)) for e in world.entities(Plain)])]
    )
    world.spawn(Plain(1))
    esper.process(1)
    esper.process(1)
    assert (len(world), world.time) == (0, 2)


@pytest.mark.parametrize("first", [[], "menu", None])
def test_raw_process_passes_on_any_arguments_and_then_takes_no_time(first):
    world, got = World(), []
    esper.add_processor(processor(lambda *arguments, **named: got.append((arguments, named))))
    esper.process(first, 0.5, level=2)
    assert (got, world.time, world.steps) == ([((first, 0.5), {"level": 2})], 0, 1)


def test_a_raw_processor_runs_in_the_update_phase_under_raw_process():
    world = World([MotionSystem()])
    ship = world.spawn(Transform(), Velocity())
    esper.add_processor(processor(lambda dt: setattr(world.get(ship, Velocity), "x", 10)))
    esper.process(1)
    assert world.get(ship, Transform).x == 10


def test_a_processor_removed_raw_does_not_run_later_in_that_step():
    world, ran = World(), []
    later = processor(ran.append)
    esper.add_processor(later, priority=1)
    esper.add_processor(processor(lambda dt: esper.remove_processor(type(later))), priority=2)
    world.step()
    assert ran == []


def test_esper_lists_and_times_only_the_games_processors():
    World()
    esper.add_processor(mine := processor(lambda dt: None))
    esper.timed_process(0.1)
    assert (set(esper.process_times), len(esper._processors), esper._processors[0]) == ({"Mine"}, 1, mine)


def test_any_object_with_a_process_method_is_a_processor():
    class Counter:
        runs = 0

        def process(self):
            self.runs += 1

    World([counter := Counter()]).step()
    assert counter.runs == 1
