"""Writes the graveyard as a project of LDtk 1.5.3, with every key that the editor saves."""

import json
import uuid
from typing import Any

import numpy as np

from ecs_engine.assets.source.horde import tiles
from ecs_engine.assets.source.kit.canvas import Canvas, Mask
from ecs_engine.assets.source.kit.palette import Ink

Json = dict[str, Any]
Tile = tuple[int, int, int]
"""A column, a row and a tile's id."""
Thing = tuple[str, int, int]
"""An entity's identifier, and the column and row of its cell."""

VERSION, GRID = "1.5.3", tiles.SIZE
COLORS = {"Start": Ink.RED, "Brazier": Ink.ORANGE, "Grave": Ink.STEEL, "Tree": Ink.CLAY}
_DEFINED = "tileset", "Graveyard", "Things", "Walls", "Ground", "rules", "face", "top", *COLORS
UIDS = {name: uid for uid, name in enumerate(_DEFINED, 1)}
LAYERS = {"Things": "Entities", "Walls": "IntGrid", "Ground": "Tiles"}
RULES = {"face": (tiles.WALL_FACE, [0, 0, 0, 0, 1, 0, 0, -1, 0]), "top": (tiles.WALL_TOP, [1])}
"""How the editor draws walls: a tile, and the cells around that must be walls (1) or must not (-1)."""


def project(tileset: Canvas, walls: Mask, ground: list[Tile], things: list[Thing]) -> str:
    header = {"fileType": "LDtk Project JSON", "app": "LDtk", "appVersion": VERSION}
    definitions = {
        "layers": [_layer_definition(name) for name in LAYERS],
        "entities": [_entity_definition(name) for name in COLORS],
        "tilesets": [_tileset_definition(tileset)],
        **_all([], "enums externalEnums levelFields"),
    }
    root = {
        "__header__": header | {"schema": "https://ldtk.io/files/JSON_SCHEMA.json"},
        "iid": _iid("project"),
        "dummyWorldIid": _iid("world"),
        "jsonVersion": VERSION,
        "appBuildId": 473702,
        "nextUid": len(UIDS) + 1,
        "identifierStyle": "Capitalize",
        "worldLayout": "Free",
        "imageExportMode": "None",
        "levelNamePattern": "Level_%idx",
        "backupLimit": 10,
        "bgColor": _hex(Ink.BLACK),
        "defaultLevelBgColor": _hex(Ink.MOSS),
        **_all(256, "worldGridWidth worldGridHeight defaultLevelWidth defaultLevelHeight"),
        **_all(GRID, "defaultGridSize defaultEntityWidth defaultEntityHeight"),
        **_all(0, "defaultPivotX defaultPivotY"),
        **_all(True, "minifyJson exportLevelBg"),
        **_all(False, "externalLevels exportTiled simplifiedExport backupOnSave"),
        **_all(None, "pngFilePattern backupRelPath tutorialDesc"),
        **_all([], "toc customCommands flags worlds"),
        "defs": definitions,
        "levels": [_level(walls, ground, things)],
    }
    return json.dumps(root, separators=(",", ":")) + "\n"


def _all(value: object, keys: str) -> Json:
    return dict.fromkeys(keys.split(), value)


def _iid(name: object) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"graveyard {name}"))


def _hex(ink: Ink) -> str:
    return f"#{ink.rgb:06X}"


def _tileset_definition(picture: Canvas) -> Json:
    return {
        "identifier": "Tiles",
        "uid": UIDS["tileset"],
        "relPath": "tiles.png",
        "pxWid": picture.width,
        "pxHei": picture.height,
        "__cWid": picture.width // GRID,
        "__cHei": picture.height // GRID,
        "tileGridSize": GRID,
        **_all(0, "spacing padding"),
        **_all(None, "embedAtlas tagsSourceEnumUid cachedPixelData"),
        **_all([], "tags enumTags customData savedSelections"),
    }


def _layer_definition(name: str) -> Json:
    wall = {"value": 1, "identifier": "wall", "color": _hex(Ink.STEEL), "tile": None, "groupUid": 0}
    rules = {
        "uid": UIDS["rules"],
        "name": "Walls",
        "rules": [_rule(rule) for rule in RULES],
        "active": True,
        "biomeRequirementMode": 0,
        "requiredBiomeValues": [],
        **_all(None, "color icon"),
        **_all(False, "isOptional usesWizard"),
    }
    return {
        "identifier": name,
        "uid": UIDS[name],
        "gridSize": GRID,
        "tilesetDefUid": None if name == "Things" else UIDS["tileset"],
        "intGridValues": [wall] if name == "Walls" else [],
        "autoRuleGroups": [rules] if name == "Walls" else [],
        **_all(LAYERS[name], "__type type"),
        **_all(1, "displayOpacity inactiveOpacity"),
        **_all(0, "guideGridWid guideGridHei pxOffsetX pxOffsetY parallaxFactorX parallaxFactorY"),
        **_all(0, "tilePivotX tilePivotY"),
        **_all(True, "canSelectWhenInactive renderInWorldView parallaxScaling"),
        **_all(False, "hideInList hideFieldsWhenInactive useAsyncRender"),
        **_all(None, "doc uiColor autoTilesKilledByOtherLayerUid autoSourceLayerDefUid biomeFieldUid"),
        **_all([], "requiredTags excludedTags uiFilterTags intGridValuesGroups"),
    }


