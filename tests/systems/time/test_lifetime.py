import math

import pytest

from ecs_engine.components.lifetime import Lifetime
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.errors import EntityError
from ecs_engine.systems.time.lifetime import LifetimeSystem
from ecs_engine.testing import Sandbox


@pytest.mark.parametrize(
    ("seconds", "rate", "steps"), [(0.1, 60, 6), (1, 144, 144), (0, 60, 1), (0.11, 10, 2)]
)
def test_entity_goes_on_the_step_that_uses_up_its_time(seconds, rate, steps):
    with Sandbox([LifetimeSystem()], dt=1 / rate) as world:
        entity = world.spawn(Lifetime(seconds))
        assert world.run_until(lambda: not world.alive(entity)) == steps


def test_only_those_whose_time_is_up_go():
    with Sandbox([LifetimeSystem()]) as world:
        entities = world.spawn_many(4, Lifetime([1, 3, 2, math.inf]))
        world.run(seconds=2)
        assert [world.alive(entity) for entity in entities] == [False, True, False, True]
        assert world.get(entities[1], Lifetime).seconds == pytest.approx(1)


def test_parent_and_child_may_expire_together():
    with Sandbox([LifetimeSystem()]) as world:
        parent = world.spawn(Transform(), Lifetime(0))
        world.spawn(Transform(), Parent(parent), Lifetime(0))
        world.run(1)
        assert len(world) == 0


def test_nan_names_the_entity():
    with Sandbox([LifetimeSystem()]) as world:
        world.spawn(Lifetime(math.nan))
        with pytest.raises(EntityError, match=r"entity 1 has Lifetime\.seconds = nan"):
            world.run(1)
