// Colour grading. The defaults change nothing.

uniform float brightness = 1.0;
uniform float contrast = 1.0;
uniform float saturation = 1.0;
uniform vec3 tint = vec3(1.0);
// A colour lookup table: a row of N squares of N by N, such as 256 by 16. Within a square red rises to the
// right and green downwards, and blue rises from square to square.
uniform sampler2D table;

vec3 looked_up(vec3 color) {
    vec2 size = vec2(textureSize(table, 0));
    float last = size.y - 1.0;
    if (last == 0.0) return color;
    vec3 cell = clamp(color, 0.0, 1.0) * last;
    float square = min(floor(cell.b), last - 1.0);
    vec2 at = vec2(square * size.y + cell.r, last - cell.g) + 0.5;
    vec3 low = texture(table, at / size).rgb, high = texture(table, (at + vec2(size.y, 0.0)) / size).rgb;
    return mix(low, high, cell.b - square);
}

vec4 shade(vec2 uv) {
    vec4 own = picture(uv);
    vec3 color = (own.rgb * tint * brightness - 0.5) * contrast + 0.5;
    color = mix(vec3(dot(color, vec3(0.2126, 0.7152, 0.0722))), color, saturation);
    return vec4(looked_up(color), own.a);
}
