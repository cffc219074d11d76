"""Gives each widget its area. A row and a column are grids of one row and of one column.

Widths are settled first, since a label's height depends on its width. Every result is kept on its node until
that widget or one in it changes.
"""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

from ecs_engine.components.sprite import Pivot
from ecs_engine.components.widgets import (
    Button,
    Choice,
    Container,
    Grid,
    Image,
    Label,
    Panel,
    ProgressBar,
    Row,
    ScrollArea,
    ScrollList,
    Toggle,
)
from ecs_engine.ui.node import Area, Node, Span
from ecs_engine.ui.skin import Skin

CONTROL_WIDTH, LEAST_WIDTH = 8, 3
"""In line heights: the width of a widget that has no content to go by, and what it or a label shrinks to."""


def arrange_root(root: Node, skin: Skin, screen: tuple[int, int]) -> None:
    """A root fits its content, as far as the screen lets it."""
    fills = root.widget.grow > 0
    width = _fit(widths(root, skin), screen[0], fills and not root.widget.width)
    height = _fit(heights(root, skin, width), screen[1], fills and not root.widget.height)
    _arrange(root, skin, Area(0, 0, width, height))


def widths(node: Node, skin: Skin) -> Span:
    if node.widths is None:
        if fixed := round(node.widget.width):
            node.widths = Span(fixed, fixed)
        elif cells := _cells(node):
            margin = 2 * padding(node, skin)[0] + _gutter(node, skin)
            node.widths = _total(_column_spans(cells, skin), _gap(node, skin), margin)
        else:
            node.widths = _content_widths(node, skin)
    return node.widths


def heights(node: Node, skin: Skin, width: int) -> Span:
    if width not in node.heights:
        widget = node.widget
        if fixed := round(widget.height):
            span = Span(fixed, fixed)
        elif cells := _cells(node):
            rows = _row_spans(cells, skin, _across(node, skin, cells, width))
            span = _total(rows, _gap(node, skin), 2 * padding(node, skin)[1])
        else:
            span = Span(*[_content_height(node, skin, width)] * 2)
        if isinstance(widget, ScrollArea | ScrollList):
            span = Span(min(span.wanted, 2 * skin.control_height), span.wanted)
        node.heights = {width: span}
    return node.heights[width]


def remeasure(node: Node, skin: Skin) -> bool:
    """Measure what a widget shows again, after an edit. Returns whether its size has changed."""
    if node.cells != []:  # Its size comes from its children, or is not known yet.
        return False
    before = node.widths, node.heights
    node.widths, node.heights = None, {}
    return before != (widths(node, skin), {width: heights(node, skin, width) for width in before[1]})


def padding(node: Node, skin: Skin) -> tuple[int, int]:
    """Across and down."""
    widget = node.widget
    if not isinstance(widget, Container):
        return 0, 0
    if widget.padding is not None:
        return round(widget.padding), round(widget.padding)
    if isinstance(widget, Panel) or widget.style == "panel":
        return skin.padding, skin.padding
    return (skin.inset_x, skin.inset_y) if isinstance(widget, Button) else (0, 0)


def _arrange(node: Node, skin: Skin, area: Area) -> None:
    settled, node.area = node.arranged and area[2:] == node.area[2:], area
    if settled:
        return
    node.content_height = 0
    if cells := _cells(node):
        _arrange_cells(node, skin, cells)
    inner, flow = node.own_area.inset(*padding(node, skin)), set(chain(*cells))
    for child in node.children:
        if child not in flow:
            across, down = (child.widget.pin or Pivot.CENTER).value
            width = _fit(widths(child, skin), inner.width, False)
            height = _fit(heights(child, skin, width), inner.height, False)
            left, top = int((inner.width - width) * across), int((inner.height - height) * down)
            _arrange(child, skin, Area(inner.left + left, inner.top + top, width, height))
    node.arranged = True


def _arrange_cells(node: Node, skin: Skin, cells: list[list[Node]]) -> None:
    widget, gap, margin = node.widget, _gap(node, skin), padding(node, skin)[1]
    across, down = _across(node, skin, cells, node.area.width), _alignment(node)[1]
    spans, is_column = _row_spans(cells, skin, across), not isinstance(widget, Row | Grid)
    room = node.area.height - 2 * margin
    if isinstance(widget, ScrollArea):
        room = max(room, _total(spans, gap, 0).wanted)
    node.content_height = room + 2 * margin
    if isinstance(widget, Row):
        rows = [(0, room)]
    else:
        rows = _share(spans, [row[0].widget.grow * is_column for row in cells], room, gap, down)
    for row, (top, cell_height) in zip(cells, rows, strict=True):
        for child in row:
            left, width = across[child]
            fills = (widget.stretch and not child.widget.height) or (is_column and child.widget.grow > 0)
            height = _fit(heights(child, skin, width), cell_height, fills)
            _arrange(
                child, skin, Area(left, margin + top + int((cell_height - height) * down), width, height)
            )


