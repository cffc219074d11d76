"""Overtime: punch, kick and jump through four waves of an office that will not let you go home.

Read office.py for the scenery and the navigation mesh, fighters.py for bodies and blows, hero.py and
enemies.py for what steers them, and game.py for the rules.
"""

from ecs_engine import App
from ecs_engine.demos.brawler.bot import bot
from ecs_engine.demos.brawler.game import build, scenery
from ecs_engine.demos.brawler.hero import bind_controls
from ecs_engine.demos.screens import MOVES, Screens

__all__ = ["bot", "build", "make_app"]


def make_app() -> App:
    screens = Screens(
        build=build,
        scenery=scenery,
        logo="ui/logo_brawler.png",
        music="sounds/music_brawler.wav",
        controls="Move: arrows or WASD    Punch: X or J    Kick: C or K    Jump: Z or Space    Pause: Esc\n"
        "On a pad, X punches, Y kicks and A jumps. Attack in the air for a flying kick.",
        dimensions=3,
        actions={**MOVES, "jump": "Jump", "attack": "Punch", "kick": "Kick"},
        bind=bind_controls,
    )
    return App(screens.title(), title="Overtime", user_folder="ecs-engine/Overtime")
