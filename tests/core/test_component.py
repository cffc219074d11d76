import copy
import dataclasses
import inspect
import pickle
from enum import IntEnum

import numpy as np
import pygame
import pytest

from ecs_engine import EntityError, World, component
from ecs_engine.components import Pivot, Sprite, Transform


class Mood(IntEnum):
    CALM = 0
    CROSS = 1


@component
class Goblin:
    speed: float
    lives: int = 3
    awake: bool = False
    mood: Mood = Mood.CALM
    name: str = "Grub"
    loot: list = dataclasses.field(default_factory=list)


@pytest.fixture(params=["loose", "spawned"])
def goblin(request):
    made = Goblin(1.5, mood=Mood.CROSS, loot=["key"])
    if request.param == "spawned":
        World().spawn(made)
    return made


def test_it_reads_like_a_dataclass(goblin):
    assert (
        repr(goblin)
        == "Goblin(speed=1.5, lives=3, awake=False, mood=<Mood.CROSS: 1>, name='Grub', loot=['key'])"
    )
    assert goblin == Goblin(1.5, 3, False, Mood.CROSS, "Grub", ["key"]) != Goblin(2)
    assert [type(value) for value in dataclasses.astuple(goblin)] == [float, int, bool, Mood, str, list]
    assert dataclasses.replace(goblin, lives=1).lives == 1
    assert list(inspect.signature(Goblin).parameters) == ["speed", "lives", "awake", "mood", "name", "loot"]


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda c: pickle.loads(pickle.dumps(c))])
def test_a_copy_is_equal_and_independent(goblin, duplicate):
    other = duplicate(goblin)
    assert other == goblin
    other.speed = 9
    other.loot.append("coin")
    assert (goblin.speed, goblin.loot) == (1.5, ["key"])


def test_a_misspelt_field_is_an_error(goblin):
    with pytest.raises(AttributeError):
        goblin.sped = 2


def test_the_object_that_was_spawned_is_the_one_in_the_world():
    world, place = World(), Transform(1, 2)
    entity = world.spawn(place)
    world.spawn_many(5000, Transform())
    place.x = 7
    assert world.get(entity, Transform) is place
    with world.columns(Transform) as (t,):
        assert t.x[0] == 7


def test_a_handle_keeps_its_last_values_and_never_aliases():
    world, old = World(), Transform(1, 2)
    world.despawn(world.spawn(old))
    new = world.spawn(Transform(5, 6))
    assert (old.x, old.y) == (1, 2)
    old.x = 99
    assert world.get(new, Transform).x == 5


def test_one_component_given_to_two_entities_is_copied():
    world, place = World(), Transform(1)
    first, second = world.spawn(place), world.spawn(place)
    world.get(second, Transform).x = 2
    assert world.get(first, Transform).x == 1


def test_numpy_numbers_are_welcome():
    world = World()
    goblin = world.get(world.spawn(Goblin(np.float32(2), np.int16(4), np.True_)), Goblin)
    assert (goblin.speed, goblin.lives, goblin.awake) == (2, 4, True)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (Goblin("fast"), "Goblin.speed cannot be 'fast': it must be a number"),
        (Goblin(1, lives=1.5), "Goblin.lives cannot be 1.5: it must be a whole number"),
        (Sprite("a.png", tint=(300, 0, 0)), "Sprite.tint"),
        (Sprite("a.png", pivot="middle"), "Sprite.pivot"),
        (Transform, r"write Transform\(\)"),
        ([Transform()], "unpack it"),
        (Transform(), "two of Transform"),
    ],
)
def test_a_bad_spawn_names_the_entity_and_leaves_nothing(bad, message):
    world = World()
    with pytest.raises(EntityError, match=f"entity 1.*{message}"):
        world.spawn(Transform(), bad)
    assert len(world) == 0 and not list(world.query(Transform))


def test_a_bad_assignment_names_the_entity_and_keeps_the_value():
    world = World()
    place = world.get(world.spawn(Transform(3)), Transform)
    with pytest.raises(EntityError, match=r"entity 1: Transform\.x cannot be None"):
        place.x = None
    assert place.x == 3


