"""Small animations that several games share the making of."""

from collections.abc import Sequence

from ecs_engine.assets.source.kit.canvas import Canvas
from ecs_engine.assets.source.kit.noise import direction
from ecs_engine.assets.source.kit.palette import Ink


def star(size: int, points: int, outer: float, inner: float, inks: Sequence[Ink]) -> Canvas:
    """A star with a point straight up; each ink after the first fills a smaller one."""
    canvas, middle = Canvas(size, size), size / 2
    for layer, ink in enumerate(inks):
        scale = 1 - layer / len(inks)
        radii = (outer * scale, inner * scale) * points
        corners = (direction(180 * index / points - 90, radius) for index, radius in enumerate(radii))
        canvas.fill(canvas.polygon(*((middle + x, middle + y) for x, y in corners)), ink)
    return canvas


def bobbing(picture: Canvas) -> list[Canvas]:
    """Frames in which the picture floats up by two pixels and back."""
    frames = []
    for top in (2, 2, 1, 0, 0, 1):
        frames.append(Canvas(picture.width, picture.height + 2))
        frames[-1].stamp(picture, 0, top)
    return frames
