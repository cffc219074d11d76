"""Keeps bodies on the navigation mesh."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.components.body import Body, Response
from ecs_engine.components.navigation import NavBody
from ecs_engine.components.placement import Parent, Transform, Velocity
from ecs_engine.components.shapes import SHAPES
from ecs_engine.core.checks import require
from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, helper, kernel
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import store_of
from ecs_engine.geometry.navmesh.mesh import floor_of, signature_of
from ecs_engine.geometry.navmesh.records import Floor
from ecs_engine.geometry.navmesh.sliding import Slide, push_out, slide
from ecs_engine.geometry.navmesh.surface import height, place
from ecs_engine.geometry.navmesh.tolerances import MAX_COORDINATE, ROUNDING, WELD
from ecs_engine.physics.meshes import Footprints, required_mesh
from ecs_engine.physics.shape_sizes import step_moves, vectors
from ecs_engine.physics.sweeps import record_arrival

_BOUNCE, _REVERSE = int(Response.BOUNCE), int(Response.REVERSE)

_LONGEST_MOVE = 4 * MAX_COORDINATE
"""Pixels. It crosses any mesh, and squaring it cannot overflow."""

_WRITTEN_HEIGHT = 1.0
"""Pixels. A smaller change in height is gravity's, which `_moves` leaves out where there are no shapes."""

_REST_SPEED = 20.0
"""Pixels a second: about a step's worth of gravity. A slower bounce off the floor would be endless jitter."""


class _Members(NamedTuple):
    """An element for each NavBody."""

    rows: Ints
    feet: Floats
    has_velocity: Bools
    has_body: Bools


class _Columns(NamedTuple):
    """Indexed by row."""

    x: Floats
    y: Floats
    z: Floats
    vx: Floats
    vy: Floats
    vz: Floats
    response: Int32s
    restitution: Floats
    grounded: Bools
    ground: Ints
    floor: Floats
    mesh: Ints
    cell: Ints
    feet: Floats
    fitted_radius: Floats
    standing: Bools


class NavBodySystem(System):
    """Reads NavBody, shapes and the NavMesh resource. Corrects Transform and Velocity; sets Body.grounded."""

    phase = Phase.RESOLVE

    def setup(self) -> None:
        store = store_of(self.world)
        self._tables = tuple(map(store.table, (Transform, Velocity, Body, NavBody)))
        self._footprints = Footprints(self.world)
        self._shapes = tuple(map(store.table, SHAPES))

    def process(self, dt: float) -> None:
        transforms, velocities, bodies, nav = self._tables
        if not nav.count:
            return
        world, store = self.world, store_of(self.world)
        rows = store.select(NavBody, Transform, without=(Parent,)).rows
        if not len(rows):
            return
        mesh = required_mesh(world, rows[0], NavBody)
        self._footprints.fit(rows)
        members = _Members(rows, self._footprints.feet, velocities.has(rows), bodies.has(rows))
        world.table(Transform).write(rows)
        world.table(NavBody).write(rows)
        world.table(Velocity).write(rows[members.has_velocity])
        world.table(Body).write(rows[members.has_body])
        columns = _Columns(
            *(transforms[axis] for axis in "xyz"),
            *(velocities[axis] for axis in "xyz"),
            *(bodies[field] for field in ("response", "restitution", "grounded", "ground")),
            *(nav[field] for field in ("floor", "_mesh", "_cell", "_feet", "_fitted_radius", "_standing")),
        )
        moves, radii = self._moves(members, dt), self._footprints.radii()
        signature, has_height = signature_of(mesh), world.dimensions == 3
        if not _confine_all(floor_of(mesh), signature, has_height, members, moves, radii, columns):
            for axis in "xyz":
                valid = abs(transforms[axis][rows]) <= MAX_COORDINATE
                require(transforms, axis, rows, valid, f"a NavBody must be within {MAX_COORDINATE:,.0f}")
        record_arrival(world, rows)

    def _moves(self, members: _Members, dt: float) -> Array:
        """Motion keeps no record in a world without shapes, but there nothing can have turned it aside."""
        if any(self._shapes):
            return step_moves(self.world, members.rows)
        moves = np.zeros((len(members.rows), 3))
        moves[members.has_velocity] = vectors(self._tables[1], members.rows[members.has_velocity]) * dt
        return moves


