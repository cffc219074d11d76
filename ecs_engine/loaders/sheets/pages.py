"""Lays separate pictures out on the pages of a sheet."""

from collections.abc import Sequence

import numpy as np

from ecs_engine.loaders.sheet import Pixels, Rect
from ecs_engine.loaders.sheets.draft import Draft
from ecs_engine.loaders.sheets.frames import plain_frame, within

_PAGE_SIDE = 2048
"""Pixels. Any graphics card takes a texture of this size. A larger frame gets a page to itself."""


def add_blank_frames(draft: Draft, sizes: Sequence[tuple[int, int]]) -> list[Pixels]:
    """Add a clear frame of each width and height, in rows on new pages, and return their pixels to paint."""
    pages: list[list[Rect]] = []
    left = top = bottom = 0
    alone = True
    for width, height in sizes:
        if left + width > _PAGE_SIDE:
            left, top = 0, bottom
        was_alone, alone = alone, max(width, height) > _PAGE_SIDE
        if was_alone or alone or top + height > _PAGE_SIDE:
            pages.append([])
            left = top = bottom = 0
        pages[-1].append(Rect(left, top, width, height))
        left, bottom = left + width, max(bottom, top + height)
    canvases = []
    for rects in pages:
        shape = max(rect.top + rect.height for rect in rects), max(rect.left + rect.width for rect in rects)
        page = np.zeros((*shape, 4), np.uint8)
        draft.frames += [plain_frame(rect, len(draft.pages)) for rect in rects]
        draft.pages.append(page)
        canvases += [within(page, rect) for rect in rects]
    return canvases
