"""Polygons and arcs as triangles, in screen pixels."""

import math

import numpy as np

from ecs_engine.geometry.angles import direction
from ecs_engine.geometry.convex_parts import convex_parts
from ecs_engine.graphics.marks import Arc, Fill
from ecs_engine.graphics.view import View
from ecs_engine.tables import Array

SAG = 0.1
"""Pixels by which the straight sides of an arc may fall short of its circle."""

MOST_SIDES = 1024


def polygon_triangles(fill: Fill, view: View) -> tuple[Array, Array]:
    """Corners of shape (n, 3, 2), and their colours.

    The outline is cut on the screen, where the cuts are exactly vertical and so leave no gaps.
    """
    outline = view.to_screen(fill.points)
    parts = convex_parts([(x, y) for x, y in outline.tolist()])
    fans = [(part[0], part[at - 1], part[at]) for part in parts for at in range(2, len(part))]
    corners = np.array(fans).reshape(-1, 3, 2)
    if fill.colors[0] == fill.colors[1]:
        return corners, np.full(corners.shape[:2], fill.colors[0], np.uint32)
    way = direction(fill.angle - view.rotation)
    heights = outline @ way
    return corners, _mixed(fill.colors, (corners @ way - heights.min()) / (np.ptp(heights) or 1))


def arc_triangles(arc: Arc, view: View) -> tuple[Array, Array]:
    """A wedge, or a band that reaches out to the radius as a circle's does."""
    *center, radius, start, end = arc.numbers
    outer, sweep = abs(radius) * view.zoom, math.radians(min(max(end - start, -360), 360))
    inner = max(outer - arc.width, 0) if arc.width else 0
    sides = math.ceil(min(abs(sweep) * math.sqrt(max(outer, 2) / (8 * SAG)), MOST_SIDES))
    angles = math.radians(start - view.rotation) + np.linspace(0, sweep, sides + 1)
    spokes = np.column_stack([np.cos(angles), np.sin(angles)])
    near, far = (view.to_screen(center) + spokes * reach for reach in (inner, outer))
    corners = np.stack([near[:-1], far[:-1], far[1:]], axis=1)
    if inner:
        corners = np.concatenate([corners, np.stack([near[:-1], far[1:], near[1:]], axis=1)])
    return corners, np.tile(np.array(arc.colors, np.uint32)[[0, 1, 1]], (len(corners), 1))


def _mixed(colors: tuple[int, int], shares: Array) -> Array:
    """Colours between two, weighted by alpha as the renderers do it, so that no cut shows."""
    first, second = np.array(colors, np.uint32).view(np.uint8).reshape(2, 4).astype(float)
    shares = shares.clip(0, 1)[..., None]
    alpha = first[3] + (second[3] - first[3]) * shares
    mixed = first + (second - first) * (shares * second[3] / np.maximum(alpha, 1e-9))
    mixed[..., 3:] = alpha
    packed: Array = mixed.round().astype(np.uint8).view(np.uint32)[..., 0]
    return packed
