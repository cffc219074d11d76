"""From the distance that a rig covers to the phase of its walk."""

from math import isfinite

import numpy as np

from ecs_engine.components.body import Body
from ecs_engine.components.placement import Gravity, Parent, Transform, Velocity
from ecs_engine.components.planet import Walker
from ecs_engine.components.rig import WalkCycle
from ecs_engine.core.system import Phase, System
from ecs_engine.events.rig import Footstep
from ecs_engine.spatial.placing import STILL, face, wrapped
from ecs_engine.spatial.teleports import Teleports
from ecs_engine.tables import Array, Rows

STRIDES_PER_CYCLE = 4
"""Each foot in turn is planted while it goes from one stride ahead to one stride behind."""


class WalkCycleSystem(System):
    """Reads how far each Transform moved in its parent's frame, or a Body's Velocity, and whether a Body or
    Walker is on the ground. Writes WalkCycle, and mirrors the Transform to face the way. Emits Footstep.
    """

    phase = Phase.RESOLVE

    def setup(self) -> None:
        self.world.resource(Teleports).listeners.append(self._forget)

    def close(self) -> None:
        self.world.resource(Teleports).listeners.remove(self._forget)

    def before_step(self) -> None:
        world = self.world
        cycle = world.table(WalkCycle)
        if len(cycle):
            rows = world.select(WalkCycle, Transform).rows
            tracked = cycle["_tracked"].take(rows)
            if not tracked.all():
                new, transform = rows[~tracked], world.table(Transform)
                cycle = cycle.write(new)
                cycle["_x"][new], cycle["_y"][new] = transform["x"][new], transform["y"][new]
                cycle["_frame"][new], cycle["_tracked"][new] = self._frames(new), True

    def process(self, dt: float) -> None:
        world = self.world
        cycle = world.table(WalkCycle)
        if not len(cycle) or not dt:
            return
        rows = world.select(WalkCycle, Transform).rows
        phase, weight, blend = (cycle[field].take(rows) for field in ("phase", "weight", "blend"))
        if not isfinite((phase + weight + blend).sum()):
            cycle.require_finite(rows, "phase", "weight", "blend")
        length = self._lengths(rows)
        forward, covered = self._movement(rows, dt)
        walked, grounded, was_grounded = covered, self._grounded(rows), cycle["_was_grounded"].take(rows)
        if not (grounded & was_grounded).all():
            # The fall that ends in a landing is no part of the walk.
            walked = np.where(was_grounded, covered, np.abs(forward)) * grounded
            cycle.write(rows)["_was_grounded"][rows] = grounded

        face(self.world, rows, forward * cycle["turns"].take(rows))
        scale = world.table(Transform)["scale_x"].take(rows)
        walking = (walked > STILL) & (scale != 0)
        signed = np.where(forward * np.sign(scale) < -STILL, -walked, walked)
        cycles = np.divide(signed, length * np.abs(scale), out=np.zeros(len(rows)), where=walking)
        self._advance(rows, phase, phase + cycles)
        change = dt / np.maximum(blend, dt)
        weight += np.where(walking, change, -change)
        cycle.write(rows)["weight"][rows] = np.minimum(np.maximum(weight, 0), 1)

    def _lengths(self, rows: Rows) -> Array:
        cycle = self.world.table(WalkCycle)
        given, stride = cycle["length"].take(rows), cycle["stride"].take(rows)
        if not given.any() and stride.min(initial=1) > 0:
            return STRIDES_PER_CYCLE * stride
        cycle.require("length", rows, given >= 0, "it must be 0 or more")
        cycle.require(
            "stride", rows, (stride > 0) | (given > 0), "it must be above 0 unless there is a length"
        )
        return np.where(given > 0, given, STRIDES_PER_CYCLE * stride)

    def _movement(self, rows: Rows, dt: float) -> tuple[Array, Array]:
        """Pixels moved along the entity's own unmirrored x axis, and pixels moved in all."""
        world = self.world
        cycle, transform, velocity = (
            world.table(WalkCycle).write(rows),
            world.table(Transform),
            world.table(Velocity),
        )
        x, y, rotation = (transform[field].take(rows) for field in ("x", "y", "rotation"))
        if not np.isfinite(x + y + rotation).all():
            transform.require_finite(rows, "x", "y", "rotation")
        frames = self._frames(rows)
        known = cycle["_tracked"].take(rows) & (cycle["_frame"].take(rows) == frames)
        dx, dy = x - cycle["_x"].take(rows), y - cycle["_y"].take(rows)
        cycle["_x"][rows], cycle["_y"][rows] = x, y
        if not known.all():
            dx, dy = dx * known, dy * known
            cycle["_frame"][rows], cycle["_tracked"][rows] = frames, True
        if len(world.table(Body)):
            # A body also moves with the platform that it rides, which its Velocity leaves out.
            bodies = world.table(Body).has(rows) & velocity.has(rows)
            dx[bodies], dy[bodies] = velocity["x"][rows[bodies]] * dt, velocity["y"][rows[bodies]] * dt
        forward = dx
        if rotation.any():
            forward = dx * np.cos(np.radians(rotation)) + dy * np.sin(np.radians(rotation))
        return forward, np.sqrt(dx * dx + dy * dy)

    def _grounded(self, rows: Rows) -> Array:
        """Whatever cannot fall counts as on the ground."""
        world = self.world
        body, walker = world.table(Body), world.table(Walker)
        grounded = np.ones(len(rows), np.bool_)
        if len(body):
            falls = body.has(rows) & world.table(Gravity).has(rows)
            grounded[falls] = body["grounded"][rows[falls]]
        if len(walker):
            walks = walker.has(rows)
            grounded[walks] = walker["grounded"][rows[walks]]
        return grounded

    def _advance(self, rows: Rows, before: Array, after: Array) -> None:
        world = self.world
        world.table(WalkCycle).write(rows)["phase"][rows] = wrapped(after, 1.0)
        # A foot comes down at phases 1/4 and 3/4.
        landed = np.floor(2 * before + 0.5) != np.floor(2 * after + 0.5)
        self.world.emit_many(Footstep, entity=world.row_entities[rows[landed]])

    def _frames(self, rows: Rows) -> Array | int:
        """Each row's parent, or 0."""
        world = self.world
        if not len(world.select(WalkCycle, Parent)):
            return 0
        parents = world.table(Parent)
        nested = parents.has(rows)
        return np.where(nested, parents["entity"].take(rows, mode="clip"), 0)

    def _forget(self, entity: int) -> None:
        if cycle := self.world.try_get(entity, WalkCycle):
            cycle._tracked = False
