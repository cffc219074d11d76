"""Boxes that follow an animation."""

import numpy as np

from ecs_engine.animation.markers import local_markers
from ecs_engine.animation.sheets import sheet_of
from ecs_engine.components.controller import MarkerBox
from ecs_engine.components.placement import Transform
from ecs_engine.components.shapes import AABB
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import EntityError, did_you_mean
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.names import name_of
from ecs_engine.core.needs import require_components
from ecs_engine.core.store import Store
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import store_of
from ecs_engine.physics.headroom import has_headroom


class MarkerBoxSystem(System):
    """Fits the AABB of each MarkerBox to a rectangle marker of the frame on show.

    Reads Sprite, Animator, the Transform's scale and the shapes overhead. Writes the AABB's size and offset,
    and MarkerBox.cramped. On a frame without the marker, and while there is no headroom, the box stays.
    """

    phase = Phase.MOTION

    def process(self, dt: float) -> None:
        store = store_of(self.world)
        table = store.table(MarkerBox)
        if not len(table):
            return
        require_components(store, MarkerBox, AABB, Sprite, Transform)
        rows = table.rows
        marker = local_markers(self.world, rows, table["marker"][rows])
        if not marker.is_rect.all():
            self._check_names(store, rows[~marker.is_rect])
        transforms, shown = store.table(Transform), marker.is_rect
        scales = np.column_stack([transforms["scale_x"][rows], transforms["scale_y"][rows]])
        sizes = np.column_stack([marker.width, marker.height])
        centers = np.column_stack([marker.left, marker.bottom]) + sizes / 2
        table["cramped"][rows] = False
        self._fit(store, rows[shown], abs(sizes * scales)[shown], (centers * scales)[shown])

    def _fit(self, store: Store, rows: Rows, sizes: Array, centers: Array) -> None:
        boxes, up = store.table(AABB), self.world.dimensions - 1
        widths, heights, offsets = boxes["width"], boxes["height" if up == 1 else "depth"], boxes["offset"]
        old = np.column_stack([widths[rows], heights[rows], offsets[rows, 0], offsets[rows, up]])
        changed = (old != np.column_stack([sizes, centers])).any(axis=1)
        if not changed.any():
            return
        rises = centers[:, 1] + sizes[:, 1] / 2 - (old[:, 3] + old[:, 1] / 2)
        fits = has_headroom(self.world, rows, rises)
        store.table(MarkerBox)["cramped"][rows] = ~fits
        rows = rows[fits]
        widths[rows], heights[rows] = sizes[fits].T
        offsets[rows, 0], offsets[rows, up] = centers[fits].T
        boxes.edits += 1

    def _check_names(self, store: Store, rows: Rows) -> None:
        sheets, markers = store.table(Sprite)["sheet"][rows], store.table(MarkerBox)["marker"][rows]
        _, firsts = np.unique(np.column_stack([sheets, markers]), axis=0, return_index=True)
        for first in np.sort(firsts).tolist():
            entity, name = int(store.entities[rows[first]]), name_of(int(markers[first]))
            known = sheet_of(self.world, int(sheets[first]), entity).marker_names
            if name not in known:
                listed = f"markers: {', '.join(sorted(known))}" if known else "no markers"
                raise EntityError(
                    f"entity {entity} has MarkerBox({name!r}), but {name_of(int(sheets[first]))} has "
                    f"{listed}.{did_you_mean(str(name), known)}"
                )
