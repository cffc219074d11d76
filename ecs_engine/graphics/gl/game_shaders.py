"""Compiles a game's shaders, keeps the last good version of each, and runs them as materials or effects."""

import logging
import re
from pathlib import Path
from weakref import WeakKeyDictionary, finalize

import numpy as np

from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.graphics.batches import SOLID, Texture
from ecs_engine.graphics.gl.api import Objects, gl, pointer
from ecs_engine.graphics.gl.atlas import Atlas
from ecs_engine.graphics.gl.framebuffer import Framebuffer
from ecs_engine.graphics.gl.shaders import (
    FIRST_GAME_UNIT,
    FULL_VIEW_VERTEX,
    MATERIAL,
    ORIGINAL_UNIT,
    RECORDS_UNIT,
    SOURCE_UNIT,
    Program,
    batch_sources,
    link,
)
from ecs_engine.graphics.materials import Shader, Shading
from ecs_engine.graphics.steps import Effect

MOST_PASSES = 16

_EFFECT_FRAGMENT = """
uniform sampler2D source, first_source;
uniform bool opaque;
uniform float TIME;
uniform vec2 SIZE;
uniform int PASS;
in vec2 place;
out vec4 result;

vec4 straight(vec4 color) { return vec4(color.rgb / max(color.a, 1e-6), color.a); }

vec4 picture(vec2 uv) { return straight(textureLod(source, uv, 0.0)); }

vec4 original(vec2 uv) { return straight(textureLod(first_source, uv, 0.0)); }

vec4 shade(vec2 uv);

void main() {
    vec4 color = clamp(shade(place), 0.0, 1.0);
    result = vec4(color.rgb * color.a, opaque ? 1.0 : color.a);
}
"""

_GIVEN = {"main", "shade", "picture", "original", "TIME", "SIZE", "PASS", "VALUES"}
"""The names that a game's text shares with ours."""

_log = logging.getLogger("ecs_engine.graphics")


class Compiled:
    """The last version of a shader that the driver accepted."""

    def __init__(self, shader: Shader, as_material: bool) -> None:
        from ecs_engine.graphics.gl.uniforms import Uniforms

        passes = re.search(r"(?m)^[ \t]*#[ \t]*pragma[ \t]+passes[ \t]+(\d+)", shader.text)
        self.passes = int(passes[1]) if passes else 1
        if not 1 <= self.passes <= MOST_PASSES:
            raise RuntimeError(f"an effect has 1 to {MOST_PASSES} passes, not {self.passes}")
        if not re.search(r"\bshade\s*\(", shader.text):
            raise RuntimeError("it must define `vec4 shade(vec2 uv)`, and no `main`")
        ours = batch_sources(MATERIAL) if as_material else (FULL_VIEW_VERTEX, _EFFECT_FRAGMENT)
        self.program = Program(
            link(*_joined(*ours, shader.text)), MATERIAL if as_material else 0, prefix="ecs_"
        )
        try:
            self.uniforms = Uniforms(self.program.name, shader)
        except RuntimeError:
            gl.glDeleteProgram(self.program.name)
            raise
        self.time, self.size, self.number = (
            gl.glGetUniformLocation(self.program.name, name) for name in (b"TIME", b"SIZE", b"PASS")
        )
        self.opaque = self.program.uniform("opaque")
        gl.glUniform1i(self.program.uniform("source"), SOURCE_UNIT)
        gl.glUniform1i(self.program.uniform("first_source"), ORIGINAL_UNIT)
        self.tried = shader
        """The newest version, which may be broken."""
        self.reported: set[str] | None = None
        """Once it has been reloaded, faults are logged and not raised. These have been."""


