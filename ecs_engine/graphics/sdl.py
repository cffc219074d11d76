"""The few SDL calls that pygame does not wrap."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_char_p, c_int, c_uint32, c_void_p
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Any
from weakref import finalize

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ecs_engine._native import Mix


@cache
def sdl() -> ctypes.CDLL:
    """The copy of SDL that pygame has loaded."""
    import pygame.base

    return _declare(
        _linked_library(pygame.base, "SDL2.dll"),
        SDL_GetWindowFromID=(c_void_p, [c_uint32]),
        SDL_GetWindowData=(c_void_p, [c_void_p, c_char_p]),
        SDL_SetWindowData=(c_void_p, [c_void_p, c_char_p, c_void_p]),
        SDL_GL_GetCurrentContext=(c_void_p, []),
        SDL_GL_ResetAttributes=(None, []),
        SDL_GL_MakeCurrent=(c_int, [c_void_p, c_void_p]),
        SDL_GL_GetDrawableSize=(None, [c_void_p, c_void_p, c_void_p]),
        SDL_RWFromConstMem=(c_void_p, [c_char_p, c_int]),
        SDL_GetError=(c_char_p, []),
        SDL_GetEventFilter=(c_int, [c_void_p, c_void_p]),
        SDL_SetEventFilter=(None, [c_void_p, c_void_p]),
        SDL_AddEventWatch=(None, [c_void_p, c_void_p]),
        SDL_DelEventWatch=(None, [c_void_p, c_void_p]),
    )


@contextmanager
def unfiltered_events() -> Iterator[None]:
    """Let through what pygame's event filter drops: key repeats, and wheel turns of less than a notch.

    The filter runs as a watch instead, so it still adds and adjusts events. Events that wait are lost.
    """
    function, data = c_void_p(), c_void_p()
    if not sdl().SDL_GetEventFilter(byref(function), byref(data)):
        yield
        return
    sdl().SDL_SetEventFilter(None, None)
    sdl().SDL_AddEventWatch(function, data)
    try:
        yield
    finally:
        sdl().SDL_DelEventWatch(function, data)
        sdl().SDL_SetEventFilter(function, data)


class FontCoverage:
    """The characters that a font file has. Raises ValueError if SDL_ttf cannot open the file at this size.

    pygame.font can tell neither. It accepts a damaged file and crashes the process at its first use, and
    pygame.freetype can crash while opening one.
    """

    def __init__(self, data: bytes, size: int) -> None:
        self._data = data
        """SDL_ttf reads this memory for as long as the font is open."""
        self._font = _ttf().TTF_OpenFontRW(sdl().SDL_RWFromConstMem(data, len(data)), True, size)
        if not self._font:
            raise ValueError("SDL_ttf cannot open the font")
        finalize(self, _ttf().TTF_CloseFont, self._font)

    def __contains__(self, character: str) -> bool:
        return bool(_ttf().TTF_GlyphIsProvided32(self._font, ord(character)))


@cache
def _ttf() -> ctypes.CDLL:
    import pygame.font

    library = _declare(
        _linked_library(pygame.font, "SDL2_ttf.dll"),
        TTF_OpenFontRW=(c_void_p, [c_void_p, c_int, c_int]),
        TTF_CloseFont=(None, [c_void_p]),
        TTF_GlyphIsProvided32=(c_int, [c_void_p, c_uint32]),
    )
    # SDL_ttf counts its users, so fonts opened here outlive pygame.quit().
    library.TTF_Init()
    return library


class _Chunk(ctypes.Structure):
    _fields_ = (("allocated", c_int), ("samples", ctypes.POINTER(ctypes.c_uint8)), ("length", c_uint32))


def decode_sound(data: bytes) -> NDArray[np.uint8]:
    """A sound file's samples in the open device's format. Raises ValueError.

    Unlike pygame, this does not come back to Python for each read, so it can run beside the game.
    """
    chunk = _mixer().Mix_LoadWAV_RW(sdl().SDL_RWFromConstMem(data, len(data)), True)
    if not chunk:
        raise ValueError(sdl().SDL_GetError().decode(errors="replace"))
    samples = np.empty(chunk.contents.length, np.uint8)
    ctypes.memmove(samples.ctypes.data, chunk.contents.samples, len(samples))
    _mixer().Mix_FreeChunk(chunk)
    return samples


_MIX_CHANNEL_POST = -2

_post_mix: "Mix | None" = None
"""Kept alive here for as long as the audio thread may read it."""


def set_post_mix(mix: "Mix | None") -> None:
    """Have the audio thread add these voices to what it plays. On return it is done with the last ones.

    They go in as an effect, since pygame resets Mix_SetPostMix whenever music starts or ends.
    """
    global _post_mix
    if _post_mix:
        _mixer().Mix_UnregisterEffect(_MIX_CHANNEL_POST, _post_mix.callback)
    if mix:
        _mixer().Mix_RegisterEffect(_MIX_CHANNEL_POST, mix.callback, None, mix.data)
    _post_mix = mix


@cache
def _mixer() -> ctypes.CDLL:
    import pygame.mixer

    return _declare(
        _linked_library(pygame.mixer, "SDL2_mixer.dll"),
        Mix_LoadWAV_RW=(ctypes.POINTER(_Chunk), [c_void_p, c_int]),
        Mix_FreeChunk=(None, [c_void_p]),
        Mix_RegisterEffect=(c_int, [c_int, c_void_p, c_void_p, c_void_p]),
        Mix_UnregisterEffect=(c_int, [c_int, c_void_p]),
    )


def _linked_library(extension: ModuleType, windows_name: str) -> ctypes.CDLL:
    """A library that one of pygame's extensions has loaded, and never a second copy of it."""
    if sys.platform == "win32":
        # Given only a name, a frozen game would load the spare copy that PyInstaller puts in its bundle.
        loaded = ctypes.WinDLL("kernel32").GetModuleHandleW
        loaded.restype = c_void_p
        return ctypes.CDLL(windows_name, handle=loaded(windows_name))
    # Here a lookup in an extension also reaches the libraries that it links to.
    return ctypes.CDLL(extension.__file__)


def _declare(library: ctypes.CDLL, **signatures: tuple[Any, list[Any]]) -> ctypes.CDLL:
    for name, (result, arguments) in signatures.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
