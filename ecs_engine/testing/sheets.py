"""Sheets of flat colours, for tests that need frames and clips but no art."""

from collections.abc import Sequence
from colorsys import hsv_to_rgb

import numpy as np

from ecs_engine.components.color import pack_color
from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.limits import check_image_size
from ecs_engine.loaders.sheet import Pixels, Sheet
from ecs_engine.loaders.sheets import make_sheet

FramePicture = tuple[int, ...] | Pixels
"""A colour that fills the frame, or the frame's own RGBA pixels."""

_HUE_STEP = 0.381966
"""Turns. The golden angle keeps each frame's hue far from those of the frames before it."""


def strip_sheet(
    name: str, frames: int | Sequence[FramePicture], size: tuple[int, int], description: dict[str, object]
) -> Sheet:
    """Return a sheet with these frames, or this many of different colours. `size` is that of a flat one."""
    check_image_size(f"a frame of {name}", *size)
    wanted = [_distinct_color(index) for index in range(frames)] if isinstance(frames, int) else frames
    pictures = [_picture(name, frame, size) for frame in wanted]
    if not pictures:
        raise AssetError(f"{name} needs at least one frame")
    lefts = np.cumsum([0] + [picture.shape[1] for picture in pictures]).tolist()
    page = np.zeros((max(map(len, pictures)), lefts[-1], 4), np.uint8)
    rects = []
    for left, picture in zip(lefts, pictures, strict=False):
        height, width, _ = picture.shape
        page[:height, left : left + width] = picture
        rects.append((left, 0, width, height))
    return make_sheet(page, name, rects=rects, **description)


def _distinct_color(index: int) -> tuple[int, ...]:
    return tuple(round(255 * channel) for channel in hsv_to_rgb(index * _HUE_STEP % 1, 1, 1))


def _picture(name: str, frame: FramePicture, size: tuple[int, int]) -> Pixels:
    given = np.asarray(frame)
    if given.ndim == 1:
        channels = list(pack_color(tuple(given.tolist())).to_bytes(4, "little"))
        return np.full((size[1], size[0], 4), channels, np.uint8)
    if given.ndim != 3 or given.shape[2] != 4:
        raise AssetError(
            f"{name}: frames must be a count, or a list of colours or of (height, width, 4) arrays, "
            f"but one has the shape {given.shape}"
        )
    return given
