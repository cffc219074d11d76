"""Turns the drawing of the level into a Tiled map: it picks the tiles, plants flowers and places objects."""

from collections.abc import Callable, Iterator
from itertools import count, product
from zlib import crc32

from ecs_engine.assets.source.kit.canvas import SCREEN
from ecs_engine.assets.source.kit.sheet import Files
from ecs_engine.assets.source.platformer.drawing import DARK, SIGNS, STRETCHES, SUNS
from ecs_engine.assets.source.platformer.tiles import TILE, tile_ids

ROWS = 26
LINES = [
    "".join(parts)
    for parts in zip(
        *([("." * len(rows[0]))] * (ROWS - len(rows)) + rows for rows in map(str.split, STRETCHES)),
        strict=True,
    )
]
COLUMNS = len(LINES[0])
WIDTH, HEIGHT = COLUMNS * TILE, ROWS * TILE

EARTH, SOLID = "#/\\", "#/\\BX"
WALLS = {",": "back_earth", ":": "back_bricks"}
PLAIN = {"/": "slope_up", "\\": "slope_down", "X": "stone_block", "^": "spikes", "H": "ladder"}
BURIED = ["earth_middle"] * 30 + ["earth_stone", "earth_pebbles"] * 2 + ["earth_bone", "earth_gem"]
BRICKS = ["bricks"] * 5 + ["bricks_cracked"]
PLANTS = ["", "", "tuft", "tuft", "tuft_small", "flower_pink", "flower_white", "flower_gold"] * 3 + ["rock"]
FUNGI = ["", "", "", "", "mushroom_red", "mushroom_blue"]
BUSH_SPACING = 9

STANDING = {"P": "start", "b": "beetle", "!": "checkpoint", "F": "flag", "C": "crate"}
FLOATING = {"o": "coin", "+": "heart", "v": "bat", "@": "ring"}
GLOWING = {"torch": "torch", "mushroom_blue": "mushroom"}
# Each picture, and how fast it scrolls sideways and up.
BACKDROPS = ("sky", 0, 0), ("clouds", 0.06, 0.04), ("mountains", 0.14, 0.1), ("forest", 0.35, 0.25)
TREE_SIZE = 44, 52


def _at(x: int, y: int) -> str:
    """The drawing carries on beyond its edges."""
    return LINES[min(max(y, 0), ROWS - 1)][min(max(x, 0), COLUMNS - 1)]


