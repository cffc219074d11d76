"""Staying on the world's `NavMesh`, and finding the way across it."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, field
from enum import IntEnum
from numbers import Integral
from typing import Annotated

import numpy as np

from ecs_engine.core.component import component
from ecs_engine.tables import Array, Int32, Stored

ROUTE_CORNERS = 16
"""A follower remembers this many corners of its path, and plans again when it has walked them."""

NO_GOAL, GOAL_2D, GOAL_3D = 0, -2, -3
"""A goal is stored as (x, y, z, kind), where the kind is one of these or an entity."""


def _pack_goal(goal: int | Sequence[float] | None) -> tuple[float, ...]:
    if goal is None:
        return 0, 0, 0, NO_GOAL
    if isinstance(goal, Integral) and int(goal) > 0:
        return 0, 0, 0, int(goal)
    if isinstance(goal, Sequence | np.ndarray) and len(goal) in (2, 3) and all(map(math.isfinite, goal)):
        return (*goal, 0, GOAL_2D) if len(goal) == 2 else (*goal, GOAL_3D)
    raise ValueError("a goal is an entity, a finite (x, y) or (x, y, z), or None")


def _unpack_goal(packed: Array) -> int | tuple[float, ...] | None:
    kind = int(packed[3])
    return tuple(packed[:-kind].tolist()) if kind < 0 else kind or None


def _numbers(packed: Array) -> tuple[float, ...]:
    return tuple(packed.tolist())


Goal = Annotated[int | tuple[float, ...] | None, Stored(np.dtype((np.float64, 4)), _pack_goal, _unpack_goal)]
_Point = Annotated[tuple[float, ...], Stored(np.dtype((np.float64, 3)), tuple, _numbers)]
_Aim = Annotated[tuple[float, ...], Stored(np.dtype((np.float64, 4)), tuple, _numbers)]
_Route = Annotated[tuple[float, ...], Stored(np.dtype((np.float64, 3 * ROUTE_CORNERS)), tuple, _numbers)]


@component
class NavBody:
    """Keeps an entity `radius` inside the border of the world's `NavMesh` and, in 3D, on or above its floor.

    With a radius of 0 it takes its shape's: for a box, half the longer side seen from above.
    `floor` is the height of the mesh under it.
    """

    radius: float = 0
    floor: float = field(default=0, init=False)

    _mesh: int = 0
    """The signature of the mesh that `_cell` belongs to, or 0 until it has been placed."""
    _cell: int = 0
    _feet: _Point = (0, 0, 0)
    """Where the last step left it. If the next starts elsewhere, its Transform was written."""
    _fitted_radius: float = 0
    _standing: bool = False


class PathStatus(IntEnum):
    """What a `PathFollower` is doing."""

    IDLE = 0
    """It has no goal, and leaves its Velocity alone."""
    WALKING = 1
    ARRIVED = 2
    NO_WAY = 3
    """It stands still, and tries again when it, its goal or the mesh changes."""


@component
class PathFollower:
    """Steers the Velocity along a path to `goal`: a point, an entity to chase, or None.

    It stops when the way left is `stop_distance` long. While the goal moves, or something pushes the
    follower aside, it plans again about every `replan_interval` seconds.
    """

    speed: float
    goal: Goal = None
    _: KW_ONLY
    stop_distance: float = 0
    replan_interval: float = 0.25
    status: PathStatus = field(default=PathStatus.IDLE, init=False)

    _route: _Route = (0,) * (3 * ROUTE_CORNERS)
    _next: Int32 = 0
    _count: Int32 = 0
    _beyond: float = 0
    """The length of the path after the corners that fitted in `_route`."""
    _aim: _Aim = (0, 0, 0, NO_GOAL)
    """The goal as it was when the path was planned, with an entity's position filled in."""
    _expected: _Point = (0, 0, 0)
    _astray: bool = False
    _wait: float = 0
    _mesh: int = 0
    _radius: float = 0

    @property
    def corners(self) -> list[tuple[float, ...]]:
        """The next (x, y, z) points that it will walk to."""
        route = self._route
        return [route[3 * index : 3 * index + 3] for index in range(self._next, self._count)]
