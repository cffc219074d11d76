"""The debug overlays of shapes, the grid, contacts, markers and pivots."""

import numpy as np

from ecs_engine.animation.clips import clip_library
from ecs_engine.animation.markers import local_markers, shown_slots
from ecs_engine.components.color import pack_color
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.world import World
from ecs_engine.events.collision import Collision
from ecs_engine.geometry.tolerances import TOUCH
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.physics.debug import ShapeView, occupied_cells, shapes_in_view
from ecs_engine.spatial.anchors import anchor_points
from ecs_engine.spatial.history import drawn_poses
from ecs_engine.spatial.poses import sprite_points, world_poses
from ecs_engine.tables import Array, Rows, code_of

STATIC = pack_color((80, 220, 100))
MOVING = pack_color((80, 200, 255))
SENSOR = pack_color((255, 220, 60))
ONE_WAY = pack_color((255, 150, 50))
LADDER = pack_color((190, 130, 255))
GRID = pack_color((255, 255, 255, 70))
CONTACT = pack_color((255, 60, 60))
MARKER = pack_color((255, 80, 255))
PIVOT = pack_color((255, 255, 255))

CROSS, NORMAL = 2, 8
"""Screen pixels: the arm of a cross, and the line that shows a contact's normal."""

EVERYWHERE = (-1e9, -1e9, 1e9, 1e9)
"""A level camera sees a 3D world's whole depth."""

_SQUARE = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], np.float64)
_RISE = np.array([0, 0, 1.0])
_SQUARE_EDGES = np.stack([_SQUARE, np.roll(_SQUARE, -1, axis=0)])
_CUBE_EDGES = np.hstack([_SQUARE_EDGES - _RISE, _SQUARE_EDGES + _RISE, [_SQUARE - _RISE, _SQUARE + _RISE]])


