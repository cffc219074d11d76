"""Reloads a running game's art and code as they are saved, and pauses it at an error until the next save."""

import logging
import sys
import traceback
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

import pygame

from ecs_engine.app.game import Game
from ecs_engine.app.inspector.inspector import Inspector

if TYPE_CHECKING:
    from ecs_engine.app.reloading.sources import Sources

RELOAD_INTERVAL = 0.2
"""Seconds between looks at the files, which leaves time to load and show an asset within half a second."""

UNSEEN_DRIVERS = ("offscreen", "dummy")
"""SDL's video drivers that show nothing."""

SHOWN_FRAMES = 4
ADVICE = "Save a file to go on.   [ rewinds   \\ tries again   F1 inspects"

_log = logging.getLogger("ecs_engine.app")


class Reloader:
    def __init__(self, game: Game, inspector: Inspector) -> None:
        self._game, self._inspector = game, inspector
        self._sources: Sources | None = None
        self._next_look = 0.0
        self._lines: list[str] = []

    def poll(self) -> None:
        """Apply what was saved. Raises what is wrong with the code."""
        if perf_counter() < self._next_look:
            return
        self._next_look = perf_counter() + RELOAD_INTERVAL
        saved: list[object] = []
        for assets in dict.fromkeys(scene.world._assets for scene in self._game.stack.scenes):
            saved += assets.reload_changed() if assets else ()
        # The first frame does not wait for the search for sources.
        if self._game.steps and not getattr(sys, "frozen", False):
            saved += self._reload_code()
        for name in saved:
            if self._game.recording:
                _log.warning("%s changed during the recording, which may therefore not replay", name)
            else:
                _log.info("Reloaded %s", name)
        if saved:
            self._inspector.after_reload()

    def pause_for(self, error: Exception) -> bool:
        """Show an error and pause. Returns False if the error should end the game instead."""
        unattended = self._game.bot or self._game.recording or pygame.display.get_driver() in UNSEEN_DRIVERS
        if getattr(sys, "frozen", False) or unattended or not (sources := self._found_sources()).paths():
            return False
        # A game may end its run by raising an exception of its own.
        if sources.defines(type(error)):
            return False
        sources.watch_unloaded()
        self._show(error)
        return True

    def _reload_code(self) -> list[Path]:
        try:
            return self._found_sources().reload_changed()
        except Exception as error:  # What a game's module runs may raise anything.
            if not self.pause_for(error):
                _log.warning("The saved code was not loaded: %s", error)
            return []

    def _found_sources(self) -> "Sources":
        from ecs_engine.app.reloading.sources import Sources

        self._sources = self._sources or Sources()
        return self._sources

    def _show(self, error: Exception) -> None:
        own = self._found_sources().paths()
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in own]
        lines = []
        for frame in frames[-SHOWN_FRAMES:]:
            lines += [
                f"{Path(frame.filename).name}, line {frame.lineno}, in {frame.name}",
                f"    {frame.line}",
            ]
        if isinstance(error, SyntaxError):
            lines += [
                f"{Path(error.filename or '').name}, line {error.lineno}",
                f"    {(error.text or '').strip()}",
            ]
        message = error.msg if isinstance(error, SyntaxError) else error
        lines += [f"{type(error).__name__}: {message}", *getattr(error, "__notes__", ()), "", ADVICE]
        # What fails while drawing fails again in every frame.
        if not self._inspector.error or lines != self._lines:
            _log.error("The game is paused", exc_info=error)
        self._lines = lines
        self._inspector.show_error(error, lines)
