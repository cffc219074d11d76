"""What a `Drawing` has been asked to draw. Colours are packed."""

from typing import NamedTuple

from ecs_engine.core.kernels import Floats, Ints, UInt32s
from ecs_engine.graphics.batches import Blend
from ecs_engine.tables import Array

LINE, FILLED_BOX, CIRCLE = range(3)


class Stroke(NamedTuple):
    """What takes one quad."""

    kind: int
    layer: int
    color: int
    width: float
    numbers: tuple[float, ...]
    """A point, and then the other end of a line, or half the size of anything else."""


class Arc(NamedTuple):
    layer: int
    colors: tuple[int, int]
    """In the middle and at the rim."""
    width: float
    """0 fills it."""
    numbers: tuple[float, ...]
    """A point, the radius and two angles."""


class Fill(NamedTuple):
    """A polygon, with a gradient that runs across it in the direction of `angle`."""

    layer: int
    colors: tuple[int, int]
    points: Array
    angle: float


class QuadColumns(NamedTuple):
    """Each array has an element for each quad."""

    points: Floats
    """Of shape (3, n)."""
    frames: Ints
    """Empty where there is no sheet."""
    scale_x: Floats
    scale_y: Floats
    rotation: Floats
    tints: UInt32s


class QuadSet(NamedTuple):
    """The arguments of `Drawing.quads`."""

    columns: QuadColumns
    sheet: str | None
    layer: int | Array
    blend: Blend = Blend.NORMAL
    smooth: bool = False


Mark = Stroke | Arc | Fill | QuadSet