class OverlayDrawer:
    def __init__(self, world: World) -> None:
        self._world = world

    def draw(self, canvas: Canvas) -> None:
        if not canvas.shows(DrawPass.DEBUG):
            return
        if canvas.shows(DrawPass.SHAPES):
            self._draw_shapes(canvas)
        if canvas.shows(DrawPass.GRID):
            self._draw_grid(canvas)
        if canvas.shows(DrawPass.CONTACTS):
            self._draw_contacts(canvas)
        if canvas.shows(DrawPass.MARKERS):
            self._draw_markers(canvas)
        if canvas.shows(DrawPass.PIVOTS):
            rows = self._sprites()
            _crosses(canvas, np.column_stack(drawn_poses(self._world, rows)[:3]), PIVOT, DrawPass.PIVOTS)

    def _sprites(self) -> Rows:
        rows = self._world.select(Sprite, Transform).rows
        return rows[anchor_points(self._world, rows) < 0]

    def _lag(self, rows: Rows) -> Array:
        """The vector from each row's position to where this frame draws it, or zero for a row of -1."""
        lag, known = np.zeros((len(rows), 3)), rows[rows >= 0]
        lag[rows >= 0] = np.subtract(
            drawn_poses(self._world, known)[:3], world_poses(self._world, known)[:3]
        ).T
        return lag

    def _shapes(self, canvas: Canvas) -> tuple[ShapeView, Array]:
        shapes = shapes_in_view(
            self._world, *(canvas.visible() if self._world.dimensions == 2 else EVERYWHERE)
        )
        return shapes, self._lag(self._world.table(Transform).find(shapes.entities))

    def _draw_shapes(self, canvas: Canvas) -> None:
        (shapes, lag), flat = self._shapes(canvas), self._world.dimensions == 2
        kinds = [shapes.sensor, shapes.ladder, shapes.one_way, shapes.moving]
        colors, centers = np.select(kinds, [SENSOR, LADDER, ONE_WAY, MOVING], STATIC), shapes.centers + lag
        rounded = shapes.radii > 0
        boxes = ~rounded
        boxes[list(shapes.outlines)] = False
        edges = _SQUARE_EDGES if flat else _CUBE_EDGES
        _boxes(canvas, centers[boxes], shapes.halves[boxes], edges, colors[boxes], DrawPass.SHAPES)
        upright = np.eye(3)[1 if flat else 2]
        spines = (shapes.halves - shapes.radii[:, None]) * upright
        polygons = [index for index in shapes.outlines if not rounded[index]]
        for index in shapes.outlines.keys() - polygons:
            spines[index, :2] = shapes.outlines[index][1] - shapes.centers[index, :2]
        _capsules(canvas, centers[rounded], spines[rounded], shapes.radii[rounded], colors[rounded])
        if polygons:
            loops = [shapes.outlines[index] + lag[index, :2] for index in polygons]
            ends = np.concatenate([np.roll(loop, -1, axis=0) for loop in loops])
            tints = np.repeat(colors[polygons], [len(loop) for loop in loops])
            canvas.lines(np.concatenate(loops), ends, tints, DrawPass.SHAPES)

    def _draw_grid(self, canvas: Canvas) -> None:
        cells = occupied_cells(self._world)
        low, high = (np.pad(corner, ((0, 0), (0, 1))) for corner in (cells[:, :2], cells[:, 2:]))
        centers, halves = (low + high) / 2, (high - low) / 2
        _boxes(canvas, centers, halves, _SQUARE_EDGES, np.full(len(cells), GRID), DrawPass.GRID)

    def _draw_contacts(self, canvas: Canvas) -> None:
        """Each contact's normal, from the side of the body that touches."""
        events = self._world.event_columns(Collision)
        if not events:
            return
        shapes, lag = self._shapes(canvas)
        if not len(lag):
            return
        order = np.argsort(shapes.entities)
        shape = order.take(np.searchsorted(shapes.entities[order], events.entity), mode="clip")
        normals = np.zeros((len(shape), 3))
        normals[:, : self._world.dimensions] = np.array(events.normal.tolist())[:, : self._world.dimensions]
        radii = shapes.radii[shape, None]
        corners = (shapes.centers + lag)[shape] - np.sign(normals) * (shapes.halves[shape] - radii)
        for contact in np.flatnonzero(np.isin(shape, list(shapes.outlines))).tolist():
            outline = shapes.outlines[shape[contact]] + lag[shape[contact], :2]
            heights = outline @ normals[contact, :2]
            corners[contact, :2] = outline[heights < heights.min() + TOUCH].mean(axis=0)
        points = corners - normals * radii
        seen = shapes.entities[shape] == events.entity
        tips = points + normals * NORMAL / canvas.view.zoom
        canvas.lines(points[seen], tips[seen], CONTACT, DrawPass.CONTACTS)
        _crosses(canvas, points[seen], CONTACT, DrawPass.CONTACTS)

    def _draw_markers(self, canvas: Canvas) -> None:
        world, rows = self._world, self._sprites()
        if not len(rows):
            return
        slots = shown_slots(world, rows)
        names = {
            name for slot in np.unique(slots).tolist() for name in clip_library(world).marker_names[slot]
        }
        for name in sorted(names):
            found = local_markers(world, rows, code_of(name), slots)
            own, boxed = rows[found.present], found.is_rect
            points = sprite_points(world, own, found.x[found.present], found.y[found.present])
            _crosses(canvas, points + self._lag(own), MARKER, DrawPass.MARKERS)
            left, bottom, width, height = (values[boxed] for values in found[-4:])
            corners = [
                sprite_points(world, rows[boxed], left + width * across, bottom + height * up)
                + self._lag(rows[boxed])
                for across, up in ((0, 0), (1, 0), (1, 1), (0, 1))
            ]
            canvas.lines(np.vstack(corners), np.vstack([*corners[1:], corners[0]]), MARKER, DrawPass.MARKERS)


def _boxes(
    canvas: Canvas, centers: Array, halves: Array, edges: Array, colors: Array, draw_pass: DrawPass
) -> None:
    starts, ends = ((centers[:, None] + halves[:, None] * side).reshape(-1, 3) for side in edges)
    canvas.lines(starts, ends, np.repeat(colors, edges.shape[1]), draw_pass)


def _capsules(canvas: Canvas, centers: Array, spines: Array, radii: Array, colors: Array) -> None:
    long = spines.any(axis=1)
    ends = np.vstack([centers + spines, (centers - spines)[long]])
    canvas.circles(ends, np.append(radii, radii[long]), np.append(colors, colors[long]), DrawPass.SHAPES)
    across = np.cross(spines[long], _RISE) / np.linalg.norm(spines[long], axis=1, keepdims=True)
    side = radii[long, None] * (canvas.view.right if spines[:, 2].any() else across)
    middles, spines = np.vstack([centers[long] - side, centers[long] + side]), np.tile(spines[long], (2, 1))
    canvas.lines(middles - spines, middles + spines, np.tile(colors[long], 2), DrawPass.SHAPES)


def _crosses(canvas: Canvas, points: Array, color: int, draw_pass: DrawPass) -> None:
    arms = np.repeat(canvas.view.axes[:2] * CROSS / canvas.view.zoom, len(points), axis=0)
    points = np.tile(points, (2, 1))
    canvas.lines(points - arms, points + arms, color, draw_pass)