def _rule(name: str) -> Json:
    tile, pattern = RULES[name]
    return {
        "uid": UIDS[name],
        "size": round(len(pattern) ** 0.5),
        "pattern": pattern,
        "tileRectsIds": [[tile]],
        "checker": "None",
        "tileMode": "Single",
        "outOfBoundsValue": 1,
        "perlinScale": 0.2,
        "perlinOctaves": 2,
        **_all(1, "alpha chance xModulo yModulo"),
        **_all(0, "xOffset yOffset tileXOffset tileYOffset pivotX pivotY perlinSeed"),
        **_all(0, "tileRandomXMin tileRandomXMax tileRandomYMin tileRandomYMax"),
        **_all(True, "active breakOnMatch"),
        **_all(False, "flipX flipY invalidated perlinActive"),
    }


def _entity_definition(name: str) -> Json:
    return {
        "identifier": name,
        "uid": UIDS[name],
        "color": _hex(COLORS[name]),
        "renderMode": "Ellipse",
        "tileRenderMode": "FitInside",
        "maxCount": int(name == "Start"),
        "limitScope": "PerLevel",
        "limitBehavior": "MoveLastOne",
        "showName": True,
        **_all(GRID, "width height"),
        **_all(1, "tileOpacity fillOpacity lineOpacity"),
        **_all(0, "pivotX pivotY"),
        **_all(False, "exportToToc allowOutOfBounds resizableX resizableY keepAspectRatio hollow"),
        **_all(None, "doc minWidth maxWidth minHeight maxHeight tilesetId tileRect uiTileRect"),
        **_all([], "tags nineSliceBorders fieldDefs"),
    }


def _level(walls: Mask, ground: list[Tile], things: list[Thing]) -> Json:
    height, width = walls.shape
    open_below = ~np.vstack([walls[1:], walls[-1:]])
    wall_tiles = [
        _tile(column, row, RULES[rule][0], [UIDS[rule], row * width + column])
        for rule, cells in (("top", walls & ~open_below), ("face", walls & open_below))
        for row, column in np.argwhere(cells).tolist()
    ]
    contents: dict[str, Json] = {
        "Things": {"entityInstances": [_entity(*thing) for thing in things]},
        "Walls": {"intGridCsv": walls.astype(int).ravel().tolist(), "autoLayerTiles": wall_tiles},
        "Ground": {"gridTiles": [_tile(x, y, tile, [y * width + x]) for x, y, tile in ground]},
    }
    return {
        "identifier": "Graveyard",
        "iid": _iid("level"),
        "uid": UIDS["Graveyard"],
        "pxWid": width * GRID,
        "pxHei": height * GRID,
        "useAutoIdentifier": False,
        **_all(_hex(Ink.MOSS), "__bgColor __smartColor"),
        **_all(0, "worldX worldY worldDepth"),
        **_all(0.5, "bgPivotX bgPivotY"),
        **_all(None, "bgColor bgRelPath bgPos __bgPos externalRelPath"),
        **_all([], "fieldInstances __neighbours"),
        "layerInstances": [_layer(name, width, height) | contents[name] for name in LAYERS],
    }


def _layer(name: str, width: int, height: int) -> Json:
    return {
        "__identifier": name,
        "__type": LAYERS[name],
        "__cWid": width,
        "__cHei": height,
        "__gridSize": GRID,
        "__opacity": 1,
        "__tilesetDefUid": None if name == "Things" else UIDS["tileset"],
        "__tilesetRelPath": None if name == "Things" else "tiles.png",
        "iid": _iid(name),
        "levelId": UIDS["Graveyard"],
        "layerDefUid": UIDS[name],
        "visible": True,
        "overrideTilesetUid": None,
        **_all(0, "__pxTotalOffsetX __pxTotalOffsetY pxOffsetX pxOffsetY seed"),
        **_all([], "optionalRules intGridCsv autoLayerTiles gridTiles entityInstances"),
    }


def _tile(column: int, row: int, tile: int, origin: list[int]) -> Json:
    source = [tile % tiles.COLUMNS * GRID, tile // tiles.COLUMNS * GRID]
    return {"px": [column * GRID, row * GRID], "src": source, "f": 0, "t": tile, "d": origin, "a": 1}


def _entity(name: str, column: int, row: int) -> Json:
    return {
        "__identifier": name,
        "__grid": [column, row],
        "__pivot": [0, 0],
        "__tile": None,
        "__smartColor": _hex(COLORS[name]),
        "__worldX": column * GRID,
        "__worldY": row * GRID,
        "iid": _iid((name, column, row)),
        "defUid": UIDS[name],
        "px": [column * GRID, row * GRID],
        **_all(GRID, "width height"),
        **_all([], "__tags fieldInstances"),
    }
