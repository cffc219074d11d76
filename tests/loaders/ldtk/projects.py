"""Writes small LDtk projects for tests. Tile 0 is red, 1 green, 2 blue and 3 quartered."""

import json

import numpy as np

from ecs_engine.loaders.assets import Assets
from tests.loaders.tiled.maps import save_tiles

TILESET = {
    "uid": 1,
    "identifier": "Tiles",
    "relPath": "tiles.png",
    "pxWid": 64,
    "pxHei": 16,
    "tileGridSize": 16,
}
VALUES = [
    {"value": 2, "identifier": "Ladder", "color": "#00FF00"},
    {"value": 1, "identifier": "wall", "color": "#FF00FF", "groupUid": 1},
    {"value": 4, "identifier": "spikes", "color": "#0000FF", "groupUid": 2},
    {"value": 5, "identifier": None, "color": "#FFFFFF"},
]
GROUPS = [{"uid": 1, "identifier": "rock"}, {"uid": 2, "identifier": "sensor"}]
WALLS = {"uid": 10, "identifier": "Walls", "intGridValues": VALUES, "intGridValuesGroups": GROUPS}


def tile(x, y, number, flips=0, **fields):
    return {"px": [x, y], "src": [16 * number, 0], "f": flips, "t": number} | fields


def layer(kind, name, uid, columns=2, rows=2, side=16, **fields):
    size = {"__cWid": columns, "__cHei": rows, "__gridSize": side}
    return {"__type": kind, "__identifier": name, "layerDefUid": uid} | size | fields


def tiles(*placed, name="Ground", uid=11, **fields):
    return layer("Tiles", name, uid, **{"__tilesetDefUid": 1, "gridTiles": list(placed)} | fields)


def int_grid(values, *auto_tiles, **fields):
    rows, columns = np.shape(values)
    auto = {"__tilesetDefUid": 1, "autoLayerTiles": list(auto_tiles)} if auto_tiles else {}
    return layer("IntGrid", "Walls", 10, columns, rows, intGridCsv=np.ravel(values).tolist(), **auto | fields)


def field(name, kind, value):
    return {"__identifier": name, "__type": kind, "__value": value}


def entity(name, x=0, y=0, *fields, **others):
    box = {"px": [x, y], "width": 16, "height": 16, "__pivot": [0, 0], "defUid": 20}
    return {"__identifier": name, "iid": f"{name}-{x}-{y}", "fieldInstances": list(fields)} | box | others


def entities(*items, **fields):
    return layer("Entities", "Things", 12, entityInstances=list(items), **fields)


def rectangle(number, **fields):
    return {"tilesetUid": 1, "x": 16 * number, "y": 0, "w": 16, "h": 16} | fields


def level(*layers, name="Level_0", width=32, height=32, **fields):
    """Its layers are given from front to back, as in the file."""
    size = {"pxWid": width, "pxHei": height}
    return {"identifier": name, "iid": f"iid-{name}", "layerInstances": list(layers)} | size | fields


def project(*levels, defs=None, **fields):
    return {
        "defs": {"tilesets": [TILESET], "layers": [WALLS]} | (defs or {}),
        "levels": list(levels),
    } | fields


def save_project(folder, *levels, **fields):
    if not (folder / "tiles.png").exists():
        save_tiles(folder)
    (folder / "world.ldtk").write_text(json.dumps(project(*levels, **fields), indent=1), "utf-8")


def load_level(folder, *layers, defs=None, **fields):
    save_project(folder, level(*layers, **fields), defs=defs)
    return Assets(folder).tilemap("world.ldtk#Level_0")
