"""From the distance that a rig covers to the phase of its walk."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.components.body import Body
from ecs_engine.components.placement import Gravity, Parent, Transform, Velocity
from ecs_engine.components.planet import Walker
from ecs_engine.components.rig import WalkCycle
from ecs_engine.core.kernels import Bools, Floats, Ints, inline, kernel
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.rig import Footstep
from ecs_engine.spatial.placing import STILL, face
from ecs_engine.spatial.poses import TransformColumns
from ecs_engine.spatial.teleports import Teleports
from ecs_engine.tables import Array, Rows

STRIDES_PER_CYCLE = 4
"""Each foot in turn is planted while it goes from one stride ahead to one stride behind."""


class Cycles(NamedTuple):
    phase: Floats
    weight: Floats
    blend: Floats
    stride: Floats
    length: Floats
    turns: Bools
    was_grounded: Bools
    tracked: Bools
    frame: Ints
    x: Floats
    y: Floats


class Rigs(NamedTuple):
    """Arrays with an element for each rig. The kernel fills the last two."""

    rows: Ints
    parents: Ints
    grounded: Bools
    is_body: Bools
    heading: Floats
    landed: Bools


class WalkCycleSystem(System):
    """Reads how far each Transform moved in its parent's frame, or a Body's Velocity, and whether a Body or
    Walker is on the ground. Writes WalkCycle, and mirrors the Transform to face the way. Emits Footstep.
    """

    phase = Phase.RESOLVE

    def setup(self) -> None:
        self._cycles, self._transforms = self.world.table(WalkCycle), self.world.table(Transform)
        self.world.resource(Teleports).listeners.append(self._forget)

    def close(self) -> None:
        self.world.resource(Teleports).listeners.remove(self._forget)

    @idle_without(WalkCycle)
    def before_step(self) -> None:
        rows = self.world.select(WalkCycle, Transform).rows
        if (new := rows[~self._cycles["_tracked"][rows]]).size:
            cycles, transforms = self._cycles.write_as(Cycles, new), self._transforms
            cycles.x[new], cycles.y[new] = transforms["x"][new], transforms["y"][new]
            cycles.frame[new], cycles.tracked[new] = self._parents(new), True

    @idle_without(WalkCycle)
    def process(self, dt: float) -> None:
        if not dt:
            return
        world, rows = self.world, self.world.select(WalkCycle, Transform).rows
        velocity, size = world.table(Velocity), rows.size
        is_body = world.table(Body).has(rows) & velocity.has(rows)
        rigs = Rigs(
            rows, self._parents(rows), self._grounded(rows), is_body, np.zeros(size), np.zeros(size, bool)
        )
        cycles, transforms = self._cycles.write_as(Cycles, rows), self._transforms.read_as(TransformColumns)
        if not _walk(rigs, cycles, transforms, velocity["x"], velocity["y"], dt):
            self._check(rows)
        face(world, rows, rigs.heading)
        world.emit_many(Footstep, entity=world.row_entities[rows[rigs.landed]])

    def _check(self, rows: Rows) -> None:
        cycles = self._cycles
        cycles.require_finite(rows, "phase", "weight", "blend")
        length, stride = cycles["length"][rows], cycles["stride"][rows]
        cycles.require("length", rows, length >= 0, "it must be 0 or more")
        cycles.require(
            "stride", rows, (stride > 0) | (length > 0), "it must be above 0 unless there is a length"
        )
        self._transforms.require_finite(rows, "x", "y", "rotation", "scale_x")

    def _grounded(self, rows: Rows) -> Array:
        """Whether each row is on the ground. One that cannot fall always is."""
        grounded = np.ones(rows.size, np.bool_)
        if bodies := self.world.table(Body):
            falls = bodies.has(rows) & self.world.table(Gravity).has(rows)
            grounded[falls] = bodies["grounded"][rows[falls]]
        if walkers := self.world.table(Walker):
            walks = walkers.has(rows)
            grounded[walks] = walkers["grounded"][rows[walks]]
        return grounded

    def _parents(self, rows: Rows) -> Array:
        """Each row's parent entity, or 0."""
        parents = self.world.table(Parent)
        return np.where(parents.has(rows), parents["entity"].take(rows, mode="clip"), 0)

    def _forget(self, entity: int) -> None:
        if cycle := self.world.try_get(entity, WalkCycle):
            cycle._tracked = False


@kernel
def _walk(
    rigs: Rigs,
    cycles: Cycles,
    transforms: TransformColumns,
    velocity_x: Floats,
    velocity_y: Floats,
    dt: float,
) -> bool:
    """Measure each rig's move and advance its cycle. Returns False if it left out one with a bad field."""
    all_valid = True
    for index in range(len(rigs.rows)):
        row = rigs.rows[index]
        x, y = transforms.x[row], transforms.y[row]
        rotation, scale = transforms.rotation[row], transforms.scale_x[row]
        length = STRIDES_PER_CYCLE * cycles.stride[row] if cycles.length[row] == 0 else cycles.length[row]
        total = x + y + rotation + scale + cycles.phase[row] + cycles.weight[row] + cycles.blend[row]
        if not (math.isfinite(total) and length > 0):
            all_valid = False
            continue
        dx, dy = 0.0, 0.0
        if rigs.is_body[index]:
            # A body also moves with the platform that it rides, which its Velocity leaves out.
            dx, dy = velocity_x[row] * dt, velocity_y[row] * dt
        elif cycles.tracked[row] and cycles.frame[row] == rigs.parents[index]:
            dx, dy = x - cycles.x[row], y - cycles.y[row]
        cycles.x[row], cycles.y[row], cycles.frame[row], cycles.tracked[row] = x, y, rigs.parents[index], True

        radians = rotation * (math.pi / 180)
        forward = dx * math.cos(radians) + dy * math.sin(radians) if rotation != 0 else dx
        # The fall that ends in a landing is no part of the walk.
        walked = math.sqrt(dx * dx + dy * dy) if cycles.was_grounded[row] else abs(forward)
        cycles.was_grounded[row] = rigs.grounded[index]
        if cycles.turns[row]:
            rigs.heading[index] = forward
        elif forward * math.copysign(1.0, scale) < -STILL:
            length = -length
        walking = rigs.grounded[index] and walked > STILL and scale != 0
        rigs.landed[index] = _advance(cycles, row, walked / (length * abs(scale)) if walking else 0.0)
        change = dt / max(cycles.blend[row], dt)
        cycles.weight[row] = min(max(cycles.weight[row] + (change if walking else -change), 0.0), 1.0)
    return all_valid


@inline
def _advance(cycles: Cycles, row: int, turns: float) -> bool:
    """Add to a phase. Returns whether a foot came down, as one does at phases 1/4 and 3/4."""
    before, after = cycles.phase[row], cycles.phase[row] + turns
    rest = after - math.floor(after)
    cycles.phase[row] = rest if rest < 1 else 0.0
    return bool(math.floor(2 * before + 0.5) != math.floor(2 * after + 0.5))