@kernel
def _confine_all(
    floor: Floor, mesh: int, has_height: bool, members: _Members, moves: Floats, radii: Floats, c: _Columns
) -> bool:
    """False if some Transform was not a number, or too far away to find the mesh from."""
    all_placed = True
    for i in range(len(members.rows)):
        row, radius = members.rows[i], radii[i]
        dx, dy = moves[i, 0], moves[i, 1]
        x, y = c.x[row] + members.feet[i, 0] - dx, c.y[row] + members.feet[i, 1] - dy
        z = c.z[row] + members.feet[i, 2] - moves[i, 2] if has_height else c.floor[row]
        distance = math.hypot(dx, dy)
        if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE and abs(z) <= MAX_COORDINATE):
            all_placed = False
            continue
        cell = c.cell[row]
        # A long move loses digits when it is taken off again.
        is_written = abs(x - c.feet[row, 0]) + abs(y - c.feet[row, 1]) > ROUNDING * (1 + distance)
        is_written |= has_height and abs(z - c.feet[row, 2]) > _WRITTEN_HEIGHT
        if is_written or c.mesh[row] != mesh or not 0 <= cell < len(floor.cells):
            cell, x, y = place(floor, x, y, z)
            c.standing[row], c.fitted_radius[row] = False, 0.0
        else:
            x, y = c.feet[row, 0], c.feet[row, 1]
        if radius > c.fitted_radius[row]:
            cell, x, y = push_out(floor, cell, x, y, radius)
        share = _LONGEST_MOVE / distance if distance > _LONGEST_MOVE else 1.0
        moved = slide(floor, cell, x, y, dx * share, dy * share, radius)
        c.x[row], c.y[row] = moved.x - members.feet[i, 0], moved.y - members.feet[i, 1]
        c.floor[row] = height(floor.cells[moved.cell], moved.x, moved.y)
        c.mesh[row], c.cell[row], c.fitted_radius[row] = mesh, moved.cell, radius
        response = c.response[row] if members.has_body[i] else 0
        bounce = c.restitution[row] if response == _BOUNCE else 0.0
        if members.has_velocity[i]:
            c.vx[row], c.vy[row] = _deflected(c.vx[row], c.vy[row], moved, response == _REVERSE, bounce)
        if has_height:
            _land(c, row, members.feet[i, 2], members.has_velocity[i], members.has_body[i], bounce)
        c.feet[row, 0], c.feet[row, 1], c.feet[row, 2] = moved.x, moved.y, c.z[row] + members.feet[i, 2]
    return all_placed


@helper
def _deflected(vx: float, vy: float, moved: Slide, reverse: bool, bounce: float) -> tuple[float, float]:
    into = vx * moved.nx + vy * moved.ny
    if not moved.stuck and not into < 0:
        return vx, vy
    if reverse:
        return -vx, -vy
    if moved.stuck:
        return 0.0 - vx * bounce, 0.0 - vy * bounce
    return vx - (1 + bounce) * into * moved.nx, vy - (1 + bounce) * into * moved.ny


@helper
def _land(c: _Columns, row: int, sole: float, has_velocity: bool, has_body: bool, bounce: float) -> None:
    """Stop a fall at the floor, and keep one that was standing on it down a ramp."""
    rising = c.vz[row] if has_velocity else 0.0
    is_on_a_shape = has_body and c.grounded[row] and c.ground[row] != 0
    follows = c.standing[row] and rising <= 0 and not is_on_a_shape
    gap = c.z[row] + sole - c.floor[row]
    touches = follows or gap <= (WELD if rising <= 0 else 0.0)
    if touches:
        c.z[row] = c.floor[row] - sole
        if rising < 0:
            rising = -rising * bounce if -rising * bounce > _REST_SPEED and not follows else 0.0
            c.vz[row] = rising
    c.standing[row] = touches and rising <= 0
    if has_body:
        c.grounded[row] = c.standing[row] or is_on_a_shape
