"""Writes examples.md and its pictures: python -m docs.make_gallery [NAME...]

Each picture shows an example as its test leaves it.
"""

import sys
from pathlib import Path

from PIL import Image

from ecs_engine.cli.examples import descriptions
from tests.examples import test_plays

PAGE = Path(__file__).resolve().parent / "examples.md"
SECTIONS = {
    "Sprites and effects": ["sprites", "markers", "y_sort", "tweens", "particles", "columns"],
    "Moving and colliding": ["controls", "controller", "collision", "casts", "heap", "oriented_shapes"],
    "Seen from above": ["shots", "crowd", "paths", "ldtk_level"],
    "Levels and views": ["tiled_map", "camera", "split_screen", "room_in_3d"],
    "Light, shaders and drawing": ["light", "materials", "post_effects", "fog_of_war", "drawing"],
    "Menus, story, sound and saves": ["widgets", "dialogue", "sound", "rewind"],
}
INTRODUCTION = """# Examples

Each shows one feature in one short file, and comes with the package.

```sh
ecs-engine example                   # lists them
ecs-engine example light             # runs one; the flags of any game may follow
ecs-engine example light --copy      # writes light.py here, or into a folder that you name
```

A copy runs as it is, with `python light.py`, and takes its art and maps from the installed package. It never
replaces a file. `python -m docs.make_gallery` writes this page.
"""


def gallery() -> str:
    about, lines = descriptions(), [INTRODUCTION]
    for title, names in SECTIONS.items():
        lines += [f"## {title}", "", "| | |", "|---|---|"]
        for name in names:
            shows, controls = (" ".join(part.split()) for part in about[name].split("\n\n"))
            link = f"[**{name}**](../ecs_engine/examples/{name}.py)"
            lines.append(f"| ![{name}](images/examples/{name}.png) | {link}<br>{shows}<br><br>{controls} |")
        lines.append("")
    return "\n".join(lines)


def draw(name: str) -> None:
    with test_plays.start(name) as world:
        getattr(test_plays, f"test_{name}")(world)
        picture = Image.fromarray(world.picture(480, 270, backend="gl")).convert("RGB")
    few_colors = picture.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    few_colors.save(PAGE.parent / "images" / "examples" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    PAGE.write_text(gallery(), "utf-8")
    for name in sys.argv[1:] or descriptions():
        draw(name)
