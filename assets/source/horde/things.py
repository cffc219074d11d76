"""Shots, blasts, pickups, the upgrades' icons, and what stands in the graveyard."""

from ecs_engine.assets.source.kit.canvas import Canvas, sprite
from ecs_engine.assets.source.kit.effects import bobbing, star
from ecs_engine.assets.source.kit.noise import direction, white
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Clip, Files, sheet

FIRE = Ink.CORAL, Ink.ORANGE, Ink.GOLD, Ink.WHITE
FROST = Ink.BLUE, Ink.SKY, Ink.ICE, Ink.WHITE
VENOM = Ink.BLACK, Ink.RED, Ink.PINK, Ink.WHITE

GEMS = ".I. IwS ISB .B.", "..L.. .LwG. LwLGM .LGM. ..M..", "..p.. .pwr. pwprv pprrv .prv. ..v.."
HEART = ".rr.rr. rwlrrrr rlrrrrv .rrrrv. ..rrv.. ...v..."
MAGNET = "ww...ww mm...mm lr...lr lr...lr lrr.lrr .rrrrv. ..vvv.."
BOOT = "cttc... cttc... bccb... .tcb... .tcbb.. .tcccct .uu.uuu"
BELL = "...o... ..qyy.. .qyyyo. .qyyyo. .qyyyo. qyyyyoo ...b..."
BOLT = "...wwI. ..wwI.. .wwI... wwwwwI. ..wwI.. .wwI... .wI...."
FLASK = "..ttt.. ..mwm.. ..m.m.. .mpppm. mpwpVVm mppVVVm .mmmmm."
HOURGLASS = "ttttttt .myyym. ..mym.. ...y... ..m.m.. .myyym. ccccccc"


def _flame(width: int, height: int, inks: tuple[Ink, ...], turn: float) -> Canvas:
    canvas, (lean, stretch) = Canvas(width, height), direction(360 * turn)
    for index, ink in enumerate(inks):
        share = 1 - index / (len(inks) + 0.4)
        x, y, radius = width / 2, height - width / 2, width / 2 * share
        tip = x + lean * radius * 0.6, y - (y - 1 + stretch) * share
        canvas.fill(canvas.oval(x, y, radius) | canvas.polygon((x - radius, y), tip, (x + radius, y)), ink)
    return canvas


def _flames(width: int, height: int, inks: tuple[Ink, ...]) -> list[Canvas]:
    return [_flame(width, height, inks, frame / 4) for frame in range(4)]


def _ring(size: int) -> Canvas:
    canvas, middle = Canvas(size, size), size / 2
    canvas.fill(canvas.oval(middle, middle, middle - 3) & ((canvas.row + canvas.column) % 2 == 0), Ink.ORANGE)
    canvas.fill(canvas.oval(middle, middle, middle - 8), Ink.CLEAR)
    for inset, ink in ((0, Ink.WHITE), (1, Ink.GOLD)):
        edge = canvas.oval(middle, middle, middle - inset) & ~canvas.oval(middle, middle, middle - 3)
        canvas.fill(edge, ink)
    return canvas


