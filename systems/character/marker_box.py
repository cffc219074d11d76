"""Boxes that follow an animation."""

import numpy as np

from ecs_engine.animation.markers import local_markers
from ecs_engine.animation.sheets import sheet_of
from ecs_engine.components.controller import MarkerBox
from ecs_engine.components.placement import Transform
from ecs_engine.components.shapes import AABB
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import EntityError, did_you_mean
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.physics.headroom import has_headroom
from ecs_engine.tables import Array, Rows, name_of, require_components


class MarkerBoxSystem(System):
    """Fits the AABB of each MarkerBox to a rectangle marker of the frame on show.

    Reads Sprite, Animator, the Transform's scale and the shapes overhead. Writes the AABB's size and offset,
    and MarkerBox.cramped. On a frame without the marker, and while there is no headroom, the box stays.
    """

    phase = Phase.MOTION

    def setup(self) -> None:
        self._table = self.world.table(MarkerBox)

    @idle_without(MarkerBox)
    def process(self, dt: float) -> None:
        table = self._table
        require_components(self.world, MarkerBox, AABB, Sprite, Transform)
        rows = table.rows
        marker = local_markers(self.world, rows, table["marker"][rows])
        if not marker.is_rect.all():
            self._check_names(rows[~marker.is_rect])
        transforms, shown = self.world.table(Transform), marker.is_rect
        scales = np.column_stack([transforms["scale_x"][rows], transforms["scale_y"][rows]])
        scales[self.world.table(AABB)["oriented"][rows]] = 1  # The collision world scales these.
        sizes = np.column_stack([marker.width, marker.height])
        centers = np.column_stack([marker.left, marker.bottom]) + sizes / 2
        table.write(rows)["cramped"][rows] = False
        self._fit(rows[shown], abs(sizes * scales)[shown], (centers * scales)[shown])

    def _fit(self, rows: Rows, sizes: Array, centers: Array) -> None:
        boxes, up = self.world.table(AABB), self.world.dimensions - 1
        height, offsets = "height" if up == 1 else "depth", boxes["offset"][rows]
        old = np.column_stack([boxes["width"][rows], boxes[height][rows], offsets[:, 0], offsets[:, up]])
        changed = (old != np.column_stack([sizes, centers])).any(axis=1)
        if not changed.any():
            return
        rises = centers[:, 1] + sizes[:, 1] / 2 - (old[:, 3] + old[:, 1] / 2)
        fits = has_headroom(self.world, rows, rises)
        self._table.write(rows)["cramped"][rows] = ~fits
        columns, rows = boxes.write(rows[fits]), rows[fits]
        columns["width"][rows], columns[height][rows] = sizes[fits].T
        columns["offset"][rows, 0], columns["offset"][rows, up] = centers[fits].T

    def _check_names(self, rows: Rows) -> None:
        sheets, markers = self.world.table(Sprite)["sheet"][rows], self._table["marker"][rows]
        _, firsts = np.unique(np.column_stack([sheets, markers]), axis=0, return_index=True)
        for first in np.sort(firsts).tolist():
            entity, name = int(self.world.row_entities[rows[first]]), name_of(int(markers[first]))
            known = sheet_of(self.world, int(sheets[first]), entity).marker_names
            if name not in known:
                listed = f"markers: {', '.join(sorted(known))}" if known else "no markers"
                raise EntityError(
                    f"entity {entity} has MarkerBox({name!r}), but {name_of(int(sheets[first]))} has "
                    f"{listed}.{did_you_mean(str(name), known)}"
                )
