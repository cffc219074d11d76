"""What each hit sphere takes from its ancestors, and the checks that it can work."""

from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.animation.sheets import sheet_of
from ecs_engine.components.animation import Animator
from ecs_engine.components.combat import Health, HitSphere, Team
from ecs_engine.components.placement import Transform, Velocity
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import AssetError, EntityError, did_you_mean
from ecs_engine.core.kernels import Bools, Bytes, Floats, Int32s, Ints, Record, kernel
from ecs_engine.core.world import World
from ecs_engine.loaders.sheet import EVERY_FRAME, Sheet
from ecs_engine.spatial.hierarchy import SubtreeWatch, hierarchy_of
from ecs_engine.tables import Array, Rows, grown


class Spheres(NamedTuple):
    """The HitSphere columns."""

    radius: Floats
    marker: Int32s
    clip: Int32s
    frames: Bytes
    active: Bools
    swing: Ints
    play: Int32s
    cycle: Ints
    flipped: Bools
    center: Floats
    reach: Floats
    pierce: Floats
    rehit: Floats
    blocked_by: Ints
    hits: Ints
    hits_swing: Ints
    spent_swing: Ints


class Mount(Record):
    """The rows that a sphere depends on. Each is its own or an ancestor's, or -1 if there is none."""

    fighter: int
    """The nearest with a Health or a Team, or else the root."""
    sprite: int
    """The nearest with a Sprite and an Animator, or else with a Sprite."""
    transform: int
    root: int
    is_animated: bool
    has_markers: bool
    """Whether `sprite` has a Transform too, without which its markers are nowhere."""
    is_shot: bool
    """Whether the sphere flies by itself: it has a Velocity, and no parent or Health."""


Mounts = Annotated[Array, Mount]

_NAME_WORDS = 7
"""A sphere's entity, marker and clip, and its frames as four words."""


