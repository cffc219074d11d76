"""Textures, props and pickups. Lines on floors are 2 pixels thick, since the camera halves their height."""

from ecs_engine.assets.source.kit.canvas import Canvas, sprite
from ecs_engine.assets.source.kit.effects import bobbing, star
from ecs_engine.assets.source.kit.noise import direction, scatter
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Clip, Files, sheet

COFFEE = """
    .wwwwwww...
    wubbbbbuw..
    wwwwwwwwmww
    wwwwwwwwm.m
    wwrlwrrwm.m
    wwrrrrrwmmm
    wwwrrrwwm..
    wwwwrwwmm..
    .mmmmmmm...
"""
DOUGHNUT = """
    ...pppppp...
    .pphhppyppp.
    ppwpppppppIp
    pppppuuVpppp
    pyppp..ppwpp
    tppIpppppppt
    ttpptppyptpt
    .tttttpttcc.
    ...ccccccc..
"""


def _carpet() -> Canvas:
    canvas = Canvas(32, 32, Ink.SLATE)
    canvas.fill(
        (canvas.column == 0) & (canvas.row % 4 < 2) | (canvas.row < 2) & (canvas.column % 2 == 0), Ink.DUSK
    )
    canvas.stamp(".e. .e. e.e e.e .e. .e.", 15, 14)
    return canvas


def _floor_tiles() -> Canvas:
    canvas = Canvas(32, 32, Ink.MIST)
    canvas.fill((canvas.column < 16) == (canvas.row < 16), Ink.WHITE)
    canvas.fill((canvas.column % 16 == 0) | (canvas.row % 16 < 2), Ink.STEEL)
    return canvas


def _ramp() -> Canvas:
    canvas = Canvas(16, 16, Ink.STEEL)
    canvas.stamp("mmm. mmms .sss .sss", 2, 2)
    canvas.stamp(".mmm smmm sss. sss.", 10, 10)
    return canvas


def _wall() -> Canvas:
    canvas = Canvas(64, 64, Ink.SAND)
    canvas.fill((canvas.column % 8 == 4) & (canvas.row % 4 > 0), Ink.CREAM)
    canvas.box(0, 46, 64, 18, Ink.TEAL)
    canvas.fill((canvas.row > 45) & (canvas.column % 16 == 0), Ink.PINE)
    for top, height, ink in (
        (0, 3, Ink.WHITE),
        (3, 2, Ink.TAN),
        (44, 2, Ink.WHITE),
        (46, 2, Ink.PINE),
        (60, 4, Ink.NIGHT),
    ):
        canvas.box(0, top, 64, height, ink)
    return canvas


