"""Where things were a step ago, so that a frame between two steps can draw them in between.

history = history_of(world)
history.remember()                   # as each step begins; it costs what changed
with history.frame(world.alpha):
    rows = watch.poll()              # a DrawnWatch(world): the rows to draw anew
    drawn_poses(world, rows)         # it costs those rows and their ancestors
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.kernels import I32, Floats, Ints, Record, inline, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.angles import SINES
from ecs_engine.spatial.hierarchy import Hierarchy, Links, hierarchy_of
from ecs_engine.spatial.poses import (
    Affine,
    TransformColumns,
    WorldTransforms,
    compose,
    local_pose,
    pose_at,
    set_pose,
)
from ecs_engine.tables import NO_ROWS, Array, Rows, grown


class Past(Record):
    """A Transform as the last step began. `entity` is 0 if there was none, or if it has teleported since."""

    entity: int
    x: float
    y: float
    parent: I32
    unturned_root: bool
    """Whether it had no parent, rotation or scale."""


class PastRest(Record):
    """The rest of that Transform. It lies apart, since most moving sprites are drawn without it."""

    z: float
    rotation: float
    scale_x: float
    scale_y: float


class Step(NamedTuple):
    """The two ends of the last step, by row."""

    past: Annotated[Array, Past]
    rest: Annotated[Array, PastRest]
    now: TransformColumns
    entities: Ints
    links: Links


class Moment(NamedTuple):
    """What `drawn_pose` needs. `parents` holds, by row, the poses of the ancestors that were asked for."""

    step: Step
    sines: Floats
    lag: float
    snap: bool
    parents: WorldTransforms


class History:
    """A world resource that the RenderSystem feeds. Without one, everything is drawn where it is."""

    def __init__(self, world: World) -> None:
        self._world, self._watch = world, world.watch(Transform, Parent)
        self._transforms, self._cameras = world.table(Transform), world.table(Camera)
        self._past, self._rest = Past.zeros(0), PastRest.zeros(0)
        self._parent_poses = WorldTransforms(*np.zeros((7, 0)))
        self._lenses: dict[int, tuple[float, float, float]] = {}
        self._restores = self._steps = -1
        self._alpha: float | None = None
        """How far through the last step things are drawn, or None to draw them where they are."""

    def remember(self) -> None:
        """Call as a step begins."""
        world = self._world
        self._restores, self._steps = world.restores, world.steps
        if (rows := self._watch.poll()).size:
            _remember(self.last_step(hierarchy_of(world)), rows)
        cameras = world.query(Camera) if self._cameras else ()
        self._lenses = {entity: (camera.zoom, camera.yaw, camera.pitch) for entity, (camera,) in cameras}

    def forget(self, entity: int) -> None:
        """Draw an entity where it is, until the next step."""
        self._lenses.pop(entity, None)
        if 0 <= (row := self._world.rows_of([entity])[0]) < self._past.size:
            self._past["entity"][row] = 0

    @contextmanager
    def frame(self, alpha: float) -> Iterator[None]:
        """Draw `alpha` of the way through the last step, if one has ended since the last restore."""
        outer, world = self._alpha, self._world
        self._alpha = alpha if self._restores == world.restores and self._steps != world.steps else None
        try:
            yield
        finally:
            self._alpha = outer

    def moment(self, rows: Rows, snap: bool = False, alpha: float | None = None) -> Moment:
        """Prepare for a kernel's `drawn_pose` of these rows. In a frame, `alpha` picks another moment."""
        alpha = 1.0 if self._alpha is None else self._alpha if alpha is None else alpha
        hierarchy = hierarchy_of(self._world)
        hierarchy.check()
        moment = Moment(self.last_step(hierarchy), SINES, 1 - alpha, snap, self._parent_poses)
        _interpolate(moment, hierarchy.ancestors(rows), True, moment.parents)
        return moment

    def poses(self, rows: Rows, snap: bool = False, alpha: float | None = None) -> Array:
        """The fields of `WorldTransforms`, as a (7, n) array."""
        block = np.empty((7, rows.size))
        _interpolate(self.moment(rows, snap, alpha), rows, False, WorldTransforms(*block))
        return block

    def lens(self, entity: int, camera: Camera) -> tuple[float, float, float]:
        """A camera's zoom, yaw and pitch, as they are drawn."""
        zoom, yaw, pitch = now = camera.zoom, camera.yaw, camera.pitch
        if self._alpha is None or (past := self._lenses.get(entity, now)) == now:
            return now
        lag = 1 - self._alpha
        return _lerp(past[0], zoom, lag), _lerp_angle(past[1], yaw, lag), _lerp(past[2], pitch, lag)

    def last_step(self, hierarchy: Hierarchy) -> Step:
        entities = self._world.row_entities
        if self._past.size < entities.size:
            self._past, self._rest = grown(self._past, entities.size), grown(self._rest, entities.size)
            self._parent_poses = WorldTransforms(*np.empty((7, entities.size)))
        now = self._transforms.read_as(TransformColumns)
        return Step(self._past, self._rest, now, entities, hierarchy.links)


