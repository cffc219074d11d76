"""Draws the pictures of widgets.md: python docs/make_widget_pictures.py"""

import re
from pathlib import Path

from PIL import Image as Pillow

from ecs_engine import Assets, Screen, assets
from ecs_engine.components import (
    Align,
    Button,
    Choice,
    Column,
    Grid,
    Image,
    Label,
    Panel,
    Parent,
    Pivot,
    ProgressBar,
    Row,
    ScrollArea,
    ScrollList,
    Slider,
    TextField,
    Toggle,
    Tooltip,
)
from ecs_engine.systems import WidgetSystem
from ecs_engine.testing import Sandbox
from ecs_engine.ui import art

DOCS = Path(__file__).parent


def nest(world: Sandbox, parent: int, container: object, *children: object) -> int:
    entity = world.spawn(Parent(parent), container)
    for child in children:
        world.spawn(Parent(entity), child)
    return entity


def gallery(world: Sandbox) -> None:
    both = world.spawn(Row(gap=8))
    left = nest(world, both, Panel(width=210), Label("New game", size=20, align=Align.CENTER))
    form = {
        "Name": TextField("Foxglove", grow=1),
        "Difficulty": Choice(["Easy", "Normal", "Hard"], 1),
        "Music": Slider(0.6, name="music"),
        "Loading": ProgressBar(0.35),
    }
    nest(world, left, Grid(2), *(each for name, widget in form.items() for each in (Label(name), widget)))
    nest(world, left, Row(), Toggle("Full screen", True), Toggle("Hints"))
    nest(
        world,
        left,
        Row(align=Pivot.MIDDLE_RIGHT),
        Button("Delete", enabled=False),
        Button("Back"),
        Button("Play"),
    )
    right = nest(world, both, Panel(), ScrollList([f"Day {day}" for day in range(1, 99)], 2, rows=4))
    grid = nest(world, nest(world, right, ScrollArea(height=72)), Grid(4, gap=2))
    for name in ("apple", "crystal", "battery", "star", "mushroom_red", "flower_pink") * 3:
        nest(world, grid, Button(style="slot", width=30, height=30), Image(f"planet/{name}.png"))
    world.add(world.entities(Slider)[0], Tooltip("How loud the tunes are"))
    world.focus("Play")
    world.hover("music")
    world.run(seconds=1)


def theme(world: Sandbox) -> None:
    grid = nest(world, world.spawn(Panel()), Grid(7, gap=8))
    for name, pixels in art.pictures().items():
        world.add_sheet(name, [pixels])
        is_icon = name.startswith(art.UNSTRETCHED)
        picture = Image(name, height=pixels.shape[0]) if is_icon else Column(style=name, width=40, height=18)
        cell = nest(world, grid, Column(align=Pivot.BOTTOM_MIDDLE, gap=2), picture)
        world.spawn(Parent(cell), Label(name, align=Align.CENTER))


def inventory(world: Sandbox) -> None:
    [code] = re.findall(r"# inventory\.py\n(.*?)```", (DOCS / "widgets.md").read_text("utf-8"), re.DOTALL)
    page: dict = {"__name__": "inventory"}
    exec(code, page)
    page["build"](world, page["BAG"])
    world.focus("mushroom_blue")
    world.run(seconds=1)


if __name__ == "__main__":
    pictures = (
        (gallery, "widgets", 400, 200),
        (theme, "widget-theme", 470, 156),
        (inventory, "inventory", 280, 176),
    )
    for build, name, width, height in pictures:
        with Sandbox([WidgetSystem()], Assets(assets.FOLDER)) as world:
            world.add_resource(Screen(width, height, background=(53, 148, 154)))
            build(world)
            picture = Pillow.fromarray(world.picture(width, height)[..., :3]).quantize()
            picture.resize((2 * width, 2 * height), Pillow.Resampling.NEAREST).save(
                DOCS / "images" / f"{name}.png"
            )
