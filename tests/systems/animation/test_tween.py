import math
from dataclasses import dataclass

import numpy as np
import pytest

from ecs_engine.components.placement import Transform, Velocity
from ecs_engine.components.sprite import Sprite
from ecs_engine.components.tween import Ease, Tween
from ecs_engine.core.component import component
from ecs_engine.core.errors import EntityError
from ecs_engine.events.tween import TweenFinished
from ecs_engine.systems.animation.tween.easing import eased
from ecs_engine.systems.animation.tween.system import TweenSystem
from ecs_engine.testing import Sandbox


@component
class Purse:
    coins: int = 0


@dataclass
class Plain:
    warmth: float = 0


@pytest.fixture
def world():
    with Sandbox([TweenSystem()], dt=0.25) as world:
        yield world


def trace(world, entity, steps, kind=Transform, field="x"):
    values = []
    for _ in range(steps):
        world.run(1)
        values.append(getattr(world.get(entity, kind), field))
    return values


def test_moves_from_the_present_value_and_finishes_once(world):
    box = world.spawn(Transform(x=10), Tween("Transform.x", 50, 1))
    assert trace(world, box, 6) == [20, 30, 40, 50, 50, 50]
    assert world.recorded(TweenFinished) == [TweenFinished(box, "Transform.x", box)]
    assert world.recorded_steps(TweenFinished) == [4]
    assert world.try_get(box, Tween) is None


def test_several_run_at_once_and_leave_no_entities_behind(world):
    box = world.spawn(Transform(), Sprite("box.png"))
    world.spawn(Tween("Transform.x", 8, 1, target=box))
    world.spawn(Tween("Transform.y", 8, 0.5, target=box))
    world.spawn(Tween("Sprite.alpha", 0, 1, target=box))
    world.run(2)
    assert (world.get(box, Transform), world.get(box, Sprite).alpha) == (Transform(4, 8), 0.5)
    world.run(2)
    assert len(world) == 1


def test_delay_leaves_the_field_alone_and_starts_from_its_later_value(world):
    box = world.spawn(Transform(), Tween("Transform.x", 0, 1, delay=0.5))
    world.run(1)
    world.get(box, Transform).x = 8
    assert trace(world, box, 3) == [8, 6, 4]


@pytest.mark.parametrize("dt", [2.5, 0.5, 1 / 60, 2.5 / 7])
@pytest.mark.parametrize("order", [1, -1])
def test_chain_of_delays_gives_the_same_at_any_step_and_spawn_order(dt, order):
    with Sandbox([TweenSystem()], dt=dt) as world:
        box = world.spawn(Transform())
        for delay, to in [(0, 10), (1, 30), (2, 0)][::order]:
            world.spawn(Tween("Transform.x", to, 1, delay=delay, target=box))
        world.run(round(2.5 / dt))
        assert world.get(box, Transform).x == pytest.approx(15)


@pytest.mark.parametrize(
    ("settings", "expected", "finished"),
    [
        ({"times": 2}, [2, 4, 2, 4, 4], [4]),
        ({"yoyo": True}, [2, 4, 2, 0, 0], [4]),
        ({"yoyo": True, "times": 0}, [2, 4, 2, 0, 2], []),
        ({"start": 8}, [6, 4, 4, 4, 4], [2]),
    ],
)
def test_repeats(world, settings, expected, finished):
    box = world.spawn(Transform(), Tween("Transform.x", 4, 0.5, **settings))
    assert trace(world, box, 5) == expected
    assert world.recorded_steps(TweenFinished) == finished


def test_a_tenth_of_a_second_ends_exactly_on_the_sixth_step():
    with Sandbox([TweenSystem()]) as world:
        box = world.spawn(Transform(x=0.1), Tween("Transform.x", 0.3, 0.1, Ease.OUT_ELASTIC))
        assert world.run_until(TweenFinished) == 6
        assert world.get(box, Transform).x == 0.3


def test_no_duration_jumps(world):
    box = world.spawn(Transform(), Tween("Transform.x", 4, 0))
    assert trace(world, box, 1) == [4]


def test_later_tween_of_a_field_wins(world):
    box = world.spawn(Transform(), Tween("Transform.x", 100, 1))
    world.spawn(Tween("Transform.x", -4, 1, start=0, target=box))
    assert trace(world, box, 4) == [-1, -2, -3, -4]


def test_whole_numbers_colours_and_ordinary_classes(world):
    thing = world.spawn(Purse(), Plain(), Sprite("a.png", tint=(0, 200, 0)))
    world.spawn(Tween("Purse.coins", 7, 1, target=thing))
    world.spawn(Tween("Plain.warmth", 2, 1, target=thing))
    world.spawn(Tween("Sprite.tint", (100, 0, 0, 55), 1, target=thing))
    world.run(1)
    assert (world.get(thing, Purse).coins, world.get(thing, Plain).warmth) == (2, 0.5)
    assert world.get(thing, Sprite).tint == (25, 150, 0, 205)


