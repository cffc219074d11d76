"""Cuts a frame into the quads that fill a rectangle: its borders keep their size, and the rest gives way.

fit = Fit(120.0, 40.0, 0, False, 0.0, 0.0)
for index in range(slice_count(cells, cell, fit)):
    write_slice(pool, quad, cells, cell, fit, index, left, top)   # each into a quad of its own
"""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import helper, inline
from ecs_engine.graphics.batches import JOINED, Flip
from ecs_engine.graphics.pool import Pool, set_picture
from ecs_engine.systems.render.frames import Cells

MOST_REPEATS = 1 << 20
"""Along one axis. It only keeps a count from overflowing."""


class Fit(NamedTuple):
    """`SpriteSize`, field by field."""

    width: float
    height: float
    border: int
    repeat: bool
    scroll_x: float
    scroll_y: float


class Span(NamedTuple):
    """One axis of a frame, from its left or its top, in frame pixels."""

    size: float
    before: float
    after: float
    """The two borders."""
    start: float
    stop: float
    """What is left of the frame after trimming."""
    length: float
    """What it must fill."""
    repeat: bool
    phase: float
    """How far into the middle part its first copy begins."""


@helper
def slice_count(cells: Cells, cell: int, fit: Fit) -> int:
    return _piece_count(_span(cells, cell, fit, 0)) * _piece_count(_span(cells, cell, fit, 1))


@helper
def write_slice(
    pool: Pool, quad: int, cells: Cells, cell: int, fit: Fit, index: int, left: float, top: float
) -> None:
    """Give a quad one slice's picture. The rectangle's top left is at (left, top) about the quad's origin."""
    picture = cells.pictures[cell]
    across, down = _span(cells, cell, fit, 0), _span(cells, cell, fit, 1)
    columns = max(_piece_count(across), 1)
    x0, x1, u0, u1 = _piece(across, index % columns)
    y0, y1, v0, v1 = _piece(down, index // columns)
    if x0 >= x1 or y0 >= y1:
        x1, y1, u0, u1, v0, v1 = x0, y0, 0, 1, 0, 1
    if picture.flip & Flip.DIAGONAL.value:
        height = int(down.stop - down.start)
        u0, u1, v0, v1 = height - v1, height - v0, u0, u1
    corner: int = 0xFFFFFFFF
    source = (picture.source & corner) + u0 + (v0 << 16) + ((u1 - u0) << 32) + ((v1 - v0) << 48)
    rect = left + x0, top - y1, left + x1, top - y0
    set_picture(pool, quad, rect, source, picture.texture, picture.flip | JOINED)


@helper
def _span(cells: Cells, cell: int, fit: Fit, axis: int) -> Span:
    picture = cells.pictures[cell]
    size = cells.sizes[cell, axis]
    border = float(min(fit.border, int(size - 1) // 2))
    before = border if fit.border > 0 else cells.borders[cell, axis]
    after = border if fit.border > 0 else cells.borders[cell, axis + 2]
    start = cells.pivots[cell, 0] + picture.left if axis == 0 else cells.pivots[cell, 1] - picture.top
    stop = cells.pivots[cell, 0] + picture.right if axis == 0 else cells.pivots[cell, 1] - picture.bottom
    length, middle = max(fit.width if axis == 0 else fit.height, 0.0), size - before - after
    repeat, phase = fit.repeat and middle > 0, 0.0
    if repeat:
        phase = math.fmod(_whole(-fit.scroll_x if axis == 0 else fit.scroll_y), middle)
        phase += middle if phase < 0 else 0.0
    return Span(size, before, after, _whole(start), _whole(stop), length, repeat, phase)


@helper
def _piece_count(span: Span) -> int:
    room, copies = span.length - span.before - span.after, 1.0
    if span.repeat:
        copies = min((room + span.phase) / (span.size - span.before - span.after), MOST_REPEATS)
    return int(span.before > 0) + int(span.after > 0) + int(math.ceil(copies) if room > 0 else 0.0)


@helper
def _piece(span: Span, index: int) -> tuple[float, float, int, int]:
    """Where a piece begins and ends in the rectangle, and then in the trimmed picture."""
    squeeze = span.length / (span.before + span.after) if span.length < span.before + span.after else 1.0
    low, high = span.before * squeeze, span.length - span.after * squeeze
    first, last = span.before, span.size - span.after
    if index == 0 and span.before > 0:
        low, high, first, last = 0.0, low, 0.0, first
    elif index == _piece_count(span) - 1 and span.after > 0:
        low, high, first, last = high, span.length, last, span.size
    elif span.repeat:
        begins = low - span.phase + (index - int(span.before > 0)) * (last - first)
        low, high = max(low, begins), min(high, begins + last - first)
        first, last = first + low - begins, first + math.ceil(high - begins)
    elif first == last:
        # The borders meet, so the pixel before the seam is stretched.
        first, last = max(first - 1, 0.0), max(last, 1.0)
    kept_first, kept_last = max(first, span.start), min(last, span.stop)
    if kept_first >= kept_last or low >= high:
        return low, low, 0, 0
    stretch = (high - low) / (last - first)
    low, high = low + (kept_first - first) * stretch, high - (last - kept_last) * stretch
    return low, high, int(kept_first - span.start), int(kept_last - span.start)


@inline
def _whole(value: float) -> float:
    return value - math.remainder(value, 1.0)
