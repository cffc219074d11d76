"""Hidden takes an entity and all below it out of the picture, and nothing else."""

import numpy as np
import pytest

from ecs_engine import Screen
from ecs_engine.components import (
    Bar,
    Block,
    Camera,
    Hidden,
    Parent,
    ScreenAnchor,
    Shadow,
    Sprite,
    Text,
    Transform,
)
from ecs_engine.spatial.visibility import is_hidden
from tests.drawing import covered, solid

LOOKS = {
    "sprite": (2, lambda: [Sprite("a")]),
    "text": (2, lambda: [Text("H")]),
    "bar": (2, lambda: [Bar(8, 4)]),
    "hud": (2, lambda: [Sprite("a"), ScreenAnchor()]),
    "block": (3, lambda: [Block("a", 8, 8, 8)]),
    "shadow": (3, lambda: [Shadow(6)]),
}


@pytest.mark.parametrize(("dimensions", "look"), LOOKS.values(), ids=LOOKS)
def test_a_hidden_ancestor_hides_every_kind_of_thing(stage, dimensions, look):
    s = stage(dimensions=dimensions)
    world = s.world
    s.sheet("a", solid(4, 4))
    world.resource(Screen).background = (0, 0, 90)
    world.spawn(Transform(), Camera(pitch=40 if dimensions == 3 else 0))
    empty, root = s.draw(), world.spawn(Transform())
    middle = world.spawn(Transform(), Parent(root))
    leaf = world.spawn(Transform(), Parent(middle), *look())
    shown = s.draw()
    assert not np.array_equal(shown, empty)
    for change, expected in (
        (lambda: world.add(root, Hidden()), empty),
        (lambda: world.add(leaf, Hidden()), empty),
        (lambda: world.remove(root, Hidden), empty),
        (lambda: world.remove(leaf, Hidden), shown),
        (lambda: world.add(middle, Parent(world.spawn(Transform(), Hidden()))), empty),
        (lambda: world.remove(middle, Parent), shown),
    ):
        change()
        assert np.array_equal(s.draw(), expected)
        assert is_hidden(world, leaf) == (expected is empty)


def test_what_moved_while_hidden_shows_where_it_is_now(stage):
    s = stage()
    ghost = s.world.spawn(Transform(10, 10), Sprite(s.sheet("a", solid(2, 2))), Hidden())
    assert covered(s.draw()) is None
    s.world.get(ghost, Transform).x = 30
    s.draw()
    s.world.remove(ghost, Hidden)
    assert covered(s.draw()) == (29, 9, 31, 11)


def test_a_new_entity_in_a_hidden_ones_row_shows(stage):
    s = stage()
    ghost = s.world.spawn(Transform(10, 10), Sprite(s.sheet("a", solid(2, 2))), Hidden())
    s.draw()
    s.world.despawn(ghost)
    s.world.spawn(Transform(10, 10), Sprite("a"))
    assert covered(s.draw()) == (9, 9, 11, 11)
