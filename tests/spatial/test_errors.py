"""A number that is not finite is reported where it is, not where it would spread to."""

import math

import pytest

from ecs_engine import EntityError, World
from ecs_engine.components import Attached, Camera, KeepOnTop, Parent, Spin, Transform, WalkCycle
from ecs_engine.systems import standard_systems

FIELDS = ("x", "y", "z", "rotation", "scale_x", "scale_y")
FOLLOWERS = {
    "camera": lambda target: Camera(follow=target),
    "attachment": lambda target: Attached(target, "hand"),
    "keep on top": KeepOnTop,
}


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("follower", FOLLOWERS)
@pytest.mark.parametrize("nested", [False, True])
def test_a_follower_names_the_field_of_its_target_or_of_an_ancestor(field, follower, nested):
    world = World(standard_systems())
    faulty = world.spawn(Transform(**{field: math.nan}))
    target = world.spawn(Transform(), Parent(faulty)) if nested else faulty
    world.spawn(Transform(), FOLLOWERS[follower](target))
    with pytest.raises(EntityError, match=f"entity 1 has Transform.{field} = nan"):
        world.step()


@pytest.mark.parametrize(
    ("field", "component"), [("scale_x", WalkCycle()), ("rotation", Camera()), ("rotation", Spin(follow=1))]
)
def test_a_field_is_named_before_it_spoils_another(field, component):
    world = World(standard_systems())
    world.spawn(Transform(**{field: math.inf}), component)
    with pytest.raises(EntityError, match=f"entity 1 has Transform.{field} = inf"):
        world.step()
