"""The curves behind `Ease`. Each family is one curve that starts gently, and two mirrors of it."""

from collections.abc import Callable

import numpy as np

from ecs_engine.components.tween import Ease
from ecs_engine.tables import Array

BACK_PULL = 1.70158
"""Makes BACK overshoot by a tenth of the way."""

ELASTIC_PERIOD = 0.3
"""The fraction of the time that one swing takes."""

BOUNCE_WIDTH = 2.75
"""The time of the drop and three bounces, each half as long as the last, counted in drops."""


def _expo(t: Array) -> Array:
    return np.asarray((np.exp2(10 * t) - 1) / 1023)


def _elastic(t: Array) -> Array:
    return np.asarray(_expo(t) * np.cos((1 - t) * 2 * np.pi / ELASTIC_PERIOD))


def _bounce(t: Array) -> Array:
    peaks, half_widths = np.array([[2.75], [1.25], [0.5], [0.125]]), np.array([[1], [0.5], [0.25], [0.125]])
    arcs: Array = (half_widths**2 - (t * BOUNCE_WIDTH - peaks) ** 2).max(axis=0)
    return arcs


_CURVES: dict[str, Callable[[Array], Array]] = {
    "SINE": lambda t: 1 - np.cos(t * np.pi / 2),
    "QUAD": lambda t: t * t,
    "CUBIC": lambda t: t * t * t,
    "EXPO": _expo,
    "CIRC": lambda t: 1 - np.sqrt(1 - t * t),
    "BACK": lambda t: t * t * ((BACK_PULL + 1) * t - BACK_PULL),
    "ELASTIC": _elastic,
    "BOUNCE": _bounce,
}


def eased(eases: Array, t: Array) -> Array:
    """How far along each tween is at a fraction `t` of its time. Exactly 0 at 0, and 1 at 1."""
    progress = t.copy()
    for code in np.flatnonzero(np.bincount(eases)).tolist():
        if code != Ease.LINEAR:
            chosen = (eases == code) & (t > 0) & (t < 1)
            progress[chosen] = _shaped(Ease(code), t[chosen])
    return progress


def _shaped(ease: Ease, t: Array) -> Array:
    gentle_end, _, family = ease.name.rpartition("_")
    curve = _CURVES[family]
    if gentle_end == "IN":
        return curve(t)
    if gentle_end == "OUT":
        return 1 - curve(1 - t)
    half = curve(2 * np.minimum(t, 1 - t)) / 2
    return np.where(t < 0.5, half, 1 - half)
