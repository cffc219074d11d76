"""Furniture, props and pickups."""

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


def _copier_side() -> Canvas:
    canvas = Canvas(32, 24, Ink.SLATE)
    canvas.solid(canvas.rect(0, 0, 32, 8), Ink.MIST)
    canvas.stamp("nnnnnnnn nIIInnLn nnnnnnnn", 21, 2)
    canvas.stamp("nnnnnnnnnnnnnn .wwwwwwwwwwww. .wwwwwwwwwwww.", 3, 3)
    for top in (9, 16):
        canvas.solid(canvas.rect(1, top, 30, 6), Ink.STEEL)
        canvas.box(12, top + 2, 8, 2, Ink.DUSK)
    return canvas


def _papers() -> Canvas:
    canvas = Canvas(14, 10)
    for left, top in ((1, 7), (2, 5), (1, 3), (3, 1)):
        canvas.solid(canvas.rect(left, top, 10, 2), Ink.WHITE)
    return canvas.outlined()


def _vending_machine() -> Canvas:
    canvas = Canvas(32, 48)
    canvas.solid(canvas.rect(0, 0, 32, 48), Ink.RED, 2)
    canvas.box(3, 4, 19, 32, Ink.NIGHT)
    snacks = Ink.GOLD, Ink.SKY, Ink.PINK, Ink.LIME, Ink.ORANGE
    for row in range(4):
        canvas.box(3, 11 + 8 * row, 19, 1, Ink.STEEL)
        for column in range(4):
            canvas.solid(canvas.rect(5 + 4 * column, 6 + 8 * row, 3, 5), snacks[(2 * row + column) % 5])
    canvas.stamp("IIIII IIIII ..... w.w.w ..... w.w.w ..... ..k.. ..k..", 24, 8)
    canvas.box(4, 39, 17, 5, Ink.UMBER)
    return canvas


def _spark(outer: float, hollow: float) -> Canvas:
    canvas = star(27, 7, outer, outer / 2.4, (Ink.ORANGE, Ink.GOLD, Ink.WHITE, Ink.WHITE))
    if hollow:
        canvas.fill(canvas.oval(13.5, 13.5, hollow), Ink.CLEAR)
    return canvas


def files() -> Files:
    sparks = [_spark(*size) for size in ((7, 0), (12, 0), (13, 4), (13.5, 7.5))]
    return {
        "desk_top.png": _desk_top(),
        "desk_side.png": _desk_side(),
        "cabinet_front.png": _cabinet_front(),
        "cabinet_top.png": _cabinet_top(),
        "copier_side.png": _copier_side(),
        "vending_machine.png": _vending_machine(),
        "papers.png": _papers(),
        "monitor.png": _monitor(),
        "plant.png": _plant(),
        "water_cooler.png": _water_cooler(),
        "chair.png": _chair(),
        **sheet("coffee", "bottom_middle", float=Clip(bobbing(sprite(COFFEE)), 8)),
        **sheet("doughnut", "bottom_middle", float=Clip(bobbing(sprite(DOUGHNUT)), 8)),
        **sheet("spark", burst=Clip(sparks, 20, loop=False)),
    }
