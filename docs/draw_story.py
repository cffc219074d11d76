"""Makes the pictures of story.md and text.md: python docs/draw_story.py."""

import re
from pathlib import Path
from typing import Any

from PIL import Image

from ecs_engine import Assets, Screen, assets
from ecs_engine.components import Markup, Pivot, Text, Transform
from ecs_engine.systems import standard_systems
from ecs_engine.testing import Sandbox

DOCS = Path(__file__).parent
WORDS = (
    "[b]Bold[/b], [i]italic[/i] and [color=gold]gold[/color]: "
    "[icon=platformer/coin.sheet.toml] 3 [icon=ui/heart_full.png] 5"
)


def save(world: Sandbox, name: str, width: int, height: int) -> None:
    image = Image.fromarray(world.picture(width, height)).convert("RGB")
    image.resize((2 * width, 2 * height), Image.Resampling.NEAREST).save(
        DOCS / "images" / name, optimize=True
    )


def dialogue(world: Sandbox) -> None:
    names: dict[str, Any] = {"__name__": "meeting"}
    exec(re.findall(r"```python\n(.*?)```", (DOCS / "story.md").read_text("utf-8"), re.DOTALL)[0], names)
    names["meeting"](world)
    world.run(seconds=3)
    world.input.type("Reynard")
    world.choose("OK")
    world.run(seconds=3)
    save(world, "dialogue.png", 480, 270)


def rich_text(world: Sandbox) -> None:
    world.resource(Screen).background = (49, 44, 84)
    for y, size in ((48, 10), (20, 20)):
        world.spawn(Transform(8, y), Text(Markup(WORDS), size=size, pivot=Pivot.MIDDLE_LEFT))
    save(world, "rich-text.png", 330, 62)


if __name__ == "__main__":
    for draw in (dialogue, rich_text):
        with Sandbox(standard_systems(), Assets(assets.FOLDER)) as sandbox:
            draw(sandbox)
