"""Makes the pictures of sprites.md from its own examples: python docs/draw_sprites.py."""

import re
from pathlib import Path
from typing import Any

from PIL import Image

from ecs_engine import Assets, Screen, assets
from ecs_engine.systems import standard_systems
from ecs_engine.testing import Sandbox

DOCS = Path(__file__).parent
WIDTH, HEIGHT = 260, 64

if __name__ == "__main__":
    examples: dict[str, Any] = {}
    for block in re.findall(r"```python\n(.*?)```", (DOCS / "sprites.md").read_text("utf-8"), re.DOTALL):
        exec(block, examples)
    for name in ("blending", "hidden", "y_sort", "sprite_size"):
        with Sandbox(standard_systems(), Assets(assets.FOLDER)) as world:
            world.resource(Screen).background = (70, 72, 112)
            examples[name](world)
            world.run(seconds=1)
            image = Image.fromarray(world.picture(WIDTH, HEIGHT)).convert("RGB")
        larger = image.resize((2 * WIDTH, 2 * HEIGHT), Image.Resampling.NEAREST)
        larger.save(DOCS / "images" / f"{name.replace('_', '-')}.png", optimize=True)
