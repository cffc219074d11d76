"""The renderer: a picture that worlds are drawn into, in a window or in memory."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from numbers import Integral
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ecs_engine.graphics.steps import Step
from ecs_engine.graphics.viewport import Size, Viewport

if TYPE_CHECKING:
    import pygame

    from ecs_engine.graphics.gl.device import GLDevice
    from ecs_engine.graphics.software.device import SoftwareDevice

Backend = Literal["auto", "gl", "software"]

LARGEST_SIDE = 16384
"""Pixels. No common driver draws a larger picture."""

_log = logging.getLogger("ecs_engine.graphics")


class GLUnavailable(RuntimeError):
    """OpenGL 3.3 was asked for by name, and this machine does not have it."""


class Renderer:
    """Draws worlds with OpenGL or in software, in a window or in memory.

    It is made by `offscreen`, or by an App. `width` and `height` are those of the game's screen.
    """

    def __init__(
        self,
        device: "GLDevice | SoftwareDevice",
        window: "pygame.Window | None",
        size: Size,
        *,
        backend: Literal["gl", "software"],
        pixel_perfect: bool,
    ) -> None:
        self.width, self.height = size
        self.backend = backend
        self._window = window
        self._open_device: GLDevice | SoftwareDevice | None = device
        self._pixel_perfect = pixel_perfect
        self._layering = False
        self._size: Size | None = None
        """Of the picture, while a frame is being drawn."""
        device.clear(size, (0, 0, 0))

    @staticmethod
    def offscreen(width: int, height: int, backend: Backend = "auto") -> "Renderer":
        """Draw into memory, with no display.

        "auto" is OpenGL where there is any. "gl" raises GLUnavailable where there is none.
        """
        # SDL would turn SIGTERM into an event that nobody reads.
        with _environment("SDL_NO_SIGNAL_HANDLERS", "1"):
            return open_renderer(_hidden_window, width, height, backend, pixel_perfect=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def draw_calls(self) -> int:
        """In the last frame."""
        return self._device.draw_calls

    @property
    def uploaded_bytes(self) -> int:
        """Sent to the graphics card in the last frame."""
        return self._device.uploaded_bytes

    @property
    def gl_objects(self) -> int:
        """Textures, buffers, programs and the like that are alive."""
        return self._open_device.gl_objects if self._open_device else 0

    @contextmanager
    def frame(self) -> Iterator[None]:
        """Worlds rendered inside this block cover one another, where each would otherwise start afresh."""
        self._layering, self._size = True, None
        try:
            yield
        finally:
            self._layering = False

    def pixels(self) -> NDArray[np.uint8]:
        """The last frame as RGBA, top row first."""
        return self._device.pixels()

    def close(self) -> None:
        """Free everything, the window too. Harmless twice."""
        if self._open_device:
            self._open_device.close()
        self._open_device = self._window = None

    @property
    def _device(self) -> "GLDevice | SoftwareDevice":
        if self._open_device is None:
            raise RuntimeError("this renderer was closed")
        return self._open_device


def open_renderer(
    make_window: "Callable[[bool], pygame.Window | None]",
    width: int,
    height: int,
    backend: Backend = "auto",
    *,
    pixel_perfect: bool = False,
) -> Renderer:
    """Draw into `make_window(opengl)`, which is called again with False if OpenGL fails.

    With `pixel_perfect` the game is drawn at its own size and enlarged by a whole number.
    """
    if backend not in ("auto", "gl", "software"):
        raise ValueError(f"backend must be 'auto', 'gl' or 'software', not {backend!r}")
    if not all(isinstance(side, Integral) and 0 < side <= LARGEST_SIDE for side in (width, height)):
        raise ValueError(f"a screen is 1 to {LARGEST_SIDE} whole pixels a side, not {width!r} by {height!r}")
    size, failure = (int(width), int(height)), None
    if backend != "software":
        try:
            return Renderer(*_open_gl(make_window, size), size, backend="gl", pixel_perfect=pixel_perfect)
        except GLUnavailable as error:
            if backend == "gl":
                raise
            failure = str(error.__cause__)
    from ecs_engine.graphics.sdl import sdl
    from ecs_engine.graphics.software.device import SoftwareDevice

    # SDL may show a plain window through an old OpenGL, which an earlier core profile rules out.
    sdl().SDL_GL_ResetAttributes()
    window = make_window(False)
    if failure is not None:
        _warn_once(failure)
    return Renderer(
        SoftwareDevice(window, size), window, size, backend="software", pixel_perfect=pixel_perfect
    )


def viewport_of(renderer: Renderer) -> Viewport:
    """Where the screen lies in the window at this moment."""
    game = renderer.width, renderer.height
    if renderer._window is None:
        return Viewport.fit(game, game, game)
    return Viewport.fit(renderer._window.size, renderer._device.drawable_size, game, renderer._pixel_perfect)


def present(renderer: Renderer) -> None:
    """Show the last frame in the window, between black bars where their shapes differ."""
    renderer._device.present(viewport_of(renderer))


def begin_world(renderer: Renderer, background: tuple[int, ...]) -> tuple[float, float]:
    """Clear, unless a world is already drawn in this frame. Returns the scale, as `Canvas` takes it."""
    if renderer._size is None or not renderer._layering:
        renderer._size = renderer.width, renderer.height
        if renderer.backend == "gl" and not renderer._pixel_perfect:
            viewport = viewport_of(renderer)
            renderer._size = viewport.width, viewport.height
        renderer._device.clear(renderer._size, background)
    return renderer._size[0] / renderer.width, renderer._size[1] / renderer.height


def draw_calls(renderer: Renderer, steps: list[Step]) -> None:
    renderer._device.draw(steps)


def free_unused(renderer: Renderer) -> None:
    """Give back what was held for batches and textures that are gone."""
    if renderer._open_device:
        renderer._open_device.free_unused()


def _open_gl(
    make_window: "Callable[[bool], pygame.Window | None]", size: Size
) -> "tuple[GLDevice, pygame.Window]":
    window = None
    try:
        from ecs_engine.graphics.gl.context import ask_for_core_profile

        _start_video()
        ask_for_core_profile()
        window = make_window(True)
        assert window is not None
        from ecs_engine.graphics.gl.device import GLDevice

        return GLDevice(window, size), window
    except Exception as error:  # SDL, the loader and PyOpenGL each have their own ways to say no.
        if window is not None:
            window.destroy()
        raise GLUnavailable(f"OpenGL 3.3 is not available ({error}): use the 'software' backend") from error


def _start_video() -> None:
    import pygame

    if sys.platform != "linux":
        # pygame's Windows wheel has no offscreen driver. A hidden window on the desktop serves instead.
        pygame.display.init()
        return
    # With no desktop to find, looking for one only makes libwayland complain.
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        with suppress(pygame.error):
            pygame.display.init()
    with _environment("SDL_VIDEODRIVER", "offscreen"):
        pygame.display.init()


@contextmanager
def _environment(name: str, default: str) -> Iterator[None]:
    """Set a variable for a while, unless the user has."""
    unset = name not in os.environ
    os.environ.setdefault(name, default)
    try:
        yield
    finally:
        if unset:
            del os.environ[name]


def _hidden_window(opengl: bool) -> "pygame.Window | None":
    import pygame

    return pygame.Window("offscreen", (1, 1), opengl=True, hidden=True) if opengl else None


@cache
def _warn_once(reason: str) -> None:
    _log.warning("OpenGL 3.3 is not available (%s), so the software renderer is drawing", reason)
