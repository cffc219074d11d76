"""Rest pose, walk and gestures, blended into the parts' Transforms."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.animation.gestures import Gestures, SampledGesture
from ecs_engine.components.placement import Transform
from ecs_engine.components.rig import FadingGesture, Gesture, RigPart, WalkCycle
from ecs_engine.core.errors import EntityError, did_you_mean
from ecs_engine.core.kernels import Floats, Ints, kernel
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.spatial.placing import place_newcomer, write_placements
from ecs_engine.systems.animation.rig.skeletons import Joints, Skeletons
from ecs_engine.systems.animation.rig.walk import walk_offsets
from ecs_engine.tables import Array, Rows, code_of, name_of


class Rests(NamedTuple):
    x: Floats
    y: Floats
    rotation: Floats
    swing: Floats


class RigSystem(System):
    """Reads RigPart and Parent, and each rig's WalkCycle, Gesture and FadingGesture. Writes the x, y and
    rotation of each part's Transform, and adds one to a newcomer that has none.
    """

    phase = Phase.RESOLVE

    def setup(self) -> None:
        self._parts, self._skeletons = self.world.table(RigPart), Skeletons(self.world)
        self._unsubscribe = self.world.on_add(RigPart, self._place)
        for entity, (part,) in self.world.query(RigPart):
            self._place(entity, part)

    def close(self) -> None:
        self._unsubscribe()

    @idle_without(RigPart)
    def process(self, dt: float) -> None:
        part, skeletons = self._parts, self._skeletons
        skeletons.refresh()
        cycle = self.world.table(WalkCycle)
        rows, offsets = self.world.select(RigPart, Transform).rows, walk_offsets(cycle, cycle.rows)
        x, y, rotation, bob = pose = np.empty((4, rows.size))
        limbs = offsets.limbs.reshape(3, -1)
        if not _swing(rows, part.read_as(Rests), skeletons.joints, limbs, offsets.bob, pose):
            part.require_finite(rows, "x", "y", "rotation", "swing")
        self._blend_gestures(rows, dt, x, y, rotation)
        if offsets.bob.any():
            y += bob
        write_placements(self.world, rows, x, y, rotation)

    def _blend_gestures(self, rows: Rows, dt: float, *pose: Array) -> None:
        world = self.world
        for table in (world.table(FadingGesture), world.table(Gesture)):
            if not len(table):
                continue
            table.require_finite(table.rows, "time", "speed" if table.kind is Gesture else "weight")
            for gesture, rigs in self.world.resource(Gestures).playing(table):
                time = table["time"][rigs]
                weight = gesture.weight(time) if table.kind is Gesture else table["weight"][rigs]
                if table.kind is Gesture:
                    self._check_parts(gesture, rows, rigs[time <= table["speed"][rigs] * dt])
                self._blend(gesture, rows, rigs, time, weight * weight * (3 - 2 * weight), pose)

    def _blend(
        self,
        gesture: SampledGesture,
        rows: Rows,
        rigs: Rows,
        time: Array,
        weight: Array,
        pose: tuple[Array, ...],
    ) -> None:
        part, players = self._parts, self._skeletons.places_of_roots(rows, rigs)
        names = part["name"][rows]
        rests = part["x"][rows], part["y"][rows], np.zeros(len(players))
        for track, name in enumerate(gesture.parts):
            moved = np.flatnonzero((players < rigs.size) & (names == code_of(name)))
            player = players[moved]
            *wanted, share = gesture.at(track, time[player]).T * weight[player]
            for values, rest, target in zip(pose, rests, wanted, strict=True):
                values[moved] += target + share * (rest[moved] - values[moved])

    def _check_parts(self, gesture: SampledGesture, rows: Rows, starting: Rows) -> None:
        """Raise if a rig that starts a gesture lacks one of its parts. A part lost later is only skipped."""
        if not len(starting):
            return
        names, roots = self._parts["name"][rows], self._skeletons.joints.root[rows]
        for name in gesture.parts:
            found = np.isin(starting, roots[names == code_of(name)])
            if not found.all():
                rig = starting[np.argmin(found)]
                raise self._no_such_part(gesture, name, rig, names[roots == rig])

    def _no_such_part(self, gesture: SampledGesture, name: str, rig: int, codes: Array) -> EntityError:
        names = sorted({name_of(code) or "" for code in codes})
        return EntityError(
            f"entity {self.world.row_entities[rig]} plays the gesture {gesture.name!r}, which moves "
            f"{name!r}, but its parts are: {', '.join(names) or 'none'}.{did_you_mean(name, names)}"
        )

    def _place(self, entity: int, part: RigPart) -> None:
        if self.world.dimensions != 2:
            raise EntityError(f"entity {entity} has a RigPart, but rigs need a World with dimensions=2")
        place_newcomer(self.world, entity, part.x, part.y, part.rotation)


@kernel
def _swing(rows: Ints, rests: Rests, joints: Joints, limbs: Floats, bob: Floats, pose: Floats) -> bool:
    """Fill `pose` with each part's x, y, rotation and dip in the walk. Returns whether all are finite."""
    finite = True
    for index in range(len(rows)):
        row = rows[index]
        rig = joints.walker[joints.root[row]]
        cell = joints.limb[row] * len(bob) + rig
        pose[3, index] = bob[rig] if joints.bobs[row] else 0.0
        x = pose[0, index] = limbs[0, cell] * rests.swing[row] + rests.x[row]
        y = pose[1, index] = limbs[1, cell] * rests.swing[row] + rests.y[row]
        rotation = pose[2, index] = limbs[2, cell] * rests.swing[row] + rests.rotation[row]
        finite = finite and math.isfinite(x + y + rotation)
    return finite
