"""The game's window. Importing this module imports pygame."""

import os

import pygame

from ecs_engine.graphics.renderer import Backend, open_renderer, present, viewport_of
from ecs_engine.graphics.sdl import sdl

DESKTOP_SHARE = 0.8
"""The most of the desktop's width or height that a window is scaled up to, leaving room for bars."""

USUAL_REFRESH_RATE = 60
"""Hertz, for a display that does not tell."""

_INVISIBLE_DRIVERS = ("offscreen", "dummy")


class NoDisplay(RuntimeError):
    """There is no desktop to open a window on."""


class Window:
    """A resizable window that opens at a whole multiple of the game's size, and its renderer."""

    def __init__(self, title: str, size: tuple[int, int], backend: Backend, *, pixel_perfect: bool) -> None:
        _start_display()
        points = opening_size(size, pygame.display.get_desktop_sizes()[0])

        def make(opengl: bool) -> pygame.Window:
            centred = pygame.WINDOWPOS_CENTERED
            self._window = pygame.Window(
                title, points, centred, opengl=opengl, resizable=True, allow_high_dpi=True, hidden=True
            )
            return self._window

        self.renderer = open_renderer(make, *size, backend=backend, pixel_perfect=pixel_perfect)
        self.fullscreen = False
        self._scales_up = pixel_perfect or self.renderer.backend == "software"
        self.refresh_rate = max(pygame.display.get_desktop_refresh_rates(), default=0) or USUAL_REFRESH_RATE
        """That of the quickest display, since the window may be moved to any."""
        if self.renderer.backend == "gl":
            sdl().SDL_GL_SetSwapInterval(1)
        # SDL may make the window anew for its first frame, which would flash if it were showing.
        self.present()
        self._window.show()
        # With text input on, a held key opens the accent picker on macOS, and an input method eats keys.
        pygame.key.stop_text_input()

    @property
    def detail(self) -> float:
        """How many pixels are drawn along one game pixel."""
        return 1.0 if self._scales_up else viewport_of(self.renderer).scale

    def to_game(self, position: tuple[float, float]) -> tuple[float, float]:
        """Turn a mouse position into game pixels from the lower left."""
        return viewport_of(self.renderer).to_screen(*position)

    def present(self) -> None:
        present(self.renderer)

    def toggle_fullscreen(self) -> None:
        if self.fullscreen:
            self._window.set_windowed()
        else:
            self._window.set_fullscreen(desktop=True)
        self.fullscreen = not self.fullscreen

    def hide(self) -> None:
        self._window.hide()

    def close(self) -> None:
        self.renderer.close()


def opening_size(game: tuple[int, int], desktop: tuple[int, int]) -> tuple[int, int]:
    fits = min(desktop[0] / game[0], desktop[1] / game[1])
    scale = int(fits * DESKTOP_SHARE) or min(fits, 1.0)
    return max(round(game[0] * scale), 1), max(round(game[1] * scale), 1)


def _start_display() -> None:
    # Without this hint Windows stretches a blurry picture over a HiDPI screen.
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
    # Without this one an input method's list of candidates stays hidden on Windows.
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")
    try:
        pygame.display.init()
    except pygame.error as error:
        raise NoDisplay(f"No window can be opened ({error})") from error
    # With no desktop SDL falls back on a driver that shows nothing, and the game would seem to hang.
    driver = pygame.display.get_driver()
    if driver in _INVISIBLE_DRIVERS and driver not in os.environ.get("SDL_VIDEODRIVER", ""):
        raise NoDisplay("There is no display to open a window on")
