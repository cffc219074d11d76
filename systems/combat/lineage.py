"""Whom each hit sphere belongs to, and whose frames it rides on."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.animation import Animator
from ecs_engine.components.combat import Health, HitSphere, Team
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.shapes import SHAPES
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import AssetError, EntityError, did_you_mean
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.store import Store
from ecs_engine.core.world import World, store_of
from ecs_engine.loaders.sheet import EVERY_FRAME, Sheet
from ecs_engine.systems.shared.sheets import sheet_of


class Lineage(NamedTuple):
    """For each hit sphere: rows of the sphere itself or of its ancestors, or -1 where there is none."""

    rows: Rows
    holders: Rows
    """The nearest with a Health or a Team, or else the topmost."""
    performers: Rows
    """The nearest with a Sprite and an Animator, or else with a Sprite."""
    places: Rows
    """The nearest with a Transform."""
    roots: Rows
    """The topmost with a Transform."""
    is_animated: Array
    root_has_shape: Array


class Lineages:
    """Traces the lineage again only when it may have changed, and checks each new sphere against its sheet."""

    def __init__(self, world: World) -> None:
        self._world = world
        kinds = HitSphere, Parent, Transform, Sprite, Animator, Health, Team, *SHAPES
        self._tables = list(map(store_of(world).table, kinds))
        self._built_for: tuple[int, bytes] | None = None
        self._checked: set[tuple[object, ...]] = set()
        self._newest_checked = 0

    def current(self) -> Lineage:
        parents = self._tables[1]
        built_for = sum([table.version for table in self._tables]), parents["entity"][parents.rows].tobytes()
        if built_for != self._built_for:
            self._lineage = _trace(store_of(self._world))
            self._check_new(self._lineage)
            self._built_for = built_for
        return self._lineage

    def _check_new(self, lineage: Lineage) -> None:
        """Only new ones: an artist who removes a marker, or a change of costume, should not end the game."""
        store = store_of(self._world)
        spheres, entities = store.table(HitSphere), store.entities[lineage.rows]
        named = (spheres["marker"][lineage.rows] != 0) | (spheres["clip"][lineage.rows] != 0)
        for index in np.flatnonzero(
            (entities > self._newest_checked) & named & (lineage.performers >= 0)
        ).tolist():
            row, sheet = lineage.rows[index], int(store.table(Sprite)["sheet"][lineage.performers[index]])
            key = sheet, spheres["marker"][row], spheres["clip"][row], spheres["frames"][row].tobytes()
            if key not in self._checked:
                entity = int(entities[index])
                _check_names(entity, spheres.instances[row], sheet_of(self._world, sheet, entity))
                self._checked.add(key)
        self._newest_checked = max(self._newest_checked, int(entities[-1]))


def _trace(store: Store) -> Lineage:
    rows = store.table(HitSphere).rows
    transforms, sprites, animators, parents = map(store.table, (Transform, Sprite, Animator, Parent))
    holders, animated, drawn, places, roots, tops = np.full((6, len(rows)), -1, np.intp)
    at, here = np.arange(len(rows)), rows
    for _ in range(parents.count + 1):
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
    has_shape = np.any([store.table(kind).has(roots) for kind in SHAPES], axis=0)
    holders, performers = np.where(holders < 0, tops, holders), np.where(animated < 0, drawn, animated)
    return Lineage(rows, holders, performers, places, roots, animated >= 0, has_shape)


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