def _pick(choices: list[str], x: int, y: int) -> str:
    return choices[crc32(f"{x * x},{y},{x * y}".encode()) // 7 % len(choices)]


def _earth(x: int, y: int) -> str:
    if _at(x, y - 1) in "/\\":
        return f"under_{PLAIN[_at(x, y - 1)]}"
    top, bottom, left, right = (
        _at(x + dx, y + dy) not in SOLID for dx, dy in ((0, -1), (0, 1), (-1, 0), (1, 0))
    )
    row = ("middle", "top", "bottom", "ledge")[top + 2 * bottom]
    name = f"earth_{row}{('', '_left', '_right', '_narrow')[left + 2 * right]}"
    return _pick(BURIED, x, y) if name == "earth_middle" else name


def _ground(x: int, y: int) -> str:
    match _at(x, y):
        case "#":
            return _earth(x, y)
        case "B":
            return "bricks_mossy" if _at(x, y - 1) == "." and x % 3 else _pick(BRICKS, x, y)
        case "-" if _at(x - 1, y) not in "-H":
            return "planks_left"
        case "-":
            return "planks" if _at(x + 1, y) in "-H" else "planks_right"
        case other:
            return PLAIN.get(other, "")


def _wall(x: int, y: int) -> str:
    """Whatever stands before a wall has it behind too, and so has earth, whose corners are round."""
    if _at(x, y) in ".~":
        return ""
    around = [_at(x + dx, y + dy) for dx, dy in product((0, -1, 1), repeat=2)]
    if _at(x, y) in SOLID and "." in around:
        return ""
    return next((WALLS[near] for near in around if near in WALLS), "")


def _is_lawn(x: int, y: int) -> bool:
    return _at(x, y) in ".o" and _at(x, y + 1) == "#" and not _wall(x, y)


def _decor(x: int, y: int) -> str:
    here = _at(x, y)
    if here in SIGNS:
        return "sign"
    if here == "," and _at(x, y + 1) == "#":
        return _pick(FUNGI, x, y)
    if not _is_lawn(x, y):
        return {"i": "torch", "f": "fence"}.get(here, "")
    half = x % BUSH_SPACING
    if half < 2 and _is_lawn(x + 1 - 2 * half, y):
        return ("bush_left", "bush_right")[half]
    return _pick(PLANTS, x, y)


def _water(x: int, y: int) -> str:
    return "" if _at(x, y) != "~" else "water_deep" if _at(x, y - 1) == "~" else "water"


def _properties(**values: bool | int | str) -> str:
    kinds = {bool: ' type="bool"', int: ' type="int"', str: ""}
    written = {
        name: value.replace("\n", "&#10;") if isinstance(value, str) else str(value).lower()
        for name, value in values.items()
    }
    inner = (
        f'<property name="{name}"{kinds[type(values[name])]} value="{written[name]}"/>' for name in values
    )
    return f"<properties>{''.join(inner)}</properties>"


def _tile_layer(number: int, name: str, tile_at: Callable[[int, int], str], properties: str = "") -> str:
    gids = {"": 0} | {tile: index + 1 for tile, index in tile_ids().items()}
    rows = ",\n".join(",".join(str(gids[tile_at(x, y)]) for x in range(COLUMNS)) for y in range(ROWS))
    return (
        f' <layer id="{number}" name="{name}" width="{COLUMNS}" height="{ROWS}">{properties}\n'
        f'  <data encoding="csv">\n{rows}\n</data>\n </layer>'
    )


def _cells(characters: str) -> Iterator[tuple[int, int]]:
    return ((x, y) for x, y in product(range(COLUMNS), range(ROWS)) if _at(x, y) in characters)


def _things() -> Iterator[str]:
    """Each object's element, from just after its id."""
    for x, y in _cells("".join([*STANDING, *FLOATING, *SIGNS, "="])):
        here, middle, top = _at(x, y), x * TILE + TILE // 2, y * TILE
        if here == "=":
            ends = ((end_x - x, end_y - y) for end_x, end_y in _cells("*") if end_x == x or end_y == y)
            right, down = min(ends, key=lambda trip: abs(sum(trip)))
            path = f'<polyline points="0,0 {right * TILE},{down * TILE}"/>'
            yield f'type="lift" x="{middle}" y="{top}">{path}</object>'
        elif here in SIGNS:
            words = _properties(text=SIGNS[here])
            yield f'type="sign" x="{middle}" y="{top + TILE}">{words}<point/></object>'
        elif here in FLOATING:
            yield f'type="{FLOATING[here]}" x="{middle}" y="{top + TILE // 2}"><point/></object>'
        else:
            key = "name" if here == "P" else "type"
            yield f'{key}="{STANDING[here]}" x="{middle}" y="{top + TILE}"><point/></object>'


def _trees(gid: int) -> Iterator[str]:
    width, height = TREE_SIZE
    for x, y in _cells("T"):
        left = x * TILE + (TILE - width) // 2
        yield f'gid="{gid}" x="{left}" y="{(y + 1) * TILE + 1}" width="{width}" height="{height}"/>'


def _cave() -> Iterator[str]:
    """Where it is dark, and what shines there: torches, blue mushrooms, and the sun through the openings."""
    for left, top, right, bottom in DARK:
        size = f'width="{(right - left) * TILE}" height="{(bottom - top) * TILE}"'
        yield f'type="dark" x="{left * TILE}" y="{top * TILE}" {size}/>'
    lights = [(GLOWING.get(_decor(x, y)), x, y) for x, y in _cells(",i") if _wall(x, y) == WALLS[","]]
    for kind, x, y in [*lights, *(("sun", x, y) for x, y in SUNS)]:
        if kind:
            yield f'type="{kind}" x="{x * TILE + TILE // 2}" y="{y * TILE + TILE // 2}"><point/></object>'


def _edges() -> Iterator[str]:
    for left in (-TILE, WIDTH):
        yield f'x="{left}" y="{-HEIGHT}" width="{TILE}" height="{2 * HEIGHT}"/>'


def files() -> Files:
    layer_ids, object_ids, tree_gid = count(1), count(1), len(tile_ids()) + 1

    def objects(name: str, elements: Iterator[str], properties: str = "") -> str:
        lines = "".join(f'  <object id="{next(object_ids)}" {element}\n' for element in elements)
        return f' <objectgroup id="{next(layer_ids)}" name="{name}">{properties}\n{lines} </objectgroup>'

    # Tiled throws away the offsety of an image layer that has no offsetx.
    layers = [
        *(
            f' <imagelayer id="{next(layer_ids)}" name="{name}" offsetx="0" offsety="{HEIGHT - SCREEN[1]}"'
            f' parallaxx="{across}" parallaxy="{up}" repeatx="1">\n'
            f'  <image source="{name}.png" width="{SCREEN[0]}" height="{SCREEN[1]}"/>\n </imagelayer>'
            for name, across, up in BACKDROPS
        ),
        objects("trees", _trees(tree_gid)),
        _tile_layer(next(layer_ids), "walls", _wall),
        _tile_layer(next(layer_ids), "decor", _decor),
        _tile_layer(next(layer_ids), "ground", _ground),
        objects("things", _things()),
        _tile_layer(next(layer_ids), "water", _water, _properties(sensor=True, sprite_layer=3)),
        objects("edges", _edges(), _properties(solid=True)),
        objects("cave", _cave()),
    ]
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<map version="1.10" orientation="orthogonal" renderorder="right-down" width="{COLUMNS}"'
        f' height="{ROWS}" tilewidth="{TILE}" tileheight="{TILE}" infinite="0"'
        f' parallaxoriginx="{SCREEN[0] // 2}" parallaxoriginy="{HEIGHT - SCREEN[1] // 2}"'
        f' backgroundcolor="#68b4f0" nextlayerid="{next(layer_ids)}" nextobjectid="{next(object_ids)}">',
        ' <tileset firstgid="1" source="tiles.tsx"/>',
        f' <tileset firstgid="{tree_gid}" name="trees" tilewidth="{TREE_SIZE[0]}" tileheight="{TREE_SIZE[1]}"'
        ' tilecount="1" columns="0">',
        f'  <tile id="0"><image source="tree.png" width="{TREE_SIZE[0]}" height="{TREE_SIZE[1]}"/></tile>',
        " </tileset>",
        *layers,
        "</map>",
    ]
    return {"level.tmx": "\n".join(lines) + "\n"}
