"""The gardener's parts, the scenery and the things to carry."""

from ecs_engine.assets.source.kit import nature
from ecs_engine.assets.source.kit.canvas import Canvas, sprite
from ecs_engine.assets.source.kit.effects import star
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Clip, Files, Frame, sheet

HEAD = """
    ....wwwwww....
    ..wwwwwwwwww..
    .wwwwsssssssw.
    .wwwsbbccbbbbs
    wwwwsbbbhhbhhs
    woowsbhhhhhhhs
    oyolsbhhkhhkhs
    oollsbhhkhhkhs
    wllwshhphhhhps
    .mwwshhhhrhhs.
    .mmwwsssssss..
    ...mmmmmmmm...
"""
TORSO = """
    .....mwwwwm..
    .mm.oyyyooool
    mwwsoyooooool
    mwwsoooowwwwl
    mwwsoooowSrwl
    mrrsoooommmml
    mwwsooooooool
    mwwsooooooool
    eeesddddddyyd
    .ss.oooooooll
    .....llllll..
"""
ARM = ".yo. yool yool oool oool oool oool mmme wwwm wwwm .mm."
LEG = "oool.. oool.. oool.. oool.. oool.. oool.. oool.. mmme.. wwwwm. wwwwwm ssssss"

CRYSTAL = """
    ...wI....
    ..wIIS...
    ..wIIS.I.
    I.wIISISB
    ISwIISISB
    ISIIISISB
    .SIISSSB.
    ..SSSBB..
"""
APPLE = """
    ....b.LG.
    ....bLG..
    .rrrbrrr.
    rwlrrrrrr
    rllrrrrrv
    rrrrrrrrv
    rrrrrrrvv
    .rrrrrvv.
    ..vv.vv..
"""
BATTERY = """
    ..mwm..
    mwwmmme
    LLGGyGM
    LLGyyGM
    LLyyyyM
    LLGyyGM
    LLGyGGM
    mwwmmme
    eeeesss
"""
POINTER = "qqqqqqy .qyyyo. ..yyo.. ...o..."


def _rig() -> Files:
    head, blinking = sprite(HEAD), sprite(HEAD)
    blinking.stamp("h..h", 9, 7)
    torso = Frame(sprite(TORSO), {"neck": (9, 2), "shoulder": (8, 4), "hip": (9, 11)})
    return {
        **sheet("head", (8, 13), blink=Clip([head] * 15 + [blinking], 6)),
        **sheet("torso", (9, 11), rest=Clip([torso])),
        **sheet("arm", (3, 2.6), rest=Clip([Frame(sprite(ARM), {"hand": (3, 10)})])),
        **sheet("leg", (3, 1), rest=Clip([Frame(sprite(LEG), {"foot": (3, 13)})])),
    }


