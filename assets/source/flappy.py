"""Pipit: a bird, pipes and a town at sunset."""

import numpy as np

from ecs_engine.assets.source.kit import nature
from ecs_engine.assets.source.kit.canvas import SCREEN, Canvas, sprite
from ecs_engine.assets.source.kit.noise import direction, scatter, white
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Clip, Files, sheet

WIDTH, HEIGHT = SCREEN
PIPE_SHADES = (
    Ink.MOSS,
    Ink.GREEN,
    Ink.LIME,
    Ink.LIME,
    Ink.GREEN,
    Ink.GREEN,
    Ink.GREEN,
    Ink.MOSS,
    Ink.MOSS,
    Ink.PINE,
)


def _bird(wing_degrees: float, *, hurt: bool = False) -> Canvas:
    canvas = Canvas(26, 22)
    canvas.solid(canvas.stroke(1.3, (7, 12), (2.5, 8)) | canvas.stroke(1.3, (7, 13), (2.5, 12)), Ink.BLUE)
    canvas.stamp("S..S. .S.SS .SSS.", 11, 2)
    canvas.ball(13, 11.5, 7.6, 7, Ink.SKY)
    canvas.solid(canvas.oval(13, 11.5, 7.6, 7) & canvas.oval(16, 17, 6, 4.6), Ink.CREAM)
    canvas.stamp(".www. wkwkw wwkww wkwkw .www." if hurt else ".www. wwkkw wwkkw wwkkw .www.", 14, 6)
    canvas.stamp("yyyy. yoo.. vv... oool." if hurt else "yyy.. yyyyo ooll.", 19, 10)
    canvas.stamp("pp", 15, 12)
    dx, dy = direction(180 + wing_degrees, 6)
    wing = canvas.stroke(2.6, (10, 12), (10 + dx / 2, 12 + dy / 2)) | canvas.stroke(
        1.7, (10, 12), (10 + dx, 12 + dy)
    )
    canvas.solid(wing, Ink.WHITE, edge=Ink.NAVY)
    return canvas.outlined()


def _pipe(width: int, height: int) -> Canvas:
    canvas = Canvas(width, height)
    canvas.gradient(canvas.x / width, PIPE_SHADES, 0.5)
    canvas.box(width // 4, 0, 1, height, Ink.CREAM)
    canvas.fill((canvas.column == 0) | (canvas.column == width - 1), Ink.BLACK)
    return canvas


def _pipe_cap() -> Canvas:
    canvas = _pipe(38, 14)
    canvas.box(1, 1, 30, 1, Ink.LIME)
    canvas.darken(canvas.row >= 11)
    canvas.fill(canvas.row % 13 == 0, Ink.BLACK)
    for left in (4, 13, 22, 31):
        canvas.stamp("qL LP", left, 6)
    return canvas


def _ground() -> Canvas:
    canvas = Canvas(WIDTH, 32, Ink.TAN)
    canvas.gradient((canvas.y - 8) / 30, (Ink.SAND, Ink.TAN, Ink.CLAY), 0.5)
    for index, (x, y) in enumerate(scatter(70, WIDTH, 16, 5)):
        canvas.stamp(("aa. ccb", "c", ".qa. aatc .cc.", "cc")[index % 4], x, 13 + y, wrap=True)
    scallop = np.array([0, 1, 2, 2, 2, 2, 1, 0])[canvas.column % 8]
    for limit, ink in ((9 + scallop, Ink.CLAY), (7 + scallop, Ink.MOSS), (6 + scallop, Ink.GREEN)):
        canvas.fill(canvas.row < limit, ink)
    canvas.fill((canvas.row < 2) | (canvas.row < 5) & ((canvas.column + canvas.row) % 12 < 6), Ink.LIME)
    canvas.fill(canvas.row == 0, Ink.BLACK)
    return canvas


def _sky() -> Canvas:
    canvas = Canvas(*SCREEN)
    canvas.gradient(canvas.y / 210, (Ink.VIOLET, Ink.PINK, Ink.PINK, Ink.PEACH, Ink.PEACH, Ink.CREAM), 0.7)
    canvas.fill(canvas.oval(340, 140, 34), Ink.CREAM)
    canvas.fill(canvas.oval(340, 140, 29), Ink.WHITE)
    for seed, (x, y, width) in enumerate(
        ((30, 56, 90), (190, 36, 54), (350, 62, 76), (150, 104, 60), (440, 100, 56))
    ):
        canvas.stamp_around(nature.cloud(width, seed, Ink.CREAM, Ink.PEACH if y < 90 else Ink.PINK), x, y)
    return canvas


def _tower(width: int, height: int, wall: Ink, lamp: Ink, seed: int) -> Canvas:
    canvas = Canvas(width, height)
    roofs = (
        canvas.rect(width // 2, 0, 1, 10) | canvas.rect(4, 7, width - 8, 3),
        canvas.polygon((0, 10), (width / 2, 0), (width, 10)),
        canvas.rect(3, 5, 4, 5),
    )
    canvas.fill(roofs[seed % len(roofs)] | (canvas.y > 10), wall)
    windows = canvas.rect(3, 14, width - 6, height) & (canvas.column % 5 >= 3) & (canvas.row % 7 < 3)
    lit = white(256, seed)[(canvas.row // 7 * 9 + canvas.column // 5) % 256] < 0.35
    canvas.fill(windows & lit, lamp)
    return canvas


def _skyline() -> Canvas:
    canvas = Canvas(*SCREEN)
    for count, tallest, wall, lamp in ((20, 126, Ink.PINK, Ink.PEACH), (16, 104, Ink.VIOLET, Ink.CREAM)):
        for index, (extra, stunt) in enumerate(scatter(count, 3, 44, count)):
            tower = _tower(23 + 5 * extra, tallest - stunt, wall, lamp, index + stunt)
            canvas.stamp_around(tower, index * WIDTH / count, HEIGHT - tower.height)
    for index, (nudge, stunt) in enumerate(scatter(40, 6, 12, 1)):
        shrub = Canvas(24, 24)
        shrub.solid(shrub.oval(12, 12, 12), Ink.PLUM, 0)
        canvas.stamp_around(shrub, index * 12 + nudge, 216 + stunt)
    canvas.box(0, 234, WIDTH, HEIGHT, Ink.PLUM)
    return canvas


def files() -> Files:
    return {
        **sheet(
            "bird",
            flap=Clip([_bird(degrees) for degrees in (60, 25, -25, -65, -20, 30)], 18),
            hurt=Clip([_bird(degrees, hurt=True) for degrees in (70, 35)], 12),
        ),
        "pipe.png": _pipe(32, 16),
        "pipe_cap.png": _pipe_cap(),
        "ground.png": _ground(),
        "sky.png": _sky(),
        "skyline.png": _skyline(),
        "feather.png": sprite("...IIw ..ISwI .ISwS. .SwS.. .w.... w.....", Ink.NAVY),
    }
