"""The walk itself: what each limb does at a phase, facing right."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.rig import WalkCycle
from ecs_engine.geometry.angles import cos_sin
from ecs_engine.tables import Array, Rows, Table

LIMBS = ("left_leg", "right_leg", "left_arm", "right_arm")
LEFT_LEG, RIGHT_LEG, LEFT_ARM, RIGHT_ARM, NO_LIMB = range(5)
LEGS = slice(LEFT_LEG, RIGHT_LEG + 1)
_SETTINGS = ("phase", "weight", "stride", "lift", "arm_swing", "bob", "leg_length")


class WalkOffsets(NamedTuple):
    """Offsets from rest. NO_LIMB, and one spare rig at the start, hold zeros."""

    limbs: Array
    """x, y and rotation, each by limb and by rig."""
    bob: Array
    """By rig."""


def walk_offsets(cycle: Table[WalkCycle], rows: Rows) -> WalkOffsets:
    settings = np.array([cycle[field].take(rows) for field in _SETTINGS])
    if not np.isfinite(settings).all():
        cycle.require_finite(rows, *_SETTINGS)
    phase, weight, stride, lift, arm_swing, dip, length = settings
    cos, sin = cos_sin(phase)
    offsets = WalkOffsets(np.zeros((3, NO_LIMB + 1, len(rows) + 1)), np.zeros(len(rows) + 1))
    (x, y, rotation), bob = offsets.limbs[..., 1:], offsets.bob[1:]

    x[LEFT_LEG] = weight * stride * sin
    x[RIGHT_LEG] = -x[LEFT_LEG]
    # A foot is in the air only while it comes forward. The other way round is a moonwalk.
    lift *= weight * cos
    y[LEFT_LEG], y[RIGHT_LEG] = lift * (cos > 0), -lift * (cos < 0)
    rotation[RIGHT_ARM] = weight * arm_swing * _triangle(phase)
    rotation[LEFT_ARM] = -rotation[RIGHT_ARM]
    bob[:] = -weight * dip * sin * sin

    if length.any():
        cycle.require("leg_length", rows, length >= 0, "it must be 0 or more")
        _turn_legs(x[LEGS], y[LEGS], rotation[LEGS], length)
    return offsets


def _triangle(phase: Array) -> Array:
    """Straight lines through the zeros and peaks of sin(2π phase)."""
    past_peak = phase - 0.25
    wave: Array = 1 - 4 * np.abs(past_peak - np.rint(past_peak))
    return wave


def _turn_legs(x: Array, y: Array, rotation: Array, length: Array) -> None:
    """Swap sliding for turning about the hip, with the foot ending up in the same place."""
    reached = np.clip(x, -length, length)
    upright = np.sqrt(length * length - reached * reached)
    rotation += np.degrees(np.arctan2(reached, upright))
    x -= reached
    y -= length - upright
