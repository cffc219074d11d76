"""Keeps a batch of quads for each root widget. Only a widget that changed is painted again."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ecs_engine.components.color import pack_color
from ecs_engine.components.focus import Interaction
from ecs_engine.components.widgets import ScrollArea, Tooltip
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import SOLID, Quads
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.systems.render.widget_brush import COLOR, EDGES, Brush, clipped, joined, moved
from ecs_engine.systems.render.widget_looks import Mood, over_children, under_children
from ecs_engine.tables import Array
from ecs_engine.ui.node import Area, Node
from ecs_engine.ui.shapes import scrolled
from ecs_engine.ui.tree import tree_of

BLINK = 1.0
"""Seconds for the caret to go and come back."""

TOOLTIP_WIDTH = 14
"""Line heights."""

WEIGHT_LIMIT = 64
"""Past this and twice what was last in use, the brush is replaced, which drops what no longer shows."""

_CALM, _UNTOUCHED = Mood(), Interaction()


class Painted(NamedTuple):
    own_key: tuple[object, ...]
    """All that the widget's own marks depend on."""
    own: tuple[Array, Array]
    """Under and over its children."""
    key: tuple[object, ...]
    marks: Array
    """With those of its children."""


class WidgetBatches:
    _weight_limit: float
    _batches: dict[Node, tuple[Array, Quads]]

    def __init__(self, world: World) -> None:
        self._world, self._tree = world, tree_of(world)
        self._moods: dict[int, Mood] = {}
        self._veil: tuple[tuple[int, int], Quads] | None = None
        self._start_afresh(1)

    def draw(self, canvas: Canvas) -> None:
        tree, state = self._tree, self._world.try_resource(Interaction) or _UNTOUCHED
        tree.update()
        density, brush = math.ceil(max(canvas.scale)), self._brush
        if brush.skin is not tree.skin or brush.density != density or brush.weight > self._weight_limit:
            self._start_afresh(density)
        self._update_moods(state)
        kept, self._batches = self._batches, {}
        for root in tree.roots:
            layer, (left, top) = root.widget.layer, tree.origin(root)
            if getattr(root.widget, "modal", False) and root.widget.dim:
                self._draw_veil(canvas, root)
            marks = self._paint(root)
            is_kept = root in kept and kept[root][0] is marks
            self._batches[root] = kept[root] if is_kept else (marks, self._brush.batch(marks))
            canvas.draw(
                self._batches[root][1], DrawPass.HUD, layer=layer, offset=(left, tree.screen[1] - top)
            )
        if state.explained:
            self._draw_tooltip(canvas, state)
        if self._weight_limit == math.inf:
            self._weight_limit = max(WEIGHT_LIMIT, 2 * self._brush.weight)

    def _start_afresh(self, density: int) -> None:
        self._brush, self._weight_limit = Brush(self._world, self._tree.skin, density), math.inf
        self._painted: WeakKeyDictionary[Node, Painted] = WeakKeyDictionary()
        self._batches = {}
        self._tooltip: tuple[object, Quads, tuple[int, int]] | None = None

    def _draw_veil(self, canvas: Canvas, modal: Node) -> None:
        screen = self._tree.screen
        if self._veil is None or self._veil[0] != screen:
            self._veil = screen, Quads([SOLID], [(0, 0)], rect=(0, 0, *screen))
        *color, alpha = pack_color(self._tree.skin.theme.veil).to_bytes(4, "little")
        tint = pack_color((*color, round(alpha * min(max(modal.widget.alpha, 0), 1))))
        canvas.draw(self._veil[1], DrawPass.HUD, layer=modal.widget.layer, tint=tint)

    def _update_moods(self, state: Interaction) -> None:
        blink = (self._world.time - state.edited_at) % BLINK < BLINK / 2
        roles = state.focused, state.hovered, state.pushed, state.edited, state.edited * blink
        moods = {entity: Mood(*[entity == role for role in roles]) for entity in roles if entity}
        if moods != self._moods:
            for entity in {*moods, *self._moods} & self._tree.nodes.keys():
                for node in self._tree.nodes[entity].lineage():
                    if node in self._painted:
                        self._painted[node] = self._painted[node]._replace(key=())
            self._moods = moods

    def _paint(self, node: Node) -> Array:
        """The marks of a widget and all in it, from its own top left."""
        brush, widget, painted = self._brush, node.widget, self._painted.get(node)
        key = node.revision, node.area.width, node.area.height
        if painted and painted.key == key:
            return painted.marks
        mood = self._moods.get(node.entity, _CALM)
        own_key = node.edited, *key[1:], mood, node.content_height
        if painted and painted.own_key == own_key:
            own = painted.own
        else:
            own = joined([*under_children(brush, node, mood)]), joined([*over_children(brush, node, mood)])
        marks = joined([own[0], *([self._paint_children(node)] if node.children else []), own[1]])
        if widget.alpha != 1 or not widget.enabled:
            marks = _tinted(
                marks, (255, 255, 255) if widget.enabled else brush.skin.theme.disabled, widget.alpha
            )
        self._painted[node] = Painted(own_key, own, key, marks)
        return marks

    def _paint_children(self, node: Node) -> Array:
        children, scrolls = node.children, isinstance(node.widget, ScrollArea)
        top = scrolled(node, self._brush.skin)
        if scrolls:
            children = [
                each for each in children if top < each.area.bottom and each.area.top < top + node.area.height
            ]
        parts = list(map(self._paint, children))
        marks, places = joined(parts), np.array([each.area[:2] * 2 for each in children]).reshape(-1, 4)
        marks[:, EDGES] += places.repeat(list(map(len, parts)), axis=0)
        return clipped(moved(marks, 0, -top), node.own_area) if scrolls else marks

    def _draw_tooltip(self, canvas: Canvas, state: Interaction) -> None:
        """It goes under its widget, or else over it, and stays on the screen."""
        world, tree, skin = self._world, self._tree, self._tree.skin
        node, tooltip = tree.nodes.get(state.explained), world.try_get(state.explained, Tooltip)
        is_due = world.time - state.explained_since >= skin.theme.tooltip_delay - TIME_TOLERANCE
        if not (node and tooltip and tooltip.text and is_due) or node.hidden:
            return
        if self._tooltip is None or self._tooltip[0] != (tooltip.text, tree.screen):
            wrap = max(min(TOOLTIP_WIDTH * skin.line, tree.screen[0] - 2 * skin.inset_x), 1)
            block = skin.measure(tooltip.text, wrap=wrap)
            area = Area(0, 0, block.width + 2 * skin.inset_x, block.height + 2 * skin.inset_y)
            words = self._brush.words(tooltip.text, area.inset(skin.inset_x, 0), wrap=wrap)
            marks = joined([self._brush.picture(skin.part("tooltip"), area), words])
            self._tooltip = (tooltip.text, tree.screen), self._brush.batch(marks), area[2:]
        _, batch, (width, height) = self._tooltip
        area, gap = tree.on_screen(node), 2 * skin.scale
        left = max(min(area.centered(width, 0).left, tree.screen[0] - width), 0)
        top = (
            area.bottom + gap
            if area.bottom + gap + height <= tree.screen[1]
            else max(area.top - gap - height, 0)
        )
        canvas.draw(
            batch, DrawPass.HUD, layer=tree.roots[-1].widget.layer, offset=(left, tree.screen[1] - top)
        )


def _tinted(marks: Array, color: tuple[int, ...], alpha: float) -> Array:
    factors = np.array([*pack_color(color).to_bytes(4, "little")]) / 255
    marks[:, COLOR] *= factors * (1, 1, 1, min(max(alpha, 0), 1))
    return marks
