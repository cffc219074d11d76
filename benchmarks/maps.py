"""How the time to read a map, and to add one to a world, grows with what is around it."""

import json
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.report import Row, Study, figure
from benchmarks.trial import Trial
from benchmarks.workers import Side, alternate, scaled
from ecs_engine import Assets, World
from ecs_engine.components import AABB, Body, TileMap, Transform, Velocity
from ecs_engine.systems import standard_systems

SIDE = 48
"""Cells along a level. Each has a tile, a third are walls, and each column has an entity."""


def write_project(folder: Path, columns: int = SIDE, levels: int = 1, separate: bool = False) -> Path:
    folder.mkdir()
    Image.new("RGBA", (256, 256)).save(folder / "tiles.png")
    size = {"__cWid": columns, "__cHei": SIDE, "__gridSize": 16}
    cells = [(x, y) for y in range(SIDE) for x in range(columns)]
    walls = {
        "__identifier": "Walls",
        "__type": "IntGrid",
        "__tilesetDefUid": 1,
        "layerDefUid": 2,
        "intGridCsv": [int((x // 4 + y // 2) % 3 == 0) for x, y in cells],
        "autoLayerTiles": [{"px": [16 * x, 16 * y], "src": [x % 16 * 16, y % 16 * 16]} for x, y in cells],
    }
    bats = [
        {"__identifier": "Bat", "iid": str(x), "px": [x, 0], "width": 8, "height": 8} for x in range(columns)
    ]
    layers = [{"__identifier": "Things", "__type": "Entities", "entityInstances": bats, **size}, walls | size]
    level = {"identifier": "Level", "pxWid": 16 * columns, "pxHei": 16 * SIDE, "layerInstances": layers}
    if separate:
        (folder / "level.ldtkl").write_text(json.dumps(level), "utf-8")
        level |= {"layerInstances": None, "externalRelPath": "level.ldtkl"}
    definitions = {
        "layers": [{"uid": 2, "intGridValues": [{"value": 1}]}],
        "tilesets": [{"uid": 1, "relPath": "tiles.png", "pxWid": 256, "pxHei": 256, "tileGridSize": 16}],
    }
    (folder / "a.ldtk").write_text(json.dumps({"defs": definitions, "levels": [level] * levels}), "utf-8")
    return folder


def reads(folder: Path, streamed: bool = False) -> Trial:
    layouts = [Assets(folder).tileworld("a.ldtk")] if streamed else []

    def is_whole() -> bool:
        return bool(Assets(folder).tilemap("a.ldtk").objects) and all(each.levels for each in layouts)

    return Trial(lambda: Assets(folder).tilemap("a.ldtk"), is_whole)


def swaps(folder: Path, count: int) -> Trial:
    """A step in which the oldest of some solid maps goes and a new one comes."""
    world = World(standard_systems(), assets=Assets(folder))
    world.spawn(Transform(-99), Velocity(), AABB(8, 8), Body())
    maps = [world.spawn(TileMap("a.ldtk", solid=["Walls"]), Transform(800 * x)) for x in range(count)]
    world.step()

    def swap() -> None:
        x = world.get(maps[0], Transform).x
        world.despawn(maps.pop(0))
        maps.append(world.spawn(TileMap("a.ldtk", solid=["Walls"]), Transform(x)))
        world.step()

    return Trial(swap, lambda: len(world.entities(TileMap)) == count)


def rows(effort: float) -> list[Row]:
    def row(title: str, side: Side, *settings: dict[str, object]) -> Row:
        results = alternate([(side, each) for each in settings], scaled(20, effort))
        assert all(result.outcome for result in results)
        usual, larger = (median(result.seconds) for result in results)
        return title, figure(usual * 1000), figure(larger * 1000), figure(larger / usual)

    with TemporaryDirectory() as temporary:
        root, read = Path(temporary), Side(reads)
        usual, wide = write_project(root / "usual"), write_project(root / "wide", 10 * SIDE)
        whole: list[dict[str, object]] = [
            {"folder": write_project(root / f"whole{n}", levels=n)} for n in (10, 100)
        ]
        apart: list[dict[str, object]] = [
            {"folder": write_project(root / f"apart{n}", levels=n, separate=True)} for n in (10, 100)
        ]
        among = [{"folder": usual, "count": count} for count in (10, 100)]
        return [
            row("Read an LDtk level of 48 x 48 cells", read, {"folder": usual}, {"folder": wide}),
            row("Read one of a project's 10 levels", read, *whole),
            row("The same, as a TileWorld does", read, *(each | {"streamed": True} for each in whole)),
            row("The same, from separate level files", read, *apart),
            row("Replace one of a world's 10 solid maps", Side(swaps), *among),
        ]


MAPS = Study("levels", ("Maps", "ms", "Ten times as many, ms", "Ratio"), rows)
