"""Sprites as quads. A sprite's quad is numbered by its row, and is rewritten only when it changes."""

import numpy as np

from ecs_engine.animation.clips import opening_frames
from ecs_engine.components.animation import Animator
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import PIVOT_FRACTION, PIVOT_OF_SHEET, Sprite
from ecs_engine.core.checks import require_finite
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.storage import GROWTH
from ecs_engine.core.world import World, store_of
from ecs_engine.graphics.batches import Mode, Quads
from ecs_engine.graphics.view import View
from ecs_engine.spatial.hierarchy import hierarchy_of
from ecs_engine.spatial.poses import Poses
from ecs_engine.systems.render.frames import Frames
from ecs_engine.systems.render.tints import faded

STEEPEST_STANDING = 0.5
"""The cosine of a pitch. Up to 60 degrees a sprite that faces the camera stands, stretched to look the same,
so that it does not lean into the wall behind it."""

_WHOLE_PICTURE = np.dtype("V32")
"""numpy moves a record several times quicker when it does not know of its fields."""

_LOOKS = ("flip_x", "flip_y", "smooth", "face_camera")


class SpriteBatch:
    def __init__(self, world: World, frames: Frames, *, standing: bool) -> None:
        self.quads = Quads([], np.zeros((0, 2)))
        self.rows: Rows = np.zeros(0, np.intp)
        """In spawn order."""
        self.index: slice | Rows = slice(0, 0)
        """Covers `rows`, and where they are dense the rows between them too: slices are far quicker."""
        self._world, self._frames, self._standing = world, frames, standing
        self._store = store_of(world)
        self._sprites = self._store.table(Sprite)
        self._kept: dict[str, Array] = {}
        self._members: Array = np.zeros(0, np.bool_)
        self._stale: Array = np.zeros(0, np.bool_)
        self._arranged = False
        self._all_playing_at = -1, -1
        self._facing: tuple[float, ...] = ()

    def hold(self, rows: Rows) -> None:
        """Set which rows are drawn."""
        self.rows, self._arranged = rows, False
        low, high = (int(rows.min()), int(rows.max()) + 1) if len(rows) else (0, 0)
        self.index = slice(low, high) if 2 * len(rows) >= high - low else rows
        if high > len(self.quads):
            self.quads, self._kept = Quads([], np.zeros((int(high * GROWTH) + 16, 2))), {}
            self._members, self._stale = np.zeros((2, len(self.quads)), np.bool_)
        self._stale |= ~self._members
        self._members[:] = False
        self._members[rows] = True
        self._stale &= self._members

    def forget(self) -> None:
        """Have every quad written again."""
        self._stale[:], self._arranged = self._members, False

    def update(self, poses: Poses, view: View) -> None:
        """`poses` are those of `index`."""
        try:
            self._write_places(poses)
            self._write_tints()
            self._write_axes(poses, view)
            self._write_pictures()
            self._arrange(view)
        except BaseException:
            self.forget()
            raise
        self._stale[self.index] = False

    def _changed(self, **columns: Array) -> Array:
        """Which of `index` are members that differ from the last frame in any of these."""
        changed: Array = self._stale[self.index].copy()
        for name, now in columns.items():
            if name not in self._kept:
                self._kept[name] = np.zeros((len(self.quads), *now.shape[1:]), now.dtype)
            differs = self._kept[name][self.index] != now
            if np.count_nonzero(differs):
                self._kept[name][self.index] = now
                changed |= differs if differs.ndim == 1 else differs[:, 0] | differs[:, 1] | differs[:, 2]
        changed &= self._members[self.index]
        return changed

    def _own(self, *fields: str) -> dict[str, Array]:
        return {field: self._sprites[field][self.index] for field in fields}

    def _touch(
        self, section: int, changed: Array, *, exactly: bool = False
    ) -> tuple[slice | Rows, slice | Rows] | None:
        """Where to read among `index`, and which rows to write. Unless `exactly`, most counts as all."""
        count = np.count_nonzero(changed)
        if not count:
            return None
        among: slice | Rows
        if count == len(changed) or (2 * count > len(changed) and not exactly):
            among, rows = slice(None), self.index
        else:
            among = np.flatnonzero(changed)
            rows = among + self.index.start if isinstance(self.index, slice) else self.index[among]
        self.quads.touch(section, rows)
        return among, rows

    def _write_places(self, poses: Poses) -> None:
        point = {"x": poses.x, "y": poses.y} | ({"z": poses.z} if self._standing else {})
        if touched := self._touch(Quads.PLACE, self._changed(**point)):
            among, rows = touched
            for axis, values in enumerate(point.values()):
                self.quads.origin[rows, axis] = self._finite(values[among])

    def _write_tints(self) -> None:
        columns = self._own("tint", "alpha")
        if touched := self._touch(Quads.PLACE, self._changed(**columns), exactly=True):
            among, rows = touched
            require_finite(self._sprites, rows, "alpha")
            self.quads.tint[rows] = faded(columns["tint"][among], columns["alpha"][among])

    def _write_axes(self, poses: Poses, view: View) -> None:
        columns = {"xx": poses.xx, "xy": poses.xy, "yx": poses.yx, "yy": poses.yy} | self._own(*_LOOKS)
        changed = self._changed(**columns)
        if self._standing and self._facing != (facing := (view.yaw, view.pitch, view.rotation)):
            self._facing = facing
            changed |= columns["face_camera"] & self._members[self.index]
        if touched := self._touch(Quads.AXES, changed):
            among, rows = touched
            xx, xy, yx, yy, flip_x, flip_y, smooth, face_camera = (
                values[among] for values in columns.values()
            )
            self._finite(xx + xy + yx + yy)
            right, up, mode = [xx, yx], [xy, yy], smooth * np.uint32(Mode.SMOOTH.value)
            if self._standing:
                height = np.copysign(np.hypot(xy, yy), self._store.table(Transform)["scale_y"][rows])
                width = np.copysign(np.hypot(xx, yx), (xx * yy - xy * yx) * height)
                right = list(np.where(face_camera, view.right[:, None] * width, [xx, yx, np.zeros_like(xx)]))
                up = list(np.where(face_camera, _facing_up(view)[:, None], ((0,), (0,), (1,))) * height)
                mode |= Mode.MASKED.value
            for vectors, values, flipped in ((self.quads.right, right, flip_x), (self.quads.up, up, flip_y)):
                sign = 1.0 - 2.0 * flipped if flipped.any() else None
                for axis, value in enumerate(values):
                    vectors[rows, axis] = value if sign is None else value * sign
            self.quads.mode[rows] = mode

    def _write_pictures(self) -> None:
        columns, frames = self._own("sheet", "pivot") | {"frame": self._shown_frames()}, self._frames
        if touched := self._touch(Quads.PICTURE, self._changed(**columns), exactly=True):
            among, rows = touched
            cells = frames.cells(columns["sheet"][among], columns["frame"][among], self._store.entities[rows])
            pictures = frames.pictures.take(cells)
            pivots = columns["pivot"] if isinstance(among, slice) else columns["pivot"].take(among, axis=0)
            if pivots.any():
                self._move_pivots(pictures["rect"], cells, pivots)
            self.quads.sections[Quads.PICTURE].view(_WHOLE_PICTURE)[rows] = pictures.view(_WHOLE_PICTURE)
        self.quads.textures = frames.textures

    def _shown_frames(self) -> Array:
        """What was spawned since the last step is drawn on its clip's first frame, and left unchanged."""
        frames, version = self._sprites["frame"], (self._store.version, self._store.restores)
        if self._all_playing_at != version and self._store.count(Animator):
            rows, opening = opening_frames(self._world)
            if len(rows):
                frames = frames.copy()
                frames[rows] = opening
            else:
                self._all_playing_at = version
        return frames[self.index]

    def _move_pivots(self, rects: Array, cells: Array, pivots: Array) -> None:
        own, fraction = pivots[:, 0] != PIVOT_OF_SHEET, pivots[:, 0] == PIVOT_FRACTION
        for axis, sign in ((0, 1), (1, -1)):
            pivot = pivots[:, axis + 1] * np.where(fraction, self._frames.sizes[axis].take(cells), 1)
            shift = (self._frames.pivots[axis].take(cells) - pivot) * own * sign
            rects[:, axis] += shift
            rects[:, axis + 2] += shift

    def _arrange(self, view: View) -> None:
        if (
            not np.count_nonzero(self._changed(**self._own("layer", "visible")))
            and self._arranged
            and not self._standing
        ):
            return
        rows = self.rows[self._sprites["visible"][self.rows]]
        layers = self._sprites["layer"][rows]
        if self._standing and (sheer := self.quads.tint[rows] >> 24 < 255).any():
            # What is translucent writes no depth, so it comes last, from far to near.
            depth = np.where(sheer, self.quads.origin[rows] @ view.axes[2], np.inf)
            order = np.argsort(-depth, kind="stable")
            rows, layers = rows[order], np.where(sheer, layers.max(), layers)[order]
        self.quads.arrange(rows, layers)
        self._arranged = True

    def _finite(self, values: Array) -> Array:
        if not np.isfinite(values).all():
            table, tree = self._store.table(Transform), hierarchy_of(self._world)
            for rows in (self.rows, tree.ancestors(self.rows)):
                require_finite(table, rows, *(field.name for field in table.fields))
        return values


def _facing_up(view: View) -> Array:
    rise = view.up[2]
    return np.array([0, 0, 1 / rise]) if rise >= STEEPEST_STANDING and not view.rotation else view.up
