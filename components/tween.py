"""Numbers and colours that move to a value over time."""

from dataclasses import KW_ONLY
from enum import IntEnum
from typing import Annotated

import numpy as np

from ecs_engine.components.color import pack_color, unpack_color
from ecs_engine.core.component import component
from ecs_engine.core.fields import Array, Entity, Name, Stored


class Ease(IntEnum):
    """A tween's pace. IN starts gently, OUT ends gently, IN_OUT does both. BACK and ELASTIC overshoot."""

    LINEAR = 0
    IN_SINE, OUT_SINE, IN_OUT_SINE = 1, 2, 3
    IN_QUAD, OUT_QUAD, IN_OUT_QUAD = 4, 5, 6
    IN_CUBIC, OUT_CUBIC, IN_OUT_CUBIC = 7, 8, 9
    IN_EXPO, OUT_EXPO, IN_OUT_EXPO = 10, 11, 12
    IN_CIRC, OUT_CIRC, IN_OUT_CIRC = 13, 14, 15
    IN_BACK, OUT_BACK, IN_OUT_BACK = 16, 17, 18
    IN_ELASTIC, OUT_ELASTIC, IN_OUT_ELASTIC = 19, 20, 21
    IN_BOUNCE, OUT_BOUNCE, IN_OUT_BOUNCE = 22, 23, 24


END_UNSET, END_NUMBER, END_COLOR = 0, 1, 2
"""The first of the two numbers that the column of a tween's end holds. The second is its value."""


def _pack_end(end: float | tuple[int, ...] | None) -> tuple[float, float] | Array:
    if end is None:
        return END_UNSET, 0
    if isinstance(end, tuple):
        return END_COLOR, pack_color(end)
    numbers = np.asarray(end)
    if numbers.dtype.kind not in "iuf" or not np.isfinite(numbers).all():
        raise ValueError("it must be a finite number, or a colour as a tuple")
    # `spawn_many` may give a number for each entity.
    return (
        np.stack([np.full(numbers.shape, END_NUMBER), numbers], axis=-1)
        if numbers.ndim
        else (END_NUMBER, end)
    )


def _unpack_end(packed: Array) -> float | tuple[int, ...] | None:
    if packed[0] == END_UNSET:
        return None
    return unpack_color(int(packed[1])) if packed[0] == END_COLOR else float(packed[1])


_END = Stored(np.dtype((np.float64, 2)), _pack_end, _unpack_end)


@component
class Tween:
    """Takes a number or a colour, named like "Transform.x", to `to` in `duration` seconds.

    It acts on its own entity, or on `target`: spawn one for each field to run several at once. It begins
    after `delay`, from `start` or else from the value at that moment. It plays `times` times, or for ever
    if that is 0; with `yoyo` each time is there and back, and so takes twice as long.

    When it finishes, or its target or that component is gone, it is removed, and so is an entity that
    held nothing else.
    """

    field: Name
    to: Annotated[float | tuple[int, ...], _END]
    duration: float
    ease: Ease = Ease.LINEAR
    _: KW_ONLY
    target: Entity = 0
    start: Annotated[float | tuple[int, ...] | None, _END] = None
    delay: float = 0
    times: int = 1
    yoyo: bool = False
    _elapsed: float = 0
