// Bright things glow. The first pass blurs them across, and the second blurs them up and lays them on.
#pragma passes 2

uniform float threshold = 0.7;  // The brightness, from 0 to 1, at which a colour starts to glow.
uniform float strength = 1.0;
uniform float radius = 10.0;  // Screen pixels.

vec3 bright(vec4 color) {
    float level = max(color.r, max(color.g, color.b));
    return color.rgb * color.a * clamp((level - threshold) / max(1.0 - threshold, 1e-3), 0.0, 1.0);
}

vec4 shade(vec2 uv) {
    vec2 reach = (PASS == 0 ? vec2(radius, 0.0) : vec2(0.0, radius)) / SIZE;
    int taps = int(clamp(ceil(radius), 4.0, 32.0));
    vec3 glow = vec3(0.0);
    float total = 0.0;
    for (int tap = -taps; tap <= taps; tap++) {
        float along = float(tap) / float(taps), weight = exp(-4.0 * along * along);
        vec4 color = picture(uv + reach * along);
        glow += (PASS == 0 ? bright(color) : color.rgb) * weight;
        total += weight;
    }
    if (PASS == 0) return vec4(glow / total, 1.0);
    // A screen blend, which keeps the detail of what is bright already.
    vec4 own = original(uv);
    return vec4(mix(own.rgb, vec3(1.0), min(glow / total * strength, 1.0)), own.a);
}
