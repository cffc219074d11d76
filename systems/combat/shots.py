"""What is particular to shots: they end where they are spent, and may outlive their owners."""

import numpy as np

from ecs_engine.components.combat import HitSphere, Team
from ecs_engine.components.placement import Transform
from ecs_engine.core.world import World
from ecs_engine.physics.sweeps import record_arrival
from ecs_engine.systems.combat.contact import Contacts
from ecs_engine.systems.combat.spheres import Mounts
from ecs_engine.systems.combat.swings import SphereSweeps
from ecs_engine.tables import code_of


def stop_shots(world: World, sweeps: SphereSweeps, last_strikes: Contacts) -> None:
    """Put each shot back to where it made its last strike."""
    strikes = last_strikes.compress(sweeps["is_shot"][last_strikes["sweep"]])
    sweeps, times = sweeps.take(strikes["sweep"]), strikes["time"]
    rows = sweeps["row"]
    transforms = world.table(Transform).write(rows)
    for axis in "xyz"[: world.dimensions]:
        start, end = sweeps[f"{axis}0"], sweeps[f"{axis}1"]
        transforms[axis][rows] = start + (end - start) * times
    record_arrival(world, rows)


def despawn_spent_shots(world: World, mounts: Mounts) -> bool:
    """Despawn the shots that the last step spent, and return whether there were any.

    By now every system has read their events, and they have been drawn where they stopped.
    """
    spheres = world.table(HitSphere)
    spent = spheres["_spent_swing"][spheres.rows]
    if not np.count_nonzero(spent):
        return False
    rows = spheres.rows[(spent != 0) & (spent == spheres["_swing"][spheres.rows])]
    rows = rows[mounts["is_shot"][rows] & (spheres["marker"][rows] == 0) & spheres["active"][rows]]
    world.despawn_many(world.row_entities[rows])
    return len(rows) > 0


class TeamKeeper:
    """Hands the team of an owner who is despawned to the spheres that name it."""

    def __init__(self, world: World) -> None:
        self._world, self._spheres, self._edits = world, world.table(HitSphere), world.watch(HitSphere)
        self._owners: set[int] = set()
        """At least all who own a sphere, so that no other despawn costs a search."""
        self.close = world.on_remove(Team, self._hand_over)

    def _hand_over(self, entity: int, team: Team) -> None:
        spheres = self._spheres
        if not len(spheres):
            return
        if (edited := self._edits.poll()).size:
            self._owners.update(spheres["owner"][edited[spheres.has(edited)]].tolist())
        if entity in self._owners and not self._world.alive(entity):
            self._owners.remove(entity)
            rows = spheres.rows[spheres["owner"][spheres.rows] == entity]
            spheres.write(rows)["_owner_team"][rows] = code_of(team.name)
