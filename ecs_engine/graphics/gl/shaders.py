"""The shader programs. They have no attributes: each vertex fetches its record from the batch's buffer.

Draw order is then a list of indices, so sorting, spawning and despawning leave every record where it is.
"""

from ctypes import POINTER, byref, c_char, c_int, cast, create_string_buffer

from ecs_engine.graphics.batches import BLEND_SHIFT, FLASH_SHIFT, Blend, Flip, Mode
from ecs_engine.graphics.gl.api import gl

ATLAS_UNIT, RECORDS_UNIT, PICTURE_UNIT, UNFILTERED_ATLAS_UNIT, VALUES_UNIT, ORIGINAL_UNIT = range(6)
SOURCE_UNIT, FIRST_GAME_UNIT = 8, 9
"""Texture units. The light has 6 and 7."""

_CONSTANTS = f"const uint BLEND_SHIFT = {BLEND_SHIFT}u;\nconst uint FLASH_SHIFT = {FLASH_SHIFT}u;\n"
_CONSTANTS += "".join(
    f"const uint {kind.__name__.upper()}_{flag.name} = {flag.value}u;\n"
    for kind in (Flip, Mode, Blend)
    for flag in kind
)

_SHARED_WITH_FRAGMENTS = """
#ifdef TRIANGLES
noperspective VARYING vec4 tint;
#else
noperspective VARYING vec2 texel;
PER_QUAD VARYING vec4 bounds;
PER_QUAD VARYING vec4 tint;
PER_QUAD VARYING float page;
#endif
#ifdef STYLES
PER_QUAD VARYING vec3 style;  // The flash, and whether it is added or multiplied.
#endif
#ifdef MODES
noperspective VARYING vec2 from_middle;
PER_QUAD VARYING float mode_bits;
PER_QUAD VARYING float hole;
#endif
#ifdef MATERIAL
flat VARYING vec2 lower_left;
flat VARYING vec4 sides;  // From the frame's lower left, in the atlas, along its bottom and up its left.
flat VARYING vec2 SIZE;
flat VARYING vec4 VALUES;
#endif
"""

_VERTEX = """
uniform usamplerBuffer records, own_values;
uniform ivec4 starts;  // Of the textures, the order, the axes and the pictures.
uniform vec4 to_x, to_y, to_depth;
uniform uint batch_tint;
uniform vec2 tie_break;
uniform bool solids_only;

const vec4 NOWHERE = vec4(2.0, 2.0, 0.0, 1.0);

vec4 projected(vec3 point) { return vec4(vec4(point, 1.0) * mat3x4(to_x, to_y, to_depth), 1.0); }

vec2 halves(uint word) { return vec2(word & 0xFFFFu, word >> 16); }

vec4 unpacked(uint rgba) { return vec4((uvec4(rgba) >> uvec4(0, 8, 16, 24)) & 0xFFu) / 255.0; }

vec4 premultiplied(uint rgba) {
    vec4 color = unpacked(rgba) * unpacked(batch_tint);
    return vec4(color.rgb * color.a, color.a);
}

#if defined(TRIANGLES)
void main() {
    uvec4 place = texelFetch(records, gl_VertexID * 2);
    tint = premultiplied(place.w);
    gl_Position = projected(uintBitsToFloat(place.xyz));
    gl_Position.xy += tie_break;
}
#elif defined(MESH)
void main() {
    uvec4 place = texelFetch(records, gl_VertexID * 2);
    uvec4 picture = texelFetch(records, gl_VertexID * 2 + 1);
    uvec4 slot = texelFetch(records, starts.x + int(picture.z));
    texel = uintBitsToFloat(bool(slot.w) ? picture.yx : picture.xy);
    bounds = vec4(halves(slot.x), halves(slot.y));
    page = float(slot.z);
    tint = premultiplied(place.w);
    gl_Position = projected(uintBitsToFloat(place.xyz));
    gl_Position.xy += tie_break;
    if (solids_only && tint.a < 1.0) gl_Position = NOWHERE;
}
#else
// How far across and down its source a corner of a quad is.
vec2 share(bvec2 far, uint flip, bool transposed) {
    vec2 along = vec2(far.x != bool(flip & FLIP_X), far.y == bool(flip & FLIP_Y));
    return bool(flip & FLIP_DIAGONAL) != transposed ? along.yx : along;
}

void main() {
    int turn = gl_VertexID >> 2;
    int quad = int(texelFetch(records, starts.y + (turn >> 2))[turn & 3]);
    uvec4 place = texelFetch(records, quad);
    uvec4 right = texelFetch(records, starts.z + quad * 2);
    uvec4 up = texelFetch(records, starts.z + quad * 2 + 1);
    vec4 rect = uintBitsToFloat(texelFetch(records, starts.w + quad * 2));
    uvec4 picture = texelFetch(records, starts.w + quad * 2 + 1);
    uvec4 slot = texelFetch(records, starts.x + int(picture.z));

    bvec2 far = bvec2(gl_VertexID & 1, gl_VertexID & 2);
    vec2 local = mix(rect.xy, rect.zw, far);
    vec3 point = uintBitsToFloat(place.xyz);
    point += uintBitsToFloat(right.xyz) * local.x + uintBitsToFloat(up.xyz) * local.y;
    gl_Position = projected(point);
    if ((right.w & MODE_SMOOTH) == 0u) gl_Position.xy += tie_break;

    bool transposed = bool(slot.w);
    vec4 source = vec4(halves(picture.x), halves(picture.y));
    if (transposed) source = source.yxwz;
    vec2 corner = halves(slot.x) + source.xy, size = source.zw;
    texel = corner + share(far, picture.w, transposed) * size;
    bounds = vec4(corner + 0.5, corner + size - 0.5);
    page = float(slot.z);
    tint = premultiplied(place.w);
    uint blend = picture.w >> BLEND_SHIFT & 3u;
#ifdef STYLES
    style = vec3(float(picture.w >> FLASH_SHIFT) / 255.0, blend == BLEND_ADD, blend == BLEND_MULTIPLY);
#endif
#ifdef MODES
    from_middle = vec2(far) * 2.0 - 1.0;
    uint mode = blend == BLEND_NORMAL ? right.w : right.w & ~MODE_MASKED;
    mode_bits = float(mode) + 0.5;
    hole = uintBitsToFloat(up.w);
    if (solids_only && (tint.a < 1.0 || (mode & MODE_MASKED) == 0u)) gl_Position = NOWHERE;
#endif
#ifdef MATERIAL
    vec2 first = share(bvec2(false), picture.w, transposed);
    vec4 ends = vec4(share(bvec2(1, 0), picture.w, transposed), share(bvec2(0, 1), picture.w, transposed));
    lower_left = corner + first * size;
    sides = (ends - first.xyxy) * size.xyxy;
    SIZE = abs(sides.xz + sides.yw);
    VALUES = uintBitsToFloat(texelFetch(own_values, quad));
#endif
}
#endif
"""

