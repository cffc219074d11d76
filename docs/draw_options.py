"""Draws the picture of settings.md: `python docs/draw_options.py`."""

from pathlib import Path

from PIL import Image

from ecs_engine import Assets, assets
from ecs_engine.components import Choice, Pivot, ScreenAnchor, Sprite, Toggle, Transform
from ecs_engine.systems import OptionsSystem, standard_systems
from ecs_engine.testing import Sandbox

if __name__ == "__main__":
    own: list[Toggle | Choice] = [
        Toggle(on=True, name="Screen shake"),
        Choice(["Easy", "Normal", "Hard"], 1, name="Difficulty"),
    ]
    with Sandbox([*standard_systems(), OptionsSystem(options=own)], Assets(assets.FOLDER)) as world:
        world.spawn(Transform(), ScreenAnchor(Pivot.CENTER), Sprite("platformer/sky.png"))
        world.step()
        world.click("Music", across=0.6)
        image = Image.fromarray(world.picture(480, 270)).convert("RGB")
    image = image.resize((960, 540), Image.Resampling.NEAREST)
    image.save(Path(__file__).parent / "images" / "options.png", optimize=True)
