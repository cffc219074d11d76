"""What the inspector's keys and clicks do."""

import pygame

from ecs_engine.app.game import Game
from ecs_engine.app.inspector.history import History
from ecs_engine.app.inspector.panels import Panels
from ecs_engine.app.inspector.picking import entities_at, screen_box
from ecs_engine.app.inspector.report import Timings, describe_entity
from ecs_engine.core.world import World
from ecs_engine.graphics.drawing import Drawing
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.window import Window
from ecs_engine.spatial.views import camera_at

PASS_KEYS = dict(
    enumerate(
        (
            *(DrawPass.SHAPES, DrawPass.MARKERS, DrawPass.PIVOTS, DrawPass.GRID, DrawPass.CONTACTS),
            *(DrawPass.NAVMESH, DrawPass.TILES, DrawPass.ENTITIES, DrawPass.HUD),
        ),
        pygame.KSCAN_F2,
    )
)

REPEAT_DELAY = 20
"""Frames that a key is held before it goes on stepping or rewinding."""

_DIRECTIONS = {pygame.KSCAN_LEFTBRACKET: -1, pygame.KSCAN_RIGHTBRACKET: 1}


class Inspector:
    """Handles the inspector's input. It never rewinds a game that records, so the recording stays valid."""

    def __init__(self, game: Game, window: Window) -> None:
        self.open = False
        self.paused = False
        self.error: Exception | None = None
        """What stopped the game, which stays paused until that is dismissed."""
        self._traceback: list[str] = []
        self.selected: int | None = None
        self._camera: int | None = None
        """That of the view in which it was picked."""
        self._game = game
        self._window = window
        self._panels: Panels | None = None
        self._history = History()
        self._timings = Timings()
        self._passes: DrawPass | None = None
        """The draw passes chosen with the function keys, which apply to every scene."""
        self._moves: list[int] = []
        """Steps (1) and rewinds (-1) that were asked for."""
        self._direction = self._frames_held = self._scroll = 0
        game.stack.listeners.append(self._follow_scene)

    def handle(self, event: pygame.Event) -> bool:
        """Return whether the event was meant for the inspector and not for the game."""
        if event.type == pygame.KEYDOWN:
            return self._key_down(event.scancode)
        if event.type == pygame.WINDOWFOCUSLOST or (
            event.type == pygame.KEYUP and _DIRECTIONS.get(event.scancode) == self._direction
        ):
            self._direction = 0
        elif self.open and event.type == pygame.MOUSEWHEEL:
            self._scroll -= event.y
            return True
        elif self.open and event.type == pygame.MOUSEBUTTONDOWN and event.button != pygame.BUTTON_RIGHT:
            if event.button == pygame.BUTTON_LEFT:
                world, point = self._game.stack.top, self._window.to_game(event.pos)
                self._camera = camera_at(world, point)
                self._select_next(entities_at(world, *point))
            return True
        return False

    def step(self) -> None:
        """Step the game, and remember the step."""
        game, stack = self._game, self._game.stack
        self._history.script_input(stack.top, stack.feed)
        try:
            game.step()
        finally:
            self._history.record_input(stack.top, stack.feed)
        if not game.recording:
            self._history.remember(stack.top, watched=self.open)

    def show_error(self, error: Exception, traceback: list[str]) -> None:
        self.error, self._traceback, self.paused = error, traceback, True

    def after_reload(self) -> None:
        """Go on if an error had stopped the game. What was rewound plays again with the same input."""
        if self.error:
            self.error, self.paused = None, False
        self._history.repeat_inputs(self._game.stack.top, self._game.stack.feed)

    def run_paused(self) -> None:
        self._frames_held += 1
        if self._direction and self._frames_held > REPEAT_DELAY:
            self._moves.append(self._direction)
        moves, self._moves = self._moves, []
        for move in moves:
            if move < 0:
                self._history.rewind(self._game.stack.top)
            elif not self._game.over:
                self.step()

    def overlay(self, draw_calls: int) -> World | None:
        """The world that shows the inspector and any error, brought up to date, or else None."""
        if not (self.open or self.error):
            return None
        world = self._game.stack.top
        if self._panels is None:
            self._panels = Panels(self._window)
            world.activate()
        if self.open:
            self._show(self._panels, world, draw_calls)
        else:
            self._panels.show([], [], [], None)
        self._panels.show_error(self._traceback if self.error else [])
        return self._panels.world

    def close(self) -> None:
        self.open = False
        self._apply_settings()
        if self._panels:
            self._panels.world.close()

    def _show(self, panels: Panels, world: World, draw_calls: int) -> None:
        self._timings.update(world)
        entity = [] if self.selected is None else describe_entity(world, self.selected)
        self._scroll = max(min(self._scroll, len(entity) - 1), 0)
        box = None if self.selected is None else screen_box(world, self.selected, self._camera)
        panels.show(self._summary(world, draw_calls), self._timings.rows(), entity[self._scroll :], box)

    def _follow_scene(self) -> None:
        self.selected, self._history, self._timings = None, History(), Timings()
        self._apply_settings()

    def _key_down(self, key: int) -> bool:
        world = self._game.stack.top
        if key == pygame.KSCAN_F1:
            self.open, self.paused, self._timings = not self.open, self.error is not None, Timings()
        elif key in PASS_KEYS:
            self._passes = world.resource(Drawing).passes ^ PASS_KEYS[key]
        elif (self.open or self.error) and key == pygame.KSCAN_BACKSLASH:
            self.paused, self.error = not self.paused, None
        elif self.open and key == pygame.KSCAN_TAB:
            self._select_next(sorted(filter(None, world.row_entities.tolist())))
        elif (self.open or self.error) and key in _DIRECTIONS:
            self.paused, self._direction, self._frames_held = True, _DIRECTIONS[key], 0
            self._moves.append(self._direction)
        else:
            self._history.repeating = False
            return False
        self._apply_settings()
        return True

    def _apply_settings(self) -> None:
        stack = self._game.stack
        for scene in stack.scenes:
            watched = self.open and scene.world is stack.top
            scene.world._schedule.timings = (scene.world._schedule.timings or {}) if watched else None
            if self._passes is not None:
                scene.world.resource(Drawing).passes = self._passes

    def _select_next(self, entities: list[int]) -> None:
        place = entities.index(self.selected) + 1 if self.selected in entities else 0
        self.selected, self._scroll = entities[place % len(entities)] if entities else None, 0

    def _summary(self, world: World, draw_calls: int) -> list[str]:
        return [
            f"{'PAUSED' if self.paused else 'Running'}: step {world.steps}, {world.time:.2f} s",
            f"Entities: {len(world)}, {self._timings.frame_rate:.0f} fps",
            f"Draw calls: {draw_calls} ({self._window.renderer.backend})",
            self._rewind_line(world),
            "\\ pause   ] step   [ rewind",
            "Click or Tab selects",
            "F2-F10 draw passes",
        ]

    def _rewind_line(self, world: World) -> str:
        if self._game.recording:
            return "No rewind while recording"
        if self._history.problem:
            return f"No rewind: {self._history.problem}"
        return f"{self._history.seconds(world):.1f} s to rewind"
