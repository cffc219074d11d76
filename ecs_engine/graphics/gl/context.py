"""A window's OpenGL context, which can be made current again after another was used."""

from ctypes import byref, c_int
from itertools import count
from weakref import finalize

import pygame

from ecs_engine.graphics.sdl import sdl

_MARK = b"ecs_engine.context"
_serials = count(1)

_outlived: list[pygame.Window] = []
"""Windows that went with pygame.quit(). pygame would free one again if it were dropped, and crash."""


def ask_for_core_profile() -> None:
    """Call before making the window."""
    for attribute, value in (
        (pygame.GL_CONTEXT_MAJOR_VERSION, 3),
        (pygame.GL_CONTEXT_MINOR_VERSION, 3),
        (pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE),
        (pygame.GL_CONTEXT_FLAGS, pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG),
    ):
        pygame.display.gl_set_attribute(attribute, value)


class Context:
    """The context that a window was just made with. Closing or dropping it destroys the window."""

    def __init__(self, window: pygame.Window) -> None:
        self._id, self._serial = window.id, next(_serials)
        self._handle = sdl().SDL_GL_GetCurrentContext()
        sdl().SDL_SetWindowData(sdl().SDL_GetWindowFromID(self._id), _MARK, self._serial)
        self.close = finalize(self, _destroy, window, self._id, self._serial)

    @property
    def alive(self) -> bool:
        return self._window() is not None

    def make_current(self) -> None:
        window = self._window()
        if window is None or sdl().SDL_GL_MakeCurrent(window, self._handle):
            raise RuntimeError("this renderer's window is gone, as after pygame.quit(): make a new Renderer")

    @property
    def drawable_size(self) -> tuple[int, int]:
        width, height = c_int(), c_int()
        sdl().SDL_GL_GetDrawableSize(self._window(), byref(width), byref(height))
        return width.value, height.value

    def _window(self) -> int | None:
        return _find(self._id, self._serial)


def _find(window_id: int, serial: int) -> int | None:
    # Ids start again after pygame.quit(), so the id alone may lead to someone else's window.
    window: int | None = sdl().SDL_GetWindowFromID(window_id)
    return window if window and sdl().SDL_GetWindowData(window, _MARK) == serial else None


def _destroy(window: pygame.Window, window_id: int, serial: int) -> None:
    if _find(window_id, serial):
        window.destroy()
    else:
        _outlived.append(window)
