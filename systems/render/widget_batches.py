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
from ecs_engine.graphics.batches import Quads
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.systems.render.text import MIN_PAGE_LIMIT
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
    def __init__(self, world: World) -> None:
        self._world, self._tree = world, tree_of(world)
        self._moods: dict[int, Mood] = {}
        self._start_afresh(1)

    def draw(self, canvas: Canvas) -> None:
        tree, state = self._tree, self._world.try_resource(Interaction) or _UNTOUCHED
        tree.update()
        density, pages = math.ceil(max(canvas.scale)), len(self._brush.atlas.pages)
        self._page_limit = self._page_limit or (pages and max(MIN_PAGE_LIMIT, 2 * pages))
        if self._brush.skin is not tree.skin or self._brush.density != density or pages > self._page_limit:
            self._start_afresh(density)
        self._update_moods(state)
        batches: dict[object, tuple[object, Quads]] = {}
        for root in tree.roots:
            layer, (left, top) = root.widget.layer, tree.origin(root)
            if getattr(root.widget, "modal", False) and root.widget.dim:
                key = tree.screen, root.widget.alpha
                if (kept := self._batches.get((root, "veil"))) is None or kept[0] != key:
                    veil = self._brush.fill(Area(0, 0, *tree.screen), tree.skin.theme.veil)
                    kept = key, self._brush.batch(_tinted(veil, (255, 255, 255), root.widget.alpha))
                batches[root, "veil"] = kept
                canvas.draw(kept[1], DrawPass.HUD, layer=layer, offset=(0, tree.screen[1]))
            marks = self._paint(root)
            if (kept := self._batches.get(root)) is None or kept[0] is not marks:
                kept = marks, self._brush.batch(marks)
            batches[root] = kept
            canvas.draw(kept[1], DrawPass.HUD, layer=layer, offset=(left, tree.screen[1] - top))
        self._batches = batches
        if state.explained:
            self._draw_tooltip(canvas, state)

    def _start_afresh(self, density: int) -> None:
        self._brush, self._page_limit = Brush(self._world, self._tree.skin, density), 0
        self._painted: WeakKeyDictionary[Node, Painted] = WeakKeyDictionary()
        self._batches: dict[object, tuple[object, Quads]] = {}
        self._tooltip: tuple[object, Quads, tuple[int, int]] | None = None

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
