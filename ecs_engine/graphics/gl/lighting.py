"""Adds a view's lamps into a light map, and multiplies the view by it."""

import numpy as np

from ecs_engine.graphics.gl.api import Objects, gl, pointer
from ecs_engine.graphics.gl.framebuffer import Framebuffer
from ecs_engine.graphics.gl.shaders import link
from ecs_engine.graphics.lighting import Lighting
from ecs_engine.tables import Array

LAMPS_UNIT, MAP_UNIT = 6, 7

_LAMP_VERTEX = """
uniform samplerBuffer lamps;  // Three vectors for each Lamp, and then one for each Ray.
uniform int first_lamp;
uniform vec2 map_size;
out vec2 offset;  // From the lamp, in radii.
flat out vec4 color_and_radius;
flat out vec4 cone;
flat out ivec2 rays;  // The first, and how many.

// An octagon round the unit circle, as a strip.
const float S = 0.41422;
const vec2 CORNERS[8] = vec2[](
    vec2(-S, -1), vec2(S, -1), vec2(-1, -S), vec2(1, -S), vec2(-1, S), vec2(1, S), vec2(-S, 1), vec2(S, 1)
);

void main() {
    int at = 3 * (first_lamp + gl_InstanceID);
    vec4 place = texelFetch(lamps, at), color = texelFetch(lamps, at + 1);
    cone = texelFetch(lamps, at + 2);
    color_and_radius = vec4(color.rgb, place.z);
    rays = ivec2(color.w, place.w);
    offset = CORNERS[gl_VertexID];
    gl_Position = vec4((place.xy + offset * place.z) / map_size * 2.0 - 1.0, 0.0, 1.0);
}
"""

_LAMP_FRAGMENT = """
uniform samplerBuffer lamps;
uniform int first_ray;
in vec2 offset;
flat in vec4 color_and_radius;
flat in vec4 cone;
flat in ivec2 rays;
out vec4 result;

float along(int number, float reach) {
    vec4 ray = texelFetch(lamps, first_ray + rays.x + number);
    return smoothstep(0.0, 1.0, (ray.x - reach) * ray.y) * smoothstep(0.0, 1.0, ray.z - reach);
}

void main() {
    float squared = dot(offset, offset);
    float level = max(1.0 - squared, 0.0);
    level *= level;
#if defined(CONE) || defined(SHADOWS)
    float cosine = dot(offset, cone.xy) * inversesqrt(squared + 1e-12);
    level *= smoothstep(0.0, 1.0, (cosine - cone.z) * cone.w);
#endif
#ifdef SHADOWS
    float rise = offset.y / (abs(offset.x) + abs(offset.y) + 1e-12);
    float place = (offset.x >= 0.0 ? 1.0 + rise : 3.0 - rise) * 0.25 * float(rays.y) + 0.5;
    float reach = sqrt(squared) * color_and_radius.w;
    int after = int(place);
    float one = along(after > 0 ? after - 1 : rays.y - 1, reach);
    level *= mix(one, along(after < rays.y ? after : 0, reach), fract(place));
#endif
    result = vec4(color_and_radius.rgb * level, 0.0);
}
"""

_MULTIPLYING_VERTEX = """
uniform vec2 share;  // How much of the map the view covers.
out vec2 place;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    place = corner * share;
    gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);
}
"""

_MULTIPLYING_FRAGMENT = """
uniform sampler2D light;
in vec2 place;
out vec4 result;

void main() {
    result = texture(light, place);
}
"""

_VARIANTS = "POINT", "CONE", "SHADOWS"
"""Each does more than the one before. A driver without a GPU pays for every line of a shader."""


class LightPass:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._buffer, self._lamps = objects.make(gl.glGenBuffers), objects.make(gl.glGenTextures)
        self._framebuffer, self._map = objects.make(gl.glGenFramebuffers), objects.make(gl.glGenTextures)
        self._size = 0, 0
        self._programs: dict[str, int] = {}
        self._multiplying = self._link(_MULTIPLYING_VERTEX, _MULTIPLYING_FRAGMENT)
        gl.glUniform1i(gl.glGetUniformLocation(self._multiplying, b"light"), MAP_UNIT)

    def apply(self, lighting: Lighting, target: Framebuffer) -> int:
        """Light what is in `target`, and return the number of draw calls. Blending must be enabled."""
        self._bind_map(lighting.size)
        gl.glClearColor(*lighting.ambient, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        calls = self._add_lamps(lighting) if len(lighting.lamps) else 0
        target.bind()
        gl.glViewport(0, 0, *target.size)
        gl.glBlendFunc(gl.GL_DST_COLOR, gl.GL_ZERO)
        gl.glUseProgram(self._multiplying)
        share = lighting.extent[0] / self._size[0], lighting.extent[1] / self._size[1]
        gl.glUniform2f(gl.glGetUniformLocation(self._multiplying, b"share"), *share)
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)
        return calls + 1

    def _bind_map(self, size: tuple[int, int]) -> None:
        gl.glActiveTexture(gl.GL_TEXTURE0 + MAP_UNIT)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._map)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._framebuffer)
        gl.glViewport(0, 0, *size)
        if size == self._size:
            return
        self._size = size
        for parameter in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, parameter, gl.GL_LINEAR)
        for parameter in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, parameter, gl.GL_CLAMP_TO_EDGE)
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
        gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, self._map, 0)

    def _add_lamps(self, lighting: Lighting) -> int:
        lamps, first = lighting.lamps, 0
        variants = np.where(lamps["ray_count"] > 0, 2, lamps["edge"] >= -1)
        self._upload(lamps[variants.argsort(kind="stable")], lighting.rays)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE)
        counts = np.bincount(variants, minlength=len(_VARIANTS))
        for variant, count in zip(_VARIANTS, counts.tolist(), strict=True):
            if count:
                if variant not in self._programs:
                    self._programs[variant] = self._link(_LAMP_VERTEX, f"#define {variant}\n{_LAMP_FRAGMENT}")
                gl.glUseProgram(program := self._programs[variant])
                gl.glUniform1i(gl.glGetUniformLocation(program, b"lamps"), LAMPS_UNIT)
                gl.glUniform1i(gl.glGetUniformLocation(program, b"first_lamp"), first)
                gl.glUniform1i(gl.glGetUniformLocation(program, b"first_ray"), 3 * len(lamps))
                gl.glUniform2f(gl.glGetUniformLocation(program, b"map_size"), *self._size)
                gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 8, count)
                first += count
        return int(np.count_nonzero(counts))

    def _upload(self, lamps: Array, rays: Array) -> None:
        words = np.concatenate([lamps.view(np.float32), rays.view(np.float32)])
        gl.glBindBuffer(gl.GL_TEXTURE_BUFFER, self._buffer)
        gl.glBufferData(gl.GL_TEXTURE_BUFFER, words.nbytes, pointer(words), gl.GL_STREAM_DRAW)
        gl.glActiveTexture(gl.GL_TEXTURE0 + LAMPS_UNIT)
        gl.glBindTexture(gl.GL_TEXTURE_BUFFER, self._lamps)
        gl.glTexBuffer(gl.GL_TEXTURE_BUFFER, gl.GL_RGBA32F, self._buffer)
        self._objects.uploaded_bytes += words.nbytes

    def _link(self, vertex: str, fragment: str) -> int:
        self._objects.alive += 1
        return link(vertex, fragment)
