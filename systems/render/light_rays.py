"""Shadows: casts a fan of rays from each lamp at the solids around it.

A ray notes where it enters a solid, how far the light soaks in there, and where it comes out again.
Solids that touch count as one, so the joints of tiles neither show nor leak.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.core.kernels import Record, helper, inline, kernel
from ecs_engine.geometry.ray_spans import ray_span
from ecs_engine.geometry.shape import Corners, Shapes
from ecs_engine.graphics.lighting import Lamp, Lamps, Ray, Rays, direction_of, turn_of
from ecs_engine.tables import Array

RAYS_PER_CELL = 6
"""Of a lamp's radius. Neighbouring rays are then about a cell apart where they end."""

FEWEST_RAYS, MOST_RAYS = 64, 2048

JOINT = 0.01
"""World units. Solids that are nearer to each other than this touch."""

SHALLOW = 1.0
"""World units. A light that is less deep in a solid stands on it. One that is deeper shines out of it."""

NEVER = 1e9


class Fan(Record):
    """What a lamp is in the world. `cast_rays` fills in the last two."""

    x: float
    y: float
    radius: float
    penetration: float
    entity: int
    blocked_by: int
    ray_count: int
    near_count: int


Fans = Annotated[Array, Fan]


class Solids(NamedTuple):
    shapes: Shapes
    corners: Corners
    right: tuple[float, float]
    """The world's unit vector that points right on the screen."""
    cells_per_unit: float


class _Probe(Record):
    """A ray while it is cast: its direction in the world, and distances along it."""

    x: float
    y: float
    start: float
    """Where it is clear of the solids that the light is in."""
    enter: float
    end: float
    leave: float


class _Near(Record):
    """A solid within a lamp's reach, and the run of rays that may meet it, which can wrap round."""

    index: int
    first: int
    count: int
    distance: float


class _Work(NamedTuple):
    probes: Annotated[Array, _Probe]
    near: Annotated[Array, _Near]


def cast_rays(lamps: Array, fans: Array, solids: Solids) -> Array:
    """Return the rays of the lamps that have a solid in reach, and tell each lamp which are its own."""
    counts = (lamps["radius"] * RAYS_PER_CELL).clip(FEWEST_RAYS, MOST_RAYS).astype(np.int64) // 4 * 4
    fans["ray_count"], rays = counts, np.empty(counts.sum(), Ray.dtype)
    work = _Work(_Probe.zeros(counts.max()), _Near.zeros(len(solids.shapes)))
    return rays[: _cast(lamps, fans, solids, work, rays)]


@kernel
def _cast(lamps: Lamps, fans: Fans, solids: Solids, work: _Work, rays: Rays) -> int:
    used = 0
    for index in range(len(lamps)):
        lamp, fan = lamps[index], fans[index]
        _find_near(fan, solids, work)
        if fan.near_count == 0:
            continue
        _aim(fan, solids, work)
        if _step_out(fan, solids, work):
            _find_near(fan, solids, work)
            _aim(fan, solids, work)
        _enter_solids(fan, solids, work)
        _look_ahead(fan, work)
        _leave_solids(fan, solids, work)
        _soak(fan, work, max(fan.penetration, 1 / solids.cells_per_unit))
        _leave_solids(fan, solids, work)
        _store(fan, work, solids.cells_per_unit, lamp, rays, used)
        used += fan.ray_count
    return used


