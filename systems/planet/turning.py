"""Planets, views and skies that turn."""

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.components.planet import KeepOnTop, Planet, Spin
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.spatial.hierarchy import hierarchy_of
from ecs_engine.spatial.placing import shorter_way
from ecs_engine.spatial.poses import require_finite_poses, world_poses
from ecs_engine.tables import Array, Rows


class TurningSystem(System):
    """Reads Spin, KeepOnTop and the poses of the entities that they name. Writes Transform.rotation.

    Once the entity that one of them names is gone, there is nothing to follow, and that turning stops.
    """

    phase = Phase.MOTION

    def setup(self) -> None:
        self._spins, self._keeps = self.world.table(Spin), self.world.table(KeepOnTop)
        self._transforms = self.world.table(Transform)

    @idle_without(Spin)
    def before_step(self) -> None:
        rows, leaders, rotation = self._followers()
        new = self._spins["_followed"][rows] != leaders
        self._remember(rows[new], leaders[new], rotation[new])

    @idle_without(Spin, KeepOnTop)
    def process(self, dt: float) -> None:
        spins = self._spins
        if spinning := bool(spins):
            rows = self.world.select(Spin, Transform).rows
            spins.require_finite(rows, "rate", "parallax")
            self._turn(rows, spins["rate"][rows] * dt)
        if self._keeps:
            self._keep_on_top(dt)
        if spinning:
            rows, leaders, rotation = self._followers()
            turned = np.where(
                spins["_followed"][rows] == leaders, rotation - spins["_followed_rotation"][rows], 0
            )
            self._turn(rows, shorter_way(turned) * spins["parallax"][rows])
            self._remember(rows, leaders, rotation)

    def _turn(self, rows: Rows, degrees: Array) -> None:
        self._transforms.write(rows)["rotation"][rows] += degrees

    def _keep_on_top(self, dt: float) -> None:
        rows = self.world.select(KeepOnTop, Transform).rows
        smoothing = self._keeps["smoothing"][rows]
        self._keeps.require("smoothing", rows, smoothing >= 0, "it must be 0 or more")
        share = np.where(smoothing > 0, -np.expm1(-dt / np.where(smoothing > 0, smoothing, 1)), 1)
        kept, planets = self._transforms.find(self._keeps["entity"][rows]), self.world.table(Planet).has(rows)
        # Planets turn first, so that a camera sees where they end up.
        for is_planet in (True, False):
            if (turning := (planets == is_planet) & (kept >= 0)).any():
                self._turn(rows[turning], self._gap(rows[turning], kept[turning], is_planet) * share[turning])

    def _gap(self, rows: Rows, kept: Rows, is_planet: bool) -> Array:
        """Degrees by which to turn each row."""
        own, other = require_finite_poses(self.world, rows), require_finite_poses(self.world, kept)
        if is_planet:
            gap = np.arctan2(other.x - own.x, other.y - own.y)
        else:
            gap = np.arctan2(other.yy, other.xy) - np.arctan2(own.yy, own.xy)
        # Under a mirrored parent, turning one way shows as turning the other.
        parents = hierarchy_of(self.world).links.parent[rows]
        frame = world_poses(self.world, parents)
        handedness = np.where(parents >= 0, np.sign(frame.xx * frame.yy - frame.xy * frame.yx), 1)
        degrees: Array = shorter_way(np.degrees(gap)) * handedness
        return degrees

    def _followers(self) -> tuple[Rows, Array, Array]:
        """The rows that follow a living entity, that entity, and its rotation."""
        rows = self.world.select(Spin, Transform).rows
        leaders = self._spins["follow"][rows]
        found = self._transforms.find(leaders)
        following = found >= 0
        self._transforms.require_finite(found[following], "rotation")
        return rows[following], leaders[following], self._transforms["rotation"][found[following]]

    def _remember(self, rows: Rows, leaders: Array, rotation: Array) -> None:
        spins = self._spins.write(rows)
        spins["_followed"][rows], spins["_followed_rotation"][rows] = leaders, rotation
