"""Remakes the manual's pictures from its own code: python -m docs.make_pictures

An example's picture shows it as its test leaves it. The pictures of the demos and of a traceback are
screenshots, and are not made here.
"""

import sys
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image

from ecs_engine import Assets, Renderer, Screen, World, assets
from ecs_engine import components as c
from ecs_engine.cli.examples import descriptions
from ecs_engine.systems import OptionsSystem, RenderSystem, standard_systems
from ecs_engine.testing import Sandbox
from ecs_engine.ui import art
from tests.examples import test_plays
from tests.test_docs import BLOCK, FILE_NAME

DOCS = Path(__file__).resolve().parent


def save(name: str, renderer: Renderer, scale: int = 2) -> None:
    image = Image.fromarray(renderer.pixels()).convert("RGB")
    if name.startswith("examples/"):  # A palette keeps the gallery small.
        image = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    image = image.resize((scale * image.width, scale * image.height), Image.Resampling.NEAREST)
    image.save(DOCS / "images" / f"{name}.png", optimize=True)


def draw(name: str, world: World, size: tuple[int, int] = (480, 270), scale: int = 2) -> None:
    with Renderer.offscreen(*size, "gl") as renderer:
        world.add_system(RenderSystem(renderer))
        world.render()
        save(name, renderer, scale)
        world.close()


def run_page(page: str) -> dict[str, Any]:
    """Write its files and run its snippets. A picture straight after one shows what it left in `renderer`."""
    names: dict[str, Any] = {"__name__": "page"}
    text = (DOCS / page).read_text("utf-8")
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if named := FILE_NAME.match(code):
            Path(named[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(code, names)
        if "renderer" in names and (after := text[block.end() :].lstrip()).startswith("!["):
            save(after.partition("(images/")[2].partition(".png")[0], names["renderer"])
    if "renderer" in names:
        names["renderer"].close()
    return names


def sandbox() -> Sandbox:
    world = Sandbox(standard_systems(), Assets(assets.FOLDER))
    world.resource(Screen).background = (70, 72, 112)
    return world


def play(world: World, steps: int, *actions: str) -> World:
    for action in actions:
        world.input.press(action)
    for _ in range(steps):
        world.step()
    return world


def examples() -> None:
    for name in descriptions():
        world = test_plays.start(name)
        getattr(test_plays, f"test_{name}")(world)
        draw(f"examples/{name}", world, scale=1)


def drawing_pages() -> None:
    for page in ("camera.md", "light.md", "own-drawing.md", "shaders.md"):
        run_page(page)
    scenes = run_page("sprites.md")
    for name in ("blending", "hidden", "y_sort", "sprite_size"):
        scenes[name](world := sandbox())
        draw(name.replace("_", "-"), play(world, 60), (260, 64))


def games() -> None:
    run_page("tutorial.md")
    draw("tutorial", play(play(import_module("game").play(), 90, "right"), 16, "jump"), scale=1)
    run_page("top-down.md")
    world = play(import_module("swarm").play(), 340)
    world.input.move_mouse(400, 190)
    draw("top-down", play(world, 56, "fire"), scale=1)


def widgets() -> None:
    run_page("widgets.md")
    inventory = import_module("inventory")
    inventory.build(world := sandbox(), inventory.BAG)
    world.focus("mushroom_blue")
    draw("inventory", play(world, 60), (280, 176))

    world = sandbox()
    grid = world.spawn(c.Parent(world.spawn(c.Panel())), c.Grid(7, gap=8))
    for name, pixels in art.pictures().items():
        world.add_sheet(name, [pixels])
        cell = world.spawn(c.Parent(grid), c.Column(align=c.Pivot.BOTTOM_MIDDLE, gap=2))
        icon, stretched = c.Image(name, height=len(pixels)), c.Column(style=name, width=40, height=18)
        world.spawn(c.Parent(cell), icon if name.startswith(art.UNSTRETCHED) else stretched)
        world.spawn(c.Parent(cell), c.Label(name, align=c.Align.CENTER))
    draw("widget-theme", world, (470, 156))

    world = sandbox()
    own = c.Toggle(on=True, name="Screen shake"), c.Choice(["Easy", "Normal", "Hard"], 1, name="Difficulty")
    world.add_system(OptionsSystem(options=own))
    world.step()
    world.click("Music", across=0.6)
    draw("options", world)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        sys.path.insert(0, folder)
        examples()
        drawing_pages()
        games()
        widgets()
