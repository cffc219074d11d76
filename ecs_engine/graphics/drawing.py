"""A game's own lines, boxes and circles, and which passes are shown."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ecs_engine.components.color import WHITE, pack_color
from ecs_engine.graphics.passes import DrawPass

ON_TOP = 1 << 30
"""A layer above any that a game gives its sprites."""

LINE, FILLED_BOX, CIRCLE = range(3)

Point = Sequence[float]


class Stroke(NamedTuple):
    kind: int
    layer: int
    color: int
    width: float
    numbers: tuple[float, ...]
    """A point, and then the other end of a line, or half the size of anything else."""


class Drawing:
    """A world resource for a game's own lines, boxes and circles, and for which `passes` are shown.

    What is drawn during a step shows until the next step, and anything else for one frame. Points are in the
    world, or in the HUD pass on the screen. Widths are in screen pixels. With no RenderSystem it is idle.
    """

    def __init__(self) -> None:
        self.passes = DrawPass.GAME
        self._receiver: Callable[[DrawPass, Stroke], None] | None = None

    def line(
        self,
        start: Point,
        end: Point,
        color: tuple[int, ...] = WHITE,
        *,
        width: float = 1,
        draw_pass: DrawPass = DrawPass.ENTITIES,
        layer: int = ON_TOP,
    ) -> None:
        self._add(draw_pass, Stroke(LINE, layer, pack_color(color), width, in_space(start) + in_space(end)))

    def box(
        self,
        center: Point,
        size: tuple[float, float],
        color: tuple[int, ...] = WHITE,
        *,
        filled: bool = False,
        width: float = 1,
        draw_pass: DrawPass = DrawPass.ENTITIES,
        layer: int = ON_TOP,
    ) -> None:
        """`size` is along x and y, so in 3D the box lies flat."""
        (x, y, z), across, up = in_space(center), size[0] / 2, size[1] / 2
        if filled:
            self._add(draw_pass, Stroke(FILLED_BOX, layer, pack_color(color), 0, (x, y, z, across, up, 0)))
            return
        corners = [(x + across * a, y + up * b, z) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        for number, corner in enumerate(corners):
            self.line(corners[number - 1], corner, color, width=width, draw_pass=draw_pass, layer=layer)

    def circle(
        self,
        center: Point,
        radius: float,
        color: tuple[int, ...] = WHITE,
        *,
        filled: bool = False,
        width: float = 1,
        draw_pass: DrawPass = DrawPass.ENTITIES,
        layer: int = ON_TOP,
    ) -> None:
        """In 3D it faces the screen, as the outline of a ball does."""
        if filled or width:
            numbers = (*in_space(center), radius, radius, 0)
            self._add(draw_pass, Stroke(CIRCLE, layer, pack_color(color), 0 if filled else width, numbers))

    def _add(self, draw_pass: DrawPass, stroke: Stroke) -> None:
        if not isinstance(draw_pass, DrawPass) or len(draw_pass) != 1:
            raise ValueError(f"draw_pass must be one pass, such as DrawPass.HUD, not {draw_pass!r}")
        if not math.isfinite(sum(stroke.numbers)) or not 0 <= stroke.width < math.inf:
            raise ValueError(
                f"cannot draw at {stroke.numbers[:3]} with {stroke.numbers[3:]}, {stroke.width} wide: "
                "every number must be finite, and the width not negative"
            )
        if self._receiver:
            self._receiver(draw_pass, stroke)


def send_strokes_to(drawing: Drawing, receiver: Callable[[DrawPass, Stroke], None] | None) -> None:
    drawing._receiver = receiver


def in_space(point: Point) -> tuple[float, ...]:
    if len(point) not in (2, 3):
        raise ValueError(f"a point is (x, y) or (x, y, z), not {point!r}")
    return (*point, 0.0)[:3]
