"""The loop that plays a game in a window, in real time."""

import logging
from itertools import count
from pathlib import Path
from time import perf_counter

import pygame

from ecs_engine.app.devices import Devices
from ecs_engine.app.game import Game
from ecs_engine.app.inspector.inspector import Inspector
from ecs_engine.app.pacing import Pacer
from ecs_engine.app.stage import Stage
from ecs_engine.core.clock import FixedClock
from ecs_engine.core.world import World
from ecs_engine.graphics.window import Window

RELOAD_INTERVAL = 0.2
"""Seconds between looks at the asset files, which leaves time to load and show one within half a second."""

_log = logging.getLogger("ecs_engine.app")


class LivePlay:
    def __init__(self, game: Game, stage: Stage, window: Window, *, debug: bool) -> None:
        self._game = game
        self._stage = stage
        self._window = window
        self._debug = debug
        self._clock = FixedClock(game.dt)
        self._pacer = Pacer(window.refresh_rate)
        self._devices = Devices(game.stack.feed, window.to_game)
        self._inspector = Inspector(game, window) if debug else None
        self._next_reload = 0.0
        self._closing = False
        game.stack.top.activate()

    def play(self, frames: int | None, screenshot: Path | None) -> None:
        try:
            for shown in count() if frames is None else range(frames):
                if self._closing or self._game.over:
                    break
                if shown == 1:
                    # Too slow to leave to the first sound, and no reason to hold back the first picture.
                    self._stage.open_audio()
                    self._pacer.restart()
                self.frame(self._pacer.wait() if shown else self._game.dt)
            if screenshot:
                self._stage.screenshot(self._game.stack, screenshot, self.overlay())
        finally:
            self.close()

    def frame(self, elapsed: float) -> None:
        self._read_events()
        if self._debug:
            self._reload_assets()
        alpha = self._run_steps(elapsed)
        overlay = self.overlay()
        self._stage.draw(self._game.stack, alpha, overlay)
        self._window.present()

    def close(self) -> None:
        self._devices.close()
        if self._inspector:
            self._inspector.close()

    def overlay(self) -> World | None:
        return self._inspector.overlay(self._stage.draw_calls) if self._inspector else None

    def _run_steps(self, elapsed: float) -> float:
        """Run the steps that are due, and return how far past the last one to draw."""
        game, inspector = self._game, self._inspector
        if inspector and inspector.paused:
            inspector.run_paused()
            return 1.0
        changes = game.stack.changes
        for _ in range(self._clock.advance(elapsed, game.stack.top.scenes.time_scale)):
            if not game.over and game.stack.changes == changes:
                self._step()
        # A scene is stepped before it is first seen, so that its cameras and clips are in place.
        if not game.over and not game.stack.top.steps:
            self._step()
        if game.stack.changes != changes:
            self._clock.fill()
            self._pacer.restart()
        return self._clock.alpha

    def _step(self) -> None:
        self._game.step()
        if self._inspector:
            self._inspector.after_step()

    def _read_events(self) -> None:
        for event in pygame.event.get():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self._closing = True
            elif _toggles_fullscreen(event):
                self._window.toggle_fullscreen()
            elif not (self._inspector and self._inspector.handle(event)):
                self._devices.handle(event)

    def _reload_assets(self) -> None:
        if perf_counter() < self._next_reload:
            return
        for assets in dict.fromkeys(scene.world._assets for scene in self._game.stack.scenes):
            for name in assets.reload_changed() if assets else ():
                if self._game.recording:
                    _log.warning("%s changed during the recording, which may therefore not replay", name)
                else:
                    _log.info("Reloaded %s", name)
        self._next_reload = perf_counter() + RELOAD_INTERVAL


def _toggles_fullscreen(event: pygame.Event) -> bool:
    return event.type == pygame.KEYDOWN and bool(
        event.scancode == pygame.KSCAN_F11
        or (event.scancode == pygame.KSCAN_RETURN and event.mod & pygame.KMOD_ALT)
    )