@pytest.mark.parametrize("pivot", [None, Pivot.TOP_RIGHT, (16.1, 3.0)])
def test_converted_fields_read_back(pivot):
    world, sprite = World(), Sprite("a.png", pivot=pivot, tint=(1, 2, 3))
    assert world.get(world.spawn(copy.copy(sprite)), Sprite) == sprite


def test_it_inherits_from_two_components_and_from_a_class_with_slots():
    @dataclasses.dataclass(slots=True)
    class Weight:
        kilos: float = 1

    @component
    class Crate(Weight):
        count: int = 2

    @component
    class PlacedGoblin(Transform, Goblin):
        rank: int = 4

    world = World()
    world.spawn(Crate(5), PlacedGoblin(3, y=7))
    with world.columns(Crate, PlacedGoblin) as (crate, placed):
        assert [crate.kilos, crate.count, placed.speed, placed.y, placed.rank] == [5, 2, 3, 7, 4]


def test_it_keeps_a_written_constructor_and_takes_init_vars():
    @component
    class Circle:
        radius: float
        rings: list = dataclasses.field(default_factory=list)

        def __init__(self, diameter):
            self.radius = diameter / 2

    @component
    class Square:
        side: dataclasses.InitVar[float]
        area: float = dataclasses.field(init=False)

        def __post_init__(self, side):
            self.area = side * side

    world = World()
    entity = world.spawn(Circle(6), Square(3))
    assert dataclasses.astuple(world.get(entity, Circle)) == (3, [])
    assert world.get(entity, Square).area == 9


def test_it_goes_on_top_of_dataclass_unless_that_is_frozen():
    @component
    @dataclasses.dataclass
    class Sack:
        kilos: float = 1
        items: list = dataclasses.field(default_factory=list)

    assert dataclasses.astuple(Sack(2)) == (2, [])
    with pytest.raises(TypeError, match="Ice is frozen"):
        component(dataclasses.make_dataclass("Ice", [("kilos", float)], frozen=True))


def test_a_subclass_with_new_fields_must_be_a_component_too():
    @dataclasses.dataclass
    class Wide(Transform):
        width: float = 1

    with pytest.raises(TypeError, match=r"Wide extends a @component and sets the field 'width'"):
        World().spawn(Wide())


def test_spawn_many_shares_no_array_vector_or_inner_list():
    world = World()
    entities = world.spawn_many(2, Goblin(1, loot=[[], np.zeros(2), pygame.Vector2(), {"keys": []}]))
    first, second = (world.get(entity, Goblin).loot for entity in entities)
    assert not any(
        a is b for a, b in zip([*first, first[3]["keys"]], [*second, second[3]["keys"]], strict=True)
    )


def test_spawn_many_takes_and_refuses_what_spawn_does():
    world = World()
    entities = world.spawn_many(2, Sprite("a", flip_x=[0, 1]))
    assert [world.get(entity, Sprite).flip_x for entity in entities] == [False, True]
    with pytest.raises(EntityError, match="must fit in 32 bits"):
        world.spawn_many(2, Sprite("a", layer=2**40))


def test_repr_equality_and_hashing_follow_the_rules_of_a_dataclass():
    @component
    class Bag:
        size: float = 1
        secret: int = dataclasses.field(default=0, repr=False, compare=False)
        inside: object = None

    @component
    class Own:
        size: float = 1

        def __repr__(self):
            return "mine"

        def __hash__(self):
            return 7

    bag = Bag(2, secret=5)
    assert bag == Bag(2) and bag != Bag(3) and Bag(1) != Own(1)
    with pytest.raises(AssertionError, match=r"Differing attributes:\s+\['size'\]"):
        assert bag == Bag(3)
    with pytest.raises(TypeError, match="unhashable"):
        hash(bag)
    bag.inside = bag
    assert repr(bag).endswith(".Bag(size=2, inside=...)")
    assert (repr(Own()), hash(Own()), Own() == Own()) == ("mine", 7, True)
