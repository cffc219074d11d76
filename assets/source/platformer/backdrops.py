"""Screen-sized parallax layers that repeat sideways, and trees to stand behind the level."""

import numpy as np

from ecs_engine.assets.source.kit import nature
from ecs_engine.assets.source.kit.canvas import SCREEN, Canvas
from ecs_engine.assets.source.kit.noise import rough, scatter, smooth
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Files

WIDTH, HEIGHT = SCREEN


def _sky() -> Canvas:
    canvas = Canvas(*SCREEN)
    canvas.gradient(canvas.y / 190, (Ink.SKY, Ink.SKY, Ink.ICE, Ink.ICE, Ink.CREAM), 0.6)
    return canvas


def _clouds() -> Canvas:
    canvas = Canvas(*SCREEN)
    for seed, (x, y, width) in enumerate(
        ((20, 26, 96), (150, 72, 48), (236, 18, 60), (330, 50, 110), (440, 14, 36))
    ):
        canvas.stamp_around(nature.cloud(width, seed), x, y)
    return canvas


def _mountain(canvas: Canvas, summit_x: int, summit_y: int) -> None:
    across = (canvas.x - summit_x + WIDTH / 2) % WIDTH - WIDTH / 2
    u, v, drop = canvas.x / WIDTH, canvas.y / HEIGHT, canvas.y - summit_y
    slopes = drop > np.abs(across) * 0.8 + 16 * (rough(u, 0, 14, summit_x) - 0.5)
    shaded = across > drop * 0.15 + (rough(u / 4, v, 12, summit_x) - 0.5) * np.minimum(drop, 40)
    snow = canvas.y < 108 + 34 * rough(u, v / 5, 30, 3)
    for part, lit, dim in ((slopes, Ink.MIST, Ink.STEEL), (slopes & snow, Ink.WHITE, Ink.MIST)):
        canvas.fill(part, lit)
        canvas.fill(part & shaded, dim)
    canvas.fill(slopes & ~snow & ~shaded & (rough(u + v / 2, v / 2, 16, 9) > 0.62), Ink.STEEL)


def _mountains() -> Canvas:
    canvas = Canvas(*SCREEN)
    for summit in ((170, 112), (400, 104), (80, 84), (290, 76), (470, 126)):
        _mountain(canvas, *summit)
    treetops = np.abs(canvas.column % 6 - 3) * 1.5 + 5 * smooth(canvas.column // 6 / 80, 0, 80, 2)
    canvas.fill(canvas.y > 142 + 30 * smooth(canvas.x / WIDTH, 0, 5, 4) + treetops, Ink.MINT)
    return canvas


def _forest() -> Canvas:
    canvas = Canvas(*SCREEN)
    for seed, (floor, count, tallest, ink) in enumerate(((208, 36, 62, Ink.TEAL), (246, 22, 84, Ink.MOSS))):
        canvas.fill(
            canvas.y > floor - 18 + 8 * smooth(canvas.x / WIDTH, 0, 24, seed), ink.shade if seed else ink
        )
        for index, (nudge, stunt) in enumerate(scatter(count, 16, tallest / 2.2, seed)):
            pine = nature.pine(tallest - stunt, ink)
            if not seed:
                pine.fill(pine.painted, ink)
            canvas.stamp_around(pine, index * WIDTH / count + nudge, floor - pine.height)
    return canvas


def files() -> Files:
    return {
        "sky.png": _sky(),
        "clouds.png": _clouds(),
        "mountains.png": _mountains(),
        "forest.png": _forest(),
        "tree.png": nature.tree(Ink.GREEN, Ink.RED),
    }
