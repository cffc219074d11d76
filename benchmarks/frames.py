"""The processor's share of a frame: many sprites, and a huge Tiled map against a small one."""

import base64
import shutil
import zlib
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import sprites
from benchmarks.report import Row, Study, figure, marked, milliseconds
from benchmarks.trial import DT, Trial
from benchmarks.workers import Side, alternate, scaled, steps_taken
from ecs_engine import Assets, Renderer, World, assets
from ecs_engine.components import AABB, Body, Camera, Gravity, TileMap, Transform, Velocity
from ecs_engine.systems import RenderSystem, standard_systems

PREPARE_MUST, PREPARE_GOAL = 0.004, 0.002
"""Seconds for 100,000 sprites."""

SOLID_TILE, STOREY = 2, 4
"""Every fourth row of the map is a floor."""


def prepare(world: World, alpha: float) -> None:
    """Render all the way to the upload. Only the draw calls are left out, which are a GPU's work."""
    from ecs_engine.graphics.gl.device import GLDevice
    from ecs_engine.graphics.gl.painter import Painter

    with (
        patch.object(Painter, "_issue", lambda *_, **__: None),
        patch.object(GLDevice, "_copy", lambda *_: None),
    ):
        world.render(alpha)


def prepared_sprites(**scene: Any) -> Trial:
    return prepared_frames(sprites.build(**scene))


def prepared_frames(world: World) -> Trial:
    """Halfway between two steps, so every position is interpolated. The outcome is a real frame."""
    renderer = Renderer.offscreen(*sprites.SCREEN, backend="gl")
    world.add_system(RenderSystem(renderer))

    def outcome() -> bytes:
        with renderer:
            world.render()
            return renderer.pixels().tobytes()

    return Trial(lambda: prepare(world, 0.5), outcome, before=world.step)


def prepare_rows(effort: float) -> list[Row]:
    scene, samples = sprites.describe(100_000), scaled(300, effort)
    [result] = alternate([(Side(prepared_sprites), scene)], samples)
    sprites.check_picture(scene, steps_taken(samples), result.outcome)
    taken = median(result.seconds)
    cost = marked(milliseconds(result.seconds), holds=taken <= PREPARE_MUST)
    goal = f"{PREPARE_GOAL * 1000:g}, {'met' if taken <= PREPARE_GOAL else 'not met'}"
    return [("100,000 moving, animated sprites", cost, f"{PREPARE_MUST * 1000:g}", goal)]


def write_map(folder: Path, side: int) -> str:
    """A backdrop of random tiles in every cell, and a layer of floors with gaps in the upper half."""
    random = np.random.default_rng(0)
    ground = np.zeros((side, side), int)
    ground[::-STOREY] = SOLID_TILE
    ground[: side // 2] *= random.random((side // 2, side)) < 0.9
    layers = ""
    for solid, gids in (("false", random.integers(1, 17, (side, side))), ("true", ground)):
        data = base64.b64encode(zlib.compress(gids.astype("<u4").tobytes())).decode()
        layers += f"""<layer name="{solid}" width="{side}" height="{side}">
            <properties><property name="solid" type="bool" value="{solid}"/></properties>
            <data encoding="base64" compression="zlib">{data}</data></layer>"""
    for name in ("tiles.tsx", "tiles.png"):
        shutil.copy(assets.FOLDER / "platformer" / name, folder)
    (folder / f"{side}.tmx").write_text(
        f"""<map orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" source="tiles.tsx"/>{layers}</map>""",
        "utf-8",
    )
    return f"{side}.tmx"


def _enter_map(folder: Path, name: str, renderer: Renderer) -> World:
    """A hero walks along the lowest floor, and the camera follows."""
    world = World([*standard_systems(), RenderSystem(renderer)], Assets(folder))
    world.spawn(TileMap(name))
    hero = world.spawn(Transform(640, 32), Velocity(15), Gravity(), AABB(12, 24), Body())
    world.spawn(Transform(), Camera(follow=hero, offset=(0, 332)))
    return world


def _walked(world: World, renderer: Renderer) -> bool:
    with renderer:
        world.render()
        covered = renderer.pixels()[..., :3].any(axis=2).mean()
    [(_, (place, body))] = world.query(Transform, Body)
    return bool(covered > 0.5 and body.grounded and abs(place.x - 640 - 15 * world.steps * DT) < 0.01)


def map_frames(folder: Path, name: str) -> Trial:
    renderer = Renderer.offscreen(*sprites.SCREEN, backend="gl")
    world = _enter_map(folder, name, renderer)

    def step() -> None:
        world.step()
        prepare(world, 1)

    return Trial(step, lambda: _walked(world, renderer))


def map_loads(folder: Path, name: str) -> Trial:
    """From the file to the first frame, with a new world and new assets each time."""
    renderer, worlds = Renderer.offscreen(*sprites.SCREEN, backend="gl"), list[World]()

    def leave() -> None:
        while worlds:
            worlds.pop().close()

    def step() -> None:
        worlds.append(_enter_map(folder, name, renderer))
        worlds[0].step()
        prepare(worlds[0], 1)

    def outcome() -> bool:
        for _ in range(20):
            worlds[0].step()
        return _walked(worlds[0], renderer)

    return Trial(step, outcome, before=leave)


def map_rows(effort: float) -> list[Row]:
    sides = 100, 1000
    with TemporaryDirectory() as temporary:
        scenes = [{"folder": Path(temporary), "name": write_map(Path(temporary), side)} for side in sides]
        loads = alternate([(Side(map_loads), scene) for scene in scenes], scaled(10, effort))
        frames = alternate([(Side(map_frames), scene) for scene in scenes], scaled(1000, effort))
    assert all(result.outcome for result in (*loads, *frames)), "the map was not drawn, or not walked on"
    return [
        (f"{side:,} x {side:,}", figure(median(load.seconds) * 1000), milliseconds(frame.seconds))
        for side, load, frame in zip(sides, loads, frames, strict=True)
    ]


PREPARE = Study("prepare", ("Frame", "Prepare and upload, ms", "Must, ms", "Goal, ms"), prepare_rows)
MAPS = Study("maps", ("Map of two layers", "File to first frame, ms", "Step and prepare, ms"), map_rows)
