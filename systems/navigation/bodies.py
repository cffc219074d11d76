"""Keeps bodies on the navigation mesh."""

import math
from typing import NamedTuple

from ecs_engine.components.body import Body, Response
from ecs_engine.components.navigation import NavBody
from ecs_engine.components.placement import Parent, Transform, Velocity
from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, helper, kernel
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.geometry.navmesh.mesh import floor_of, signature_of
from ecs_engine.geometry.navmesh.records import Floor
from ecs_engine.geometry.navmesh.sliding import Slide, push_out, slide
from ecs_engine.geometry.navmesh.surface import height, place
from ecs_engine.geometry.navmesh.tolerances import MAX_COORDINATE, ROUNDING, WELD
from ecs_engine.physics.displacement import DEFLECTORS, Displacements, displacement_at, displacements_of
from ecs_engine.physics.sweeps import record_arrival
from ecs_engine.spatial.poses import VectorColumns
from ecs_engine.systems.navigation.footprints import Footprints, footprints_of
from ecs_engine.systems.navigation.mesh import required_mesh
from ecs_engine.tables import NO_ROWS

_BOUNCE, _REVERSE = int(Response.BOUNCE), int(Response.REVERSE)

_LONGEST_MOVE = 4 * MAX_COORDINATE
"""Pixels. It crosses any mesh, and squaring it cannot overflow."""

_WRITTEN_HEIGHT = 1.0
"""Pixels. A smaller change in height is gravity's, which a move worked out from the Velocity leaves out."""

_REST_SPEED = 20.0
"""Pixels a second: about a step's worth of gravity. A slower bounce off the floor would be endless jitter."""


class _Bodies(NamedTuple):
    response: Int32s
    restitution: Floats
    grounded: Bools
    ground: Ints


class _NavBodies(NamedTuple):
    floor: Floats
    mesh: Ints
    cell: Ints
    feet: Floats
    fitted_radius: Floats
    standing: Bools


class _Columns(NamedTuple):
    position: VectorColumns
    velocity: VectorColumns
    body: _Bodies
    nav: _NavBodies
    has_velocity: Bools
    has_body: Bools
    """These two have an element for each footprint."""


class NavBodySystem(System):
    """Reads NavBody, shapes and the NavMesh resource. Corrects Transform and Velocity; sets Body.grounded."""

    phase = Phase.RESOLVE

    def setup(self) -> None:
        world = self.world
        self._transforms, self._velocities = world.table(Transform), world.table(Velocity)
        self._bodies, self._nav_bodies = world.table(Body), world.table(NavBody)
        self._deflectors = [world.table(kind) for kind in DEFLECTORS]

    @idle_without(NavBody)
    def process(self, dt: float) -> None:
        world, transforms = self.world, self._transforms
        if not len(rows := world.select(NavBody, Transform, without=Parent).rows):
            return
        mesh, footprints = required_mesh(world, rows[0], NavBody), footprints_of(world, rows)
        has_velocity, has_body = self._velocities.has(rows), self._bodies.has(rows)
        columns = _Columns(
            transforms.write_as(VectorColumns, rows),
            self._velocities.write_as(VectorColumns, rows[has_velocity]),
            self._bodies.write_as(_Bodies, rows[has_body] if world.dimensions == 3 else NO_ROWS),
            self._nav_bodies.write_as(_NavBodies, rows),
            has_velocity,
            has_body,
        )
        moved, is_recorded = displacements_of(world), any(self._deflectors)
        if not _confine(
            floor_of(mesh), signature_of(mesh), footprints, columns, moved, is_recorded, float(dt)
        ):
            for axis in "xyz":
                valid = abs(transforms[axis][rows]) <= MAX_COORDINATE
                transforms.require(axis, rows, valid, f"a NavBody must be within {MAX_COORDINATE:,.0f}")
        record_arrival(world, rows)


