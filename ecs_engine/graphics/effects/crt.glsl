// A cathode-ray tube: curved glass, scan lines and colours that part a little.

uniform float curvature = 0.06;
uniform float scanlines = 0.35;  // How dark the gaps between lines are, from 0 to 1.
uniform float fringe = 0.4;  // Screen pixels between red and green.

vec4 shade(vec2 uv) {
    vec2 from_middle = uv * 2.0 - 1.0;
    from_middle *= 1.0 + curvature * from_middle.yx * from_middle.yx;
    vec2 bent = from_middle * 0.5 + 0.5, apart = vec2(fringe / SIZE.x, 0.0);
    vec4 color = picture(bent);
    color.r = picture(bent + apart).r;
    color.b = picture(bent - apart).b;
    // A line for each row of screen pixels, but at least three of the window's pixels, or they would shimmer.
    float lines = min(SIZE.y, 1.0 / (3.0 * abs(dFdy(uv.y))));
    float gap = 0.5 + 0.5 * cos(bent.y * lines * 6.2831853);
    vec2 inside = clamp((1.0 - abs(from_middle)) * SIZE, 0.0, 1.0);
    return vec4(color.rgb * (1.0 + scanlines * (0.35 - gap)) * inside.x * inside.y, color.a);
}
