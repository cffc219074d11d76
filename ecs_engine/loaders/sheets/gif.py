"""A GIF as a sheet: each frame as a browser shows it, with its duration."""

from dataclasses import replace
from pathlib import Path

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.images import animation_frames, count_frames
from ecs_engine.loaders.limits import MAX_FRAMES, MAX_PIXELS, check_count
from ecs_engine.loaders.sheet import DEFAULT_DURATION
from ecs_engine.loaders.sheets.draft import Draft, one_frame
from ecs_engine.loaders.sheets.pages import add_blank_frames

_TRAILER, _TRAILING_BYTES = b"\0;", 1024
"""A GIF ends with an empty block and a semicolon, which some tools follow with a little padding."""

_SHORTEST_DELAY = 20
"""Milliseconds. Browsers show a frame with a shorter delay for 0.1 s, and GIFs are made to suit them."""


def read_gif(path: Path, files: Files) -> Draft:
    """Read a .gif file, which may hold a still picture of any format."""
    first, data, label = files.read_image(path), files.read_bytes(path), files.label(path)
    count = count_frames(data, label) if data.startswith(b"GIF") else 1
    if count == 1:
        return one_frame(label, first)
    if _TRAILER not in data[-_TRAILING_BYTES:]:
        raise AssetError(f"{label} is cut off after frame {count - 1}. Save it again.")
    height, width, _ = first.shape
    check_count(label, count, "frames", MAX_FRAMES)
    check_count(label, count * width * height, f"pixels in {count} frames of {width}x{height}", MAX_PIXELS)
    draft = Draft(label)
    canvases = add_blank_frames(draft, [(width, height)] * count)
    for index, (pixels, milliseconds) in enumerate(animation_frames(data, label, count)):
        canvases[index][:] = pixels
        duration = milliseconds / 1000 if milliseconds >= _SHORTEST_DELAY else DEFAULT_DURATION
        draft.frames[index] = replace(draft.frames[index], duration=duration)
    return draft