def test_overshooting_colour_stays_in_range(world):
    thing = world.spawn(
        Sprite("a.png", tint=(0, 255, 0)), Tween("Sprite.tint", (255, 0, 0), 1, Ease.OUT_BACK)
    )
    assert trace(world, thing, 3, Sprite, "tint")[-1] == (255, 0, 0)


def test_many_with_their_own_ends(world):
    world.spawn_many(100, Transform(), Tween("Transform.x", np.arange(100) * 4, 1))
    world.run(1)
    with world.columns(Transform) as (transform,):
        assert transform.x.tolist() == list(range(100))


def test_retargeting_takes_effect(world):
    first, second = world.spawn_many(2, Transform())
    tween = world.spawn(Tween("Transform.x", 4, 1, target=first))
    world.run(1)
    world.get(tween, Tween).target = second
    world.run(1)
    assert [world.get(entity, Transform).x for entity in (first, second)] == [1, 2]


@pytest.mark.parametrize(
    "lose", [lambda world, box: world.despawn(box), lambda world, box: world.remove(box, Transform)]
)
def test_losing_the_target_ends_it_silently(world, lose):
    box = world.spawn(Transform())
    tween = world.spawn(Tween("Transform.x", 4, 0.5, target=box))
    world.run(1)
    lose(world, box)
    heir = world.spawn(Transform())
    world.run(2)
    assert (world.alive(tween), world.recorded(TweenFinished), world.get(heir, Transform).x) == (False, [], 0)


def test_handler_can_start_the_next_on_the_same_entity(world):
    box = world.spawn(Transform(), Tween("Transform.x", 4, 0.25))
    world.on(TweenFinished, lambda event: world.add(event.entity, Tween("Transform.x", 0, 1)))
    assert trace(world, box, 3) == [4, 3, 2]


@pytest.mark.parametrize(
    ("tween", "message"),
    [
        (Tween("Transfrom.x", 1, 1), "Did you mean 'Transform'"),
        (Tween("x", 1, 1), "Name a field like 'Transform.x'"),
        (Tween(f"{Velocity.__name__}.x", 1, 1), "entity 1 has: Transform, Sprite"),
        (Tween("Transform.rotaton", 1, 1), "Did you mean 'rotation'"),
        (Tween("Sprite.flip_x", 1, 1), "numbers and colours of Sprite are: frame, layer, tint, alpha"),
        (Tween("Sprite.tint", 1, 1), "Sprite.tint is a colour"),
        (Tween("Transform.x", 1, 1, start=(1, 2, 3)), "Transform.x is a number"),
        (Tween("Transform.x", 1, -1), "Tween.duration = -1"),
        (Tween("Transform.x", math.nan, 1), "finite number"),
    ],
)
def test_mistakes_are_named(world, tween, message):
    with pytest.raises(EntityError, match=message):
        world.spawn(Transform(), Sprite("a.png"), tween)
        world.run(1)


@pytest.mark.parametrize("ease", Ease)
def test_every_ease_runs_from_0_to_1_without_a_jump(ease):
    progress = eased(np.full(10_001, ease), np.linspace(0, 1, 10_001))
    assert (progress[0], progress[-1]) == (0, 1)
    assert np.abs(np.diff(progress)).max() < 0.02
    overshoots = ease.name.endswith(("BACK", "ELASTIC"))
    assert (progress.min() < -0.01 or progress.max() > 1.01) == overshoots


def test_known_values_of_eases():
    eases = np.array([Ease.IN_QUAD, Ease.OUT_QUAD, Ease.IN_OUT_CUBIC, Ease.OUT_BOUNCE, Ease.OUT_BOUNCE])
    values = eased(eases, np.array([0.5, 0.5, 0.25, 1 / 2.75, 1.5 / 2.75]))
    assert values == pytest.approx([0.25, 0.75, 0.0625, 1, 0.75])


def test_saved_midway_it_ends_the_same(world, tmp_path):
    box = world.spawn(Transform(x=4), Sprite("a.png"), Tween("Transform.x", 8, 1))
    world.spawn(Tween("Sprite.tint", (0, 0, 0), 1, target=box))
    world.run(1)
    world.save(tmp_path / "game.save")
    first, digest = trace(world, box, 2), world.state_hash()
    world.load(tmp_path / "game.save")
    assert (trace(world, box, 2), world.state_hash()) == (first, digest)


def test_a_whole_number_of_an_ordinary_dataclass_is_rounded(ecs_sandbox):
    @dataclass
    class Tally:
        coins: int = 0

    world = ecs_sandbox([TweenSystem()])
    entity = world.spawn(Tally(), Tween("Tally.coins", 10, 1))
    world.step(0.37)
    assert repr(world.get(entity, Tally).coins) == "4"
