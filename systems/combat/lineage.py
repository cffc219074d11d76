"""Whom each hit sphere belongs to, and whose frames it rides on."""

from typing import Annotated

import numpy as np

from ecs_engine.animation.sheets import sheet_of
from ecs_engine.components.animation import Animator
from ecs_engine.components.combat import Health, HitSphere, Team
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.checks import require
from ecs_engine.core.errors import AssetError, EntityError, did_you_mean
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.kernels import Record
from ecs_engine.core.store import Store
from ecs_engine.core.world import World, store_of
from ecs_engine.loaders.sheet import EVERY_FRAME, Sheet


class Line(Record):
    """Rows of a sphere itself or of its ancestors, or -1 where there is none.

    `holder` is the nearest with a Health or a Team, or else the topmost. `performer` is the nearest with a
    Sprite and an Animator, or else with a Sprite; it `is_drawn` if it has a Transform too. `place` is the
    nearest with a Transform, and `root` the topmost.
    """

    row: int
    holder: int
    performer: int
    place: int
    root: int
    is_animated: bool
    is_drawn: bool


Lines = Annotated[Array, Line]


class Lineage:
    """Traced again only when it may have changed. It checks each new sphere against its sheet."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._spheres, self._parents, *self._others = map(
            store_of(world).table, (HitSphere, Parent, Transform, Sprite, Animator, Health, Team)
        )
        self._links: tuple[int, int, bytes] | None = None
        self._others_version = -1
        self._involved: Rows = np.zeros(0, np.intp)
        self._parts = b""
        self._checked: set[tuple[object, ...]] = set()
        self._newest_checked = 0

    def refresh(self) -> None:
        parents = self._parents
        links = self._spheres.version, parents.version, parents["entity"][parents.rows].tobytes()
        others_version = sum([table.version for table in self._others])
        # Sparks and the like change the other tables all the time, and these entities' parts hardly ever.
        if links != self._links or (
            others_version != self._others_version and self._parts != self._parts_now()
        ):
            self._retrace()
        self._links, self._others_version = links, others_version

    def _parts_now(self) -> bytes:
        return b"".join([table.has(self._involved).tobytes() for table in self._others])

    def _retrace(self) -> None:
        store = store_of(self._world)
        self.records, self._involved = _trace(store)
        self.rows, self.roots, self.holder_rows = (
            self.records[field].copy() for field in ("row", "root", "holder")
        )
        self.holders = store.entities[self.holder_rows]
        self.holder_has_team = store.table(Team).has(self.holder_rows)
        self._check_new(self.records["performer"])
        self._parts = self._parts_now()

    def _check_new(self, performers: Rows) -> None:
        """Only new ones: an artist who removes a marker, or a change of costume, should not end the game."""
        store = store_of(self._world)
        spheres, entities = store.table(HitSphere), store.entities[self.rows]
        named = (spheres["marker"][self.rows] != 0) | (spheres["clip"][self.rows] != 0)
        for index in np.flatnonzero((entities > self._newest_checked) & named & (performers >= 0)).tolist():
            row, sheet = self.rows[index], int(store.table(Sprite)["sheet"][performers[index]])
            key = sheet, spheres["marker"][row], spheres["clip"][row], spheres["frames"][row].tobytes()
            if key not in self._checked:
                entity = int(entities[index])
                _check_names(entity, spheres.instances[row], sheet_of(self._world, sheet, entity))
                self._checked.add(key)
        self._newest_checked = max(self._newest_checked, int(entities[-1]))


def require_workable(world: World, line: Line) -> None:
    spheres = store_of(world).table(HitSphere)
    sphere, rows = spheres.instances[line.row], np.array([line.row], np.intp)
    require(spheres, "radius", rows, spheres["radius"][rows] >= 0, "it must be 0 or more")
    if not line.is_animated and (sphere.clip is not None or sphere.frames is not None):
        lack = "a clip or frames, but no Animator"
    elif not line.is_drawn and sphere.marker is not None:
        lack = "a marker, but no Sprite with a Transform"
    else:
        return
    entity = spheres.entity_at(line.row)
    raise EntityError(f"entity {entity} has a HitSphere with {lack}: give it one, or a Parent that has one")


def _trace(store: Store) -> tuple[Array, Rows]:
    """A Line for each sphere, and the rows that were passed on the way."""
    rows = store.table(HitSphere).rows
    transforms, sprites, animators, parents = map(store.table, (Transform, Sprite, Animator, Parent))
    holders, animated, drawn, places, roots, tops = np.full((6, len(rows)), -1, np.intp)
    at, here, passed = np.arange(len(rows)), rows, []
    for _ in range(parents.count + 1):
        passed.append(here)
        is_placed, is_drawn = transforms.has(here), sprites.has(here)
        is_fighter = store.table(Health).has(here) | store.table(Team).has(here)
        for nearest, fits in (
            (holders, is_fighter),
            (animated, is_drawn & animators.has(here)),
            (drawn, is_drawn),
            (places, is_placed),
        ):
            nearest[at] = np.where(fits & (nearest[at] < 0), here, nearest[at])
        roots[at[is_placed]], tops[at] = here[is_placed], here
        is_child = parents.has(here)
        above = _rows_of(store, parents["entity"][here[is_child]])
        at, here = at[is_child][above >= 0], above[above >= 0]
        if not len(at):
            break
    if (places < 0).any():
        raise EntityError(
            f"entity {store.entities[rows[places.argmin()]]} has a HitSphere, but no place: "
            "give it a Transform, or a Parent that has one"
        )
    lines, performers = Line.zeros(len(rows)), np.where(animated < 0, drawn, animated)
    lines["row"], lines["place"], lines["root"], lines["performer"] = rows, places, roots, performers
    lines["holder"] = np.where(holders < 0, tops, holders)
    lines["is_animated"], lines["is_drawn"] = animated >= 0, transforms.has(performers)
    return lines, np.concatenate(passed)


def _rows_of(store: Store, entities: Array) -> Rows:
    """A parent has a Transform or, like a group of spheres, only a Parent of its own."""
    return np.maximum(store.table(Transform).find(entities), store.table(Parent).find(entities))


def _check_names(entity: int, sphere: HitSphere, sheet: Sheet) -> None:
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
