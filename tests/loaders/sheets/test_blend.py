"""Blend modes against the formulas of the W3C's "Compositing and Blending", in floating point."""

import math

import numpy as np
import pytest

from tests.loaders.sheets.ase import cel, document, layer

ROUNDING = 1.01
"""Levels of 255. Aseprite works in whole levels, and rounds some modes down."""


def hard_light(b, s):
    return 2 * b * s if s <= 0.5 else 1 - 2 * (1 - b) * (1 - s)


def soft_light(b, s):
    if s <= 0.5:
        return b - (1 - 2 * s) * b * (1 - b)
    return b + (2 * s - 1) * ((((16 * b - 12) * b + 4) * b if b <= 0.25 else math.sqrt(b)) - b)


def divide(b, s):
    return 0 if b == 0 else min(1, b / s) if s else 1


def luminosity(colour):
    return colour @ [0.3, 0.59, 0.11]


def set_luminosity(colour, wanted):
    colour = colour + wanted - luminosity(colour)
    low, high = colour.min(), colour.max()
    if low < -1e-9:
        colour = wanted + (colour - wanted) * wanted / (wanted - low)
    if high > 1 + 1e-9:
        colour = wanted + (colour - wanted) * (1 - wanted) / (high - wanted)
    return colour


def set_saturation(colour, model):
    return (colour - colour.min()) * np.ptp(model) / np.ptp(colour) if np.ptp(colour) else colour * 0


def each_channel(formula):
    return lambda below, above: list(map(formula, below, above))


MODES = {
    "normal": lambda b, s: s,
    "multiply": lambda b, s: b * s,
    "screen": lambda b, s: b + s - b * s,
    "overlay": each_channel(lambda b, s: hard_light(s, b)),
    "darken": np.minimum,
    "lighten": np.maximum,
    "colour dodge": each_channel(lambda b, s: divide(b, 1 - s)),
    "colour burn": each_channel(lambda b, s: 1 - divide(1 - b, s)),
    "hard light": each_channel(hard_light),
    "soft light": each_channel(soft_light),
    "difference": lambda b, s: abs(b - s),
    "exclusion": lambda b, s: b + s - 2 * b * s,
    "hue": lambda b, s: set_luminosity(set_saturation(s, b), luminosity(b)),
    "saturation": lambda b, s: set_luminosity(set_saturation(b, s), luminosity(b)),
    "colour": lambda b, s: set_luminosity(s, luminosity(b)),
    "luminosity": lambda b, s: set_luminosity(b, luminosity(s)),
    "addition": lambda b, s: np.minimum(b + s, 1),
    "subtract": lambda b, s: np.maximum(b - s, 0),
    "divide": each_channel(divide),
}


@pytest.fixture
def blended(load):
    """One row of pixels over another."""

    def blended(name, below, above, opacity=255):
        layers = layer(), layer(mode=list(MODES).index(name), opacity=opacity)
        file = document([*layers, cel(0, [below]), cel(1, [above])], size=(len(below), 1))
        return load("blend.aseprite", file).image(0)[0]

    return blended


@pytest.mark.parametrize("name", MODES)
def test_opaque_colours_blend_by_the_standard_formula(blended, name):
    random = np.random.default_rng(1)
    edges = random.choice([0, 127, 128, 255], (2, 200, 4))
    below, above = np.concatenate([edges, random.integers(0, 256, (2, 200, 4))], axis=1) | [0, 0, 0, 255]
    expected = [MODES[name](b[:3] / 255, s[:3] / 255) for b, s in zip(below, above, strict=True)]
    assert np.abs(blended(name, below, above)[:, :3] - 255 * np.array(expected)).max() <= ROUNDING


@pytest.mark.parametrize("name", MODES)
def test_any_mode_is_plain_where_either_side_is_clear(blended, name):
    colour, clear = [200, 100, 50, 102], [9, 9, 9, 0]
    assert blended(name, [clear, colour], [colour, clear], 128).tolist() == [[200, 100, 50, 51], colour]


def test_opacity_fades_a_mode_towards_what_is_below(blended):
    assert blended("multiply", [[200, 100, 50, 255]], [[0, 255, 0, 255]], 51).tolist() == [
        [160, 100, 40, 255]
    ]


def test_two_half_clear_colours_keep_straight_alpha(blended):
    assert blended("normal", [[255, 0, 0, 128]], [[0, 0, 255, 128]]).tolist() == [[85, 0, 170, 192]]
