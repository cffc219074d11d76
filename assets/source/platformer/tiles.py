"""The 16-pixel tiles, and the Tiled tileset that gives them shapes and properties."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from ecs_engine.assets.source.kit import nature
from ecs_engine.assets.source.kit.canvas import Canvas, contact_sheet
from ecs_engine.assets.source.kit.noise import Field, wave
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Files

TILE = 16
COLUMNS = 8
ANIMATION_FRAMES = 4
FRAME_MILLISECONDS = 160

# How far the grass hangs down in each column of a tile.
FRINGE = np.array([5, 6, 7, 6, 5, 4, 5, 6, 6, 5, 4, 5, 7, 6, 5, 4])
# Extra pixels of grass on a slope, where the same vertical depth looks thinner.
SLOPE_GRASS = 2
# A depth at which no grass shows.
BURIED = 99


def _box(left: int, top: int, width: int, height: int) -> str:
    return f'<object id="1" x="{left}" y="{top}" width="{width}" height="{height}"/>'


def _polygon(points: str) -> str:
    return f'<object id="1" x="0" y="0"><polygon points="{points}"/></object>'


FULL = _box(0, 0, TILE, TILE)


@dataclass(frozen=True)
class Tile:
    name: str
    picture: Canvas
    shape: str = ""
    flags: tuple[str, ...] = ()
    animated: bool = False  # plays itself and the tiles after it


def _blank(ink: Ink = Ink.CLEAR) -> Canvas:
    return Canvas(TILE, TILE, ink)


def _soil(buried: str = "") -> Canvas:
    canvas = _blank(Ink.BROWN)
    for x, y, clod in ((2, 2, "cc. bcu"), (10, 6, "uu"), (5, 11, "u"), (11, 12, ".c cu"), (14, 1, "u")):
        canvas.stamp(clod, x, y)
    if buried:
        canvas.stamp(buried, 4, 5)
    return canvas


def _turf(canvas: Canvas, depth: Field, extra: int = 0) -> Canvas:
    """Grow grass on soil, given each pixel's depth below the surface."""
    fringe = FRINGE[canvas.column] + extra
    for limit, ink in ((fringe + 2, Ink.UMBER), (fringe + 1, Ink.MOSS), (fringe - 1, Ink.GREEN)):
        canvas.fill(depth < limit, ink)
    canvas.fill(depth < 2 + extra // 2 + (canvas.column % 5 < 2), Ink.LIME)
    canvas.fill(depth < 1, Ink.PINE)
    canvas.fill(depth < 0, Ink.CLEAR)
    return canvas


def _earth(top: bool, bottom: bool, left: bool, right: bool) -> Canvas:
    """A block of earth, with the given sides open to the air."""
    canvas = _soil()
    across = np.minimum(canvas.column if left else BURIED, TILE - 1 - canvas.column if right else BURIED)
    up = TILE - 1 - canvas.row if bottom else BURIED
    if left:
        canvas.fill(canvas.column < 2 + (canvas.row % 8 < 3), Ink.CLAY)
    if right:
        canvas.fill(canvas.column > 13 - (canvas.row % 8 > 4), Ink.UMBER)
    canvas.fill(up < FRINGE[canvas.column] - 2, Ink.UMBER)
    rim = np.minimum(np.minimum(across, up), across + up - 2) + 0 * canvas.row
    canvas.fill(rim == 0, Ink.BLACK)
    if top:
        _turf(canvas, canvas.y - np.maximum(0, 2 - across))
        canvas.fill((rim == 0) & canvas.painted & (canvas.row < 7), Ink.PINE)
    canvas.fill(rim < 0, Ink.CLEAR)
    return canvas


def _earth_blocks() -> Iterator[Tile]:
    rows = {"top": (True, False), "middle": (False, False), "bottom": (False, True), "ledge": (True, True)}
    columns = {"_left": (True, False), "": (False, False), "_right": (False, True), "_narrow": (True, True)}
    for row, (top, bottom) in rows.items():
        for column, (left, right) in columns.items():
            yield Tile(f"earth_{row}{column}", _earth(top, bottom, left, right), FULL)


def _slopes_and_soil() -> Iterator[Tile]:
    grid = _blank()
    rising, falling = grid.y + grid.column - (TILE - 1), grid.y - grid.column
    yield Tile("slope_up", _turf(_soil(), rising, SLOPE_GRASS), _polygon("0,16 16,0 16,16"))
    yield Tile("slope_down", _turf(_soil(), falling, SLOPE_GRASS), _polygon("0,0 16,16 0,16"))
    yield Tile("under_slope_up", _turf(_soil(), rising + TILE, SLOPE_GRASS), FULL)
    yield Tile("under_slope_down", _turf(_soil(), falling + TILE, SLOPE_GRASS), FULL)
    yield Tile("earth_stone", _soil("..cccc. .cttccc ccccccu ucccbuu .uuuuu."), FULL)
    yield Tile("earth_pebbles", _soil("es...... sdu..... .u...ct. .....ccu ......u."), FULL)
    yield Tile("earth_bone", _soil("aa....aa .aaaaaau tauuuuta uu....uu"), FULL)
    yield Tile("earth_gem", _soil("..uu.. .uIiu. uIiiTu uiiTTu .uTTu. ..uu.."), FULL)


def _bricks(ink: Ink, detail: str = "", *, shiny: bool = True) -> Canvas:
    canvas, brick = _blank(ink.shade.shade if shiny else ink.shade), Canvas(15, 7)
    brick.solid(brick.rect(0, 0, 15, 7), ink, int(shiny), shiny=shiny)
    brick.stamp(f"{ink.shade.letter * 2}", 9, 3)
    canvas.stamp(brick, 0, 0)
    canvas.stamp(brick, 8, 8, wrap=True)
    if detail:
        canvas.stamp(detail, 3, 0)
    return canvas


def _stone_block() -> Canvas:
    canvas = _blank(Ink.NIGHT)
    canvas.solid(canvas.rect(0, 0, 15, 15), Ink.STEEL, 2)
    canvas.solid(canvas.rect(3, 3, 9, 9) & ~canvas.rect(5, 5, 5, 5), Ink.SLATE, 0, shiny=False)
    return canvas


def _planks(left: bool = False, right: bool = False) -> Canvas:
    canvas = _blank()
    for wanted, bracket in ((left, ((1.5, 10), (7, 4))), (right, ((14.5, 10), (9, 4)))):
        if wanted:
            canvas.solid(canvas.stroke(1.3, *bracket), Ink.CLAY)
    canvas.solid(canvas.rect(int(left), 1, TILE - left - right, 4), Ink.TAN)
    canvas.stamp("b b b b", 8, 1)
    canvas.stamp("b...b", 6, 2)
    return canvas.outlined(Ink.UMBER)


def _ladder() -> Canvas:
    canvas = _blank()
    for top in (1, 9):
        canvas.stamp("aaaaaaaaaaaa cccccccccccc", 2, top)
    canvas.fill((canvas.column == 2) | (canvas.column == 12), Ink.TAN)
    canvas.fill((canvas.column == 3) | (canvas.column == 13), Ink.CLAY)
    return canvas.outlined(Ink.UMBER)


def _spikes() -> Canvas:
    canvas = _blank()
    for left in (1, 6, 11):
        canvas.stamp(".w.. .w.. .ws. .ws. wms. wmes wmes mees", left, 7)
    canvas.box(0, 15, TILE, 1, Ink.DUSK)
    return canvas.outlined()


def _water(phase: float | None) -> Canvas:
    canvas = _blank(Ink.BLUE)
    canvas.stamp("SSS", 2 + 2 * wave(phase or 0).item(), 13)
    canvas.stamp("NN", 10, 9)
    if phase is not None:
        depth = canvas.y - 3 - 1.3 * wave(canvas.x / TILE + phase)
        for limit, ink in ((5, Ink.SKY), (2, Ink.ICE), (1, Ink.WHITE), (0, Ink.CLEAR)):
            canvas.fill(depth < limit, ink)
    return canvas


def _torch(phase: float) -> Canvas:
    canvas, lean = _blank(), wave(phase).item()
    canvas.stamp("seeeed .sssd. ..cb.. ..cb.. ..cb..", 5, 10)
    canvas = canvas.outlined()
    for radius, ink in ((3.3, Ink.CORAL), (2.4, Ink.GOLD), (1.2, Ink.WHITE)):
        tip = 8 + 2 * lean, 7 - radius * (2.1 + 0.3 * wave(phase + 0.25).item())
        canvas.fill(
            canvas.oval(8, 10 - radius, radius) | canvas.polygon((8 - radius, 7), tip, (8 + radius, 7)), ink
        )
    return canvas


def _sign() -> Canvas:
    canvas = _blank()
    canvas.solid(canvas.rect(7, 1, 2, 15), Ink.CLAY)
    canvas.solid(canvas.rect(1, 3, 14, 8), Ink.TAN)
    canvas.stamp(".....u.. .....uu. uuuuuuuu .....uu. .....u..", 4, 4)
    return canvas.outlined()


def _fence() -> Canvas:
    canvas = _blank()
    canvas.solid(canvas.rect(0, 8, TILE, 2) | canvas.rect(0, 12, TILE, 2), Ink.CLAY, 0)
    canvas.solid((canvas.column % 8 // 3 == 1) & (canvas.row > 4), Ink.TAN)
    return canvas.outlined(Ink.UMBER)


def _standing(picture: Canvas, left: int | None = None) -> Canvas:
    canvas = _blank()
    canvas.stamp(picture, (TILE - picture.width) // 2 if left is None else left, TILE - picture.height)
    return canvas


def _animation(name: str, frames: list[Canvas]) -> Iterator[Tile]:
    for index, frame in enumerate(frames):
        yield Tile(f"{name}_{index}" if index else name, frame, animated=index == 0)


@cache
def tiles() -> tuple[Tile, ...]:
    """In the order of their ids, which maps depend on: add new ones at the end."""
    plank, one_way, bush = _box(0, 0, TILE, 5), ("one_way",), nature.bush(2 * TILE)
    phases = [index / ANIMATION_FRAMES for index in range(ANIMATION_FRAMES)]
    back_earth = _soil()
    back_earth.darken(~back_earth.where(Ink.UMBER))
    return (
        *_earth_blocks(),
        *_slopes_and_soil(),
        Tile("bricks", _bricks(Ink.SLATE), FULL),
        Tile("bricks_cracked", _bricks(Ink.SLATE, "..n... ..n... .nd... ..nn.. ...dn. ....n."), FULL),
        Tile("bricks_mossy", _bricks(Ink.SLATE, "LLLLGLLG GGGMGGGM MG..MGM. .M...G.. .....M.."), FULL),
        Tile("stone_block", _stone_block(), FULL),
        Tile("planks_left", _planks(left=True), plank, one_way),
        Tile("planks", _planks(), plank, one_way),
        Tile("planks_right", _planks(right=True), plank, one_way),
        Tile("spikes", _spikes(), _box(1, 9, 14, 7), ("sensor",)),
        Tile("ladder", _ladder(), _box(2, 0, 12, TILE), ("ladder",)),
        Tile("back_bricks", _bricks(Ink.DUSK, shiny=False)),
        Tile("back_earth", back_earth),
        Tile("sign", _sign()),
        Tile("fence", _fence()),
        Tile("bush_left", _standing(bush, 0)),
        Tile("bush_right", _standing(bush, -TILE)),
        Tile("rock", _standing(nature.rock(14, 9))),
        Tile("tuft", _standing(nature.tuft())),
        Tile("tuft_small", _standing(Canvas.parse("L...L .L.LG .GLG."))),
        Tile("flower_pink", _standing(nature.flower(Ink.PINK))),
        Tile("flower_white", _standing(nature.flower(Ink.WHITE))),
        Tile("flower_gold", _standing(nature.flower(Ink.GOLD))),
        Tile("mushroom_red", _standing(nature.mushroom(Ink.RED))),
        Tile("mushroom_blue", _standing(nature.mushroom(Ink.SKY))),
        Tile("water_deep", _water(None)),
        *_animation("water", [_water(phase) for phase in phases]),
        *_animation("torch", [_torch(phase) for phase in phases]),
    )


def tile_ids() -> dict[str, int]:
    """Each tile's id in the tileset. A map adds its `firstgid`."""
    return {tile.name: index for index, tile in enumerate(tiles())}


def _tile_element(index: int, tile: Tile) -> Iterator[str]:
    yield f' <tile id="{index}" type="{tile.name}">'
    if tile.flags:
        yield "  <properties>"
        yield from (f'   <property name="{flag}" type="bool" value="true"/>' for flag in tile.flags)
        yield "  </properties>"
    if tile.shape:
        yield f'  <objectgroup draworder="index">{tile.shape}</objectgroup>'
    if tile.animated:
        yield "  <animation>"
        for frame in range(index, index + ANIMATION_FRAMES):
            yield f'   <frame tileid="{frame}" duration="{FRAME_MILLISECONDS}"/>'
        yield "  </animation>"
    yield " </tile>"


def files() -> Files:
    page = contact_sheet([tile.picture for tile in tiles()], COLUMNS)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<tileset version="1.10" name="meadow" tilewidth="{TILE}" tileheight="{TILE}"'
        f' tilecount="{len(tiles())}" columns="{COLUMNS}">',
        f' <image source="tiles.png" width="{page.width}" height="{page.height}"/>',
        *(line for index, tile in enumerate(tiles()) for line in _tile_element(index, tile)),
        "</tileset>",
    ]
    return {"tiles.png": page, "tiles.tsx": "\n".join(lines) + "\n"}
