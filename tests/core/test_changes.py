"""The record of changes, through `changed`, `watch` and `select`."""

from dataclasses import dataclass

import esper
import numpy as np
import pytest

from ecs_engine import Phase, System, World, component
from ecs_engine.components import Parent, Transform, Velocity


class Observer(System):
    def __init__(self, kind=Transform, phase=Phase.UPDATE):
        self.kind, self.phase = kind, phase

    def process(self, dt):
        self.seen = self.world.changed(self.kind).tolist()


def observed(kind=Transform):
    observer = Observer(kind)
    world = World([observer])

    def step():
        world.step()
        return observer.seen

    return world, step


def test_added_and_written_components_are_listed_once_in_spawn_order():
    world, step = observed()
    first, second, third = world.spawn_many(3, Transform())
    assert (step(), step()) == ([first, second, third], [])
    world.despawn(first)
    newcomer = world.spawn(Transform())
    world.get(third, Transform).x = world.get(third, Transform).y = 1
    world.add(second, Velocity())
    assert (step(), step()) == ([third, newcomer], [])


@pytest.mark.parametrize("gaps", [False, True])
def test_a_writable_block_counts_and_a_read_only_one_does_not(gaps):
    world, step = observed()
    made = [world.spawn(Transform(), *[Velocity(1)][: not gaps or i % 2]) for i in range(200)]
    step()
    with world.columns(Transform, Velocity, read=Transform) as (t, v):
        v.x += t.x
        with pytest.raises(ValueError, match="read-only"):
            t.x += 1
    assert step() == []
    with world.columns(Transform, Velocity, read=Velocity) as (t, v):
        t.x += v.x
    assert step() == (made[1::2] if gaps else made)


def test_each_system_has_its_own_view_and_sees_what_it_wrote_itself():
    class Writer(Observer):
        def process(self, dt):
            super().process(dt)
            if self.world.steps == 1:
                self.world.get(1, Transform).x = 5

    early, writer, late = Observer(phase=Phase.INPUT), Writer(), Observer(phase=Phase.LATE)
    world = World([early, writer, late])
    world.spawn(Transform())
    seen = []
    for _ in range(4):
        world.step()
        seen.append([len(system.seen) for system in (early, writer, late)])
    assert seen == [[1, 1, 1], [0, 0, 1], [1, 1, 0], [0, 0, 0]]


def test_raw_esper_calls_and_a_restore_count():
    world, step = observed()
    entity = esper.create_entity(Transform())
    snapshot = world.snapshot()
    assert (step(), step()) == ([entity], [])
    world.restore(snapshot)
    assert step() == [entity]


def test_a_class_whose_writes_cannot_be_seen_is_always_listed_and_a_tag_is_not():
    @dataclass
    class Purse:
        coins: int = 0

    class Tag:
        pass

    for kind, later in ((Purse, [1]), (Tag, [])):
        world, step = observed(kind)
        world.spawn(kind())
        assert (step(), step()) == ([1], later)


def test_changed_is_refused_outside_a_system():
    with pytest.raises(RuntimeError, match="watch"):
        World().changed(Transform)


def test_read_must_name_a_type_of_the_block():
    with pytest.raises(ValueError, match="Velocity"):
        World().columns(Transform, read=Velocity)


def test_a_watch_lists_removals_and_only_the_presence_of_some_types():
    world = World()
    first, second, third = world.spawn_many(3, Transform(), Velocity())
    watch = world.watch(Transform, presence=Velocity)
    assert watch.poll().tolist() == [0, 1, 2]
    world.get(first, Velocity).x = 1
    assert watch.poll().tolist() == []
    world.remove(second, Velocity)
    world.despawn(third)
    assert watch.poll().tolist() == [1, 2]
    watch.reset()
    assert watch.poll().tolist() == [0, 1, 2]


@pytest.mark.parametrize("gaps", [False, True])
def test_a_watch_polled_inside_a_block_sees_each_write_so_far(gaps):
    world = World()
    for i in range(300):
        world.spawn(Transform(), *[Velocity()][: not gaps or i % 2])
    watch, table, rows = world.watch(Transform), world.table(Transform), world.select(Velocity).rows
    with world.columns(Transform, Velocity) as (t, _):
        t.x[3] = 7
        assert rows[3] in watch.poll() and table["x"][rows[3]] == 7
        t.x[100] = 8
        assert watch.poll().tolist() == [rows[100]]
    assert watch.poll().tolist() == []


def test_a_selection_stays_the_same_object_until_its_members_change():
    world = World()
    world.spawn_many(3, Transform(), Velocity())
    moving = world.select(Transform, Velocity)
    world.despawn(world.spawn(Transform()))
    assert world.select(Transform, Velocity) is moving
    world.spawn(Transform(), Velocity())
    assert (len(moving), len(world.select(Transform, Velocity))) == (3, 4)


def test_a_child_goes_with_its_present_parent_however_that_was_set():
    world = World()
    old, new, *children = world.spawn_many(4, Transform())
    for child in children:
        world.add(child, Parent(old))
    world.despawn(world.spawn())
    world.get(children[0], Parent).entity = new
    with world.columns(Parent) as (parents,):
        parents.entity[1] = new
    world.despawn(old)
    assert len(world) == 3
    world.despawn(new)
    assert len(world) == 0


@pytest.mark.parametrize("seed", range(5))
def test_no_write_is_missed_and_none_is_made_up(seed):
    @component
    class Heat:
        degrees: float = 0

    world, step = observed(Heat)
    random = np.random.default_rng(seed)
    for _ in range(40):
        expected = set(world.spawn_many(int(random.integers(40)), Heat()))
        living = world.entities(Heat)
        for entity in random.choice(living, min(3, len(living))).tolist():
            world.get(entity, Heat).degrees += 1
            expected.add(entity)
        written = living[random.random(len(living)) < 0.05]
        world.table(Heat).write(world.rows_of(written))["degrees"][world.rows_of(written)] = 9
        gone = living[random.random(len(living)) < 0.1]
        world.despawn_many(gone)
        assert step() == sorted((expected | set(written.tolist())) - set(gone.tolist()))
        assert world.entities(Heat).tolist() == sorted(set(living.tolist()) - set(gone.tolist()))
