"""Hearts, particles and the title logos."""

import numpy as np

from ecs_engine.assets.source.kit.canvas import Canvas, grown, shifted, sprite
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Files

HEART = """
    .rrr.rrr.
    rwlrrrrrr
    rlrrrrrrv
    rrrrrrrrv
    .rrrrrrv.
    ..rrrrv..
    ...rrv...
    ....v....
"""

# Each letter's pen strokes, as points xy on a grid 4 wide and 6 high from the top left.
STROKES = {
    "B": "03 00 30 41 42 33 03 06 36 45 44 33",
    "E": "40 00 06 46, 03 33",
    "F": "40 00 06, 03 33",
    "G": "40 10 01 05 16 36 45 43 33",
    "I": "00 06",
    "L": "00 06 46",
    "M": "06 00 33 60 66",
    "N": "06 00 46 40",
    "O": "10 30 41 45 36 16 05 01 10",
    "P": "06 00 30 41 43 34 04",
    "R": "06 00 30 41 42 33 03, 23 46",
    "T": "00 40, 20 26",
    "V": "00 02 26 42 40",
    "X": "00 46, 40 06",
    "Y": "00 01 23 41 40, 23 26",
    " ": "",
}
GRID = 4, 5  # pixels between a letter's grid points, across and down
PEN = 4.6
LETTER_GAP = 12


def _logo(title: str, inks: tuple[Ink, ...], side: Ink, *, bounce: int = 0, slant: float = 0) -> Canvas:
    canvas, left = Canvas(36 * len(title), 56), 9
    face = canvas.painted
    for index, letter in enumerate(title):
        strokes = [
            [(int(x), int(y)) for x, y in map(tuple, part.split())] for part in STROKES[letter].split(",")
        ]
        top = 10 + bounce * (-1) ** index
        for stroke in strokes:
            face |= canvas.stroke(
                PEN, *((left + GRID[0] * x + slant * (6 - y), top + GRID[1] * y) for x, y in stroke)
            )
        left += GRID[0] * max((x for stroke in strokes for x, _ in stroke), default=0) + LETTER_GAP
    for depth in range(5):
        canvas.fill(shifted(grown(face), 0, depth), side)
    canvas.gradient((canvas.y - 9) / 32, inks, 0.5, face)
    canvas.fill(face & ~shifted(face, 0, 1), Ink.WHITE)
    canvas.darken(face & ~shifted(face, -1, -1))
    canvas.fill(shifted(canvas.painted, 1, 0) & ~canvas.painted, side)
    canvas = canvas.outlined()
    return Canvas.of(canvas.pixels[:, : np.flatnonzero(canvas.painted.any(axis=0))[-1] + 3])


def files() -> Files:
    empty = sprite(HEART)
    empty.solid(empty.painted & ~empty.where(Ink.BLACK), Ink.DUSK)
    return {
        "heart_full.png": sprite(HEART),
        "heart_empty.png": empty,
        "particle_round.png": Canvas.parse(".www. wwwww wwwww wwwww .www."),
        "particle_square.png": Canvas(3, 3, Ink.WHITE),
        "logo_platformer.png": _logo("FOXGLOVE", (Ink.CREAM, Ink.GOLD, Ink.ORANGE), Ink.WINE, bounce=1),
        "logo_flappy.png": _logo("PIPIT", (Ink.WHITE, Ink.ICE, Ink.SKY), Ink.NAVY, bounce=2),
        "logo_brawler.png": _logo("OVERTIME", (Ink.GOLD, Ink.CORAL, Ink.RED), Ink.PLUM, slant=1),
        "logo_planet.png": _logo("TINY ORBIT", (Ink.CREAM, Ink.LIME, Ink.MINT), Ink.PINE, bounce=1),
        "logo_horde.png": _logo("VIGIL", (Ink.WHITE, Ink.GOLD, Ink.CORAL), Ink.PLUM),
    }
