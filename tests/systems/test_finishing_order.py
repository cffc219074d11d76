"""What finishes in one step is removed in turn. A game's replays depend on what its handlers see."""

from ecs_engine import World
from ecs_engine.components import Transform, Tween
from ecs_engine.systems import TweenSystem


def test_finished_tweens_go_in_spawn_order_and_each_handler_sees_the_rest():
    world, seen = World([TweenSystem()]), []
    first = world.spawn(Transform(), Tween("Transform.x", 1, 0))
    bare = world.spawn(Tween("Transform.y", 1, 0, target=first))
    last = world.spawn(Transform(), Tween("Transform.x", 1, 0))
    world.on_remove(Tween, lambda entity, _: seen.append((entity, len(world.entities(Tween)))))
    world.step()
    assert seen == [(first, 2), (bare, 1), (last, 0)]
