"""Entities that ride on another's marker."""

from functools import partial

import numpy as np

from ecs_engine.animation.markers import local_markers
from ecs_engine.components.animation import Attached
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import EntityError
from ecs_engine.core.system import Phase, System
from ecs_engine.spatial.hierarchy import hierarchy_of
from ecs_engine.spatial.poses import WorldTransforms, require_finite_poses, sprite_points
from ecs_engine.spatial.teleports import Teleports, announce_teleport
from ecs_engine.tables import Array, Rows


class AttachmentSystem(System):
    """Reads Attached and its holder's Sprite, Animator and Transform. Writes Transform and Sprite's flips."""

    phase = Phase.LATE

    def setup(self) -> None:
        world = self.world
        self._attached, self._transforms = world.table(Attached), world.table(Transform)
        self._sprites = world.table(Sprite)
        self._teleported: set[int] = set()
        self.world.resource(Teleports).listeners.append(self._teleported.add)

    def close(self) -> None:
        self.world.resource(Teleports).listeners.remove(self._teleported.add)

    def process(self, dt: float) -> None:
        if self._attached:
            rows = self.world.select(Attached, Transform).rows
            self._attached.require_finite(rows, "angle")
            finite = np.isfinite(self._attached["fallback"][rows].sum(axis=1))
            self._attached.require("fallback", rows, finite, "it must be two finite numbers")
            for riders, holders in self._in_order(rows):
                self._place(riders, holders)
                self._announce_jumps(riders)
        self._teleported.clear()

    def _in_order(self, rows: Rows) -> list[tuple[Rows, Rows]]:
        """Groups of riders with their holders, each after the groups that move those holders."""
        holders = self._transforms.find(self._attached["entity"][rows])
        rows, holders = rows[holders >= 0], holders[holders >= 0]
        groups, hierarchy = [], hierarchy_of(self.world)
        while len(rows):
            parents, unplaced = hierarchy.links.parent[rows], partial(np.isin, test_elements=rows)
            waiting = (hierarchy.nearest(holders, unplaced) >= 0) | (
                hierarchy.nearest(parents, unplaced) >= 0
            )
            if waiting.all():
                entity = self.world.row_entities[rows[0]]
                raise EntityError(f"entity {entity} is Attached to a chain of entities that forms a cycle")
            groups.append((rows[~waiting], holders[~waiting]))
            rows, holders = rows[waiting], holders[waiting]
        return groups

    def _place(self, rows: Rows, holders: Rows) -> None:
        attached, sprites = self._attached, self._sprites
        drawn = np.flatnonzero(sprites.has(holders))
        flips = np.zeros((len(rows), 2), bool)
        flips[drawn] = np.column_stack([sprites[flip][holders[drawn]] for flip in ("flip_x", "flip_y")])
        offsets = attached["fallback"][rows] * np.where(flips, -1, 1)
        local = local_markers(self.world, holders[drawn], attached["marker"][rows[drawn]])
        offsets[drawn[local.present]] = np.column_stack([local.x, local.y])[local.present]
        axes = _matrices(require_finite_poses(self.world, holders))
        points = sprite_points(self.world, holders, offsets[:, 0], offsets[:, 1])
        self._make_local(rows, points, axes)
        for axis, field in enumerate("xyz"[: self.world.dimensions]):
            self._transforms.write(rows)[field][rows] = points[:, axis]
        turning = attached["turn"][rows]
        self._turn(rows[turning], axes[turning], flips[turning])

    def _make_local(self, rows: Rows, points: Array, axes: Array) -> None:
        """Express, in place, the points and axes of riders that have a Parent in that parent's frame."""
        parents = hierarchy_of(self.world).links.parent[rows]
        if len(children := np.flatnonzero(parents >= 0)):
            pose = require_finite_poses(self.world, parents[children])
            inverse = np.linalg.pinv(_matrices(pose))
            points[children] -= np.column_stack([pose.x, pose.y, pose.z])
            points[children, :2] = np.einsum("nij,nj->ni", inverse, points[children, :2])
            axes[children] = inverse @ axes[children]

    def _turn(self, rows: Rows, axes: Array, flips: Array) -> None:
        mirrored = axes[:, 0, 0] * axes[:, 1, 1] < axes[:, 0, 1] * axes[:, 1, 0]
        flips[:, 0] ^= mirrored
        side = np.where(mirrored, -1, 1)
        rotation = np.degrees(np.arctan2(side * axes[:, 1, 0], side * axes[:, 0, 0]))
        angle = self._attached["angle"][rows]
        self._transforms.write(rows)["rotation"][rows] = rotation + np.where(
            flips[:, 0] ^ flips[:, 1], -angle, angle
        )
        drawn = self._sprites.has(rows)
        sprites = self._sprites.write(rows[drawn])
        sprites["flip_x"][rows[drawn]], sprites["flip_y"][rows[drawn]] = flips[drawn].T

    def _announce_jumps(self, rows: Rows) -> None:
        """Teleport each rider that is new to its holder, or whose holder teleported."""
        holders = self._attached["entity"][rows]
        jumped = holders != self._attached["_holder"][rows]
        if self._teleported:
            jumped |= np.isin(holders, list(self._teleported))
        rows = rows[jumped]
        self._attached.write(rows)["_holder"][rows] = holders[jumped]
        for entity in self.world.row_entities[rows].tolist():
            announce_teleport(self.world, entity)


def _matrices(poses: WorldTransforms) -> Array:
    """The axes of each pose, as an (n, 2, 2) array."""
    return np.array([[poses.xx, poses.xy], [poses.yx, poses.yy]]).transpose(2, 0, 1)
