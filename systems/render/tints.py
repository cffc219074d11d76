"""Packed colours in bulk."""

import numpy as np

from ecs_engine.core.fields import Array


def faded(colors: Array, alpha: Array) -> Array:
    """Packed colours with their alpha multiplied."""
    opacity = (colors >> 24) * np.nan_to_num(alpha).clip(0, 1) + 0.5
    result: Array = colors & np.uint32(0xFFFFFF) | opacity.astype(np.uint32) << 24
    return result
