"""A world's widgets as trees with their layout: a cache that follows the record of changes."""

from bisect import insort
from dataclasses import fields, replace
from math import floor, isfinite
from operator import attrgetter

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.sprite import Pivot, ScreenAnchor
from ecs_engine.components.theme import Theme
from ecs_engine.components.widgets import WIDGETS, Container, ScrollArea, Tooltip, Widget
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import per_class
from ecs_engine.core.world import World
from ecs_engine.spatial.hierarchy import cycle_of_parents, hierarchy_of
from ecs_engine.spatial.screen import Screen
from ecs_engine.spatial.visibility import are_hidden, watch_hiding
from ecs_engine.tables import Rows, grown
from ecs_engine.ui.checks import check_widget, check_words
from ecs_engine.ui.layout import arrange_root, remeasure
from ecs_engine.ui.node import Area, Node
from ecs_engine.ui.shapes import scrolled
from ecs_engine.ui.skin import Skin

_SHAPE = (
    *("width", "height", "grow", "pin", "style", "layer", "enabled", "focusable"),
    *("padding", "gap", "align", "stretch", "modal", "columns"),
)
"""The fields that move widgets or the focus. A write to any other does so only if it resizes the widget."""

_DEFAULT_THEME = Theme()


class WidgetTree:
    """A world resource. An edit costs that widget, and if its size may differ, its ancestors' children."""

    skin: Skin

    def __init__(self, world: World) -> None:
        self._world = world
        self._edits = world.watch(*WIDGETS, Tooltip)
        self._links = watch_hiding(world)
        """It lists what was given another Parent too."""
        self._entities = np.zeros(0, np.int64)
        """By row: the entity of its node, or 0."""
        self._setting: tuple[object, ...] = ()
        self.screen = 0, 0
        self.nodes: dict[int, Node] = {}
        self.roots: list[Node] = []
        """Those that are not hidden, from back to front."""
        self.modal: Node | None = None
        """The foremost."""
        self.revision = self.layout_revision = 0
        """These rise when anything changes, and when anything may have moved."""

    def update(self) -> None:
        world = self._world
        try:
            self._update(world.try_resource(Theme) or _DEFAULT_THEME, world.resource(Screen))
        except BaseException:
            self._setting = ()
            raise

    def origin(self, root: Node) -> tuple[int, int]:
        """The top left of a root on the screen."""
        anchor, place = (self._world.try_get(root.entity, kind) for kind in (ScreenAnchor, Transform))
        across, down = (anchor.point if isinstance(anchor, ScreenAnchor) else Pivot.CENTER).value
        x, y = (place.x, place.y) if isinstance(place, Transform) else (0, 0)
        if not isfinite(x + y):
            raise EntityError(f"entity {root.entity} has a Transform at ({x}, {y}), but both must be finite")
        left, top = (self.screen[0] - root.area.width) * across, (self.screen[1] - root.area.height) * down
        return floor(left) + round(x), floor(top) - round(y)

    def on_screen(self, node: Node) -> Area:
        left, top = 0, 0
        for each in node.lineage():
            x, y = each.area[:2] if each.parent else self.origin(each)
            if each is not node and isinstance(each.widget, ScrollArea):
                y -= scrolled(each, self.skin)
            left, top = left + x, top + y
        return Area(left, top, node.area.width, node.area.height)

    def _update(self, theme: Theme, screen: Screen) -> None:
        world = self._world
        setting = theme, world.assets.version if world.has_assets else 0, world.restores
        if setting != self._setting:
            self.skin, self._setting = Skin(world, replace(theme)), (replace(theme), *setting[1:])
            self.nodes, self.roots, self.screen, self._entities = {}, [], (0, 0), self._entities[:0]
            self._edits.reset()
        rows, relinked = self._edits.poll(), self._links.poll()
        if relinked.size:
            relinked = relinked[relinked < self._entities.size]
            if (relinked := relinked[self._entities[relinked] > 0]).size:
                rows = np.union1d(rows, relinked)
        moved = (screen.width, screen.height) != self.screen
        if rows.size:
            self.revision += 1
            moved |= self._read(rows)
        if moved:
            self.layout_revision += 1
            self.screen = screen.width, screen.height
            self.roots.sort(key=lambda root: (root.widget.layer, _is_modal(root.widget), root.entity))
            self.modal = next((root for root in reversed(self.roots) if _is_modal(root.widget)), None)
            for root in self.roots:
                arrange_root(root, self.skin, self.screen)

    def _read(self, rows: Rows) -> bool:
        """Bring these rows' nodes up to date. Returns whether any may have moved."""
        world = self._world
        if self._entities.size < world.row_entities.size:
            self._entities = grown(self._entities, world.row_entities.size)
        rows = rows[rows < world.row_entities.size]
        hidden = are_hidden(world, rows)
        before, entities = self._entities[rows].tolist(), world.row_entities[rows].tolist()
        widgets = [self._widget_of(entity) if entity else None for entity in entities]
        now = [entity if widget else 0 for entity, widget in zip(entities, widgets, strict=True)]
        self._entities[rows] = now
        gone, new = set(before) - {0, *now}, set(now) - {0, *before}
        # A widget's children have no change of their own when only its component comes or goes.
        below = [child for entity in sorted(gone | new) for child in self._children_of(entity)]
        for entity in gone:
            self._detach(self.nodes.pop(entity))
        self.nodes |= {entity: Node(entity) for entity in new}
        for entity, widget in zip(now, widgets, strict=True):
            if entity:
                self.nodes[entity].widget = widget
        moved = [self._link(self.nodes[each], hide) for each, hide in zip(now, hidden, strict=True) if each]
        for node in below:
            if node.entity in self.nodes:
                self._link(node, node.hidden)
        return bool(gone) or any(moved)

    def _children_of(self, entity: int) -> list[Node]:
        world, found = self._world, []
        if self.nodes and (row := world.rows_of([entity])[0]) >= 0:
            links = hierarchy_of(world).links
            row = links.first_child[row]
            while row >= 0:
                found.append(self.nodes.get(int(world.row_entities[row])))
                row = links.next_sibling[row]
        return [node for node in found if node]

    def _widget_of(self, entity: int) -> Widget | None:
        components = self._world.components(entity)
        widgets = [each for each in components if isinstance(each, Widget)]
        if len(widgets) > 1:
            names = " and a ".join(sorted(type(widget).__name__ for widget in widgets))
            raise EntityError(f"entity {entity} has a {names}, but can be only one widget: give one a Parent")
        for each in components:
            if isinstance(each, Tooltip):
                check_words(entity, "Tooltip.text", each.text)
            elif isinstance(each, Widget):
                check_widget(entity, each, self.skin)
        return widgets[0] if widgets else None

    def _link(self, node: Node, hidden: bool) -> bool:
        """Put a node where it belongs, and mark it as changed. Returns whether it may have moved."""
        widget, link = node.widget, self._world.try_get(node.entity, Parent)
        parent = self.nodes.get(link.entity) if link and not _is_modal(widget) else None
        if parent and parent is not node.parent and node in parent.lineage():
            chain = list(parent.lineage())
            raise cycle_of_parents([node.entity, *(each.entity for each in chain[: chain.index(node)])])
        shape, looks = (_values(widget, names) for names in _fields_by_role(type(widget)))
        relinked = parent is not node.parent or hidden != node.hidden
        if relinked:
            self._detach(node)
            node.parent, node.hidden = parent, bool(hidden)
            if not hidden:
                insort(parent.children if parent else self.roots, node, key=attrgetter("entity"))
        moved = relinked or shape != node.shape
        # A game may well assign the same value in every step.
        if moved or looks != node.looks:
            moved = moved or remeasure(node, self.skin)
            node.shape, node.looks, node.edited = shape, looks, self.revision
            self._touch(node, moved)
        return moved

    def _detach(self, node: Node) -> None:
        if not node.hidden:
            (node.parent.children if node.parent else self.roots).remove(node)
            self._touch(node, True)

    def _touch(self, node: Node, moved: bool) -> None:
        for each in node.lineage():
            each.revision = self.revision
            if moved:
                each.forget_layout()


def tree_of(world: World) -> WidgetTree:
    tree = world.try_resource(WidgetTree) or world.add_resource(WidgetTree(world))
    tree.update()
    return tree


@per_class
def _fields_by_role(kind: type) -> tuple[list[str], list[str]]:
    names = [field.name for field in fields(kind)]
    return [name for name in names if name in _SHAPE], [name for name in names if name not in _SHAPE]


def _values(widget: Widget, names: list[str]) -> tuple[object, ...]:
    values = (getattr(widget, name) for name in names)
    return type(widget), *(tuple(value) if isinstance(value, list) else value for value in values)


def _is_modal(widget: Widget) -> bool:
    return isinstance(widget, Container) and widget.modal
