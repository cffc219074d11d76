"""Vigil: one witch holds a graveyard against two thousand of the dead, until their king falls.

Read graveyard.py for the level and its light, witch.py and weapons.py for the player, monsters.py, waves.py
and king.py for the horde, blows.py, loot.py and upgrades.py for the rewards, hud.py for the minimap, and
game.py for the ending.
"""

from ecs_engine import App
from ecs_engine.demos.horde.bot import bot
from ecs_engine.demos.horde.game import build, scenery
from ecs_engine.demos.horde.witch import bind_controls
from ecs_engine.demos.screens import MOVES, Screens

__all__ = ["bot", "build", "make_app"]


def make_app() -> App:
    screens = Screens(
        build=build,
        scenery=scenery,
        logo="ui/logo_horde.png",
        music="sounds/music_horde.wav",
        controls="Move: arrows, WASD or left stick    Dash: Space, right click or A    Pause: Esc\n"
        "Spells cast themselves. To aim them, hold the left button or push the right stick.",
        actions={**MOVES, "dash": "Dash"},
        bind=bind_controls,
    )
    return App(screens.title(), title="Vigil", user_folder="ecs-engine/Vigil")
