"""Planets, views and skies that turn."""

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.planet import KeepOnTop, Planet, Spin
from ecs_engine.core.checks import require, require_finite
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import store_of
from ecs_engine.spatial.placing import shorter_way
from ecs_engine.spatial.poses import world_poses


class TurningSystem(System):
    """Reads Spin, KeepOnTop and the poses of the entities that they name. Writes Transform.rotation.

    Once the entity that one of them names is gone, there is nothing to follow, and that turning stops.
    """

    phase = Phase.MOTION

    def process(self, dt: float) -> None:
        store = store_of(self.world)
        spins = len(store.table(Spin))
        if spins:
            self._spin(dt)
        if len(store.table(KeepOnTop)):
            self._keep_on_top(dt)
        if spins:
            self._follow()

    def _spin(self, dt: float) -> None:
        store = store_of(self.world)
        spin, index = store.table(Spin), store.select(Spin, Transform).unordered
        require_finite(spin, index, "rate", "parallax")
        store.table(Transform)["rotation"][index] += spin["rate"][index] * dt

    def _keep_on_top(self, dt: float) -> None:
        store = store_of(self.world)
        keep, transform = store.table(KeepOnTop), store.table(Transform)
        rows = store.select(KeepOnTop, Transform).rows
        smoothing = keep["smoothing"][rows]
        require(keep, "smoothing", rows, smoothing >= 0, "it must be 0 or more")
        share = np.where(smoothing > 0, -np.expm1(-dt / np.where(smoothing > 0, smoothing, 1)), 1)
        kept = transform.find(keep["entity"][rows])
        planets = store.table(Planet).has(rows)
        # Planets turn first, so that a camera sees where they end up.
        for turning, is_planet in ((planets & (kept >= 0), True), (~planets & (kept >= 0), False)):
            if turning.any():
                gap = self._gap(rows[turning], kept[turning], is_planet)
                transform["rotation"][rows[turning]] += gap * share[turning]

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
        store = store_of(self.world)
        parents, sign = store.table(Parent), np.ones(len(rows))
        nested = parents.has(rows)
        if nested.any():
            frame = world_poses(self.world, store.table(Transform).find(parents["entity"][rows[nested]]))
            sign[nested] = np.sign(frame.xx * frame.yy - frame.xy * frame.yx)
        return sign

    def before_step(self) -> None:
        if len(store_of(self.world).table(Spin)):
            rows, leaders, rotation = self._followers()
            spin = store_of(self.world).table(Spin)
            new = spin["_followed"][rows] != leaders
            spin["_followed"][rows], spin["_followed_rotation"][rows[new]] = leaders, rotation[new]

    def _follow(self) -> None:
        store = store_of(self.world)
        spin = store.table(Spin)
        rows, leaders, rotation = self._followers()
        turned = np.where(spin["_followed"][rows] == leaders, rotation - spin["_followed_rotation"][rows], 0)
        store.table(Transform)["rotation"][rows] += shorter_way(turned) * spin["parallax"][rows]
        spin["_followed"][rows], spin["_followed_rotation"][rows] = leaders, rotation

    def _followers(self) -> tuple[Rows, Array, Array]:
        """The rows that follow a living entity, that entity, and its rotation."""
        store = store_of(self.world)
        transform, rows = store.table(Transform), store.select(Spin, Transform).rows
        leaders = store.table(Spin)["follow"][rows]
        found = transform.find(leaders)
        following = found >= 0
        return rows[following], leaders[following], transform["rotation"][found[following]]
