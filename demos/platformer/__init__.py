"""Foxglove: run, climb and swing through a Tiled level to the flag.

Read hero.py for the moves, hook.py for the grappling hook, enemies.py for what bites, level.py for how the
map's objects become entities, cave.py for the dark, and game.py for the rules.
"""

from ecs_engine import App
from ecs_engine.demos.platformer.bot import bot
from ecs_engine.demos.platformer.game import build
from ecs_engine.demos.platformer.hook import bind_controls
from ecs_engine.demos.platformer.level import scenery
from ecs_engine.demos.screens import MOVES, Screens

__all__ = ["bot", "build", "make_app"]


def make_app() -> App:
    screens = Screens(
        build=build,
        scenery=scenery,
        logo="ui/logo_platformer.png",
        music="sounds/music_platformer.wav",
        controls="Move: ← → or stick    Jump: Space or A    Sword: X    Hook: C or B    Pause: Esc or Start",
        actions={**MOVES, "jump": "Jump", "attack": "Sword", "hook": "Hook"},
        bind=bind_controls,
    )
    return App(screens.title(), title="Foxglove", user_folder="ecs-engine/Foxglove")
