"""A game's own GLSL, on sprites and over whole views."""

import math
from dataclasses import KW_ONLY, field
from typing import Annotated, Any

import numpy as np

from ecs_engine.core.component import component
from ecs_engine.core.fields import Entity, Int32, Name, Stored


def _pack_values(values: tuple[float, ...]) -> tuple[float, ...]:
    if not hasattr(values, "__len__") or len(values) > 4 or not all(map(math.isfinite, values)):
        raise ValueError("it must be up to four finite numbers, such as (0.5,)")
    return (*values, 0, 0, 0, 0)[:4]


Values = Annotated[
    tuple[float, ...], Stored(np.dtype((np.float64, 4)), _pack_values, lambda packed: tuple(packed.tolist()))
]


@component
class Material:
    """Draws the entity's Sprite with the fragment shader in a file.

    `uniforms` has a number, a tuple or a picture's name for each uniform that is not to keep its default.
    Sprites with the same shader and uniforms are drawn together, so put what differs for each entity in
    `values`: up to four numbers, which the shader reads as VALUES.
    """

    shader: Name
    uniforms: dict[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    values: Values = (0, 0, 0, 0)


@component
class PostEffect:
    """Runs a shader over what is drawn: a file, or "bloom", "blur", "crt", "grade" or "vignette".

    It goes over the world in each view of the screen or, with `hud`, over the finished screen. With a
    `camera` it goes over that one's view alone. Effects run from the lowest `order`, then in spawn order.
    """

    shader: Name
    uniforms: dict[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    hud: bool = False
    camera: Entity = 0
    order: Int32 = 0
    active: bool = True
