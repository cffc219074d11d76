"""Entities that ride on another's marker."""

import numpy as np

from ecs_engine.animation.markers import local_markers
from ecs_engine.components.animation import Attached
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import EntityError
from ecs_engine.core.system import Phase, System
from ecs_engine.spatial.poses import sprite_points, world_poses
from ecs_engine.spatial.teleports import Teleports, announce_teleport
from ecs_engine.tables import Array, Rows


class AttachmentSystem(System):
    """Reads Attached and its holder's Sprite, Animator and Transform. Writes Transform and Sprite's flips."""

    phase = Phase.LATE

    def setup(self) -> None:
        world = self.world
        self._attached, self._transforms = world.table(Attached), world.table(Transform)
        self._sprites, self._parents = world.table(Sprite), world.table(Parent)
        self._teleported: set[int] = set()
        self.world.resource(Teleports).listeners.append(self._teleported.add)

    def close(self) -> None:
        self.world.resource(Teleports).listeners.remove(self._teleported.add)

    def process(self, dt: float) -> None:
        if len(self._attached):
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
        groups = []
        while len(rows):
            waiting = self._moved_by(holders, rows) | self._moved_by(self._parents_of(rows), rows)
            if waiting.all():
                entity = self.world.row_entities[rows[0]]
                raise EntityError(f"entity {entity} is Attached to a chain of entities that forms a cycle")
            groups.append((rows[~waiting], holders[~waiting]))
            rows, holders = rows[waiting], holders[waiting]
        return groups

    def _moved_by(self, rows: Rows, unplaced: Rows) -> Array:
        """Which rows are among `unplaced`, or descend from one that is."""
        # The spare last element is the one that row -1 reads.
        is_unplaced = np.zeros(len(self._transforms["x"]) + 1, bool)
        is_unplaced[unplaced] = True
        moved: Array = is_unplaced[rows]
        for _ in range(len(self._parents)):
            rows = self._parents_of(rows)
            if (rows < 0).all():
                break
            moved |= is_unplaced[rows]
        return moved

    def _parents_of(self, rows: Rows) -> Rows:
        parents = np.full(len(rows), -1, np.intp)
        if len(self._parents):
            children = self._parents.has(rows)
            parents[children] = self._transforms.find(self._parents["entity"][rows[children]])
        return parents

    def _place(self, rows: Rows, holders: Rows) -> None:
        attached, sprites = self._attached, self._sprites
        drawn = np.flatnonzero(sprites.has(holders))
        flips = np.zeros((len(rows), 2), bool)
        flips[drawn, 0], flips[drawn, 1] = (
            sprites["flip_x"][holders[drawn]],
            sprites["flip_y"][holders[drawn]],
        )
        offsets = attached["fallback"][rows] * np.where(flips, -1, 1)
        local = local_markers(self.world, holders[drawn], attached["marker"][rows[drawn]])
        offsets[drawn[local.present]] = np.column_stack([local.x, local.y])[local.present]
        points = sprite_points(self.world, holders, offsets[:, 0], offsets[:, 1])
        pose = world_poses(self.world, holders)
        axes = np.array([[pose.xx, pose.xy], [pose.yx, pose.yy]]).transpose(2, 0, 1)
        self._make_local(rows, points, axes)
        for axis, field in enumerate("xyz"[: self.world.dimensions]):
            self._transforms.write(rows)[field][rows] = points[:, axis]
        turning = attached["turn"][rows]
        self._turn(rows[turning], axes[turning], flips[turning])

    def _make_local(self, rows: Rows, points: Array, axes: Array) -> None:
        """Express, in place, the points and axes of riders that have a Parent in that parent's frame."""
        parents = self._parents_of(rows)
        if len(children := np.flatnonzero(parents >= 0)):
            pose = world_poses(self.world, parents[children])
            inverse = np.linalg.pinv(np.array([[pose.xx, pose.xy], [pose.yx, pose.yy]]).transpose(2, 0, 1))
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
        """A rider that is new to its holder, or whose holder teleported, is not drawn flying there."""
        holders = self._attached["entity"][rows]
        jumped = holders != self._attached["_holder"][rows]
        if self._teleported:
            jumped |= np.isin(holders, list(self._teleported))
        self._attached.write(rows)["_holder"][rows] = holders
        for entity in self.world.row_entities[rows[jumped]].tolist():
            announce_teleport(self.world, entity)