_FRAGMENT = """
uniform sampler2DArray atlas;
uniform vec2 texel_size;
layout(location = 0, index = 0) out vec4 result;
#ifdef STYLES
layout(location = 0, index = 1) out vec4 coverage;  // How much of each channel behind is taken away.
#endif

vec4 masked(vec4 color) {
    if (color.a < 0.5) discard;
    return color / color.a;
}

#ifdef MODES
bool has_mode(uint bit) { return bool(uint(mode_bits) & bit); }

vec4 sampled(vec2 at) {
    vec2 inside = clamp(has_mode(MODE_SMOOTH) ? at : floor(at) + 0.5, bounds.xy, bounds.zw);
    return textureLod(atlas, vec3(inside * texel_size, page), 0.0);
}
#endif

#ifdef MATERIAL
uniform float TIME;

vec4 picture(vec2 uv) {
    if (uv != clamp(uv, 0.0, 1.0)) return vec4(0.0);
    vec4 color = sampled(lower_left + sides.xy * uv.x + sides.zw * uv.y);
    return vec4(color.rgb / max(color.a, 1e-6), color.a);
}

vec4 shade(vec2 uv);
#endif

void main() {
#if defined(TRIANGLES)
    vec4 color = vec4(1.0);
#elif defined(MESH)
    vec2 inside = clamp(mod(texel, bounds.zw), vec2(0.5), bounds.zw - 0.5);
    vec4 color = masked(texelFetch(atlas, ivec3(bounds.xy + inside, page), 0));
#elif defined(MODES)
#ifdef MATERIAL
    vec4 color = clamp(shade(clamp(from_middle * 0.5 + 0.5, 0.0, 1.0)), 0.0, 1.0);
    color.rgb *= color.a;
#else
    vec4 color = sampled(texel);
#endif
    if (has_mode(MODE_MASKED)) color = masked(color);
    float reach = dot(from_middle, from_middle);
    if (has_mode(MODE_DISC) && (reach > 1.0 || reach < hole * hole)) discard;
#else
    // Without a GPU, an unfiltered sample is quicker than texelFetch. `floor` keeps it as exact.
    vec2 inside = floor(clamp(texel, bounds.xy, bounds.zw)) * texel_size + 0.5 * texel_size;
    vec4 color = textureLod(atlas, vec3(inside, page), 0.0);
#endif
    color *= tint;
#ifdef STYLES
    color.rgb = mix(color.rgb, color.aaa, style.x);
    coverage = (color.aaaa - color * style.z) * (1.0 - style.y);
    color *= vec4(1.0, 1.0, 1.0, 1.0 - style.y) * (1.0 - style.z);
#endif
    result = color;
}
"""

