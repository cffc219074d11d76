import pytest

from ecs_engine.components.controller import Intent
from ecs_engine.components.player import PlayerInput
from ecs_engine.core.errors import EntityError
from ecs_engine.core.world import World
from ecs_engine.systems.character.player_input import PlayerInputSystem


@pytest.mark.parametrize(
    ("keys", "dimensions", "intent"),
    [
        ("left space", 2, Intent(x=-1, jump=True)),
        ("up", 2, Intent(y=1)),
        ("down right", 2, Intent(x=1, y=-1, crouch=True)),
        ("down space", 2, Intent(y=-1, jump=True, crouch=True, drop=True)),
        ("down space", 3, Intent(y=-1, jump=True)),
    ],
)
def test_keys_become_an_intent(keys, dimensions, intent):
    world = World([PlayerInputSystem()], dimensions=dimensions)
    hero = world.spawn(PlayerInput(), Intent())
    for key in keys.split():
        world.input.press(f"key:{key}")
    world.step()
    assert world.get(hero, Intent) == intent


def test_each_player_steers_their_own_and_a_disabled_one_stands_still():
    world = World([PlayerInputSystem()])
    world.input.players = 2
    steered = [PlayerInput(2), PlayerInput(1), PlayerInput(1, enabled=False)]
    entities = [*(world.spawn(each, Intent(x=0.5)) for each in steered), world.spawn(Intent(x=0.5))]
    world.input.press("left")
    world.input.press("right", player=2)
    world.step()
    assert [world.get(entity, Intent).x for entity in entities] == [1, -1, 0, 0.5]


@pytest.mark.parametrize(
    ("components", "message"), [([PlayerInput()], "no Intent"), ([PlayerInput(2), Intent()], "players is 1")]
)
def test_an_entity_that_cannot_be_steered_is_named(components, message):
    world = World([PlayerInputSystem()])
    world.spawn(*components)
    with pytest.raises(EntityError, match=f"entity 1 .*{message}"):
        world.step()
