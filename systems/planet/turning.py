"""Planets, views and skies that turn."""

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.planet import KeepOnTop, Planet, Spin
from ecs_engine.core.system import Phase, System
from ecs_engine.spatial.placing import shorter_way
from ecs_engine.spatial.poses import world_poses
from ecs_engine.tables import Array, Rows


class TurningSystem(System):
    """Reads Spin, KeepOnTop and the poses of the entities that they name. Writes Transform.rotation.

    Once the entity that one of them names is gone, there is nothing to follow, and that turning stops.
    """

    phase = Phase.MOTION

    def process(self, dt: float) -> None:
        world = self.world
        spins = len(world.table(Spin))
        if spins:
            self._spin(dt)
        if len(world.table(KeepOnTop)):
            self._keep_on_top(dt)
        if spins:
            self._follow()

    def _spin(self, dt: float) -> None:
        world = self.world
        spin, index = world.table(Spin), world.select(Spin, Transform).unordered
        spin.require_finite(index, "rate", "parallax")
        world.table(Transform).write(index)["rotation"][index] += spin["rate"][index] * dt

    def _keep_on_top(self, dt: float) -> None:
        world = self.world
        keep, transform = world.table(KeepOnTop), world.table(Transform)
        rows = world.select(KeepOnTop, Transform).rows
        smoothing = keep["smoothing"][rows]
        keep.require("smoothing", rows, smoothing >= 0, "it must be 0 or more")
        share = np.where(smoothing > 0, -np.expm1(-dt / np.where(smoothing > 0, smoothing, 1)), 1)
        kept = transform.find(keep["entity"][rows])
        planets = world.table(Planet).has(rows)
        # Planets turn first, so that a camera sees where they end up.
        for turning, is_planet in ((planets & (kept >= 0), True), (~planets & (kept >= 0), False)):
            if turning.any():
                gap = self._gap(rows[turning], kept[turning], is_planet)
                transform.write(rows[turning])["rotation"][rows[turning]] += gap * share[turning]

    def _gap(self, rows: Rows, kept: Rows, is_planet: bool) -> Array:
        """Degrees by which to turn each row."""
        pose = world_poses(self.world, np.concatenate([rows, kept]))
        own, other = pose.take(slice(len(rows))), pose.take(slice(len(rows), None))
        if is_planet:
            gap = np.arctan2(other.x - own.x, other.y - own.y)
        else:
            gap = np.arctan2(other.yy, other.xy) - np.arctan2(own.yy, own.xy)
        degrees: Array = shorter_way(np.degrees(gap)) * self._handedness(rows)
        return degrees

    def _handedness(self, rows: Rows) -> Array:
        """-1 for rows in a mirrored frame, where turning one way shows as turning the other."""
        world = self.world
        parents, sign = world.table(Parent), np.ones(len(rows))
        nested = parents.has(rows)
        if nested.any():
            frame = world_poses(self.world, world.table(Transform).find(parents["entity"][rows[nested]]))
            sign[nested] = np.sign(frame.xx * frame.yy - frame.xy * frame.yx)
        return sign

    def before_step(self) -> None:
        if len(self.world.table(Spin)):
            rows, leaders, rotation = self._followers()
            spin = self.world.table(Spin).write(rows)
            new = spin["_followed"][rows] != leaders
            spin["_followed"][rows], spin["_followed_rotation"][rows[new]] = leaders, rotation[new]

    def _follow(self) -> None:
        world = self.world
        rows, leaders, rotation = self._followers()
        spin = world.table(Spin).write(rows)
        turned = np.where(spin["_followed"][rows] == leaders, rotation - spin["_followed_rotation"][rows], 0)
        world.table(Transform).write(rows)["rotation"][rows] += shorter_way(turned) * spin["parallax"][rows]
        spin["_followed"][rows], spin["_followed_rotation"][rows] = leaders, rotation

    def _followers(self) -> tuple[Rows, Array, Array]:
        """The rows that follow a living entity, that entity, and its rotation."""
        world = self.world
        transform, rows = world.table(Transform), world.select(Spin, Transform).rows
        leaders = world.table(Spin)["follow"][rows]
        found = transform.find(leaders)
        following = found >= 0
        return rows[following], leaders[following], transform["rotation"][found[following]]