def _across(node: Node, skin: Skin, cells: list[list[Node]], width: int) -> dict[Node, tuple[int, int]]:
    """Each child's left and width, in a container of this width."""
    widget, margin, across = node.widget, padding(node, skin)[0], _alignment(node)[0]
    room, is_column = width - 2 * margin - _gutter(node, skin), not isinstance(widget, Row | Grid)
    if is_column:
        columns = [(0, room)]
    else:
        growths = [max(child.widget.grow for child in column) for column in _columns(cells)]
        columns = _share(_column_spans(cells, skin), growths, room, _gap(node, skin), across)
    placed = {}
    for row in cells:
        for child, (left, cell_width) in zip(row, columns, strict=False):
            fills = (widget.stretch and not child.widget.width) or (not is_column and child.widget.grow > 0)
            own = _fit(widths(child, skin), cell_width, fills)
            placed[child] = margin + left + int((cell_width - own) * across), own
    return placed


def _share(
    spans: Sequence[Span], growths: Sequence[float], room: int, gap: int, align: float
) -> list[tuple[int, int]]:
    """The start and size of each track. Spare room goes by growth, and a lack by what each can give up."""
    spare = room - _total(spans, gap, 0).wanted
    weights = growths if spare >= 0 else [span.wanted - span.least for span in spans]
    total = sum(weights)
    shared = (spare if spare >= 0 else max(spare, -total)) if total else 0
    # Rounding the running total leaves no pixel over.
    edges = [round(shared * (weight / (total or 1))) for weight in accumulate(weights, initial=0)]
    sizes = [span.wanted + end - start for span, (start, end) in zip(spans, pairwise(edges), strict=True)]
    starts = accumulate((size + gap for size in sizes), initial=int(max(spare - shared, 0) * align))
    return list(zip(starts, sizes, strict=False))


def _fit(span: Span, room: int, fills: bool) -> int:
    return max(span.least, room if fills else min(span.wanted, room))


def _total(spans: Sequence[Span], gap: int, margin: int) -> Span:
    least, wanted = map(sum, zip(*spans, strict=True))
    margin += gap * (len(spans) - 1)
    return Span(least + margin, wanted + margin)


def _largest(spans: Sequence[Span]) -> Span:
    return Span(*map(max, zip(*spans, strict=True)))


def _column_spans(cells: list[list[Node]], skin: Skin) -> list[Span]:
    return [_largest([widths(child, skin) for child in column]) for column in _columns(cells)]


def _row_spans(cells: list[list[Node]], skin: Skin, across: dict[Node, tuple[int, int]]) -> list[Span]:
    return [_largest([heights(child, skin, across[child][1]) for child in row]) for row in cells]


def _flows(child: Node) -> bool:
    return (
        child.widget.pin is None and child.parent is not None and isinstance(child.parent.widget, Container)
    )


def _cells(node: Node) -> list[list[Node]]:
    """The children that are laid out, row by row."""
    if node.cells is None:
        widget, flow = node.widget, list(filter(_flows, node.children))
        columns = widget.columns if isinstance(widget, Grid) else len(flow) if isinstance(widget, Row) else 1
        node.cells = [flow[start : start + columns] for start in range(0, len(flow), columns or 1)]
    return node.cells


def _columns(cells: list[list[Node]]) -> list[list[Node]]:
    return [[row[index] for row in cells if index < len(row)] for index in range(len(cells[0]))]


def _gap(node: Node, skin: Skin) -> int:
    return skin.gap if node.widget.gap is None else round(float(node.widget.gap))


def _gutter(node: Node, skin: Skin) -> int:
    """The room that is kept for a scroll bar."""
    return skin.bar + 2 * skin.scale if isinstance(node.widget, ScrollArea) else 0


def _alignment(node: Node) -> tuple[float, float]:
    pivot: Pivot = node.widget.align or Pivot.TOP_LEFT
    return pivot.value


def _content_widths(node: Node, skin: Skin) -> Span:
    match widget := node.widget:
        case Label():
            wanted = skin.measure(widget.text, widget.size).width
            return Span(min(wanted, LEAST_WIDTH * skin.line), wanted)
        case Image():
            part = skin.image(widget.sheet, widget.frame)
            wanted = round(part.width * widget.height / part.height) if widget.height else part.width
        case Button():
            wanted = skin.measure(widget.text).width + 2 * padding(node, skin)[0]
        case Container():
            wanted = 2 * padding(node, skin)[0]
        case Toggle():
            words = skin.measure(widget.text).width
            wanted = skin.part("toggle").width + 2 * skin.inset_y + (words and words + skin.inset_x)
        case Choice():
            widest = max((skin.measure(option).width for option in widget.options), default=0)
            wanted = widest + 2 * skin.part("arrow_left").width + 4 * skin.inset_x
        case _:
            return Span(LEAST_WIDTH * skin.line, CONTROL_WIDTH * skin.line)
    return Span(wanted, wanted)


def _content_height(node: Node, skin: Skin, width: int) -> int:
    match widget := node.widget:
        case Label():
            return skin.measure(widget.text, widget.size, width).height
        case Image():
            part = skin.image(widget.sheet, widget.frame)
            return round(part.height * widget.width / part.width) if widget.width else part.height
        case Button():
            return skin.measure(widget.text).height + 2 * padding(node, skin)[1]
        case Container():
            return 2 * padding(node, skin)[1]
        case ProgressBar():
            return skin.line * 2 // 3
        case ScrollList():
            return widget.rows * skin.row_height + 2 * skin.inset_y
    return skin.control_height
