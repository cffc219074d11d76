import pytest

from ecs_engine import App, System
from ecs_engine.components import Text, Transform, Volumes
from ecs_engine.demos.screens import Best, GameOver, Screens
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
    assert after("down", "confirm", 5) == {}


def test_pause_leads_back_to_the_title_and_muting_lasts():
    title = after("confirm", "pause", "down", "down", "confirm", "down", "confirm")
    assert (title["items"], title["volume"]) == (["Play", "Quit"], 0)


def test_ending_ignores_a_hammered_button_then_plays_again_with_the_best_score():
    assert "Done" in after("confirm", "attack", "confirm", "confirm")["texts"]
    assert after("confirm", "attack", 40, "confirm")["texts"] == ["playing, best 7"]
