from dataclasses import dataclass, field

import pytest

from ecs_engine.components.body import Body
from ecs_engine.components.placement import Transform
from ecs_engine.components.shapes import AABB, Capsule, Polygon, Sphere


@dataclass
class Bag:
    items: list = field(default_factory=list)


def places(world, entities):
    return [(world.get(entity, Transform).x, world.get(entity, Transform).y) for entity in entities]


def test_cells_count_from_the_lower_left_and_come_back_in_reading_order(ecs_sandbox):
    world = ecs_sandbox()
    level = world.add_level(
        """
        ..#

        # #
        """,
        tile=10,
    )
    assert places(world, level["#"]) == [(25, 25), (5, 5), (25, 5)]
    assert (len(world), world.get(level["#"][0], AABB)) == (3, AABB(10, 10))


def test_platforms_ladders_and_slopes(ecs_sandbox):
    world = ecs_sandbox()
    level = world.add_level(r"/\-H", tile=8)
    assert world.get(level["-"][0], AABB) == AABB(8, 2, offset=(0, 3), one_way=True)
    assert world.get(level["H"][0], AABB).ladder
    assert set(world.get(level["/"][0], Polygon).points) == {(-4, -4), (4, -4), (4, 4)}
    assert set(world.get(level["\\"][0], Polygon).points) == {(-4, -4), (4, -4), (-4, 4)}


@pytest.mark.parametrize(
    ("components", "place"),
    [
        ([], (8, 24)),
        ([Sphere(2, sensor=True)], (8, 24)),
        ([Transform(x=1, y=-2)], (9, 22)),
        ([Body(), AABB(12, 24)], (8, 28)),
        ([Body(), AABB(12, 24, offset=(0, 12))], (8, 16)),
        ([Body(), Sphere(3)], (8, 19)),
        ([Body(), Capsule(3, 10)], (8, 24)),
    ],
)
def test_a_body_stands_on_its_cells_floor_and_the_rest_is_centred(ecs_sandbox, components, place):
    world = ecs_sandbox()
    assert places(world, world.add_level("P\n#", {"P": components})["P"]) == [place]


def test_each_entity_gets_its_own_copy_of_the_legend(ecs_sandbox):
    world, legend = ecs_sandbox(), {"#": [Bag(), Transform()]}
    first, second = world.add_level("##", legend)["#"]
    world.get(first, Bag).items.append("key")
    assert world.get(second, Bag) == Bag()
    assert legend == {"#": [Bag(), Transform()]}


def test_an_unknown_character_is_located_before_anything_is_spawned(ecs_sandbox):
    world = ecs_sandbox()
    with pytest.raises(ValueError, match="line 2, column 3 of the level is 'x'"):
        world.add_level("###\n..x")
    assert len(world) == 0


def test_a_3d_world_is_refused(ecs_sandbox):
    with pytest.raises(ValueError, match="2 dimensions"):
        ecs_sandbox(dimensions=3).add_level("#")
