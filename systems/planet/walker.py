"""Walking, jumping and falling on planets."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.components.planet import Interactable, Planet, Polar, Walker, WalkTo
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.core.world import World
from ecs_engine.events.navigation import WalkFinished
from ecs_engine.events.planet import Interacted
from ecs_engine.spatial.placing import STILL, face, shorter_way
from ecs_engine.systems.planet.ground import Grounds, grounds_of, planets_under, required_planets
from ecs_engine.tables import Array, Rows


class Goals(NamedTuple):
    """The walkers that have a WalkTo. Distances are pixels of ground, counter-clockwise."""

    walkers: Rows
    """Places among all the walkers."""
    gap: Array
    remaining: Array
    """The gap, less the target's reach."""
    interacts: Array
    abandoned: Array


class WalkerSystem(System):
    """Reads Planet, Parent, Walker, WalkTo and Interactable. Writes Polar and Walker, mirrors the Transform
    to face the way, and removes a WalkTo that has ended. Emits WalkFinished and Interacted.
    """

    phase = Phase.MOTION

    def setup(self) -> None:
        self._walkers, self._polars = self.world.table(Walker), self.world.table(Polar)

    @idle_without(Walker)
    def process(self, dt: float) -> None:
        world, walker, polar = self.world, self._walkers, self._polars
        rows = walker.rows
        planets, grounds = required_planets(world, rows), grounds_of(world)
        self._check(rows)
        angle, distance = polar["angle"][rows], polar["distance"][rows]
        ground, along = grounds.radius(planets, angle), grounds.along(planets, angle)
        standing = (distance <= ground + STILL) & (walker["rise"][rows] <= 0)

        # High in a jump, the same speed passes over less ground.
        pace = walker["speed"][rows] * dt * ground / np.maximum(distance, ground)
        heading = -np.clip(walker["move"][rows], -1, 1)
        step = heading * pace
        goals = self._goals(rows, planets, along) if len(world.table(WalkTo)) else None
        if goals:
            going = ~goals.abandoned
            sent = goals.walkers[going]
            step[sent] = np.clip(goals.remaining[going], -pace[sent], pace[sent])
            heading[sent] = goals.gap[going]

        angle = np.where(step != 0, grounds.angle(planets, along + step), angle)
        polar.write(rows)["angle"][rows] = angle
        self._rise_and_fall(rows, planets, standing, ground, grounds.radius(planets, angle), dt)
        placed = world.table(Transform).has(rows)
        face(world, rows[placed], -heading[placed])
        if goals:
            self._finish(rows[goals.walkers], goals, step[goals.walkers])

    def _check(self, rows: Rows) -> None:
        walker, planet = self._walkers, self.world.table(Planet)
        self._polars.require_finite(rows, "angle", "distance")
        walker.require_finite(rows, "move", "rise")
        for table, field in ((walker, "speed"), (walker, "jump_height"), (planet, "gravity")):
            values, rule = table[field][table.rows], "it must be finite, and zero or more"
            table.require(field, table.rows, (values >= 0) & (values < np.inf), rule)

    def _rise_and_fall(
        self, rows: Rows, planets: Rows, standing: Array, left_ground: Array, ground: Array, dt: float
    ) -> None:
        walker, polar = self._walkers.write(rows), self._polars.write(rows)
        gravity = self.world.table(Planet)["gravity"][planets]
        jumping = standing & walker["jump"][rows]
        rise = np.where(jumping, np.sqrt(2 * gravity * walker["jump_height"][rows]), walker["rise"][rows])
        distance = np.maximum(polar["distance"][rows], left_ground) + (rise - gravity * dt / 2) * dt
        rise -= gravity * dt
        # A slope that comes up under a rising walker lifts it, and does not end its jump.
        grounded = (standing & ~jumping) | ((distance <= ground) & (rise <= 0))
        polar["distance"][rows] = np.where(grounded, ground, np.maximum(distance, ground))
        walker["rise"][rows] = np.where(grounded, 0, rise)
        walker["grounded"][rows], walker["jump"][rows] = grounded, False

    def _goals(self, rows: Rows, planets: Rows, along: Array) -> Goals:
        world = self.world
        order, polar, interactable = world.table(WalkTo), world.table(Polar), world.table(Interactable)
        walkers = np.flatnonzero(order.has(rows))
        rows, planets = rows[walkers], planets[walkers]
        targets = polar.find(order["target"][rows])
        present = planets_under(world, targets) == planets
        polar.require_finite(targets[present], "angle")
        order.write(rows[present])["angle"][rows[present]] = polar["angle"][targets[present]]
        order.require_finite(rows, "angle")

        interacts = present & interactable.has(targets)
        reach = np.zeros(len(rows))
        reach[interacts] = interactable["reach"][targets[interacts]]
        interactable.require("reach", targets[interacts], reach[interacts] >= 0, "it must be 0 or more")
        gap = _gap(grounds_of(world), planets, along[walkers], order["angle"][rows])
        lost = (order["target"][rows] != 0) & ~present
        steered = world.table(Walker)["move"][rows] != 0
        return Goals(walkers, gap, gap - np.clip(gap, -reach, reach), interacts, lost | steered)

    def _finish(self, rows: Rows, goals: Goals, step: Array) -> None:
        world = self.world
        there = np.abs(goals.remaining - step) <= STILL
        arrived = there & world.table(Walker)["grounded"][rows] & ~goals.abandoned
        ended, met = arrived | goals.abandoned, arrived & goals.interacts
        entities = world.row_entities[rows]
        world.emit_many(WalkFinished, entity=entities[ended], arrived=arrived[ended])
        world.emit_many(Interacted, entity=entities[met], target=world.table(WalkTo)["target"][rows[met]])
        for entity in entities[ended].tolist():
            if world.try_get(entity, WalkTo):  # An earlier one's handler may have removed it.
                world.remove(entity, WalkTo)


def nearest_interactable(world: World, entity: int, within: float) -> int | None:
    """The nearest Interactable on an entity's planet, up to `within` pixels away along the ground."""
    angle, own_row = world.get(entity, Polar).angle, world.rows_of([entity])
    planet = required_planets(world, own_row)
    rows = world.table(Interactable).rows
    rows = rows[(planets_under(world, rows) == planet) & (rows != own_row)]
    if not len(rows):
        return None
    world.table(Polar).require_finite(np.append(own_row, rows), "angle")
    grounds = grounds_of(world)
    here = grounds.along(planet, np.array([angle]))
    gaps = np.abs(_gap(grounds, planet, here, world.table(Polar)["angle"][rows]))
    return int(world.row_entities[rows[np.argmin(gaps)]]) if gaps.min() <= within else None


def _gap(grounds: Grounds, planets: Rows, along: Array, angle: Array) -> Array:
    return shorter_way(grounds.along(planets, angle) - along, grounds.lap(planets))
