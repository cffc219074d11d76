"""The loop that plays a game in a window, in real time."""

from itertools import count
from pathlib import Path

import pygame

from ecs_engine.app.devices import Devices
from ecs_engine.app.game import Game
from ecs_engine.app.inspector.inspector import Inspector
from ecs_engine.app.pacing import Pacer
from ecs_engine.app.reloading.reloader import Reloader
from ecs_engine.app.settings_file import SettingsFile
from ecs_engine.app.stage import Stage
from ecs_engine.core.clock import FixedClock
from ecs_engine.core.world import World
from ecs_engine.graphics.window import Window


class LivePlay:
    def __init__(
        self, game: Game, stage: Stage, window: Window, settings: SettingsFile | None = None, *, debug: bool
    ) -> None:
        self._game = game
        self._stage = stage
        self._window = window
        self._settings = settings
        self._clock = FixedClock(game.dt)
        self._pacer = Pacer(window.refresh_rate)
        self._devices = Devices(game.stack.feed, window.to_game)
        self._inspector = Inspector(game, window) if debug else None
        self._reloader = Reloader(game, self._inspector) if self._inspector else None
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
            if self._inspector and self._inspector.error:
                raise self._inspector.error
        finally:
            self.close()

    def frame(self, elapsed: float) -> None:
        self._read_events()
        try:
            if self._reloader:
                self._reloader.poll()
            self._stage.draw(self._game.stack, self._run_steps(elapsed), self.overlay())
        except Exception as error:
            if not (self._reloader and self._reloader.pause_for(error)):
                raise
            if overlay := self.overlay():
                overlay.render()
        self._devices.keyboard.serve()
        self._window.present()
        if self._window.fullscreen != self._game.profile.fullscreen:
            self._window.toggle_fullscreen()
        if self._settings:
            self._settings.update(elapsed)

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
        (self._inspector or self._game).step()

    def _read_events(self) -> None:
        for event in self._devices.events():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self._closing = True
            elif _toggles_fullscreen(event):
                self._game.profile.fullscreen ^= True
            elif not (self._inspector and self._inspector.handle(event)):
                self._devices.handle(event)


def _toggles_fullscreen(event: pygame.Event) -> bool:
    return event.type == pygame.KEYDOWN and bool(
        event.scancode == pygame.KSCAN_F11
        or (event.scancode == pygame.KSCAN_RETURN and event.mod & pygame.KMOD_ALT)
    )