FULL_VIEW_VERTEX = """
out vec2 place;

void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);
}
"""

_COPYING_FRAGMENT = """
uniform sampler2D picture;
in vec2 place;
out vec4 result;

void main() {
    result = texture(picture, place);
}
"""


PLAIN, MODES, STYLES, MESH, TRIANGLES = 0, 1, 2, 4, 8
"""The bits of a variant. Most quads have no `Mode`, and no flash or `Blend`, which are their styles. A driver
without a GPU pays for each line of a shader."""

MATERIAL = 16 | MODES | STYLES
"""The variant whose fragment shader is finished by a game's own."""

_MACROS = {MATERIAL: "MATERIAL", MODES: "MODES", STYLES: "STYLES", MESH: "MESH", TRIANGLES: "TRIANGLES"}


def batch_sources(variant: int) -> tuple[str, str]:
    """The vertex and fragment shaders of a variant."""
    shared = "".join(f"#define {macro}\n" for bits, macro in _MACROS.items() if variant & bits == bits)
    # llvmpipe fills no rectangles with a shader that has a flat input. Meshes and materials need exact ones.
    per_quad = "flat" if variant in (MESH, MATERIAL) else "noperspective"
    shared += _CONSTANTS + _SHARED_WITH_FRAGMENTS.replace("PER_QUAD", per_quad)
    return shared.replace("VARYING", "out") + _VERTEX, shared.replace("VARYING", "in") + _FRAGMENT


class Program:
    """A program that is in use, and where its uniforms are. Their names may have a `prefix`."""

    def __init__(self, name: int, variant: int, prefix: str = "") -> None:
        self.name, self.variant, self._prefix = name, variant, prefix
        gl.glUniform1i(self.uniform("atlas"), ATLAS_UNIT if variant & MODES else UNFILTERED_ATLAS_UNIT)
        gl.glUniform1i(self.uniform("records"), RECORDS_UNIT)
        gl.glUniform1i(self.uniform("own_values"), VALUES_UNIT)
        self.starts = self.uniform("starts")
        self.to_x, self.to_y, self.to_depth = map(self.uniform, ("to_x", "to_y", "to_depth"))
        self.batch_tint = self.uniform("batch_tint")
        self.texel_size = self.uniform("texel_size")
        self.tie_break = self.uniform("tie_break")
        self.solids_only = self.uniform("solids_only")

    def uniform(self, name: str) -> int:
        return int(gl.glGetUniformLocation(self.name, (self._prefix + name).encode()))


def copying_program() -> int:
    """Fills the viewport with the texture in PICTURE_UNIT, when a strip of four vertices is drawn."""
    name = link(FULL_VIEW_VERTEX, _COPYING_FRAGMENT)
    gl.glUniform1i(gl.glGetUniformLocation(name, b"picture"), PICTURE_UNIT)
    return name


def link(vertex: str, fragment: str) -> int:
    """Make a program, and leave it in use. A RuntimeError holds the driver's own words."""
    name: int = gl.glCreateProgram()
    try:
        for kind, source in ((gl.GL_VERTEX_SHADER, vertex), (gl.GL_FRAGMENT_SHADER, fragment)):
            _attach(name, kind, "#version 330 core\n" + source)
        gl.glLinkProgram(name)
        _check(name, gl.GL_LINK_STATUS, program=True)
    except RuntimeError:
        gl.glDeleteProgram(name)
        raise
    gl.glUseProgram(name)
    return name


def _attach(program: int, kind: int, source: str) -> None:
    shader, text = gl.glCreateShader(kind), create_string_buffer(source.encode())
    gl.glShaderSource(shader, 1, byref(cast(text, POINTER(c_char))), None)
    gl.glCompileShader(shader)
    gl.glAttachShader(program, shader)
    # It now lasts as long as the program does.
    gl.glDeleteShader(shader)
    _check(shader, gl.GL_COMPILE_STATUS, program=False)


def _check(name: int, status: int, *, program: bool) -> None:
    succeeded, log = c_int(), create_string_buffer(4096)
    (gl.glGetProgramiv if program else gl.glGetShaderiv)(name, status, byref(succeeded))
    if not succeeded.value:
        (gl.glGetProgramInfoLog if program else gl.glGetShaderInfoLog)(name, len(log), None, log)
        raise RuntimeError(f"the driver refused a shader: {log.value.decode(errors='replace')}")
