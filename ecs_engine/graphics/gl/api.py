"""The names of OpenGL 3.3 and no later ones, as PyOpenGL's raw functions.

`OpenGL.GL` takes several times as long to import, and would let a newer call slip in.
"""

import os
import sys
from ctypes import byref, c_int, c_uint, c_void_p
from types import SimpleNamespace
from typing import Any

import OpenGL

from ecs_engine.tables import Array

# Asking for errors after each call stalls a threaded driver. PYOPENGL_ERROR_CHECKING=1 brings that back.
if "PYOPENGL_ERROR_CHECKING" not in os.environ and "OpenGL._configflags" not in sys.modules:
    OpenGL.ERROR_CHECKING = False

from OpenGL.raw.GL.VERSION import (
    GL_1_0,
    GL_1_1,
    GL_1_2,
    GL_1_3,
    GL_1_5,
    GL_2_0,
    GL_3_0,
    GL_3_1,
    GL_3_2,
    GL_3_3,
)

VERSIONS = (GL_1_0, GL_1_1, GL_1_2, GL_1_3, GL_1_5, GL_2_0, GL_3_0, GL_3_1, GL_3_2, GL_3_3)

gl: Any = SimpleNamespace(**{name: value for version in VERSIONS for name, value in vars(version).items()})


def pointer(array: Array) -> c_void_p:
    """The address of a contiguous array, which the caller must keep alive."""
    return c_void_p(array.ctypes.data)


def limit(name: int) -> int:
    value = c_int()
    gl.glGetIntegerv(name, byref(value))
    return value.value


class Objects:
    """Makes and deletes one context's objects, and counts what is alive and what a frame sent to it."""

    def __init__(self) -> None:
        self.alive = 0
        self.uploaded_bytes = self.draw_calls = 0

    def make(self, generate: Any) -> int:
        name = c_uint()
        generate(1, byref(name))
        self.alive += 1
        return name.value

    def sampler(self, filtering: int, wrapping: int, *units: int) -> None:
        """Decide how these texture units are read, whatever texture they hold."""
        sampler = self.make(gl.glGenSamplers)
        for parameter in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
            gl.glSamplerParameteri(sampler, parameter, filtering)
        for parameter in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glSamplerParameteri(sampler, parameter, wrapping)
        for unit in units:
            gl.glBindSampler(unit, sampler)

    def delete(self, delete: Any, name: int) -> None:
        delete(1, byref(c_uint(name)))
        self.alive -= 1
