"""Tiny Orbit: point and click your way round a small planet, and pack the rocket.

Read gardener.py for the rig and its gestures, land.py for the planet, and game.py for the rules.
"""

from ecs_engine import App
from ecs_engine.demos.planet.bot import bot
from ecs_engine.demos.planet.game import bind_controls, build
from ecs_engine.demos.planet.land import scenery
from ecs_engine.demos.screens import Screens

__all__ = ["bot", "build", "make_app"]


def make_app() -> App:
    screens = Screens(
        build=build,
        scenery=scenery,
        logo="ui/logo_planet.png",
        music="sounds/music_planet.wav",
        controls="Click to walk or take, right click to put down.    Pause: Esc or Start\n"
        "Or walk: ← → or stick    Take: E or X    Put down: ↓ or B    Jump: Space or A",
        actions={"left": "Left", "right": "Right", "jump": "Jump", "use": "Take", "put down": "Put down"},
        bind=bind_controls,
    )
    return App(screens.title(), title="Tiny Orbit", user_folder="ecs-engine/Tiny Orbit")
