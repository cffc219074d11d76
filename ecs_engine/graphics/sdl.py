"""The few SDL calls that pygame does not wrap."""

import ctypes
import sys
from functools import cache

_POINTER = ctypes.c_void_p


@cache
def sdl() -> ctypes.CDLL:
    """The copy of SDL that pygame has loaded."""
    import pygame.base

    # Windows finds a loaded library by name. Elsewhere a lookup in an extension reaches what it links to.
    library = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
    for name, result, arguments in (
        ("SDL_GetWindowFromID", _POINTER, [ctypes.c_uint32]),
        ("SDL_GetWindowData", _POINTER, [_POINTER, ctypes.c_char_p]),
        ("SDL_SetWindowData", _POINTER, [_POINTER, ctypes.c_char_p, _POINTER]),
        ("SDL_GL_GetCurrentContext", _POINTER, []),
        ("SDL_GL_ResetAttributes", None, []),
        ("SDL_GL_MakeCurrent", ctypes.c_int, [_POINTER, _POINTER]),
        ("SDL_GL_GetDrawableSize", None, [_POINTER, _POINTER, _POINTER]),
    ):
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
