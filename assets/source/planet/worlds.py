"""The planet, the height profile it is drawn from, and what hangs in its sky."""

import json

import numpy as np

from ecs_engine.assets.source.kit.canvas import Canvas
from ecs_engine.assets.source.kit.effects import star
from ecs_engine.assets.source.kit.noise import SINE_PLACES, Field, direction, rough, scatter, wave
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Files

RADIUS = 110
SAMPLES = 180
# Each swell of the ground: how many times it repeats around the planet, its height and its phase.
SWELLS = (2, 1.5, 0.1), (6, 3.2, 0.75), (9, 2.6, 0.0), (13, 0.7, 0.3)
DISC, SKY = 256, 640
STRATA = (88, Ink.CLAY), (81, Ink.TAN), (71, Ink.CLAY), (61, Ink.BROWN), (50, Ink.UMBER), (38, Ink.WINE)


def profile() -> Field:
    turns = np.arange(SAMPLES) / SAMPLES
    swells = [height * wave(count * turns + phase) for count, height, phase in SWELLS]
    return np.asarray(np.round(RADIUS + np.sum(swells, axis=0), 2))


def _disc() -> Canvas:
    canvas = Canvas(DISC, DISC)
    x, y = canvas.x - DISC / 2, DISC / 2 - canvas.y
    turns, distance = np.round(np.arctan2(y, x) / (2 * np.pi), SINE_PLACES), np.sqrt(x * x + y * y)
    depth = np.interp(turns, np.arange(SAMPLES) / SAMPLES, profile(), period=1) - distance

    canvas.fill(depth > 0, Ink.BROWN)
    for seed, (radius, ink) in enumerate(STRATA):
        inside = radius + 12 * (rough(turns, 0, 9, seed) - 0.5) - distance
        canvas.fill(inside > 0, ink)
    heat = (30 - distance) / 24 + 0.5 * (rough(canvas.x / 90, canvas.y / 90, 8, 1) - 0.5)
    canvas.gradient(heat, (Ink.RED, Ink.CORAL, Ink.ORANGE, Ink.GOLD, Ink.CREAM), 0, heat > 0)
    for left, top in scatter(900, DISC, DISC, 2):
        canvas.darken(canvas.rect(left, top, 2, 1) & (depth > 0) & (distance > 52))
    _bury_finds(canvas)

    fringe = 7 + 1.3 * wave(turns * 90) + wave(turns * 37)
    for limit, ink in (
        (fringe + 3, Ink.UMBER),
        (fringe + 1, Ink.MOSS),
        (fringe - 1, Ink.GREEN),
        (3, Ink.LIME),
        (1, Ink.PINE),
    ):
        canvas.fill((depth > 0) & (depth < limit), ink)
    return canvas


def _bury_finds(canvas: Canvas) -> None:
    finds = (
        "..mme. .meees eeeesd .ssdd.",
        "..I.. .IwS. IISSB .SSB. ..B..",
        ".tt. tccb .bb.",
        "qq....qq .qqqqqq. aa....aa",
        ".aaaa. aa..aa a.aa.a a.a..a a..aa. .aa...",
        "..h.. .hwp. hpppV .ppV. ..V..",
        ".me. eees .sd.",
    )
    for index, (nudge, inward) in enumerate(scatter(28, 8, 44, 6)):
        x, y = direction(index * 360 / 28 + nudge, 91 - inward)
        canvas.stamp(
            Canvas.parse(finds[index % len(finds)]).turned(index), DISC / 2 + x - 3, DISC / 2 + y - 3
        )


def _sun() -> Canvas:
    canvas = star(72, 12, 35, 23, (Ink.ORANGE,))
    canvas.fill(canvas.oval(36, 36, 25), Ink.ORANGE)
    canvas.fill(canvas.oval(36, 36, 22), Ink.GOLD)
    canvas.fill(canvas.oval(35, 35, 17), Ink.CREAM)
    return canvas


def _moon() -> Canvas:
    canvas = Canvas(36, 36)
    canvas.ball(18, 18, 17, 17, Ink.MIST)
    for x, y, radius in ((23, 13, 4), (11, 21, 3), (21, 25, 2.4), (14, 8, 1.6)):
        canvas.darken(canvas.oval(x, y, radius))
        canvas.darken(canvas.oval(x, y, radius) & ~canvas.oval(x + 1, y + 1, radius))
    return canvas


def _sky() -> Canvas:
    canvas = Canvas(SKY, SKY)
    u, v = canvas.x / SKY, canvas.y / SKY
    warp = rough(u, v, 6, 7) / 6
    # Ragged edges stand in for dithering, which would shimmer as the sky turns.
    wisps = (rough(u, v, 48, 5) - 0.5) / 11
    gas = rough(u + warp, v - warp, 5, 11) + wisps
    canvas.gradient((gas - 0.2) * 1.45, (Ink.BLACK, Ink.NIGHT, Ink.NIGHT, Ink.PLUM, Ink.VIOLET), 0)
    blue_gas = (rough(u - warp, v + warp, 6, 21) + wisps - 0.52) * 3
    canvas.gradient(blue_gas, (Ink.NIGHT, Ink.NAVY, Ink.BLUE), 0, (blue_gas > 0) & canvas.where(Ink.NIGHT))
    dots = ("s", "m", "e", "w", "s", "q", "I", "e", "p", ".s. sws .s.", "m", "w", ".o. oqo .o.")
    for index, (x, y) in enumerate(scatter(1000, SKY, SKY, 3)):
        canvas.stamp(dots[index % len(dots)], x, y)
    for x, y in scatter(36, SKY, SKY, 4):
        canvas.stamp(star(11, 4, 5.5, 1.5, (Ink.ICE, Ink.WHITE)), x, y)
    for body, degrees in ((_sun(), -130), (_moon(), 50)):
        across, down = direction(degrees, 215)
        canvas.stamp(body, (SKY - body.width) / 2 + across, (SKY - body.height) / 2 + down)
    return canvas


def _far_planet() -> Canvas:
    canvas = Canvas(56, 32)
    x, y = canvas.x - 28, canvas.y - 16
    tilted = y + x / 4
    reach = (x / 26) ** 2 + (tilted / 6) ** 2
    ring, globe = (reach < 1) & (reach > 0.5), canvas.oval(28, 16, 13)
    canvas.fill(ring, Ink.MINT)
    canvas.fill(globe, Ink.PINK)
    canvas.fill(globe & ((tilted + x * x / 70) % 7 < 2.5), Ink.PEACH)
    canvas.fill(globe & ~canvas.oval(25, 13, 13), Ink.VIOLET)
    canvas.solid(ring & (tilted > 0), Ink.MINT, 0)
    return canvas.outlined()


def files() -> Files:
    return {
        "planet.png": _disc(),
        "profile.json": json.dumps(np.round(profile() - RADIUS, 2).tolist()) + "\n",
        "sky.png": _sky(),
        "far_planet.png": _far_planet(),
    }
