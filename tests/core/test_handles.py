"""Reading and writing fields through a component object."""

import sys

import numpy as np
import pytest

from ecs_engine import EntityError, World, component


class Plain:
    pass


class Slotted:
    __slots__ = ("note",)


@pytest.fixture(params=[object, Plain, Slotted])
def Crate(request):
    @component
    class Crate(request.param):
        weight: float = 1.0
        nails: int = 2
        open: bool = False
        label: str = "tea"

    return Crate


def values(crate):
    return crate.weight, crate.nails, crate.open, crate.label


def test_fields_are_read_and_written_before_during_and_after_a_life_in_a_world(Crate):
    world, crate = World(), Crate()
    crate.weight += 1
    entity = world.spawn(crate)
    world.spawn_many(100, Crate())
    crate.nails, crate.open, crate.label = np.int32(5), True, "rum"
    with world.columns(Crate) as (crates,):
        assert (crates.weight[0], crates.nails[0], crates.open[0]) == (2, 5, True)
        crates.weight[0] = 3
    world.despawn(entity)
    world.spawn(Crate(9))
    crate.nails += 1
    assert repr(values(crate)) == "(3.0, 6, True, 'rum')"


@pytest.mark.parametrize("field, value", [("weight", "heavy"), ("nails", 1.5), ("nails", 2**70)])
def test_a_value_that_does_not_fit_names_the_entity_and_changes_nothing(Crate, field, value):
    world, crate = World(), Crate()
    world.spawn(crate)
    with pytest.raises(EntityError, match=rf"entity 1: Crate\.{field} cannot be"):
        setattr(crate, field, value)
    assert values(crate) == values(Crate())


def test_an_instance_that_skipped_its_constructor_takes_its_defaults_when_assigned_to(Crate):
    crate = Crate.__new__(Crate)
    assert not hasattr(crate, "weight")
    crate.nails = 7
    assert values(crate) == (1, 7, False, "tea")


def test_a_field_cannot_be_deleted(Crate):
    with pytest.raises(AttributeError):
        del Crate().weight


def test_an_interrupt_during_an_assignment_is_not_swallowed(Crate):
    interrupts = [KeyboardInterrupt]

    class Slow:
        def __float__(self):
            if interrupts:
                raise interrupts.pop()
            return 5.0

    world, crate = World(), Crate()
    world.spawn(crate)
    with pytest.raises(KeyboardInterrupt):
        crate.weight = Slow()


def test_access_leaves_every_reference_count_as_it_was(Crate):
    world, crate, label = World(), Crate(), object()
    world.spawn_many(300, Crate())
    world.spawn(crate)
    crate.label = label
    held = [crate, label, Crate]
    before = [sys.getrefcount(value) for value in held]
    for _ in range(100):
        crate.weight += crate.nails
        crate.label = crate.label
    assert [sys.getrefcount(value) for value in held] == before


def test_subclasses_with_and_without_the_decorator_keep_their_fields(Crate):
    class Marked(Crate):
        pass

    @component
    class Chest(Crate):
        gold: int = 0

    world = World()
    world.spawn(Marked(4), Chest(5, gold=6))
    [(_, (marked, chest))] = world.query(Marked, Chest)
    assert (marked.weight, chest.weight, chest.gold) == (4, 5, 6)


def test_a_component_may_guard_its_own_assignments():
    @component
    class Gauge:
        level: float = 0.0

        def __setattr__(self, name, value):
            object.__setattr__(self, name, min(value, 1) if name == "level" else value)

    gauge = Gauge()
    World().spawn(gauge)
    gauge.level = 7
    assert gauge.level == 1