class GameShaders:
    def __init__(self, objects: Objects, atlas: Atlas) -> None:
        self._objects, self._atlas = objects, atlas
        self._compiled: dict[tuple[Path, bool], Compiled] = {}
        self._pictures: WeakKeyDictionary[Texture, tuple[int, int]] = WeakKeyDictionary()
        """The GL texture and the stamp of each picture that a uniform has held."""
        self._vacant: list[int] = []
        self._has_samplers = False

    def free_unused(self) -> None:
        while self._vacant:
            self._objects.delete(gl.glDeleteTextures, self._vacant.pop())

    def use_material(self, shading: Shading) -> Program:
        return self._use(shading, as_material=True).program

    def apply(self, effect: Effect, target: Framebuffer, spares: list[Framebuffer], *, opaque: bool) -> None:
        """Replace a target's picture. The passes take turns with `spares`, which are added as needed."""
        compiled, source = self._use(effect.shading, as_material=False), target
        gl.glUniform2f(compiled.size, *effect.size)
        gl.glUniform1i(compiled.opaque, opaque)
        while len(spares) < min(compiled.passes, 2):
            spares.append(Framebuffer(self._objects, target.size))
        gl.glDisable(gl.GL_BLEND)
        target.bind_color(ORIGINAL_UNIT)
        for number in range(compiled.passes):
            # Clearing gives a value to the pixels that the shader discards.
            spares[number % 2].clear(target.size, (0, 0, 0, 255 * opaque))
            source.bind_color(SOURCE_UNIT)
            gl.glUniform1i(compiled.number, number)
            gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)
            source = spares[number % 2]
        target.swap_colors(source)
        self._objects.draw_calls += compiled.passes

    def _use(self, shading: Shading, *, as_material: bool) -> Compiled:
        compiled = self._compiled.get((shading.shader.path, as_material))
        if compiled is None or compiled.tried != shading.shader:
            compiled = self._compile(shading.shader, as_material, compiled)
        gl.glUseProgram(compiled.program.name)
        gl.glUniform1f(compiled.time, shading.time)
        for fault in compiled.uniforms.send(shading.uniforms):
            message = f"entity {shading.entity} uses {shading.shader.name}, but {fault}"
            if compiled.reported is None:
                raise EntityError(message)
            if (name := fault.partition(",")[0]) not in compiled.reported:
                compiled.reported.add(name)
                _log.warning("%s", message)
        for name, unit in compiled.uniforms.pictures.items():
            texture = shading.uniforms.get(name)
            self._bind_picture(texture if isinstance(texture, Texture) else SOLID, unit)
        gl.glActiveTexture(gl.GL_TEXTURE0 + RECORDS_UNIT)
        return compiled

    def _compile(self, shader: Shader, as_material: bool, earlier: Compiled | None) -> Compiled:
        if not self._has_samplers:
            self._has_samplers = True
            self._objects.sampler(gl.GL_LINEAR, gl.GL_CLAMP_TO_EDGE, SOURCE_UNIT, ORIGINAL_UNIT)
            self._objects.sampler(gl.GL_LINEAR, gl.GL_REPEAT, *range(FIRST_GAME_UNIT, 16))
        try:
            compiled = Compiled(shader, as_material)
        except RuntimeError as error:
            message = located(str(error), shader.name)
            if earlier is None:
                raise AssetError(message) from None
            _log.warning("Keeping the last good version of %s", message)
            earlier.tried, earlier.reported = shader, earlier.reported or set()
            return earlier
        if earlier:
            gl.glDeleteProgram(earlier.program.name)
            compiled.reported = set()
        self._objects.alive += earlier is None
        self._compiled[shader.path, as_material] = compiled
        return compiled

    def _bind_picture(self, texture: Texture, unit: int) -> None:
        if drawn := self._atlas.drawn(texture):
            drawn.bind_color(unit)
            return
        if texture not in self._pictures:
            self._pictures[texture] = (
                self._vacant.pop() if self._vacant else self._objects.make(gl.glGenTextures),
                0,
            )
            finalize(texture, self._vacant.append, self._pictures[texture][0])
        name, stamp = self._pictures[texture]
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        gl.glBindTexture(gl.GL_TEXTURE_2D, name)
        if stamp != texture.stamp:
            pixels = np.ascontiguousarray(texture.pixels[::-1])
            layout = *pixels.shape[1::-1], 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE
            gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *layout, pointer(pixels))
            self._pictures[texture] = name, texture.stamp
            self._objects.uploaded_bytes += pixels.nbytes


def _joined(vertex: str, fragment: str, text: str) -> tuple[str, str]:
    """Our sources with a game's text after them. Our global names get a prefix, to leave all others free."""
    declarations = re.findall(
        r"(?m)^(?:layout\(.*\) )?(?:\w+ )+(\w+(?:, \w+)*)(?: ?[;(=])", vertex + fragment
    )
    names = {name for found in declarations for name in found.split(", ")} - _GIVEN
    names |= set(re.findall(r"#define (\w+)", fragment))
    ours = re.compile(rf"(?<![\w.])({'|'.join(names)})\b")
    # Some drivers refuse all but ASCII, even in a comment.
    text = re.sub(r"(?m)^[ \t]*#[ \t]*version.*", "", text).encode("ascii", "replace").decode()
    return ours.sub(r"ecs_\1", vertex), ours.sub(r"ecs_\1", fragment) + f"#line 1\n{text}\n"


def located(log: str, name: str) -> str:
    """A driver's first error as "file: line 12: cause". They write it 0:12(5), 0(12) or ERROR: 0:12."""
    lines = log.removeprefix("the driver refused a shader: ").strip().splitlines() or ["it was refused"]
    first = next((line for line in lines if "error" in line.lower()), lines[0])
    if found := re.match(r"(?:ERROR: )?\d+[:(](\d+)(?:\(\d+)?\)? ?: (?:error: )?(.*)", first):
        return f"{name}: line {found[1]}: {found[2]}"
    return f"{name}: {first}"
