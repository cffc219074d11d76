"""Aseprite's blend modes, in its own 8-bit arithmetic so that the pictures match its exports.

The formulas are those of the W3C's "Compositing and Blending", with addition, subtract and divide added.
Each takes the colours below and the colours above, one row for each pixel.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ecs_engine.loaders.sheet import Pixels

Levels = NDArray[np.int32]
"""Channels from 0 to 255, with room for their products."""

Fractions = NDArray[np.float64]
"""Channels from 0 to 1."""

_NORMAL = 0

COLOR_MODES = range(12, 16)
"""Hue, saturation, colour and luminosity, which are normal in a greyscale sprite."""


def blend(canvas: Pixels, source: Pixels, mode: int, opacity: int) -> None:
    """Paint `source` onto a canvas of the same size. `mode` indexes MODES, and `opacity` is 0 to 255."""
    alpha = source[..., 3]
    mixing = alpha > 0
    if opacity == 255:
        replacing = mixing & (canvas[..., 3] == 0)
        if mode == _NORMAL:
            replacing |= alpha == 255
        np.copyto(canvas, source, where=replacing[..., None])
        mixing &= ~replacing
    if mixing.any():
        canvas[mixing] = _mix(canvas[mixing].astype(np.int32), source[mixing].astype(np.int32), mode, opacity)


def scale(a: Levels | int, b: Levels | int) -> Levels:
    """Return a * b / 255, rounded."""
    product = np.asarray(a * b + 128, np.int32)
    return (product + (product >> 8)) >> 8


def _mix(below: Levels, above: Levels, mode: int, opacity: int) -> Levels:
    plain = _over(below, above, opacity)
    if mode == _NORMAL:
        return plain
    colours = MODES[mode](below[:, :3], above[:, :3])
    blended = _over(below, np.hstack([colours, above[:, 3:]]), opacity)
    # A mode counts only as far as there is something below to blend with. Aseprite fades it in twice.
    overlap = scale(below[:, 3:], scale(above[:, 3:], opacity))
    faded = plain + scale(blended - plain, below[:, 3:])
    return faded + scale(blended - faded, overlap)


def _over(below: Levels, above: Levels, opacity: int) -> Levels:
    cover = scale(above[:, 3:], opacity)
    alpha = cover + below[:, 3:] - scale(below[:, 3:], cover)
    change = (above[:, :3] - below[:, :3]) * cover
    towards_zero = np.sign(change) * (np.abs(change) // np.maximum(alpha, 1))
    return np.hstack([below[:, :3] + towards_zero, alpha])


def _screen(below: Levels, above: Levels) -> Levels:
    return below + above - scale(below, above)


def _hard_light(below: Levels, above: Levels) -> Levels:
    return np.where(above < 128, scale(below, 2 * above), _screen(below, 2 * above - 255))


def _soft_light(below: Levels, above: Levels) -> Levels:
    base, light = below / 255, above / 255
    lifted = np.where(base <= 0.25, ((16 * base - 12) * base + 4) * base, np.sqrt(base))
    reach = np.where(light <= 0.5, base * (1 - base), lifted - base)
    return ((base + (2 * light - 1) * reach) * 255 + 0.5).astype(np.int32)


def _divide(below: Levels, above: Levels) -> Levels:
    quotient = (below * 255 + above // 2) // np.maximum(above, 1)
    return np.where(below == 0, 0, np.where(below >= above, 255, quotient))


def _luminosity(colours: Fractions) -> Fractions:
    grey: Fractions = 0.3 * colours[:, :1] + 0.59 * colours[:, 1:2] + 0.11 * colours[:, 2:]
    return grey


def _with_saturation_of(model: Levels, colours: Levels) -> Fractions:
    spread = np.ptp(colours, axis=1, keepdims=True)
    shape = (colours - colours.min(axis=1, keepdims=True)) / np.maximum(spread, 1)
    saturated: Fractions = shape * (np.ptp(model, axis=1, keepdims=True) / 255)
    return saturated


def _with_luminosity_of(model: Levels, colours: Fractions) -> Levels:
    grey = _luminosity(model / 255)
    tint = colours - _luminosity(colours)
    # Where a channel would leave the range, the tint is weakened until it just fits.
    room = np.where(tint < 0, grey, 1 - grey)
    fit = np.divide(room, np.abs(tint), out=np.ones_like(tint), where=np.abs(tint) > np.abs(room))
    fitted: Fractions = np.clip(grey + tint * fit.min(axis=1, keepdims=True), 0, 1)
    return (255 * fitted).astype(np.int32)


MODES: tuple[Callable[[Levels, Levels], Levels], ...] = (
    lambda below, above: above,  # normal
    scale,  # multiply
    _screen,
    lambda below, above: _hard_light(above, below),  # overlay
    np.minimum,  # darken
    np.maximum,  # lighten
    lambda below, above: _divide(below, 255 - above),  # colour dodge
    lambda below, above: 255 - _divide(255 - below, above),  # colour burn
    _hard_light,
    _soft_light,
    lambda below, above: np.abs(below - above),  # difference
    lambda below, above: below + above - 2 * scale(below, above),  # exclusion
    lambda below, above: _with_luminosity_of(below, _with_saturation_of(below, above)),  # hue
    lambda below, above: _with_luminosity_of(below, _with_saturation_of(above, below)),  # saturation
    lambda below, above: _with_luminosity_of(below, above / 255),  # colour
    lambda below, above: _with_luminosity_of(above, below / 255),  # luminosity
    lambda below, above: np.minimum(below + above, 255),  # addition
    lambda below, above: np.maximum(below - above, 0),  # subtract
    _divide,
)
"""In the order that the file numbers them."""
