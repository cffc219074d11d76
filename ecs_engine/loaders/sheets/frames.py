"""The geometry of frames, which the formats share."""

from ecs_engine.loaders.limits import check_image_size
from ecs_engine.loaders.sheet import Borders, Frame, Pixels, Rect
from ecs_engine.loaders.sheets.values import Value


def plain_frame(rect: Rect, page: int = 0) -> Frame:
    """Return a frame that is neither trimmed nor rotated, with its pivot at the centre."""
    return Frame(
        page=page, rect=rect, size=(rect.width, rect.height), pivot=(rect.width / 2, rect.height / 2)
    )


def trimmed_frame(written: Value, name: str, rect: Rect, rotated: bool, trim: Rect | None) -> Frame:
    """Return a frame with its pivot at the centre. `trim` is the picture's offset, and the whole size.

    A picture that hangs over the edge makes the frame grow, and keeps its place about the pivot.
    """
    width, height = (rect.height, rect.width) if rotated else (rect.width, rect.height)
    x, y, whole_width, whole_height = trim or (0, 0, width, height)
    over_x, over_y = max(-x, 0), max(-y, 0)
    size = over_x + max(whole_width, x + width, 1), over_y + max(whole_height, y + height, 1)
    check_image_size(f"{written.file}: {written.place}", *size)
    return Frame(
        name=name,
        page=0,
        rect=rect,
        rotated=rotated,
        offset=(over_x + x, over_y + y),
        size=size,
        pivot=(over_x + whole_width / 2, over_y + whole_height / 2),
    )


def fitted_borders(centre: Rect, size: tuple[int, int]) -> Borders:
    """Return the borders around the part of a frame that stretches, cut down to fit the frame."""
    width, height = size
    left, top = min(max(centre.left, 0), width), min(max(centre.top, 0), height)
    right = min(max(centre.left + centre.width, left), width)
    bottom = min(max(centre.top + centre.height, top), height)
    return Borders(left, top, width - right, height - bottom)


def shifted(rect: Rect, x: int, y: int) -> Rect:
    return Rect(rect.left + x, rect.top + y, rect.width, rect.height)


def within(page: Pixels, rect: Rect) -> Pixels:
    """Return a view of part of a picture."""
    return page[rect.top : rect.top + rect.height, rect.left : rect.left + rect.width]


def check_inside(rect: Rect, page: Pixels, image: str, written: Value) -> None:
    """Refuse a frame that is not wholly inside its image."""
    height, width, _ = page.shape
    if min(rect.left, rect.top) < 0 or rect.left + rect.width > width or rect.top + rect.height > height:
        raise written.error(
            f"is {rect.width}x{rect.height} at ({rect.left}, {rect.top}), "
            f"which reaches outside {image} ({width}x{height})"
        )
