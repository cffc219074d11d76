"""The collision system."""

import math

import numpy as np

from ecs_engine.components.body import Body
from ecs_engine.components.controller import Controller
from ecs_engine.components.placement import Gravity, Transform, Velocity
from ecs_engine.core.errors import EntityError
from ecs_engine.core.system import Phase, System
from ecs_engine.events.collision import Collision, Crushed
from ecs_engine.geometry.tolerances import FAR
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.pairs import PairFinder
from ecs_engine.physics.solver.context import SolverContext, Workspace
from ecs_engine.physics.solver.heaps.solve import HeapSolver
from ecs_engine.physics.solver.pairs import drop_near_misses, solve_pairs
from ecs_engine.physics.solver.slide import MAX_CONTACTS
from ecs_engine.physics.sweeps import Sweeps, sweeps_of, undo_motion
from ecs_engine.spatial.poses import VectorColumns
from ecs_engine.systems.physics.bodies import (
    BodySettings,
    BodyState,
    Changes,
    ControllerSettings,
    ControllerState,
    Inputs,
    Solved,
    list_changes,
    slide_bodies,
    store_controllers,
    store_motions,
    store_states,
)
from ecs_engine.tables import Array, Rows


class CollisionSystem(System):
    """Sweeps each Body along this step's motion, and stops, slides, bounces or reverses it.

    Reads shapes, Body, Gravity and Controller. Writes Transform, Velocity, Body.grounded and Body.ground,
    and what a Controller touches. Emits Collision and Crushed. It runs the broad phase itself unless a
    BroadphaseSystem came just before it.
    """

    phase = Phase.RESOLVE

    def setup(self) -> None:
        world, table = self.world, self.world.table
        self._space, self._finder = collision_world_of(world), world.resource(PairFinder)
        self._unsolved_step: int | None = None
        self._workspace, self._heaps = world.resource(Workspace), HeapSolver()
        self._bodies, self._controllers, self._transforms = table(Body), table(Controller), table(Transform)
        self._velocities, self._gravities = table(Velocity), table(Gravity)
        self._reserve(0)

    def _reserve(self, rows: int) -> None:
        self._active, self._supportable = np.zeros(rows, bool), np.zeros(rows, np.intp)
        self._changes = Changes(*np.zeros((len(Changes._fields), rows), np.intp))

    def before_step(self) -> None:
        """If the last step raised before its motion was solved, take that motion back."""
        if self._unsolved_step is not None:
            undo_motion(self.world, self._unsolved_step)
        self._unsolved_step = self.world.steps

    def process(self, dt: float) -> None:
        pairs = self._finder.find(self.world, self._space)
        if len(self._bodies):
            self._solve(pairs, dt)
        self._unsolved_step = None

    def _solve(self, pairs: Array, dt: float) -> None:
        space = self._space
        if self._active.size < space.row_count:
            self._reserve(space.row_count)
        inputs, active = self._read(), self._active
        rows, sweeps = inputs.rows, sweeps_of(self.world, inputs.rows)
        room = MAX_CONTACTS * rows.size + 2 * pairs.size
        context = self._workspace.begin(space, self.world.dimensions == 2, dt, room)
        if pairs.size:
            pairs = pairs[: drop_near_misses(space.colliders.shapes, inputs.settings.response, pairs, active)]
        slid = slide_bodies(context, inputs, pairs, sweeps, active, self._supportable)
        if not slid.valid:
            self._refuse_settings(rows)
        if pairs.size and len(self._gravities):
            pairs = self._heaps.solve(context, rows, pairs)
        if pairs.size:
            solve_pairs(context, self._supportable[: slid.supportable], pairs)
        if len(self._controllers):
            steered = rows[inputs.has_controller]
            state = self._controllers.write_as(ControllerState, steered)
            store_controllers(context, steered, state, self._bodies["grounded"])
        self._write(context, inputs, sweeps)

    def _read(self) -> Inputs:
        rows = self._bodies.rows
        return Inputs(
            rows,
            self._velocities.has(rows),
            self._gravities.has(rows),
            self._controllers.has(rows),
            self._bodies.read_as(BodySettings),
            self._velocities.read_as(VectorColumns),
            self._gravities.read_as(VectorColumns),
            self._controllers.read_as(ControllerSettings),
        )

    def _write(self, context: SolverContext, inputs: Inputs, sweeps: Sweeps) -> None:
        changes, state = self._changes, self._bodies.read_as(BodyState)
        solved = Solved(context.colliders.shapes, context.bodies, self._active, context.status)
        counts = list_changes(solved, inputs.rows, inputs.has_velocity, state, changes)
        if counts.bodies:
            rows = changes.bodies[: counts.bodies]
            store_states(solved, rows, self._bodies.write_as(BodyState, rows))
        if counts.transforms:
            moved, sped = changes.transforms[: counts.transforms], changes.velocities[: counts.velocities]
            positions, velocities = (
                self._transforms.write_as(VectorColumns, moved),
                self._velocities.write_as(VectorColumns, sped),
            )
            store_motions(solved, moved, positions, sped, velocities, sweeps)
        if counts.contacts:
            self._emit_collisions(context.contacts[: counts.contacts])
        if counts.crushed:
            entities, rows = context.colliders.shapes["entity"], changes.crushed[: counts.crushed]
            self.world.emit_many(
                Crushed, entity=entities[rows], other=entities[context.bodies["crusher"][rows]]
            )

    def _emit_collisions(self, contacts: Array) -> None:
        # Every field of a Contact is 8 bytes wide, so the normals can be viewed as one block.
        normals = np.frombuffer(contacts).reshape(contacts.size, -1)[:, 3 : 3 + self.world.dimensions]
        entity, other, side, speed = (
            contacts["entity"],
            contacts["other"],
            contacts["side"],
            contacts["speed"],
        )
        self.world.emit_many(Collision, entity=entity, other=other, side=side, normal=normals, speed=speed)

    def _refuse_settings(self, rows: Rows) -> None:
        bodies = self._bodies
        mass, bounce, slope = (bodies[name][rows] for name in ("mass", "restitution", "max_slope"))
        rule = "it must be above zero; math.inf makes a body that others cannot push"
        bodies.require("mass", rows, mass > 0, rule)
        rule = "it must be a finite number, zero or more"
        bodies.require("restitution", rows, (bounce >= 0) & (bounce < math.inf), rule)
        bodies.require("max_slope", rows, (slope >= 0) & (slope <= 90), "it must be from 0 to 90 degrees")
        for table in (self._velocities, self._gravities):
            own = rows[table.has(rows)]
            table.require_finite(own, "x", "y", "z")
            for axis in "xyz":
                table.require(axis, own, abs(table[axis][own]) < FAR, "that is too large to simulate")
        raise EntityError("a Body has settings that cannot be simulated")
