import weakref

import pytest

from ecs_engine.components.audio import Volumes
from ecs_engine.core.scenes import SceneRequest
from ecs_engine.core.world import World
from ecs_engine.spatial.screen import Screen
from tests.app.scenes import Pawn, Rule, level, pause, title


def at_once(ask):
    """A world that makes a request in its first step."""
    return World([Rule(lambda world: world.steps or ask(world.scenes))])


def test_a_scene_is_tested_without_an_app():
    world = level()
    world.input.tap("pause")
    world.step()
    assert world.scenes.requests == [SceneRequest("push", pause)]


def test_a_scene_under_another_is_frozen(play):
    world = level()
    world.input.press("right")
    world.input.press("pause")
    app = play(world, "--frames", "10")
    assert (world.steps, world.get(1, Pawn).x, app.world.steps, app.steps) == (1, 2, 9, 10)


def test_the_press_that_changed_scene_is_not_seen_by_the_next(play):
    seen = []

    def bot(world):
        seen.append(world.input.held("jump") or world.input.released("jump"))
        if len(seen) in (1, 7):
            world.input.press("key:space")
        if len(seen) == 5:
            world.input.release("key:space")

    app = play(title(), "--frames", "8", bot=bot)
    assert seen == [False] * 7 + [True]
    assert app.world.get(1, Pawn).jumps == 1


def test_steering_carries_on_into_the_next_scene(play):
    world = title()
    world.input.press("key:right")
    world.input.press("key:enter")
    assert play(world, "--frames", "4").world.get(1, Pawn).x == 6


def test_a_resumed_scene_hears_of_what_was_let_go_meanwhile(play):
    releases = []

    def rule(world):
        releases.append(world.input.released("left"))
        if not world.steps:
            world.input.release("left")
            world.scenes.push(at_once, lambda scenes: scenes.pop())

    world = World([Rule(rule)])
    world.input.press("left")
    play(world, "--frames", "4")
    assert releases == [False, True, False]


def test_bindings_carry_over_and_a_later_scene_does_not_undo_a_rebinding(play):
    def second():
        world = World()
        world.input.bind("hook", "key:c")
        world.input.bind("dash", "key:v")
        return world

    first = at_once(lambda scenes: scenes.switch(second))
    first.input.bind("hook", "key:q")
    first.resource(Volumes).music = 0.25
    world = play(first, "--frames", "2", size=(320, 180)).world
    assert [world.input.bindings()[action] for action in ("hook", "dash")] == [("key:q",), ("key:v",)]
    assert (world.resource(Volumes).music, world.resource(Screen).width) == (0.25, 320)


def test_the_number_of_players_lasts_until_a_scene_sets_another(play):
    def match(*counts):
        world = at_once(lambda scenes: scenes.switch(match, *counts[1:]))
        if counts and counts[0]:
            world.input.players = counts[0]
        return world

    seen = []
    play(match(None, 2, None, 1), "--frames", "4", bot=lambda world: seen.append(world.input.players))
    assert seen == [1, 2, 2, 1]


def test_requests_are_carried_out_in_order(play):
    def give_up():
        return at_once(lambda scenes: (scenes.pop(), scenes.switch(level, speed=5)))

    world = at_once(lambda scenes: scenes.push(give_up))
    world.input.press("right")
    assert play(world, "--frames", "3").world.get(1, Pawn).x == 5


def test_asking_twice_in_a_step_pushes_once():
    world = World()
    world.scenes.push(pause)
    world.scenes.push(pause)
    assert len(world.scenes.requests) == 1


@pytest.mark.parametrize("ask", [lambda scenes: scenes.pop(), lambda scenes: scenes.quit()])
def test_the_game_ends_with_its_last_scene(play, ask):
    assert play(at_once(ask)).steps == 1


def test_leaving_a_scene_frees_its_world():
    from ecs_engine.app.app import App

    worlds, alive = [], []

    def endless():
        world = at_once(lambda scenes: scenes.switch(endless))
        world.spawn_many(100, Pawn())
        worlds.append(weakref.ref(world))
        return world

    app = App(endless())
    app.run(["--headless", "--frames", "5"], bot=lambda _: alive.append(sum(bool(ref()) for ref in worlds)))
    assert alive == [1] * 5


def test_mistakes_with_scenes_are_explained(play):
    with pytest.raises(TypeError, match=r"push\(pause\), not push\(pause\(\)\)"):
        World().scenes.push(pause())
    with pytest.raises(TypeError, match="must return its World"):
        play(at_once(lambda scenes: scenes.push(lambda: None)))
    with pytest.raises(ValueError, match="To pause, push a scene"):
        World().scenes.time_scale = 0