@helper
def _find_near(fan: Fan, solids: Solids, work: _Work) -> None:
    fan.near_count = 0
    for index in range(len(solids.shapes)):
        shape = solids.shapes[index]
        x, y, half_x, half_y = shape.x - fan.x, shape.y - fan.y, shape.half_x + JOINT, shape.half_y + JOINT
        gap_x, gap_y = max(abs(x) - half_x, 0.0), max(abs(y) - half_y, 0.0)
        squared = gap_x * gap_x + gap_y * gap_y
        if (
            squared >= fan.radius * fan.radius
            or shape.entity == fan.entity
            or not shape.layer & fan.blocked_by
        ):
            continue
        near = work.near[fan.near_count]
        fan.near_count += 1
        near.index, near.first, near.count, near.distance = index, 0, fan.ray_count, math.sqrt(squared)
        if squared > 0:
            middle, low, high = _turn_to(solids, x, y), 0.0, 0.0
            for corner in range(4):
                turn = _turn_to(solids, x + half_x * (corner % 2 * 2 - 1), y + half_y * (corner // 2 * 2 - 1))
                aside = turn - middle - math.floor(turn - middle + 0.5)
                low, high = min(low, aside), max(high, aside)
            near.first = int((middle + low + 1) * fan.ray_count) % fan.ray_count
            near.count = int((high - low) * fan.ray_count) + 2


@inline
def _turn_to(solids: Solids, x: float, y: float) -> float:
    """The turn on the screen of a vector in the world."""
    cos, sin = solids.right
    return turn_of(x * cos + y * sin, y * cos - x * sin)


@helper
def _aim(fan: Fan, solids: Solids, work: _Work) -> None:
    cos, sin = solids.right
    for number in range(fan.ray_count):
        x, y = direction_of((number + 0.5) / fan.ray_count)
        probe = work.probes[number]
        probe.x, probe.y = x * cos - y * sin, x * sin + y * cos
        probe.start, probe.enter, probe.end, probe.leave = 0.0, fan.radius, fan.radius, 0.0


@helper
def _step_out(fan: Fan, solids: Solids, work: _Work) -> bool:
    """Start each ray outside the solids that the light is in, or move the light out. True if it moved."""
    shortest = 0
    _leave_solids(fan, solids, work)
    for number in range(fan.ray_count):
        work.probes[number].start = work.probes[number].leave
        if work.probes[number].start < work.probes[shortest].start:
            shortest = number
    way = work.probes[shortest]
    if not 0 < way.start < SHALLOW:
        return False
    fan.x += way.x * (way.start + 4 * JOINT)
    fan.y += way.y * (way.start + 4 * JOINT)
    return True


@helper
def _enter_solids(fan: Fan, solids: Solids, work: _Work) -> None:
    """Find the first solid on each ray. One that meets none keeps the radius as its `enter`."""
    for place in range(fan.near_count):
        near = work.near[place]
        shape = solids.shapes[near.index]
        for number in range(near.first, near.first + near.count):
            probe = work.probes[_wrapped(number, fan.ray_count)]
            if probe.enter > near.distance:
                enter, leave = ray_span(shape, solids.corners, (fan.x, fan.y), (probe.x, probe.y))
                if enter <= leave and leave > probe.start and enter < probe.enter:
                    probe.enter, probe.leave = max(enter, probe.start), leave


@helper
def _leave_solids(fan: Fan, solids: Solids, work: _Work) -> None:
    """Carry each ray's `leave` on through the solids that adjoin, until it is clear or past its `end`."""
    again = True
    while again:
        again = False
        for place in range(fan.near_count):
            near = work.near[place]
            shape = solids.shapes[near.index]
            for number in range(near.first, near.first + near.count):
                probe = work.probes[_wrapped(number, fan.ray_count)]
                if near.distance - JOINT <= probe.leave < probe.end:
                    enter, leave = ray_span(shape, solids.corners, (fan.x, fan.y), (probe.x, probe.y))
                    if enter <= leave and enter - JOINT <= probe.leave < leave:
                        probe.leave, again = leave, again or leave < probe.end


@helper
def _look_ahead(fan: Fan, work: _Work) -> None:
    """End each ray that meets a solid where its further neighbour enters one, which is all `_soak` needs."""
    for number in range(fan.ray_count):
        probe, before = work.probes[number], work.probes[_wrapped(number + fan.ray_count - 1, fan.ray_count)]
        further = max(before.enter, work.probes[_wrapped(number + 1, fan.ray_count)].enter)
        probe.end = further if probe.enter < fan.radius else 0.0


@helper
def _soak(fan: Fan, work: _Work, depth: float) -> None:
    """End each ray that meets a solid where it is `depth` away from every face that is in plain sight.

    Discs are laid along the faces, so that one is lit equally deep from any angle. Two neighbouring rays
    meet the same face if the shorter is still inside where the longer enters. A light that rests on a solid
    sees that face edge-on, so for it every pair counts, as far as the shorter ray is inside.
    """
    ahead, nearest = 0.0, fan.radius
    for number in range(fan.ray_count):
        probe = work.probes[number]
        nearest = min(nearest, probe.enter)
        probe.end = probe.enter + depth if probe.enter < fan.radius else 0.0
    for number in range(fan.ray_count):
        probe, following = work.probes[number], work.probes[_wrapped(number + 1, fan.ray_count)]
        inside = probe.leave if probe.enter < following.enter else following.leave
        nearer, further = min(probe.enter, following.enter), max(probe.enter, following.enter)
        if nearer >= fan.radius or (inside < further and nearest >= SHALLOW):
            ahead = 0.0
            continue
        one, other = min(probe.enter, inside), min(following.enter, inside)
        x, y = probe.x * one, probe.y * one
        side_x, side_y = following.x * other - x, following.y * other - y
        length = math.sqrt(side_x * side_x + side_y * side_y)
        while ahead < length:
            center = x + side_x * ahead / length, y + side_y * ahead / length
            _reach_disc(fan, work, center, depth, number + 1, 1)
            _reach_disc(fan, work, center, depth, number + fan.ray_count, -1)
            ahead += depth / 2
        ahead -= length


@inline
def _reach_disc(
    fan: Fan, work: _Work, center: tuple[float, float], radius: float, first: int, way: int
) -> None:
    """Extend the rays to the far side of a disc, going one way round from `first` until one misses it."""
    outside = center[0] * center[0] + center[1] * center[1] - radius * radius
    for step in range(fan.ray_count // 4):
        probe = work.probes[_wrapped(first + way * step, fan.ray_count)]
        middle = center[0] * probe.x + center[1] * probe.y
        if middle * middle < outside:
            break
        if 0 < probe.end < middle + radius:
            probe.end = max(probe.end, middle + math.sqrt(middle * middle - outside))


@helper
def _store(fan: Fan, work: _Work, scale: float, lamp: Lamp, rays: Rays, first: int) -> None:
    lamp.first_ray, lamp.ray_count = first, fan.ray_count
    for number in range(fan.ray_count):
        probe, ray = work.probes[number], rays[first + number]
        ray.end, ray.fade, ray.leave, ray.unused = NEVER, 1.0, NEVER, 0.0
        if probe.enter < fan.radius:
            ray.end, ray.leave = probe.end * scale, min(probe.leave, probe.end + 1 / scale) * scale
            ray.fade = 1 / ((probe.end - probe.enter) * scale)


@inline
def _wrapped(number: int, count: int) -> int:
    """`number % count`, for a number below twice the count. A division would take most of the time."""
    return number - count if number >= count else number