class SphereMounts:
    """Keeps a `Mount` for each sphere, by row, and checks the names that spheres are given."""

    def __init__(self, world: World) -> None:
        self._world, self._spheres = world, world.table(HitSphere)
        parts = HitSphere, Transform, Velocity, Sprite, Animator, Health, Team
        self._moves = SubtreeWatch(world, presence=parts)
        self._edits = world.watch(HitSphere)
        self.records = Mount.zeros(0)
        self._checked = np.zeros((0, _NAME_WORDS), np.int64)
        """For each row, the names that it was last checked with."""
        self._accepted: set[bytes] = set()

    def update(self) -> None:
        moved, edited = self._moves.poll(), self._edits.poll()
        if (size := len(self._spheres["radius"])) > len(self.records):
            self.records, self._checked = grown(self.records, size), grown(self._checked, size)
        try:
            if moved.size and (moved := moved[self._spheres.has(moved)]).size:
                self._find_mounts(moved)
            if edited.size:
                self._check_names(edited[self._spheres.has(edited)])
        except Exception:
            self._moves.reset()
            self._edits.reset()
            raise

    def require_workable(self, row: int) -> None:
        """Raise if a sphere has a negative setting, or lacks a component that its settings need."""
        spheres, mount, rows = self._spheres, self.records[row], np.array([row])
        for name in ("radius", "pierce", "rehit"):
            spheres.require(name, rows, spheres[name][rows] >= 0, "it must be 0 or more")
        sphere = spheres.component(row)
        if not mount.is_animated and (sphere.clip is not None or sphere.frames is not None):
            lack = "a clip or frames, but no Animator"
        elif not mount.has_markers and sphere.marker is not None:
            lack = "a marker, but no Sprite with a Transform"
        else:
            return
        entity = self._world.row_entities[row]
        raise EntityError(
            f"entity {entity} has a HitSphere with {lack}: give it one, or a Parent that has one"
        )

    def _find_mounts(self, rows: Rows) -> None:
        world, mounts, hierarchy = self._world, self.records, hierarchy_of(self._world)
        transforms, sprites, animators = world.table(Transform), world.table(Sprite), world.table(Animator)
        health, teams = world.table(Health), world.table(Team)
        placed, roots = hierarchy.nearest(rows, transforms.has), hierarchy.roots(rows)
        for entity in world.row_entities[rows[placed < 0]][:1]:
            raise EntityError(
                f"entity {entity} has a HitSphere, but no place: "
                "give it a Transform, or a Parent that has one"
            )
        fighters = hierarchy.nearest(rows, lambda above: health.has(above) | teams.has(above))
        animated = hierarchy.nearest(rows, lambda above: sprites.has(above) & animators.has(above))
        drawn = np.where(animated < 0, hierarchy.nearest(rows, sprites.has), animated)
        mounts["fighter"][rows], mounts["sprite"][rows] = np.where(fighters < 0, roots, fighters), drawn
        mounts["transform"][rows], mounts["root"][rows] = placed, roots
        mounts["is_animated"][rows], mounts["has_markers"][rows] = animated >= 0, transforms.has(drawn)
        mounts["is_shot"][rows] = (roots == rows) & world.table(Velocity).has(rows) & ~health.has(rows)

    def _check_names(self, rows: Rows) -> None:
        """Check the spheres whose marker, clip or frames are new.

        The others are left alone: a reload that removes a marker, or a new sheet, must not end the game.
        """
        world, spheres = self._world, self._spheres
        columns = spheres["marker"], spheres["clip"], spheres["frames"].view(np.int64)
        rows = rows[: _keep_renamed(rows, world.row_entities, self.records, *columns, self._checked)]
        if not rows.size:
            return
        keys = self._checked[rows]
        keys[:, 0], self._checked[rows, 0] = world.table(Sprite)["sheet"][self.records["sprite"][rows]], 0
        for first in np.sort(np.unique(keys, axis=0, return_index=True)[1]):
            if keys[first].tobytes() not in self._accepted:
                entity = int(world.row_entities[rows[first]])
                sheet = sheet_of(world, int(keys[first, 0]), entity)
                _require_names(entity, spheres.component(rows[first]), sheet)
                self._accepted.add(keys[first].tobytes())
        # Only now do they count as checked, so that an error comes again in the next step.
        self._checked[rows, 0] = world.row_entities[rows]


@kernel
def _keep_renamed(
    rows: Ints, entities: Ints, mounts: Mounts, markers: Int32s, clips: Int32s, frames: Ints, checked: Ints
) -> int:
    """Update `checked`, and move the rows whose names changed to the front of `rows`. Returns how many."""
    count = 0
    for row in rows:
        same = checked[row, 0] == entities[row] and checked[row, 1] == markers[row]
        same = same and checked[row, 2] == clips[row]
        checked[row, 0], checked[row, 1], checked[row, 2] = entities[row], markers[row], clips[row]
        for word in range(4):
            same = same and checked[row, 3 + word] == frames[row, word]
            checked[row, 3 + word] = frames[row, word]
        if not same and (markers[row] or clips[row]) and mounts[row].sprite >= 0:
            rows[count] = row
            count += 1
    return count


def _require_names(entity: int, sphere: HitSphere, sheet: Sheet) -> None:
    for field, name, known in (
        ("clip", sphere.clip, sheet.clips),
        ("marker", sphere.marker, sheet.marker_names),
    ):
        if name is not None and name not in known and (field, name) != ("clip", EVERY_FRAME):
            raise AssetError(
                f"entity {entity} has HitSphere.{field} = {name!r}, but {sheet.name} has: "
                f"{', '.join(sorted(known)) or f'no {field}s'}.{did_you_mean(name, known)}"
            )
    if sphere.clip is not None:
        count, last = len(sheet.clip(sphere.clip).frames), max(sphere.frames or [0])
        if last >= count:
            raise AssetError(
                f"entity {entity} has a HitSphere on frame {last}, but {sphere.clip!r} in {sheet.name} has "
                f"frames 0 to {count - 1}: they count from the start of the clip"
            )
