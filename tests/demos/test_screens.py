from importlib import import_module

import pytest

from ecs_engine import App, System
from ecs_engine.cli import DEMOS
from ecs_engine.components import Button, Text, Transform, Volumes
from ecs_engine.demos.screens import Best, GameOver, Screens
from ecs_engine.systems import find_widget
from tests.demos.playthrough import menu_items, shown_texts


class EndOnAttack(System):
    def process(self, dt):
        if self.world.input.pressed("attack"):
            self.world.emit(GameOver("Done", score=7))


def build(world):
    world.spawn(Transform(), Text(f"playing, best {world.resource(Best).score}"))
    world.add_system(EndOnAttack())


def after(*script):
    """The scene after tapping some controls, and waiting where the script has a number of steps."""
    screens = Screens(
        build=build,
        scenery=lambda world: None,
        logo="ui/logo_flappy.png",
        music="sounds/music_flappy.wav",
        controls="",
    )
    taps = [tap for entry in script for tap in ([None] * entry if isinstance(entry, int) else [entry, None])]
    seen = {}

    def bot(world):
        if not taps:
            seen.update(texts=shown_texts(world), items=menu_items(world), steps=world.steps)
            seen.update(volume=world.resource(Volumes).master)
            world.scenes.quit()
        elif tap := taps.pop(0):
            world.input.tap(tap)

    App(screens.title()).run(["--headless", "--frames", "500"], bot=bot)
    return seen


@pytest.mark.parametrize(("confirm", "pause"), [("key:enter", "key:escape"), ("pad:a", "pad:start")])
def test_play_pause_and_resume(confirm, pause):
    assert "Paused" in after(confirm, pause)["texts"]
    resumed = after(confirm, pause, 100, pause)
    assert resumed["texts"] == ["playing, best 0"]
    assert resumed["steps"] < 10


def test_quit_ends_the_game():
    assert after("down", "down", "confirm", 5) == {}


def test_pause_leads_back_to_the_title_and_the_options_last():
    quieter = "confirm", "left", "left", "cancel"
    title = after("confirm", "pause", "down", "down", *quieter, "down", "confirm")
    assert (title["items"], title["volume"]) == (["Play", "Options", "Quit"], 0.9)


@pytest.mark.parametrize("name", DEMOS)
def test_each_demo_lists_its_actions_in_the_options_before_it_is_played(name):
    taps = {2: "down", 4: "confirm"}
    app = import_module(f"ecs_engine.demos.{name}").make_app()
    app.run(
        ["--headless", "--frames", "8"],
        bot=lambda world: app.steps in taps and world.input.tap(taps[app.steps]),
    )
    assert app.world.get(find_widget(app.world, "pause pad"), Button).text == "Start"


def test_ending_ignores_a_hammered_button_then_plays_again_with_the_best_score():
    assert "Done" in after("confirm", "attack", "confirm", "confirm")["texts"]
    assert after("confirm", "attack", 40, "confirm")["texts"] == ["playing, best 7"]