@kernel
def _confine(
    floor: Floor,
    mesh: int,
    footprints: Footprints,
    c: _Columns,
    moved: Displacements,
    is_recorded: bool,
    dt: float,
) -> bool:
    """Make each move again, on the mesh. Returns False if a Transform is too far away, or not a number."""
    position, velocity, nav, offsets = c.position, c.velocity, c.nav, footprints.offsets
    all_placed = True
    for i in range(len(footprints.rows)):
        row, radius = footprints.rows[i], footprints.radii[i]
        dx, dy, dz = displacement_at(moved, row)
        # Motion keeps no record in a world where nothing can have turned it aside.
        if not is_recorded and c.has_velocity[i]:
            dx, dy, dz = velocity.x[row] * dt, velocity.y[row] * dt, velocity.z[row] * dt
        x, y = position.x[row] + offsets[i, 0] - dx, position.y[row] + offsets[i, 1] - dy
        z = position.z[row] + offsets[i, 2] - dz if moved.has_height else nav.floor[row]
        if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE and abs(z) <= MAX_COORDINATE):
            all_placed = False
            continue
        cell, distance = nav.cell[row], math.hypot(dx, dy)
        # A long move loses digits when it is taken off again.
        is_written = abs(x - nav.feet[row, 0]) + abs(y - nav.feet[row, 1]) > ROUNDING * (1 + distance)
        is_written |= moved.has_height and abs(z - nav.feet[row, 2]) > _WRITTEN_HEIGHT
        if is_written or nav.mesh[row] != mesh or not 0 <= cell < len(floor.cells):
            cell, x, y = place(floor, x, y, z)
            nav.standing[row], nav.fitted_radius[row] = False, 0.0
        else:
            x, y = nav.feet[row, 0], nav.feet[row, 1]
        if radius > nav.fitted_radius[row]:
            cell, x, y = push_out(floor, cell, x, y, radius)
        share = _LONGEST_MOVE / distance if distance > _LONGEST_MOVE else 1.0
        end = slide(floor, cell, x, y, dx * share, dy * share, radius)
        position.x[row], position.y[row] = end.x - offsets[i, 0], end.y - offsets[i, 1]
        nav.floor[row] = height(floor.cells[end.cell], end.x, end.y)
        nav.mesh[row], nav.cell[row], nav.fitted_radius[row] = mesh, end.cell, radius
        response = c.body.response[row] if c.has_body[i] else 0
        bounce = c.body.restitution[row] if response == _BOUNCE else 0.0
        if c.has_velocity[i]:
            velocity.x[row], velocity.y[row] = _deflected(
                velocity.x[row], velocity.y[row], end, response == _REVERSE, bounce
            )
        if moved.has_height:
            _land(c, row, offsets[i, 2], c.has_velocity[i], c.has_body[i], bounce)
        nav.feet[row, 0], nav.feet[row, 1], nav.feet[row, 2] = end.x, end.y, position.z[row] + offsets[i, 2]
    return all_placed


@helper
def _deflected(vx: float, vy: float, end: Slide, reverse: bool, bounce: float) -> tuple[float, float]:
    into = vx * end.nx + vy * end.ny
    if not end.stuck and not into < 0:
        return vx, vy
    if reverse:
        return -vx, -vy
    if end.stuck:
        return 0.0 - vx * bounce, 0.0 - vy * bounce
    return vx - (1 + bounce) * into * end.nx, vy - (1 + bounce) * into * end.ny


@helper
def _land(c: _Columns, row: int, sole: float, has_velocity: bool, has_body: bool, bounce: float) -> None:
    """Stop a fall at the floor, and keep one that was standing on it down a ramp."""
    rising = c.velocity.z[row] if has_velocity else 0.0
    is_on_a_shape = has_body and c.body.grounded[row] and c.body.ground[row] != 0
    follows = c.nav.standing[row] and rising <= 0 and not is_on_a_shape
    gap = c.position.z[row] + sole - c.nav.floor[row]
    touches = follows or gap <= (WELD if rising <= 0 else 0.0)
    if touches:
        c.position.z[row] = c.nav.floor[row] - sole
        if rising < 0:
            rising = -rising * bounce if -rising * bounce > _REST_SPEED and not follows else 0.0
            c.velocity.z[row] = rising
    c.nav.standing[row] = touches and rising <= 0
    if has_body:
        c.body.grounded[row] = c.nav.standing[row] or is_on_a_shape
