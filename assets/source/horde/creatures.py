"""The witch, and all that comes for her. The small ones have one strong colour each, to tell in a crowd."""

from ecs_engine.assets.source.kit.canvas import Canvas, shifted, sprite
from ecs_engine.assets.source.kit.noise import direction
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Clip, Files, sheet

WITCH = """
    ...rr...........
    ..v.rrl.........
    ....vrrl........
    ....vrrrl.......
    ...vrrrrl.......
    ...oyyyqyy......
    vvrrrrrrrrrll...
    .vvvvvvvvvvv....
    ..ooothhhhh..bb.
    ..oothkhhkh.b..b
    .ooothkhhkh.b.u.
    .oo.thhhhp..buuu
    ..o.vrwwr...byqy
    ...vrrrrrrrhhyqy
    ..vvrrrrrlvvbuuu
    ..vvrrrrrl..b...
    .vvvrrrrrrl.b...
"""
SKELETON = """
    ..wwwww..
    .mwwwwww.
    .mwkkwkk.
    .mwkrwkr.
    .emwwkww.
    ...mwmw..
    ..e.e....
    .emwwwmww
    ...mem...
"""
GHOUL = """
    ...LLLL...
    ..GLLLLL..
    ..GLyLLy..
    ..GGLLLL..
    ..MGkwkw..
    .bcMGGG...
    .bcccGLLLL
    .bbcccc..G
    .ubbcbc...
"""
GHOST = """
    ...IIII...
    ..IwwwwI..
    .SIwwwwwI.
    .SIwNwwNI.
    .SIwNwwNI.
    SSIIwwwwII
    SSIIwNNwII
    .SSIIIIII.
"""
GHOST_HEMS = (
    ".SSSIISII. BSS.SS.SS. B...B...B.",
    ".SSSIISII. .SSS.SS.S. .B...B....",
    "BSSSIISII. B.SSS.SSS. ..B...B...",
)
BAT = (
    "p.........p Vp.V...V.pV VVpVVVVVpVV .UVVyVyVVU. ..U.VVV.U.. ....w.w.... ...........",
    "........... ...V...V... .ppVVVVVpp. pVVVyVyVVVp VU.UVVVU.UV ....w.w.... ...........",
    "...V...V... ...VVVVV... ..pVyVyVp.. .pVVVVVVVp. .VVUw.wUVV. .VU.....UV. .U.......U.",
)
STRIDES = (-2, 1, 0), (-1, 0, 1), (1, -2, 0), (0, -1, 1)
"""For each frame of a walk: where each foot is, and how high the body is."""


def _walk(body: Canvas, hips: int, leg: Ink, *, length: int = 2, girth: int = 1) -> list[Canvas]:
    """Frames of a body on two legs, which hang from the column `hips`."""
    frames = []
    for far, near, lift in STRIDES:
        canvas = Canvas(body.width + 2, body.height + length + 3)
        for foot, ink in ((far, leg.shade), (near + girth, leg)):
            canvas.box(hips + foot, body.height, girth, length + 2, ink)
            canvas.box(hips + foot, canvas.height - 2, girth + 1, 1, ink)
        canvas.stamp(body, 1, 2 - lift)
        frames.append(canvas.outlined())
    return frames


def _witch() -> Files:
    walk = _walk(Canvas.parse(WITCH), 7, Ink.BROWN, girth=2)
    breath = Canvas.of(walk[0].pixels)
    breath.pixels[1:13] = walk[0].pixels[:12]
    return sheet("witch", (8, 16), idle=Clip([walk[0], breath], 2), walk=Clip(walk, 11))


