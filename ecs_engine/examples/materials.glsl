// Burns a sprite away. VALUES.x runs from 0, when it is whole, to 1, when it is gone.
uniform vec3 edge = vec3(1.0, 0.6, 0.2);

float noise(vec2 cell) {
    return fract(sin(dot(cell, vec2(12.9898, 78.233))) * 43758.5453);
}

vec4 shade(vec2 uv) {
    vec2 pixel = floor(uv * SIZE);
    float fuel = 0.7 * (1.0 - pixel.y / SIZE.y) + 0.3 * noise(floor(pixel / 2.0));
    float left = fuel + 0.1 - VALUES.x * 1.15;
    if (left < 0.0) discard;
    return left < 0.1 ? vec4(edge, picture(uv).a) : picture(uv);
}
