"""Aseprite's slices as frames, for a canvas that holds several panels, buttons or icons."""

from dataclasses import replace
from functools import cache

from ecs_engine.loaders.limits import MAX_FRAMES, MAX_PIXELS, check_count, check_image_size
from ecs_engine.loaders.sheets.draft import Draft
from ecs_engine.loaders.sheets.frames import fitted_borders, shifted, within
from ecs_engine.loaders.sheets.pages import add_blank_frames
from ecs_engine.loaders.sheets.values import Value


def cut_slices(whole: Draft | None, art: str, written: Value) -> Draft:
    """Return a sheet with a frame for each slice of an Aseprite sprite, with its name, pivot and borders."""
    if not whole or not whole.slices:
        raise written.error(f"is true, but {art} has no Aseprite slices")
    keys, draft, source = whole.slices, Draft(written.file), whole.finish(art)
    sizes = [(key.bounds.width, key.bounds.height) for key in keys.values()]
    shown = [source.frames[index].size for index in {key.frame for key in keys.values()}]
    check_count(art, len(keys), "slices", MAX_FRAMES)
    for name, size in zip(keys, sizes, strict=True):
        check_image_size(f"{art}: slice {name!r}", *size)
    for each in sizes, shown:
        check_count(art, sum(width * height for width, height in each), "pixels to cut slices of", MAX_PIXELS)
    canvases, picture_of = add_blank_frames(draft, sizes), cache(source.image)
    for index, (name, key) in enumerate(keys.items()):
        # A slice may hang over the edge of the canvas.
        over_x, over_y = max(-key.bounds.left, 0), max(-key.bounds.top, 0)
        canvas, frame = canvases[index][over_y:, over_x:], draft.frames[index]
        part = within(picture_of(key.frame), shifted(key.bounds, over_x, over_y))[
            : len(canvas), : canvas.shape[1]
        ]
        canvas[: len(part), : part.shape[1]] = part
        borders = key.centre and fitted_borders(key.centre, frame.size)
        draft.frames[index] = replace(frame, name=name, pivot=key.pivot or frame.pivot, borders=borders)
    return draft