def history_of(world: World) -> History:
    return world.try_resource(History) or world.add_resource(History(world))


class DrawnWatch:
    """Tells a drawer which rows to draw anew. `kinds` and `presence` are what else is inherited."""

    def __init__(self, world: World, *kinds: type, presence: tuple[type, ...] = ()) -> None:
        self._world, self._watch = world, world.watch(Transform, Parent, *kinds, presence=presence)
        self._history, self._moving = history_of(world), NO_ROWS

    def poll(self) -> Rows:
        """The rows whose drawn pose may differ from that at the last poll, descendants included, each once.

        They are not in rising order. As with `Watch.poll`, a row may be empty by now: ask `Table.has`.
        """
        changed = self._watch.poll()
        if not (most := changed.size + self._moving.size):
            return changed
        hierarchy = hierarchy_of(self._world)
        if changed.size == self._moving.size and (changed == self._moving).all():
            return hierarchy.subtrees(changed)
        rows, moving = np.empty(most, np.intp), np.empty(most, np.intp)
        count, moving_count = _merge(self._history.last_step(hierarchy), changed, self._moving, rows, moving)
        self._moving = moving[:moving_count]
        return hierarchy.subtrees(rows[:count])


def drawn_poses(world: World, rows: Rows, *, snap: bool = False) -> WorldTransforms:
    """World poses as the frame being drawn shows them. `snap` rounds each local position to whole units."""
    return WorldTransforms(*history_of(world).poses(np.ascontiguousarray(rows), snap))


def drawn_position(world: World, entity: int) -> tuple[float, ...]:
    """Where this frame shows an entity, for a RENDER system that draws beside it. In a step: where it is."""
    world.get(entity, Transform)
    history = history_of(world)
    with history.frame(world.alpha):
        pose = history.poses(world.rows_of([entity]))
    return tuple(pose[: world.dimensions, 0].tolist())


@kernel
def _remember(step: Step, rows: Ints) -> None:
    now = step.now
    for row in rows:
        if row >= len(step.past):
            break
        past, rest = step.past[row], step.rest[row]
        past.entity = 0
        if step.links.has_transform[row]:
            past.entity, past.parent = step.entities[row], step.links.parent[row]
            past.x, past.y, rest.z, rest.rotation = now.x[row], now.y[row], now.z[row], now.rotation[row]
            rest.scale_x, rest.scale_y = now.scale_x[row], now.scale_y[row]
            past.unturned_root = _is_unturned_root_now(step, row)


@kernel
def _merge(step: Step, first: Ints, second: Ints, merged: Ints, moving: Ints) -> tuple[int, int]:
    """Merge two rising lists of rows, and list apart those that the step moved. Returns both counts."""
    i, j, count, moving_count, end = 0, 0, 0, 0, len(step.past)
    while True:
        a, b = first[i] if i < len(first) else end, second[j] if j < len(second) else end
        row = min(a, b)
        if row >= end:
            return count, moving_count
        i += int(a == row)
        j += int(b == row)
        merged[count] = row
        count += 1
        # A row that moved and was written again is taken to be moving, which spares reading its past.
        if a == b or (step.links.has_transform[row] and _has_moved(step, row)):
            moving[moving_count] = row
            moving_count += 1


