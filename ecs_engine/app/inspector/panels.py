"""The inspector's picture, as a little world of its own that is drawn over the game."""

from math import ceil

from ecs_engine.app.inspector.picking import Box
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Pivot, ScreenAnchor
from ecs_engine.components.text import Text
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import World
from ecs_engine.graphics.drawing import Drawing
from ecs_engine.graphics.window import Window
from ecs_engine.systems.render.system import RenderSystem
from ecs_engine.ui.text import measure_text

INK, FIGURES, HIGHLIGHT, SHADE = (235, 238, 245), (150, 220, 255), (255, 214, 80), (10, 12, 24, 200)
ALARM = 255, 170, 160

MOST_PIXELS = 540
"""Text is enlarged by the smallest whole number at which at most this many font pixels fit the height."""

# In font pixels.
LINE, MARGIN, SUMMARY_WIDTH, ENTITY_WIDTH = 12, 3, 146, 250


class _Boxes(System):
    phase = Phase.RENDER

    def __init__(self) -> None:
        self.boxes: list[tuple[Box, tuple[int, ...]]] = []

    def process(self, dt: float) -> None:
        for (left, bottom, right, top), color in self.boxes:
            center, size = ((left + right) / 2, (bottom + top) / 2), (right - left, top - bottom)
            self.world.resource(Drawing).box(center, size, color, filled=color == SHADE)


class Panels:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._boxes = _Boxes()
        self.world = World([self._boxes, RenderSystem(window.renderer)])
        self._summary, self._names, self._figures, self._entity, self._error = (
            self.world.spawn(Transform(), ScreenAnchor(Pivot.BOTTOM_LEFT), Text("", pivot=pivot, color=color))
            for pivot, color in (
                (Pivot.TOP_LEFT, INK),
                (Pivot.TOP_LEFT, FIGURES),
                (Pivot.TOP_RIGHT, FIGURES),
                (Pivot.TOP_LEFT, INK),
                (Pivot.TOP_LEFT, ALARM),
            )
        )
        self._unit = 1.0
        """Game pixels to a font pixel."""

    def show(
        self, summary: list[str], timings: list[tuple[str, str]], entity: list[str], box: Box | None
    ) -> None:
        renderer, detail = self._window.renderer, self._window.detail
        self._unit = ceil(renderer.height * detail / MOST_PIXELS - 0.01) / detail
        width, height = renderer.width / self._unit, renderer.height / self._unit
        self._boxes.boxes = [(box, HIGHLIGHT)] if box else []

        down = self._write(self._summary, summary, 0, 0, SUMMARY_WIDTH) + MARGIN
        timings = timings[: max(int((height - down - 2 * MARGIN) // LINE), 1)]
        self._write(self._figures, [figure for _, figure in timings], SUMMARY_WIDTH, down)
        down += self._write(self._names, [name[:17] for name, _ in timings], 0, down)
        if summary:
            self._shade(0, 0, SUMMARY_WIDTH, down)

        across = max(min(ENTITY_WIDTH, (width - SUMMARY_WIDTH) * 0.6), 1)
        left = int(width - across - 2 * MARGIN)
        down = self._write(self._entity, entity, left, 0, across)
        if entity:
            self._shade(left, 0, across, down)

    def show_error(self, lines: list[str]) -> None:
        """Add a panel along the bottom. Where there is no room for every line, it keeps the last."""
        renderer = self._window.renderer
        across, height = max(renderer.width / self._unit - 2 * MARGIN, 1), renderer.height / self._unit
        down = self._write(self._error, lines, 0, 0, across)
        top = int(height - down - 2 * MARGIN)
        self._write(self._error, lines, 0, top, across)
        if lines:
            self._shade(0, top, across, down)

    def _write(self, label: int, lines: list[str], left: float, down: float, wrap: float = 0) -> float:
        """Set a label's text and place, and return its height."""
        place, text = self.world.get(label, Transform), self.world.get(label, Text)
        place.x, place.y = (
            (left + MARGIN) * self._unit,
            self._window.renderer.height - (down + MARGIN) * self._unit,
        )
        place.scale_x = place.scale_y = self._unit
        text.text, text.wrap = "\n".join(lines), wrap
        return measure_text(self.world, text)[1]

    def _shade(self, left: float, start: float, across: float, down: float) -> None:
        unit, top = self._unit, self._window.renderer.height - start * self._unit
        box = left * unit, top - (down + 2 * MARGIN) * unit, (left + across + 2 * MARGIN) * unit, top
        self._boxes.boxes.append((box, SHADE))