def _window_wall() -> Canvas:
    canvas, view = _wall(), Canvas(44, 28)
    view.gradient(view.y / 28, (Ink.PLUM, Ink.VIOLET, Ink.PINK, Ink.PEACH))
    for left, top, width in ((0, 14, 7), (9, 8, 8), (18, 19, 6), (26, 12, 9), (37, 17, 7)):
        view.box(left, top, width, 28, Ink.NIGHT)
        lamps = view.rect(left + 1, top + 2, width - 2, 28) & (view.column % 2 == 0) & (view.row % 4 < 2)
        view.fill(lamps & ((view.column * 3 + view.row // 4 * 7) % 5 < 3), Ink.GOLD)
    view.fill((view.row < 6) & (view.row % 3 < 2), Ink.MIST)
    view.box(21, 0, 2, 28, Ink.WHITE)
    canvas.box(7, 7, 50, 35, Ink.CLAY)
    canvas.solid(canvas.rect(8, 8, 48, 32) | canvas.rect(6, 38, 52, 3), Ink.WHITE)
    canvas.stamp(view, 10, 10)
    return canvas


def _chart_wall() -> Canvas:
    canvas = _wall()
    canvas.solid(canvas.rect(6, 11, 34, 26), Ink.SLATE)
    canvas.box(8, 13, 30, 22, Ink.WHITE)
    for left, height in ((11, 14), (17, 10), (23, 11), (29, 4)):
        canvas.box(left, 33 - height, 4, height, Ink.SKY)
    canvas.fill(canvas.stroke(0.8, (11, 16), (19, 20), (25, 18), (35, 29)), Ink.RED)
    canvas.fill(canvas.oval(51, 18, 7), Ink.NIGHT)
    canvas.fill(canvas.oval(51, 18, 5.5), Ink.WHITE)
    canvas.stamp("...k ...k ...k ...k kkkr", 48, 14)
    return canvas


def _desk_top() -> Canvas:
    canvas = Canvas(32, 32, Ink.TAN)
    for index, (x, y) in enumerate(scatter(9, 32, 16, 4)):
        canvas.stamp(Canvas(6 + index, 2, Ink.SAND), x, 2 * y, wrap=True)
    return canvas


def _desk_side() -> Canvas:
    canvas = Canvas(32, 16, Ink.BROWN)
    canvas.box(0, 0, 32, 2, Ink.CLAY)
    canvas.fill(canvas.rect(2, 2, 15, 14) | (canvas.row == 2), Ink.UMBER)
    for top in (4, 10):
        canvas.solid(canvas.rect(19, top, 12, 5), Ink.CLAY, 0, shiny=False)
        canvas.box(23, top + 1, 4, 2, Ink.SAND)
    return canvas


def _cabinet_front() -> Canvas:
    canvas = Canvas(16, 32, Ink.DUSK)
    for top in (1, 11, 21):
        canvas.solid(canvas.rect(1, top, 14, 9), Ink.STEEL)
        canvas.stamp(".wwww. .wmmw. ...... nnnnnn n....n", 5, top + 2)
    return canvas


def _cabinet_top() -> Canvas:
    canvas = Canvas(16, 16, Ink.STEEL)
    canvas.box(1, 2, 14, 12, Ink.MIST)
    return canvas


def _monitor() -> Canvas:
    canvas = Canvas(20, 18)
    canvas.solid(canvas.rect(8, 12, 4, 4) | canvas.rect(5, 15, 10, 2), Ink.SLATE)
    canvas.solid(canvas.rect(1, 1, 18, 12), Ink.MIST)
    canvas.box(3, 3, 14, 8, Ink.NAVY)
    canvas.stamp("III.yyyy.... ............ ..ii.IIIII.p ............ ..pppp.w....", 4, 4)
    canvas.stamp("yyy yoy yyy", 16, 10)
    return canvas.outlined()


def _plant() -> Canvas:
    canvas = Canvas(28, 34)
    for degrees, length in ((-90, 20), (-116, 18), (-62, 18), (-146, 13), (-32, 13), (-95, 11)):
        root, middle, tip = (
            (14 + x, 23 + y) for x, y in (direction(degrees, length * t) for t in (0, 0.65, 1))
        )
        leaf = canvas.stroke(0.8, root, tip) | canvas.stroke(1.5, middle, tip) | canvas.oval(*middle, 3)
        canvas.solid(leaf, Ink.GREEN, edge=Ink.PINE)
    canvas.solid(canvas.polygon((8, 24), (20, 24), (18, 33), (10, 33)), Ink.CORAL, 2)
    canvas.solid(canvas.rect(7, 22, 14, 3), Ink.CORAL)
    return canvas.outlined()


def _water_cooler() -> Canvas:
    canvas = Canvas(16, 38)
    canvas.solid(canvas.stroke(5.2, (8, 6.3), (8, 11)), Ink.SKY, 2)
    canvas.fill(canvas.painted & (canvas.row < 5), Ink.ICE)
    canvas.stamp("w.... w...I w.... w..I. ..... w....", 5, 4)
    canvas.solid(canvas.rect(2, 16, 12, 21), Ink.WHITE, 2)
    canvas.stamp("dddddddd drrddBBd sdrssdBs ssssssss sswwssss sswmssss dddddddd", 4, 19)
    canvas.fill(canvas.rect(4, 30, 7, 5) & (canvas.row % 2 == 0), Ink.STEEL)
    return canvas.outlined()


def _chair() -> Canvas:
    canvas = Canvas(20, 26)
    canvas.solid(canvas.rect(9, 16, 2, 6) | canvas.rect(3, 21, 14, 2) | canvas.rect(4, 10, 2, 6), Ink.STEEL)
    canvas.stamp("dd....dd....dd nn....nn....nn", 3, 23)
    canvas.solid(canvas.stroke(2.5, (4, 3.6), (5, 9)) | canvas.stroke(2.2, (6, 15), (15, 15)), Ink.RED)
    return canvas.outlined()


def _spark(outer: float, hollow: float) -> Canvas:
    canvas = star(27, 7, outer, outer / 2.4, (Ink.ORANGE, Ink.GOLD, Ink.WHITE, Ink.WHITE))
    if hollow:
        canvas.fill(canvas.oval(13.5, 13.5, hollow), Ink.CLEAR)
    return canvas


def files() -> Files:
    sparks = [_spark(*size) for size in ((7, 0), (12, 0), (13, 4), (13.5, 7.5))]
    return {
        "carpet.png": _carpet(),
        "tiles.png": _floor_tiles(),
        "ramp.png": _ramp(),
        "wall.png": _wall(),
        "wall_window.png": _window_wall(),
        "wall_chart.png": _chart_wall(),
        "desk_top.png": _desk_top(),
        "desk_side.png": _desk_side(),
        "cabinet_front.png": _cabinet_front(),
        "cabinet_top.png": _cabinet_top(),
        "monitor.png": _monitor(),
        "plant.png": _plant(),
        "water_cooler.png": _water_cooler(),
        "chair.png": _chair(),
        **sheet("coffee", "bottom_middle", float=Clip(bobbing(sprite(COFFEE)), 8)),
        **sheet("doughnut", "bottom_middle", float=Clip(bobbing(sprite(DOUGHNUT)), 8)),
        **sheet("spark", burst=Clip(sparks, 20, loop=False)),
    }
