"""Striking and being struck. Every part but `HitSphere` is optional, and each works without the others."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, field
from math import inf
from typing import Annotated

import numpy as np

from ecs_engine.core.component import component
from ecs_engine.tables import Array, Entity, Int32, OptionalName, Stored

FRAME_BITS = 256
"""A hit sphere can be live on any of a clip's first this many frames."""

_EVERY_FRAME = 2**FRAME_BITS - 1


def _pack_frames(frames: Iterable[int] | None) -> Array:
    chosen = set() if frames is None or not isinstance(frames, Iterable) else set(frames)
    if frames is not None and not (isinstance(frames, Iterable) and chosen <= set(range(FRAME_BITS))):
        raise ValueError(f"frames are indices in the clip, from 0 to {FRAME_BITS - 1}, such as (1, 2)")
    bits = _EVERY_FRAME if frames is None else sum(1 << int(frame) for frame in chosen)
    return np.frombuffer(bits.to_bytes(FRAME_BITS // 8, "little"), np.uint8)


def _unpack_frames(packed: Array) -> tuple[int, ...] | None:
    bits = np.unpackbits(packed, bitorder="little")
    return None if bits.all() else tuple(np.flatnonzero(bits).tolist())


Frames = Annotated[
    Iterable[int] | None, Stored(np.dtype((np.uint8, FRAME_BITS // 8)), _pack_frames, _unpack_frames)
]
_Vector = Annotated[
    tuple[float, ...], Stored(np.dtype((np.float64, 3)), tuple, lambda packed: tuple(packed.tolist()))
]


@component
class HitSphere:
    """Strikes each shape with a `Health` or a `Team` once a swing. Give a fighter several as children.

    It sits on the `marker` of the nearest Sprite up its line of parents, or else at its own Transform. It is
    live while it is `active`, that Sprite's Animator plays `clip` and is on one of `frames`, and the frame
    has the marker; leave out any of these. A swing lasts while it stays live, within one play of a clip.

    Its owner is the nearest entity up the line with a Health or a Team, or else the topmost. Name an `owner`
    for something thrown. `knockback` (away) and `lift` (up) are pixels a second.

    It is spent by `pierce` + 1 hits, nearest first, or by a solid shape on one of the layers in `blocked_by`.
    A spent shot, which has a Velocity and no Parent or Health, is despawned in the next step. `rehit` is the
    seconds after which it may strike the same target again.
    """

    radius: float
    damage: float = 1
    _: KW_ONLY
    marker: OptionalName = None
    clip: OptionalName = None
    frames: Frames = None
    active: bool = True
    knockback: float = 0
    lift: float = 0
    owner: Entity = 0
    pierce: float = inf
    rehit: float = inf
    blocked_by: int = 0

    _swing: int = 0
    """The number of its swing, or 0 while it is not live."""
    _play: Int32 = 0
    _cycle: int = 0
    _flipped: bool = False
    _center: _Vector = (0, 0, 0)
    _reach: _Vector = (0, 0, 0)
    """Where it last was, from its topmost parent: so it comes along when that is put somewhere else."""
    _hits: int = 0
    _hits_swing: int = 0
    """The swing whose `_hits` those are. They are counted only against a finite `pierce`."""
    _spent_swing: int = 0
    _owner_team: OptionalName = None
    """The team that its owner had when that was despawned."""

    @property
    def live(self) -> bool:
        """Whether it could strike at the end of the last step."""
        return self._swing not in (0, self._spent_swing)


@component
class Team:
    """Hit spheres pass through their owner's team. With no name, it is on no side but can still be hit."""

    name: OptionalName = None


@component
class Health:
    """Each `Hit` takes its damage off `current`. At 0 the entity has `Died`, and is no longer hit.

    `maximum` caps healing by negative damage, and is the starting health unless given.
    """

    current: float
    maximum: float = 0

    _dead: bool = False

    def __post_init__(self) -> None:
        if np.ndim(self.maximum) == 0 and not self.maximum:
            self.maximum = self.current


@component
class Invulnerability:
    """After a `Hit`, hit spheres pass through for `duration` seconds. Set `remaining` for a dodge."""

    duration: float = 0.5
    remaining: float = 0


@component
class HitStop:
    """On dealing or taking a `Hit`, its motion and its Animator stand still for `duration` seconds."""

    duration: float = 0.08
    remaining: float = 0

    _paused_animator: bool = False
    _velocity: _Vector = (0, 0, 0)
    _gravity: _Vector = (0, 0, 0)
    """These two are set aside here during the motion of a step that it sits out."""


@component
class Knockback:
    """A `Hit`'s push, times `scale`, takes over the Velocity until `deceleration` has used it up.

    `active` is true meanwhile.
    """

    deceleration: float = 600
    scale: float = 1
    active: bool = field(default=False, init=False)

    _push: _Vector = (0, 0, 0)
