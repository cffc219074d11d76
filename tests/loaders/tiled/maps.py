"""Writes small Tiled maps for tests."""

import json

import numpy as np
import pygame

from ecs_engine.loaders.assets import Assets

RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)
MAGENTA = (255, 0, 255, 255)


def save_png(path, pixels):
    pixels = np.ascontiguousarray(pixels, np.uint8)
    path.parent.mkdir(parents=True, exist_ok=True)
    pygame.image.save(pygame.image.frombytes(pixels.tobytes(), pixels.shape[1::-1], "RGBA"), path)


def filled(color, width=16, height=16):
    return np.full((height, width, 4), color, np.uint8)


def quartered(width=16, height=16):
    """Red and green above, blue and white below, so that every flip looks different."""
    quarters = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)
    return quarters.repeat(height // 2, axis=0).repeat(width // 2, axis=1)


def save_tiles(folder):
    """tiles.png: gid 1 is red, 2 green, 3 blue and 4 quartered."""
    save_png(folder / "tiles.png", np.hstack([filled(RED), filled(GREEN), filled(BLUE), quartered()]))


def props(**values):
    types = {bool: "bool", int: "int", float: "float", str: "string"}
    return [{"name": name, "type": types[type(value)], "value": value} for name, value in values.items()]


def tileset(*tiles, **fields):
    base = {"firstgid": 1, "name": "tiles", "image": "tiles.png", "tilewidth": 16, "tileheight": 16}
    return base | {"tiles": list(tiles)} | fields


def tile_layer(rows, name="ground", **fields):
    rows = np.array(rows, np.uint32)
    size = {"width": rows.shape[1], "height": rows.shape[0]}
    return {"type": "tilelayer", "name": name, "data": rows.ravel().tolist()} | size | fields


def object_layer(*objects, name="things", **fields):
    numbered = [{"id": number} | item for number, item in enumerate(objects, 1)]
    return {"type": "objectgroup", "name": name, "objects": numbered} | fields


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def save_map(folder, *layers, name="level.tmj", **fields):
    """Write a JSON map of 16 x 16 cells, as large as its first tile layer or else 4 x 4."""
    if not (folder / "tiles.png").exists():
        save_tiles(folder)
    sized = next((layer for layer in layers if "width" in layer), {"width": 4, "height": 4})
    base = {
        "type": "map",
        "width": sized["width"],
        "height": sized["height"],
        "tilewidth": 16,
        "tileheight": 16,
    }
    (folder / name).write_text(
        json.dumps(base | {"tilesets": [tileset()], "layers": layers} | fields), "utf-8"
    )


def load_map(folder, *layers, **fields):
    save_map(folder, *layers, **fields)
    return Assets(folder).tilemap(fields.get("name", "level.tmj"))


TMX_TILESET = (
    '<tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>'
)


def load_tmx(folder, body, attributes='width="2" height="2"', tilesets=TMX_TILESET, prologue=""):
    save_tiles(folder)
    text = f'{prologue}<map {attributes} tilewidth="16" tileheight="16">{tilesets}{body}</map>'
    (folder / "level.tmx").write_text(text, "utf-8")
    return Assets(folder).tilemap("level.tmx")
