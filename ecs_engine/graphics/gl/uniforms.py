"""Sets the uniforms that a game's shader declares."""

import re
from collections.abc import Callable, Mapping
from ctypes import byref, c_int, c_uint, create_string_buffer
from typing import Any, NamedTuple

import numpy as np

from ecs_engine.core.errors import did_you_mean
from ecs_engine.graphics.batches import Texture
from ecs_engine.graphics.gl.api import gl, pointer
from ecs_engine.graphics.gl.shaders import FIRST_GAME_UNIT
from ecs_engine.graphics.materials import Shader
from ecs_engine.tables import Array

MOST_PICTURES = 16 - FIRST_GAME_UNIT
"""Every driver lets a fragment shader read 16 texture units."""


class Kind(NamedTuple):
    name: str
    numbers: int
    dtype: type
    send: Callable[[int, int, Any], None]


def _kinds() -> dict[int, Kind]:
    kinds = {}
    for base, scalar, letter, dtype, suffix in (
        ("FLOAT", "float", "", np.float32, "f"),
        ("INT", "int", "i", np.int32, "i"),
        ("UNSIGNED_INT", "uint", "u", np.uint32, "ui"),
        ("BOOL", "bool", "b", np.int32, "i"),
    ):
        for size in (1, 2, 3, 4):
            name, constant = (f"{letter}vec{size}", f"{base}_VEC{size}") if size > 1 else (scalar, base)
            kinds[getattr(gl, f"GL_{constant}")] = Kind(
                name, size, dtype, getattr(gl, f"glUniform{size}{suffix}v")
            )
    for size in (2, 3, 4):
        send = getattr(gl, f"glUniformMatrix{size}fv")
        kinds[getattr(gl, f"GL_FLOAT_MAT{size}")] = Kind(f"mat{size}", size**2, np.float32, _by_columns(send))
    return kinds


def _by_columns(send: Any) -> Callable[[int, int, Any], None]:
    return lambda location, count, numbers: send(location, count, False, numbers)


_KINDS = _kinds()
_GETTERS: dict[type, Any] = {
    np.float32: gl.glGetUniformfv,
    np.int32: gl.glGetUniformiv,
    np.uint32: gl.glGetUniformuiv,
}


class Uniform(NamedTuple):
    location: int
    kind: Kind
    default: Array
    """A row for each element. It is what the shader's own text gives, or zeros."""


class Uniforms:
    """Those of a newly linked program, which must be in use, that are named in the game's own text."""

    def __init__(self, program: int, shader: Shader) -> None:
        self._shader, self._numeric = shader, dict[str, Uniform]()
        self.pictures: dict[str, int] = {}
        """The texture unit of each sampler2D."""
        # The driver leaves out what is declared and never used.
        declarations = " ".join(
            re.findall(r"\buniform\s([^;]*)", re.sub(r"(?s)//[^\n]*|/\*.*?\*/", "", shader.text))
        )
        self._declared = set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", declarations)) - {
            kind.name for kind in _KINDS.values()
        }
        total, length, constant, text = c_int(), c_int(), c_uint(), create_string_buffer(256)
        gl.glGetProgramiv(program, gl.GL_ACTIVE_UNIFORMS, byref(total))
        for index in range(total.value):
            gl.glGetActiveUniform(program, index, len(text), None, byref(length), byref(constant), text)
            name, location = text.value.decode().removesuffix("[0]"), gl.glGetUniformLocation(program, text)
            if re.split(r"[.\[]", name)[0] not in self._declared:
                continue
            if (
                constant.value == gl.GL_SAMPLER_2D
                and len(self.pictures) < MOST_PICTURES
                and length.value == 1
            ):
                self.pictures[name] = FIRST_GAME_UNIT + len(self.pictures)
                gl.glUniform1i(location, self.pictures[name])
            elif kind := _KINDS.get(constant.value):
                self._numeric[name] = Uniform(location, kind, _read(program, name, kind, length.value))
            else:
                raise RuntimeError(
                    f"the uniform {name} must be a number, a vector, a square matrix, an array of those, "
                    f"or one of at most {MOST_PICTURES} sampler2Ds"
                )

    def send(self, given: Mapping[str, object]) -> list[str]:
        """Set each number to its given value, or else its default. Returns what is wrong with `given`."""
        faults = []
        for name, (location, kind, default) in self._numeric.items():
            numbers = _filled(default, given[name]) if name in given else default
            if numbers is None:
                array = f"[{len(default)}]" if len(default) > 1 else ""
                faults.append(f"{name} is a {kind.name}{array}, which cannot be {_shown(given[name])}")
                numbers = default
            kind.send(location, len(default), pointer(numbers))
        for name, value in given.items():
            if name in self.pictures and not isinstance(value, Texture):
                faults.append(f"{name} is a sampler2D, which takes the name of a picture, not {value!r}")
            elif name not in self._numeric and name not in self._declared:
                faults.append(f"it has no uniform {name!r}.{did_you_mean(str(name), self._declared)}")
        return faults


def _read(program: int, name: str, kind: Kind, length: int) -> Array:
    values: Array = np.zeros((length, kind.numbers), kind.dtype)
    for index, row in enumerate(values):
        location = gl.glGetUniformLocation(program, (f"{name}[{index}]" if length > 1 else name).encode())
        _GETTERS[kind.dtype](program, location, pointer(row))
    return values


def _filled(default: Array, value: Any) -> Array | None:
    """The default with its first elements replaced, or None if the value is not whole elements.

    There may be too many for an array, since a driver drops the elements after the last that is used.
    """
    try:
        numbers = np.array(value, np.float64).reshape(-1, default.shape[1])
    except (TypeError, ValueError):
        return None
    if not np.isfinite(numbers).all() or (len(default) == 1 and len(numbers) != 1):
        return None
    filled = default.copy()
    filled[: len(numbers)] = numbers[: len(default)]
    return filled


def _shown(value: object) -> str:
    return "a picture" if isinstance(value, Texture) else repr(value)