@inline
def _has_past(step: Step, row: int) -> bool:
    # A local position under one parent says nothing of where it is under another.
    past = step.past[row]
    return bool(past.entity == step.entities[row] and past.parent == step.links.parent[row])


@inline
def _has_moved(step: Step, row: int) -> bool:
    past, rest, now = step.past[row], step.rest[row], step.now
    if not _has_past(step, row):
        return False
    if past.x != now.x[row] or past.y != now.y[row] or rest.z != now.z[row]:
        return True
    rescaled = rest.scale_x != now.scale_x[row] or rest.scale_y != now.scale_y[row]
    return bool(rescaled or rest.rotation != now.rotation[row])


@kernel
def _interpolate(moment: Moment, rows: Ints, by_row: bool, out: WorldTransforms) -> None:
    for index in range(len(rows)):
        set_pose(out, rows[index] if by_row else index, drawn_pose(moment, rows[index]))


@inline
def drawn_pose(moment: Moment, row: int) -> Affine:
    """One row's world pose, as the frame being drawn shows it."""
    step, lag = moment.step, moment.lag
    if not (0 <= row < len(step.links.parent) and step.links.has_transform[row]):
        return Affine(0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0)
    x, y, z, rotation = step.now.x[row], step.now.y[row], step.now.z[row], step.now.rotation[row]
    scale_x, scale_y = step.now.scale_x[row], step.now.scale_y[row]
    if lag > 0 and _has_past(step, row):
        past, rest = step.past[row], step.rest[row]
        x, y, z = _lerp(past.x, x, lag), _lerp(past.y, y, lag), _lerp(rest.z, z, lag)
        rotation = _lerp_angle(rest.rotation, rotation, lag)
        scale_x, scale_y = _lerp_scale(rest.scale_x, scale_x, lag), _lerp_scale(rest.scale_y, scale_y, lag)
    if moment.snap:
        x, y, z = _rounded(x), _rounded(y), _rounded(z)
    pose = local_pose(moment.sines, x, y, z, rotation, scale_x, scale_y)
    parent = step.links.parent[row]
    return compose(pose_at(moment.parents, parent), pose) if parent >= 0 else pose


@inline
def is_unturned_root(step: Step, row: int) -> bool:
    """Whether a row had no parent, rotation or scale at either end of the step."""
    past = step.past[row]
    return bool(past.unturned_root and past.entity == step.entities[row] and _is_unturned_root_now(step, row))


@inline
def _is_unturned_root_now(step: Step, row: int) -> bool:
    # One sum is quicker than three comparisons.
    turn = abs(step.now.rotation[row]) + abs(step.now.scale_x[row] - 1) + abs(step.now.scale_y[row] - 1)
    return bool(turn <= 0 and step.links.parent[row] < 0)


@inline
def drawn_point(step: Step, row: int, lag: float) -> tuple[float, float]:
    """The x and y of `drawn_pose`, at half its cost, for a row that `is_unturned_root`. It is not snapped."""
    past = step.past[row]
    x, y = step.now.x[row], step.now.y[row]
    return (past.x - x) * lag + x, (past.y - y) * lag + y


@inline
def _lerp(past: float, now: float, lag: float) -> float:
    """The value `lag` of the way back from `now` to `past`."""
    return (past - now) * lag + now if past != now and math.isfinite(past - now) else now


@inline
def _lerp_angle(past: float, now: float, lag: float) -> float:
    """An angle goes the shorter way round."""
    return math.remainder(past - now, 360.0) * lag + now if past != now and math.isfinite(past - now) else now


@inline
def _lerp_scale(past: float, now: float, lag: float) -> float:
    """Turning round by changing a sign is instant, not a squeeze through zero."""
    return now if past == now or past * now < 0 else _lerp(past, now, lag)


@inline
def _rounded(value: float) -> float:
    return float(math.floor(value + 0.5)) if abs(value) < 1e15 else value
