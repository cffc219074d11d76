// Fades the corners to a colour.

uniform float strength = 0.6;  // How far the very corners fade, from 0 to 1.
uniform float start = 0.4;  // Where the fade begins: 0 is the middle, and 1 a corner.
uniform vec3 color = vec3(0.0);

vec4 shade(vec2 uv) {
    float away = length(uv - 0.5) * sqrt(2.0);
    vec4 own = picture(uv);
    return vec4(mix(own.rgb, color, strength * smoothstep(min(start, 0.999), 1.0, away)), own.a);
}
