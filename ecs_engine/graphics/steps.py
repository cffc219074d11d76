"""A frame is a list of steps, which a renderer carries out in turn."""

from typing import NamedTuple

from ecs_engine.graphics.batches import Call
from ecs_engine.graphics.lighting import Lighting
from ecs_engine.graphics.materials import Shading
from ecs_engine.graphics.viewport import Size


class Effect(NamedTuple):
    """Runs a shader over all that is drawn so far."""

    shading: Shading
    size: tuple[float, float]
    """Of the view, in screen pixels."""


class Inset(NamedTuple):
    """Another view. It is drawn in a target of its own before any other step, and blended in at its turn."""

    steps: "list[Step]"
    size: Size
    background: tuple[float, ...]
    """Premultiplied RGBA, from 0 to 255."""
    owner: object
    """The target lasts as long as this does. If it is a Texture, that shows the view instead."""
    place: tuple[int, int] = (0, 0)
    """Of its lower left corner, in the outer target's pixels."""


Step = Call | Lighting | Effect | Inset
