"""The collision system."""

import math

import numpy as np

from ecs_engine.components.body import Body
from ecs_engine.components.controller import Controller
from ecs_engine.components.placement import Gravity, Transform, Velocity
from ecs_engine.core.checks import require, require_finite
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Rows
from ecs_engine.core.store import Store
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.collision import Collision, Crushed
from ecs_engine.geometry.tolerances import FAR
from ecs_engine.physics.candidates import Candidates
from ecs_engine.physics.collision_world import Tier, collision_world_of
from ecs_engine.physics.columns import columns_of, layout_of
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver import crowding
from ecs_engine.physics.solver import step as solver
from ecs_engine.physics.solver.context import Contact, SolverBody, SolverContext, Status
from ecs_engine.physics.solver.culling import drop_near_misses
from ecs_engine.physics.solver.moving import MAX_CONTACTS
from ecs_engine.physics.solver.step import BodyColumns, ControllerColumns, Inputs, Vectors

_BOUND = Body, Velocity, Gravity, Controller


class CollisionSystem(System):
    """Sweeps each Body along this step's motion, and stops, slides, bounces or reverses it.

    Reads shapes, Body, Gravity and Controller. Writes Transform, Velocity, Body.grounded and Body.ground,
    and what a Controller touches. Emits Collision and Crushed. It runs the broad phase itself unless a
    BroadphaseSystem came just before it.
    """

    phase = Phase.RESOLVE

    def setup(self) -> None:
        self._space, self._candidates = collision_world_of(self.world), self.world.resource(Candidates)
        self._bodies, self._contacts, self._status = (
            SolverBody.zeros(0),
            Contact.zeros(0),
            Status.zeros(1),
        )
        self._bound_to: tuple[int, ...] = ()

    def process(self, dt: float) -> None:
        space, store = self._space, store_of(self.world)
        self._candidates.take(self.world, space)
        rows, pairs = space.proxies.bodies, self._candidates.pairs
        if not len(rows):
            return
        if self._bound_to != layout_of(store, *_BOUND):
            self._bind(store, rows)
        context = self._scene(dt, MAX_CONTACTS * len(rows) + 2 * len(pairs))
        inputs = self._inputs
        if len(pairs):
            pairs = pairs[
                : drop_near_misses(space.colliders.shapes, inputs.columns.response, pairs, inputs.busy)
            ]
        weighty = solver.move_bodies(context, inputs, pairs, space.trips)
        if weighty < 0:
            _refuse_settings(store, rows)
        if len(pairs):
            crowding.solve_pairs(context, inputs.weighty[:weighty], pairs)
        if len(self._steered):
            solver.store_controllers(context, self._steered, inputs.controllers, inputs.columns.grounded)
        crushed = solver.store_bodies(
            context, rows, inputs.busy, inputs.columns, inputs.velocities, space.places(), space.trips
        )
        moved = rows[inputs.busy[rows] & self._bodies["changed"][rows]]
        velocities = self.world.table(Velocity)
        self.world.table(Transform).write(moved)
        velocities.write(moved[velocities.has(moved)])
        self.world.table(Controller).write(self._steered)
        self._emit(context, crushed)

    def _bind(self, store: Store, rows: Rows) -> None:
        velocities, gravities, controllers = map(store.table, (Velocity, Gravity, Controller))
        moving, steered = velocities.has(rows), controllers.has(rows)
        falling = gravities.has(rows) & moving
        self._steered = rows[steered]
        self._inputs = Inputs(
            rows,
            columns_of(store.table(Body), BodyColumns),
            Vectors(moving, velocities["x"], velocities["y"], velocities["z"]),
            Vectors(falling, gravities["x"], gravities["y"], gravities["z"]),
            steered,
            columns_of(controllers, ControllerColumns),
            np.zeros(self._space.row_count, bool),
            np.empty_like(rows),
        )
        self._bound_to = layout_of(store, *_BOUND)

    def _scene(self, dt: float, contacts: int) -> SolverContext:
        space = self._space
        if len(self._bodies) < space.row_count:
            self._bodies = SolverBody.zeros(space.row_count)
        if len(self._contacts) < contacts:
            self._contacts = Contact.zeros(2 * contacts)
        flat = self.world.dimensions == 2
        self._status[0] = (
            dt,
            0,
            0,
            0,
            0,
            space.levels[Tier.DYNAMIC],
            NO_ROW,
            0,
            0,
            NO_ROW,
            NO_ROW,
            flat,
            False,
        )
        return SolverContext(space.colliders, self._bodies, self._contacts, self._status[0])

    def _emit(self, context: SolverContext, crushed: int) -> None:
        log = log_of(self.world)
        if count := int(self._status["contact_count"][0]):
            words = self._contacts[:count].view(np.int64).reshape(count, -1).copy()
            numbers = words.view(np.float64)
            normals = numbers[:, 3 : 3 + self.world.dimensions]
            log.emit_many(
                Collision,
                {
                    "entity": words[:, 0],
                    "other": words[:, 1],
                    "side": words[:, 2],
                    "normal": normals,
                    "speed": numbers[:, 6],
                },
            )
        if crushed:
            entities, rows = context.colliders.shapes["entity"], context.colliders.found[:crushed]
            log.emit_many(
                Crushed, {"entity": entities[rows], "other": entities[context.bodies["crusher"][rows]]}
            )


def _refuse_settings(store: Store, rows: Rows) -> None:
    bodies = store.table(Body)
    mass, restitution, slope = (bodies[name][rows] for name in ("mass", "restitution", "max_slope"))
    require(
        bodies, "mass", rows, mass > 0, "it must be above zero; math.inf makes a body that others cannot push"
    )
    require(
        bodies,
        "restitution",
        rows,
        (restitution >= 0) & (restitution < math.inf),
        "it must be a finite number, zero or more",
    )
    require(bodies, "max_slope", rows, (slope >= 0) & (slope <= 90), "it must be from 0 to 90 degrees")
    for table in map(store.table, (Velocity, Gravity)):
        own = rows[table.has(rows)]
        require_finite(table, own, "x", "y", "z")
        for axis in "xyz":
            require(table, axis, own, abs(table[axis][own]) < FAR, "that is too large to simulate")
    raise EntityError("a Body has settings that cannot be simulated")
