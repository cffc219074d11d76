"""A game's own lines, shapes and quads, and which passes are shown."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.components.color import WHITE, pack_color
from ecs_engine.graphics.batches import Blend
from ecs_engine.graphics.marks import CIRCLE, FILLED_BOX, LINE, Arc, Fill, Mark, QuadColumns, QuadSet, Stroke
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.tables import NO_ROWS, Array

ON_TOP = 1 << 30
"""A layer above any that a game gives its sprites."""

Point = Sequence[float]
Receiver = Callable[[DrawPass, Mark], None]


class Drawing:
    """A world resource for a game's own lines, shapes and quads, and for which `passes` are shown.

    What is drawn during a step shows until the next step, and anything else for one frame. Points are in the
    world, or in the HUD pass on the screen. Widths are in screen pixels. With no RenderSystem it is idle.
    """

    def __init__(self) -> None:
        self.passes = DrawPass.GAME
        self._receiver: Receiver | None = None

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
        if filled:
            numbers = (*in_space(center), size[0] / 2, size[1] / 2, 0)
            self._add(draw_pass, Stroke(FILLED_BOX, layer, pack_color(color), 0, numbers))
        else:
            self.polygon(_corners(center, size), color, width=width, draw_pass=draw_pass, layer=layer)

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

    def arc(
        self,
        center: Point,
        radius: float,
        start: float,
        end: float,
        color: tuple[int, ...] = WHITE,
        *,
        filled: bool = False,
        fade_to: tuple[int, ...] | None = None,
        width: float = 1,
        draw_pass: DrawPass = DrawPass.ENTITIES,
        layer: int = ON_TOP,
    ) -> None:
        """Part of a circle, between two angles in degrees, counter-clockwise from +x. Filled, it is a wedge.

        `fade_to` fills it with a gradient, from `color` in the middle to that at the rim.
        """
        filled, colors = filled or fade_to is not None, (pack_color(color), pack_color(fade_to or color))
        if filled or width:
            numbers = (*in_space(center), radius, start, end)
            self._add(draw_pass, Arc(layer, colors, 0 if filled else width, numbers))

    def polygon(
        self,
        points: Sequence[Point] | Array,
        color: tuple[int, ...] = WHITE,
        *,
        filled: bool = False,
        fade_to: tuple[int, ...] | None = None,
        angle: float = 90,
        width: float = 1,
        draw_pass: DrawPass = DrawPass.ENTITIES,
        layer: int = ON_TOP,
    ) -> None:
        """A closed outline, which may be concave. Where it crosses itself, the even-odd rule fills it.

        `fade_to` fills it with a gradient, which runs from `color` in the direction of `angle`.
        """
        corners = [in_space(point) for point in points]
        if not filled and fade_to is None:
            for number, corner in enumerate(corners):
                self.line(corners[number - 1], corner, color, width=width, draw_pass=draw_pass, layer=layer)
        elif len(corners) >= 3:
            colors, outline = (pack_color(color), pack_color(fade_to or color)), np.array(corners, float)
            self._send(
                draw_pass, Fill(layer, colors, _finite("points", outline), float(_finite("angle", angle)))
            )

    def gradient(
        self,
        center: Point,
        size: tuple[float, float],
        color: tuple[int, ...],
        fade_to: tuple[int, ...],
        *,
        angle: float = 90,
        draw_pass: DrawPass = DrawPass.ENTITIES,
        layer: int = ON_TOP,
    ) -> None:
        """A box that fades from one colour to another in the direction of `angle`, which is at first up."""
        corners = _corners(center, size)
        self.polygon(corners, color, fade_to=fade_to, angle=angle, draw_pass=draw_pass, layer=layer)

    def quads(
        self,
        positions: ArrayLike,
        sheet: str | None = None,
        *,
        frame: ArrayLike = 0,
        scale_x: ArrayLike = 1,
        scale_y: ArrayLike | None = None,
        rotation: ArrayLike = 0,
        tint: ArrayLike = WHITE,
        blend: Blend = Blend.NORMAL,
        smooth: bool = False,
        draw_pass: DrawPass = DrawPass.ENTITIES,
        layer: ArrayLike = ON_TOP,
    ) -> None:
        """A frame of a sheet at each of many points, in one batch. With no sheet, each is a unit square.

        `frame`, the scales, `rotation`, `tint` and `layer` are each one value, or an array with one for each
        point. `scale_y` is `scale_x` unless it is given. In 3D they face the screen.
        """
        points = _finite("positions", np.asarray(positions, float))
        if not points.size:
            return
        if points.ndim != 2 or points.shape[1] not in (2, 3):
            raise ValueError(f"positions must have the shape (n, 2) or (n, 3), not {points.shape}")
        count, by_axis = len(points), np.zeros((3, len(points)))
        by_axis[: points.shape[1]] = points.T
        columns = QuadColumns(
            by_axis,
            frames=NO_ROWS if sheet is None else _each("frame", frame, count).astype(np.int64),
            scale_x=_each("scale_x", scale_x, count),
            scale_y=_each("scale_y", scale_x if scale_y is None else scale_y, count),
            rotation=_each("rotation", rotation, count),
            tints=_each("tint", _packed(tint), count).astype(np.uint32),
        )
        layers = _each("layer", layer, count).astype(np.int64) if np.ndim(layer) else int(np.asarray(layer))
        self._send(draw_pass, QuadSet(columns, sheet, layers, Blend(blend), smooth))

    def _add(self, draw_pass: DrawPass, stroke: Stroke | Arc) -> None:
        if not math.isfinite(sum(stroke.numbers)) or not 0 <= stroke.width < math.inf:
            raise ValueError(
                f"cannot draw at {stroke.numbers[:3]} with {stroke.numbers[3:]}, {stroke.width} wide: "
                "every number must be finite, and the width not negative"
            )
        self._send(draw_pass, stroke)

    def _send(self, draw_pass: DrawPass, mark: Mark) -> None:
        if not isinstance(draw_pass, DrawPass) or len(draw_pass) != 1:
            raise ValueError(f"draw_pass must be one pass, such as DrawPass.HUD, not {draw_pass!r}")
        if self._receiver:
            self._receiver(draw_pass, mark)


def send_marks_to(drawing: Drawing, receiver: Receiver | None) -> None:
    drawing._receiver = receiver


def in_space(point: Point) -> tuple[float, ...]:
    if len(point) not in (2, 3):
        raise ValueError(f"a point is (x, y) or (x, y, z), not {point!r}")
    return (*point, 0.0)[:3]


def _corners(center: Point, size: tuple[float, float]) -> list[Point]:
    (x, y, z), across, up = in_space(center), size[0] / 2, size[1] / 2
    return [(x + across * a, y + up * b, z) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def _finite(name: str, values: ArrayLike) -> Array:
    array = np.asarray(values)
    if not np.isfinite(array).all():
        raise ValueError(f"cannot draw with {array[~np.isfinite(array)][0]} in {name}: it must be finite")
    return array


def _each(name: str, values: ArrayLike, count: int) -> Array:
    """A copy with a value for each quad, since the game may write to its array before the frame is drawn."""
    if np.shape(values) not in ((), (count,)):
        raise ValueError(
            f"{name} must be one value or {count}, one for each position, not {np.shape(values)}"
        )
    return np.full(count, _finite(name, values), float)


def _packed(colors: ArrayLike) -> Array:
    channels = np.asarray(colors)
    if channels.shape[-1:] not in ((3,), (4,)) or not ((channels >= 0) & (channels <= 255)).all():
        raise ValueError("a tint is (red, green, blue) or (red, green, blue, alpha), each from 0 to 255")
    rgba = np.full((*channels.shape[:-1], 4), 255, np.uint8)
    rgba[..., : channels.shape[-1]] = channels.round()
    return rgba.view(np.uint32)[..., 0]
