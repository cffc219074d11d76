"""Writes data/ and art/squares.png. It is to be run with the release cd66cca, and with no other engine.

Install that release in an environment of its own, copy tests/ from the commit that added this file into an
empty folder, and run `python -m tests.released.write` there.
"""

import dataclasses
import gzip
import json
import tempfile
from importlib import import_module
from pathlib import Path

import pygame

from ecs_engine import components as c
from ecs_engine.demos import platformer
from ecs_engine.events import Hit, PlaySound
from ecs_engine.systems import Tiles
from tests.demos.playthrough import choose, menu_items
from tests.demos.test_brawler import fight
from tests.demos.test_flappy import fly
from tests.demos.test_planet import play as tend
from tests.released import names
from tests.released.every_field import every_field
from tests.released.scenes import ART, BUILDERS, DEMOS, app_for, world_for
from tests.released.values import DATA, play, read_world

MODULES = ["ecs_engine", *(f"ecs_engine.{name}" for name in ("components", "events", "systems", "testing"))]
COMMANDS = ["game", "ecs-engine", "ecs-engine demo", "ecs-engine view", "ecs-engine new"]
ENVIRONMENT = {
    "ECS_ENGINE_JIT": ["0", "checked"],
    "ECS_ENGINE_CACHE": ["cache"],
    "ECS_ENGINE_UPDATE_PICTURES": ["1"],
}
RESOURCES = ["NavMesh", "Particles", "Swings", "Visits"]
"""The release's resources that are dataclasses, and so game state."""

SAVES = {
    "fields_2d": [0],
    "fields_3d": [0],
    "side_view": [8, 14, 27, 42, 75],
    "arena_3d": [8, 30],
    "maze": [12],
    "garden": [14, 24],
    "sparks": [20],
    "platformer": [700, 1900],
    "flappy": [400],
    "brawler": [1003],
    "planet": [300],
}
"""The steps after which each scene is saved."""

FURTHER_STEPS = 45
REPLAYS = {"side_view": 150, "arena_3d": 120, "platformer": 400, "flappy": 300, "brawler": 500, "planet": 300}


def run_and_jump(world):
    world.input.set_axis("move_x", 1 if world.steps % 100 < 70 else -0.5)
    world.input.press("jump", float(5 <= world.steps % 36 < 20))


def work_the_menu(world):
    world.input.press("down", float(8 <= world.steps < 50))
    if world.steps == 30:
        world.input.move_mouse(150, 100)
        world.input.tap("mouse:left")
        world.input.tap("confirm")


def bot_for(scene):
    bots = {
        "platformer": platformer.bot,
        "flappy": fly,
        "brawler": fight,
        "planet": tend,
        "garden": work_the_menu,
    }
    return bots.get(scene, run_and_jump)


def meddle(scene, world):
    """What a game's own code might do between two steps."""
    if scene == "side_view" and world.steps == 12:
        for _, (intent, moves, place) in world.query(c.Intent, c.Controller, c.Transform):
            intent.jump |= moves.wall_sliding
            intent.drop = place.x == -600
    if scene == "garden" and world.steps == 10:
        ground = Tiles(world, int(world.entities(c.TileMap)[0]), "ground")
        ground[3, 1], ground[4, 1], ground[9, 2] = 0, "rock", 3
        world.add(int(world.entities(c.Gesture)[0]), c.Gesture("nod"))
    if scene == "garden" and world.steps == 24:
        world.get(int(world.entities(c.Animator)[0]), c.Animator).restart()
    if scene in ("side_view", "arena_3d") and world.steps in (27, 30):
        victim = int(world.entities(c.Knockback)[0])
        world.emit(Hit(0, victim, 1, (1.0, 2.0, 3.0), (-30.0, 0.0, 0.0)))
        world.emit(PlaySound("thud.wav", volume=0.5, pan=-0.25))


def noting_input(world):
    """A list that gains each call on the world's input. Taps, releases and axes all come down to `press`."""
    calls = []

    def note(name):
        method = getattr(world.input, name)

        def noting(*arguments, **options):
            calls.append([name, *(each if isinstance(each, str) else float(each) for each in arguments)])
            method(*arguments, **options)

        setattr(world.input, name, noting)

    note("press")
    note("move_mouse")
    return calls


def pack(name, content):
    (DATA / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


def write_save(scene, steps, file):
    name, bot = f"{scene}_{steps}", bot_for(scene)
    with world_for(scene) as world:
        if scene not in DEMOS:
            BUILDERS.get(scene, every_field)(world)
        while world.steps < steps:
            if world.steps:
                bot(world)
            world.step()
            meddle(scene, world)
        world.save(file)
        record = {"scene": scene, "saved": read_world(world), "inputs": []}
        calls = noting_input(world)
        for _ in range(FURTHER_STEPS if steps else 1):
            bot(world)
            record["inputs"].append(calls.copy())
            calls.clear()
            world.step()
    with world_for(scene) as world:
        world.load(file)
        write_picture(scene, world, f"{name}_saved")
        record["events"] = play(world, record["inputs"])
        record["later"] = read_world(world)
        write_picture(scene, world, f"{name}_later")
    pack(f"{name}.save", file.read_bytes())
    pack(f"{name}.json", json.dumps(record).encode())


def write_picture(scene, world, name):
    if scene == "sparks":
        pixels = world.picture(96, 64).tobytes()
        pygame.image.save(pygame.image.frombytes(pixels, (96, 64), "RGBA"), DATA / f"{name}.png")


def write_replay(scene, steps, file):
    app, bot = app_for(scene), bot_for(scene)

    def player(world):
        if menu_items(world):
            choose(world, "Play")
        elif world.steps:
            bot(world)

    app.run(["--headless", "--frames", str(steps), "--record", str(file)], bot=player)
    pack(f"{scene}.replay", file.read_bytes())
    pack(f"{scene}.json", json.dumps({"steps": app.steps, "end": read_world(app.world)}).encode())


def write_names():
    modules = {name: import_module(name) for name in MODULES}
    kinds = [name for name in c.__all__ if dataclasses.is_dataclass(getattr(c, name))]
    described = {
        "modules": {
            path: {name: names.describe(getattr(module, name)) for name in module.__all__}
            for path, module in modules.items()
        },
        "flags": {command: names.flags(command) for command in COMMANDS},
        "environment": ENVIRONMENT,
        "components": sorted({*kinds, "FadingGesture"} - {"ParticleEffect"}),
        "resources": RESOURCES,
        "saves": [f"{scene}_{steps}" for scene, moments in SAVES.items() for steps in moments],
        "replays": list(REPLAYS),
    }
    (DATA / "names.json").write_text(_lines(described, 3) + "\n", encoding="utf-8")


def _lines(value, depth, indent=""):
    """JSON with a line for each key, down to a depth."""
    if not depth or not isinstance(value, dict):
        return json.dumps(value)
    items = [f'{indent} "{key}": {_lines(item, depth - 1, indent + " ")}' for key, item in value.items()]
    return "{\n" + ",\n".join(items) + f"\n{indent}}}"


def main():
    squares = pygame.Surface((64, 16))
    for index, color in enumerate(("gray", "blue", "orange", "green")):
        squares.fill(color, (16 * index, 0, 16, 16))
    pygame.image.save(squares, ART / "squares.png")
    write_names()
    with tempfile.TemporaryDirectory() as folder:
        for scene, moments in SAVES.items():
            for steps in moments:
                write_save(scene, steps, Path(folder, "save"))
        for scene, steps in REPLAYS.items():
            write_replay(scene, steps, Path(folder, "replay"))


if __name__ == "__main__":
    main()
