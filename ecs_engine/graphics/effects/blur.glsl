// A Gaussian blur: across in the first pass, and up in the second.
#pragma passes 2

uniform float radius = 4.0;  // Screen pixels.

vec4 shade(vec2 uv) {
    vec2 reach = (PASS == 0 ? vec2(radius, 0.0) : vec2(0.0, radius)) / SIZE;
    int taps = int(clamp(ceil(radius), 4.0, 32.0));
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int tap = -taps; tap <= taps; tap++) {
        float along = float(tap) / float(taps), weight = exp(-3.0 * along * along);
        vec4 color = picture(uv + reach * along);
        sum += vec4(color.rgb, 1.0) * color.a * weight;
        total += weight;
    }
    return vec4(sum.rgb / max(sum.a, 1e-6), sum.a / total);
}