def _lightning(frame: int) -> Canvas:
    canvas, jogs = Canvas(56, 150), white(10, frame // 2)
    path = [(28 + (jog - 0.5) * 22, 14 * index - 4) for index, jog in enumerate(jogs[:9])] + [(28, 128)]
    fork = path[4], (path[4][0] + 12, 66), (path[4][0] + 9, 76), (path[4][0] + 17, 88)
    reach = 14 + 3 * frame
    canvas.fill(
        canvas.oval(28, 128, reach, reach * 0.7) & ~canvas.oval(28, 128, 5 * frame + 9, 3.6 * frame + 6),
        Ink.SKY,
    )
    for radius, ink in ((2.8, Ink.BLUE), (2, Ink.ICE), (1.2, Ink.WHITE)):
        canvas.fill(canvas.stroke(radius * (1 - frame / 5), *path), ink)
    canvas.fill(canvas.stroke(0.6, *fork), Ink.ICE)
    canvas.fill(canvas.oval(28, 128, 8 - 2 * frame, 6 - 1.5 * frame), Ink.WHITE)
    return canvas


def _icon(picture: Canvas | str) -> Canvas:
    """Typed ones are doubled, so that all fill a cell of 18 pixels."""
    if isinstance(picture, str):
        picture = Canvas.of(Canvas.parse(picture).pixels.repeat(2, 0).repeat(2, 1))
    canvas = Canvas(18, 18)
    canvas.stamp(picture, (18 - picture.width) // 2, (18 - picture.height) // 2)
    return canvas.outlined()


def _grave(style: int) -> Canvas:
    canvas = Canvas(16, 20)
    canvas.solid(canvas.oval(8, 17, 7, 2.4), Ink.BROWN)
    stone = (
        canvas.oval(8, 8, 5) | canvas.rect(3, 8, 10, 9),
        canvas.rect(6, 1, 4, 16) | canvas.rect(2, 5, 12, 4),
        canvas.polygon((3, 7), (7, 4), (9, 7), (13, 6), (13, 17), (3, 17)),
    )[style]
    canvas.solid(stone, Ink.STEEL, 2 - style % 2)
    if style != 1:
        canvas.fill(canvas.rect(5, 9, 5, 1) | canvas.rect(5, 11, 4, 1), Ink.DUSK)
    canvas.fill(stone & canvas.oval(4 + style, 17, 4, 2.6), Ink.GREEN)
    return canvas.outlined()


def _tree() -> Canvas:
    canvas = Canvas(48, 56)
    wood = canvas.polygon((20, 26), (27, 26), (28, 48), (34, 54), (24, 52), (14, 54), (20, 47))
    for radius, *bough in (
        (2.4, (23, 30), (21, 20), (25, 12)),
        (1.8, (22, 32), (13, 25), (10, 17)),
        (1.8, (26, 29), (34, 23), (37, 15)),
        (0.9, (25, 12), (24, 3)),
        (0.9, (25, 13), (31, 7), (31, 4)),
        (0.9, (21, 19), (16, 12), (17, 7)),
        (0.9, (10, 17), (11, 10)),
        (0.9, (12, 24), (5, 22), (3, 16)),
        (0.9, (37, 15), (41, 9)),
        (0.9, (34, 23), (42, 23), (45, 18)),
    ):
        wood |= canvas.stroke(radius, *bough)
    canvas.solid(wood, Ink.CLAY, 2)
    canvas.fill(canvas.oval(23.5, 38, 1.6, 3), Ink.UMBER)
    return canvas.outlined()


def _brazier(flame: Canvas) -> Canvas:
    canvas = Canvas(16, 28)
    canvas.solid(canvas.rect(6, 18, 4, 7) | canvas.rect(4, 24, 8, 3), Ink.SLATE)
    canvas.solid(canvas.oval(8, 14, 7, 6) & (canvas.y > 14), Ink.STEEL, 2)
    canvas = canvas.outlined()
    canvas.stamp(flame, 3, 0)
    return canvas


def files() -> Files:
    icons: dict[str, Canvas | str] = {
        "sparks": _flame(11, 16, FIRE, 0.1),
        "wisps": _flame(11, 16, FROST, 0.6),
        "bell": BELL,
        "storm": BOLT,
        "stars": star(16, 5, 8.4, 4, (Ink.GOLD, Ink.WHITE)),
        "might": FLASK,
        "haste": HOURGLASS,
        "boots": BOOT,
        "magnet": MAGNET,
        "heart": HEART,
    }
    gems = []
    for drawing in GEMS:
        gems.append(Canvas(7, 8))
        gems[-1].stamp(sprite(drawing), 0, 0)
    return {
        **sheet("icons", "", **{name: Clip([_icon(picture)]) for name, picture in icons.items()}),
        **sheet("spark", (9, 2), fly=Clip([flame.turned(1) for flame in _flames(5, 12, FIRE)], 16)),
        **sheet("wisp", (4, 9), fly=Clip(_flames(9, 14, FROST), 12)),
        **sheet("curse", (5, 9), fly=Clip(_flames(11, 15, VENOM), 12)),
        **sheet("star", fly=Clip([star(7, 4, size, 1.6, (Ink.GOLD, Ink.WHITE)) for size in (4.4, 3)], 10)),
        **sheet("lightning", (28, 128), strike=Clip([_lightning(frame) for frame in range(4)], 14, False)),
        **sheet("gem", worth=Clip(gems, 2)),
        **sheet("heart", float=Clip(bobbing(sprite(HEART, Ink.WHITE)))),
        **sheet("magnet", float=Clip(bobbing(sprite(MAGNET, Ink.NAVY)))),
        **sheet("brazier", (8, 24), burn=Clip([_brazier(flame) for flame in _flames(10, 15, FIRE)], 9)),
        **sheet("grave", (8, 15), styles=Clip([_grave(style) for style in range(3)], 2)),
        **sheet("tree", (24, 50), still=Clip([_tree()])),
        "ring.png": _ring(128),
    }
