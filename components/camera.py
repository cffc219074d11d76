"""Where a world is seen from."""

from collections.abc import Iterable
from dataclasses import KW_ONLY
from operator import index
from typing import Annotated

import numpy as np

from ecs_engine.components.color import pack_color, unpack_color
from ecs_engine.components.shapes import Offset
from ecs_engine.core.component import component
from ecs_engine.core.fields import Array, Entity, OptionalName, Stored

MOST_SPANS = 8
"""Separate runs of layers that one camera can show."""

Rectangle = tuple[float, float, float, float]
Layers = Iterable[int | tuple[int, int]]

_NO_VIEWPORT = 0, 0, -1, -1


def _pack_viewport(viewport: Rectangle | None) -> Rectangle:
    if viewport is None:
        return _NO_VIEWPORT
    if len(viewport) != 4 or not all(abs(number) < 1e9 for number in viewport) or min(viewport[2:]) < 0:
        raise ValueError("a viewport is (left, bottom, width, height) in screen pixels, or None")
    return (*viewport,)


def _unpack_viewport(packed: Array) -> Rectangle | None:
    return None if packed[2] < 0 else (*packed.tolist(),)


def _pack_layers(layers: Layers | None) -> list[int]:
    """How many runs there are, or -1 for all layers. Then the lowest and highest layer of each."""
    runs: list[int] = []
    if isinstance(layers, range) and layers.step == 1:
        layers = [(layers[0], layers[-1])] if layers else []
    try:
        pairs = [
            item if isinstance(item, tuple | list) else (item, item)
            for item in (() if layers is None else layers)
        ]
        for low, high in sorted((index(low), index(high)) for low, high in pairs):
            if not -(2**31) <= low <= high < 2**31:
                raise ValueError
            if runs and low <= runs[-1] + 1:
                runs[-1] = max(runs[-1], high)
            else:
                runs += low, high
    except (TypeError, ValueError):
        raise ValueError("layers are a list of layers and of (lowest, highest) pairs, or None") from None
    if len(runs) > 2 * MOST_SPANS:
        raise ValueError(f"a camera shows at most {MOST_SPANS} separate runs of layers")
    return [-1 if layers is None else len(runs) // 2, *runs, *[0] * (2 * MOST_SPANS - len(runs))]


def _unpack_layers(packed: Array) -> Layers | None:
    if packed[0] < 0:
        return None
    runs = packed[1:].reshape(-1, 2)[: packed[0]].tolist()
    return tuple(low if low == high else (low, high) for low, high in runs)


_VIEWPORT = Stored(np.dtype((np.float64, 4)), _pack_viewport, _unpack_viewport)
_LAYERS = Stored(np.dtype((np.int32, 1 + 2 * MOST_SPANS)), _pack_layers, _unpack_layers)
_BACKGROUND = Stored(
    np.int64,
    lambda color: -1 if color is None else pack_color(color),
    lambda code: None if code < 0 else unpack_color(code),
)


@component
class Camera:
    """Its Transform is the middle of the screen, and turns the view. The last active one spawned is used.

    One with a `viewport` is drawn over that main view, in (left, bottom, width, height) of the screen. One
    with a `picture` draws into that. Either is filled with its `background` first, or else with the screen's.
    `layers` lists the layers that it shows, singly or as (lowest, highest), and None shows them all.

    It keeps the entity `follow`, plus the offset, inside a `dead_zone` of (width, height). `smoothing` is
    the seconds that it takes to close about two thirds of the gap. The view stays inside `bounds`, which is
    (left, bottom, right, top). Set `shake` to a number of screen pixels, and it dies away at a rate that
    `shake_time` gives as `smoothing` does. `pixel_snap` draws the camera and sprites at whole units.

    In 3D, a `yaw` of 0 looks along +y with +x to the right, and `pitch` is degrees below level.
    """

    zoom: float = 1
    _: KW_ONLY
    follow: Entity = 0
    offset: Offset = (0, 0)
    dead_zone: tuple[float, float] = (0, 0)
    smoothing: float = 0
    bounds: tuple[float, float, float, float] | None = None
    shake: float = 0
    shake_time: float = 0.12
    pixel_snap: bool = False
    yaw: float = 0
    pitch: float = 30
    active: bool = True
    _settled: bool = False
    """False until it has jumped to its target: at the start, and after the target teleports."""
    viewport: Annotated[Rectangle | None, _VIEWPORT] = None
    picture: OptionalName = None
    layers: Annotated[Layers | None, _LAYERS] = None
    background: Annotated[tuple[int, ...] | None, _BACKGROUND] = None
