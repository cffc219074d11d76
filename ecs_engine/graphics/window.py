"""The game's window. Importing this module imports pygame."""

import ctypes
import os
import sys
from functools import cache
from pathlib import Path

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame

DESKTOP_SHARE = 0.8
"""The most of the desktop's width or height that a new window takes, leaving room for bars and borders."""

USUAL_REFRESH_RATE = 60
"""Hertz, for a display that does not tell."""

_INVISIBLE_DRIVERS = ("offscreen", "dummy")


class WindowError(Exception):
    """No window of the kind asked for can be opened."""


class Window:
    """A resizable window that opens at a whole multiple of the game's size.

    With `opengl` it has a current OpenGL 3.3 core context, and otherwise a `surface`.
    """

    def __init__(self, title: str, game_size: tuple[int, int], *, opengl: bool) -> None:
        self.fullscreen = False
        # Without this hint Windows stretches a blurry picture over a HiDPI screen.
        os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
        try:
            pygame.display.init()
            _require_a_display()
            if opengl:
                _ask_for_gl_core()
            size = opening_size(game_size, pygame.display.get_desktop_sizes()[0])
            centred = pygame.WINDOWPOS_CENTERED
            self._window = pygame.Window(
                title, size, centred, opengl=opengl, resizable=True, allow_high_dpi=True
            )
        except pygame.error as error:
            raise WindowError(str(error)) from error
        self._opengl = opengl
        # With text input on, a held key opens the accent picker on macOS, and an input method eats keys.
        pygame.key.stop_text_input()
        if opengl and (library := sdl()):
            library.SDL_GL_SetSwapInterval(1)

    @property
    def size(self) -> tuple[int, int]:
        """In the desktop's points, as the mouse is reported."""
        return self._window.size

    @property
    def drawable_size(self) -> tuple[int, int]:
        """In pixels, which outnumber points on a HiDPI screen."""
        if not self._opengl:
            return self.surface.get_size()
        library = sdl()
        if library is None:
            return self.size
        width, height = ctypes.c_int(), ctypes.c_int()
        handle = ctypes.c_void_p(library.SDL_GetWindowFromID(self._window.id))
        library.SDL_GL_GetDrawableSize(handle, ctypes.byref(width), ctypes.byref(height))
        return width.value, height.value

    @property
    def surface(self) -> pygame.Surface:
        """Valid until the window is resized."""
        return self._window.get_surface()

    @property
    def refresh_rate(self) -> int:
        """That of the quickest display, since the window may be moved to any."""
        return max(pygame.display.get_desktop_refresh_rates(), default=0) or USUAL_REFRESH_RATE

    def toggle_fullscreen(self) -> None:
        if self.fullscreen:
            self._window.set_windowed()
        else:
            self._window.set_fullscreen(desktop=True)
        self.fullscreen = not self.fullscreen

    def flip(self) -> None:
        self._window.flip()

    def hide(self) -> None:
        self._window.hide()

    def close(self) -> None:
        self._window.destroy()


def opening_size(game: tuple[int, int], desktop: tuple[int, int]) -> tuple[int, int]:
    fits = DESKTOP_SHARE * min(desktop[0] / game[0], desktop[1] / game[1])
    scale = int(fits) or min(fits / DESKTOP_SHARE, 1.0)
    return max(round(game[0] * scale), 1), max(round(game[1] * scale), 1)


@cache
def sdl() -> ctypes.CDLL | None:
    """The SDL that pygame loaded, for what `pygame.Window` lacks: vsync and the drawable's size."""
    # Elsewhere than on Windows, looking a name up in a module also searches the libraries that it links.
    module = Path(sys.modules["pygame.base"].__file__ or "")
    try:
        library = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else str(module))
        library.SDL_GetWindowFromID.restype = ctypes.c_void_p
    except (OSError, AttributeError):
        return None
    return library


def _require_a_display() -> None:
    """With no desktop SDL falls back on a driver that shows nothing, and the game would seem to hang."""
    driver = pygame.display.get_driver()
    if driver in _INVISIBLE_DRIVERS and driver not in os.environ.get("SDL_VIDEODRIVER", ""):
        raise WindowError("there is no display")


def _ask_for_gl_core() -> None:
    for attribute, value in (
        (pygame.GL_CONTEXT_MAJOR_VERSION, 3),
        (pygame.GL_CONTEXT_MINOR_VERSION, 3),
        (pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE),
        (pygame.GL_CONTEXT_FLAGS, pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG),
        (pygame.GL_DEPTH_SIZE, 24),
    ):
        pygame.display.gl_set_attribute(attribute, value)