def _house() -> Canvas:
    canvas = Canvas(48, 48)
    walls = canvas.rect(7, 22, 34, 26)
    canvas.solid(walls, Ink.CREAM, 2)
    canvas.darken(walls & (canvas.y < 27))
    footing = walls & (canvas.y > 42)
    canvas.solid(footing, Ink.STEEL)
    canvas.darken(footing & ((canvas.column + canvas.row // 3 * 3) % 6 == 0))
    canvas.solid(canvas.rect(32, 3, 5, 12) | canvas.rect(31, 2, 7, 2), Ink.STEEL)
    roof = canvas.polygon((1, 24), (13, 7), (35, 7), (47, 24))
    canvas.solid(roof, Ink.RED, edge=Ink.UMBER)
    canvas.darken(
        roof
        & ((canvas.row % 4 == 2) | ((canvas.column + canvas.row // 4 * 3) % 6 == 0) & (canvas.row % 4 == 1))
    )
    canvas.solid(canvas.stroke(5, (16, 33), (16, 50)) & (canvas.y < 46), Ink.TEAL, edge=Ink.BROWN)
    canvas.stamp("y", 19, 38)
    canvas.stamp(
        "bbbbbbbbb bqqybqqyb bqyybqyyb bbbbbbbbb byyobyyob bpoGbwopb GMGGpGGMG ccccccccc .bbbbbbb.", 27, 30
    )
    return canvas.outlined()


def _rocket(flame: int) -> Frame:
    canvas = Canvas(34, 72)
    fin = canvas.polygon((10, 34), (2, 46), (1, 58), (4, 58), (11, 48))
    canvas.solid(fin | fin[:, ::-1], Ink.RED)
    canvas.solid(canvas.polygon((13, 48), (21, 48), (23, 54), (11, 54)), Ink.SLATE)
    hull = canvas.oval(17, 30, 10.4, 29) & (canvas.y < 50)
    canvas.fill(hull, Ink.WHITE)
    canvas.fill(hull & ((canvas.y < 14) | (canvas.row // 3 == 14)), Ink.RED)
    canvas.darken(hull & ~canvas.oval(14, 30, 10, 31))
    canvas.solid(canvas.oval(17, 24, 6), Ink.GOLD, edge=Ink.SLATE)
    canvas.ball(17, 24, 4.2, 4.2, Ink.SKY)
    canvas.solid(canvas.stroke(1.2, (17, 38), (17, 55)), Ink.RED, edge=Ink.WINE)
    canvas = canvas.outlined()
    if flame:
        bare = ~canvas.painted & (canvas.y > 54)
        for share, ink in ((1, Ink.CORAL), (0.75, Ink.GOLD), (0.45, Ink.WHITE)):
            canvas.fill(bare & canvas.oval(17, 56, 6 * share, flame * share), ink)
    return Frame(canvas, {"hatch": (17, 34), "exhaust": (17, 56)})


def _basket() -> Canvas:
    canvas = Canvas(24, 20)
    canvas.solid(canvas.oval(12, 10, 9) & ~canvas.oval(12, 10, 7.3) & (canvas.y < 10), Ink.TAN)
    bowl = canvas.polygon((2, 10), (22, 10), (19, 19), (5, 19))
    canvas.fill(bowl, Ink.TAN)
    canvas.darken(bowl & ((canvas.column // 3 + canvas.row // 2) % 2 == 0))
    canvas.solid(canvas.rect(1, 9, 22, 3), Ink.SAND)
    return canvas.outlined()


def _click(age: int) -> Canvas:
    canvas = Canvas(19, 18)
    across = 3.5 + age
    canvas.fill(
        canvas.oval(9.5, 14.5, across, across / 2.6)
        & ~canvas.oval(9.5, 14.5, across - 1.6, across / 2.6 - 1),
        Ink.WHITE,
    )
    canvas.stamp(sprite(POINTER), 5, (6, 4, 2, 1, 2, 4)[age])
    return canvas


def files() -> Files:
    return {
        **_rig(),
        "tree.png": nature.tree(Ink.GREEN, Ink.RED),
        "tree_blossom.png": nature.tree(Ink.PINK),
        "pine.png": nature.pine(46, Ink.TEAL).outlined(),
        "bush.png": nature.bush(24),
        "flower_pink.png": nature.flower(Ink.PINK),
        "flower_gold.png": nature.flower(Ink.GOLD),
        "mushroom_red.png": nature.mushroom(Ink.RED),
        "mushroom_blue.png": nature.mushroom(Ink.SKY),
        "grass.png": nature.tuft(),
        "rock.png": nature.rock(22, 14),
        "rock_small.png": nature.rock(12, 8),
        "house.png": _house(),
        "basket.png": _basket(),
        **sheet(
            "rocket", (17, 59), parked=Clip([_rocket(0)]), fly=Clip([_rocket(n) for n in (11, 15, 13)], 15)
        ),
        "crystal.png": sprite(CRYSTAL),
        "apple.png": sprite(APPLE),
        "battery.png": sprite(BATTERY),
        "star.png": star(15, 5, 7, 3.4, (Ink.GOLD, Ink.CREAM)).outlined(Ink.BROWN),
        **sheet("click", (9.5, 15), pulse=Clip([_click(age) for age in range(6)], 12)),
    }
