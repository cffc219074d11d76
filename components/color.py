"""Colours in columns."""

from functools import lru_cache
from typing import Annotated

import numpy as np

from ecs_engine.core.fields import Stored


def pack_color(color: tuple[int, ...]) -> int:
    """Pack a colour with red in the lowest byte, so that a column viewed as bytes reads RGBA."""
    return _packed(*color)


@lru_cache(maxsize=1024)
def _packed(*color: int) -> int:
    channels = (*color, 255) if len(color) == 3 else color
    if len(channels) != 4 or not all(0 <= channel <= 255 for channel in channels):
        raise ValueError("a colour is (red, green, blue) or (red, green, blue, alpha), each from 0 to 255")
    return int.from_bytes(bytes(round(channel) for channel in channels), "little")


def unpack_color(packed: int) -> tuple[int, ...]:
    channels = tuple(int(packed).to_bytes(4, "little"))
    return channels[:3] if channels[3] == 255 else channels


Color = Annotated[tuple[int, ...], Stored(np.uint32, pack_color, unpack_color)]
"""(red, green, blue) or (red, green, blue, alpha), each from 0 to 255."""

WHITE = (255, 255, 255)
