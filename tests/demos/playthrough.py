"""Plays a demo through its App with a bot, and checks that the recording replays in a fresh process."""

import os
import subprocess
import sys

from ecs_engine.components import Menu, Text


def shown_texts(world):
    return [text.text for _, (text,) in world.query(Text)]


def menu_items(world):
    """The items of the menu that is taking input, or none."""
    return next((text.text.split("\n") for _, (menu, text) in world.query(Menu, Text) if menu.active), [])


def choose(world, item):
    """Call before each step: works the menu towards `item` and confirms it, as a player would."""
    for _, (menu, text) in world.query(Menu, Text):
        if menu.active and world.steps % 2:
            world.input.tap("confirm" if text.text.split("\n")[menu.selected] == item else "down")


def play_through(demo, bot, folder, *, limit):
    """Choose Play, let `bot(world)` play until the ending, and replay it all. Returns the ending's texts.

    `demo` is the module, and `limit` the most steps to allow.
    """
    ending = []

    def player(world):
        items = menu_items(world)
        if "Play again" in items:
            ending.extend(shown_texts(world))
            world.scenes.quit()
        elif "Play" in items:
            choose(world, "Play")
        elif not len(world.entities(Menu)):
            bot(world)

    recording, app = folder / "play.replay", demo.make_app()
    app.run(["--headless", "--frames", str(limit), "--record", str(recording)], bot=player)
    assert ending, f"the bot reached no ending in {limit} steps"
    assert_replays_in_a_fresh_process(demo, recording, app.steps)
    return ending


def assert_replays_in_a_fresh_process(demo, recording, steps):
    script = f"from {demo.__name__} import make_app; make_app().run()"
    result = subprocess.run(
        [sys.executable, "-c", script, "--headless", "--replay", str(recording)],
        capture_output=True,
        text=True,
        cwd=recording.parent,
        env=os.environ | {"PYTHONHASHSEED": "random"},
    )
    assert result.returncode == 0, result.stderr
    assert f"{steps} of {steps} steps replayed identically" in result.stdout
