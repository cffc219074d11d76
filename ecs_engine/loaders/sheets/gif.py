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

_SHORTEST_DELAY = 20
"""Milliseconds. Browsers show a frame with a shorter delay for 0.1 s, and GIFs are made to suit them."""


def read_gif(path: Path, files: Files) -> Draft:
    """Read a .gif file, which may hold a still picture of any format.

    Only a fault in the first frame is an error, since that frame is a picture by itself.
    """
    first, data, label = files.read_image(path), files.read_bytes(path), files.label(path)
    draft, (height, width, _), whole = Draft(label), first.shape, 0
    try:
        count = count_frames(data, label) if data.startswith(b"GIF") else 1
        if count == 1:
            return one_frame(label, first)
        check_count(label, count, "frames", MAX_FRAMES)
        check_count(label, count * width * height, f"pixels in {count} frames", MAX_PIXELS)
        canvases = add_blank_frames(draft, [(width, height)] * count)
        for pixels, milliseconds in animation_frames(data, label, count):
            canvases[whole][:] = pixels
            duration = milliseconds / 1000 if milliseconds >= _SHORTEST_DELAY else DEFAULT_DURATION
            draft.frames[whole] = replace(draft.frames[whole], duration=duration)
            whole += 1
    except AssetError as error:
        files.tolerate(error, f"Reading no further than frame {max(whole - 1, 0)}")
        del draft.frames[whole:]
    return draft if whole > 1 else one_frame(label, first)