def _pumpkin(canvas: Canvas, x: float, y: float, size: float, glow: Ink) -> None:
    """A ribbed head, `size` pixels from its middle to its side, with a carved grin."""
    canvas.solid(canvas.stroke(size / 8, (x, y - size * 0.7), (x + size / 7, y - size)), Ink.GREEN)
    for across in (-0.5, 0.5, 0):
        lobe = canvas.oval(x + across * size, y, size * 0.52, size * 0.8)
        canvas.solid(lobe, Ink.ORANGE, max(1, round(size / 7)), edge=Ink.CORAL)
    eyes = [(-0.6, -0.4), (-0.05, -0.02), (-0.55, 0.05)], [(0.75, -0.4), (0.2, -0.02), (0.7, 0.05)]
    grin = [(-0.6, 0.2), (-0.3, 0.38), (-0.1, 0.25), (0.1, 0.4), (0.3, 0.25), (0.5, 0.38), (0.75, 0.2)]
    for outline in (*eyes, [*grin, (0.45, 0.64), (-0.3, 0.64)]):
        hole = canvas.polygon(*((x + u * size, y + v * size) for u, v in outline))
        canvas.fill(hole, Ink.BLACK)
        canvas.fill(hole & shifted(hole, 0, 2), glow)


def _brute() -> Files:
    body = Canvas(22, 21)
    body.solid(body.stroke(1.6, (5, 14), (2, 19)) | body.stroke(1.6, (16, 14), (20, 17)), Ink.MOSS)
    body.solid(body.polygon((5, 12), (17, 12), (16, 21), (6, 21)), Ink.BROWN, 2)
    _pumpkin(body, 11, 8.5, 8.5, Ink.GOLD)
    return sheet("brute", (12, 19), walk=Clip(_walk(body, 10, Ink.MOSS, length=3, girth=3), 6))


def _king(turn: float) -> Canvas:
    canvas, (sway, bob) = Canvas(60, 64), direction(360 * turn, 1.6)
    hem = [(10 + 5 * i + sway, 61 - 5 * (i % 2) + bob * (-1) ** (i // 2)) for i in range(9)]
    cloak = canvas.polygon((19, 28), (11, 40), *hem, (48, 40), (41, 28))
    canvas.solid(cloak, Ink.VIOLET, 4)
    canvas.darken(cloak & ((canvas.x - 30) * 30 // (canvas.y + 1) % 5 == 0))
    canvas.fill(canvas.polygon((25, 32), (35, 32), (37, 58), (23, 58)) & cloak, Ink.BLACK)
    for y, half in ((39, 4), (42, 4), (45, 3), (48, 2)):
        canvas.box(30 - half, y, 2 * half, 1, Ink.MIST)
    canvas.box(29, 37, 2, 15, Ink.STEEL)
    for side in (-1, 1):
        canvas.solid(canvas.polygon((30, 36), (30 + side * 21, 20), (30 + side * 16, 36)), Ink.RED, 2)
        hand = 30 + side * 23, 42 + side * bob
        canvas.solid(canvas.stroke(3, (30 + side * 13, 37), hand), Ink.VIOLET, edge=Ink.BLACK)
        canvas.ball(hand[0], hand[1] - 4, 4.5, 5.5, Ink.LIME)
    _pumpkin(canvas, 30, 24 + round(bob / 2), 15, Ink.LIME)
    spikes = [(20 + 2.5 * i, (9 if i % 2 else 3) + round(bob / 2)) for i in range(9)]
    canvas.solid(canvas.polygon(*spikes, (39, 15), (21, 15)), Ink.GOLD, edge=Ink.BLACK)
    canvas.ball(30, 11.5, 2, 2, Ink.RED)
    return canvas.outlined()


def files() -> Files:
    bat, ghost = [sprite(frame) for frame in BAT], [sprite(GHOST + hem, Ink.NAVY) for hem in GHOST_HEMS]
    return {
        **_witch(),
        **_brute(),
        **sheet("skeleton", (5, 9), walk=Clip(_walk(Canvas.parse(SKELETON), 5, Ink.MIST), 8)),
        **sheet("ghoul", (5, 9), walk=Clip(_walk(Canvas.parse(GHOUL), 5, Ink.GREEN), 6)),
        **sheet("bat", walk=Clip([*bat, bat[1]], 12)),
        **sheet("ghost", walk=Clip(ghost, 6)),
        **sheet("king", (30, 40), walk=Clip([_king(frame / 6) for frame in range(6)], 8)),
    }
