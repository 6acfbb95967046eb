// A function of uniforms is hoisted entirely, with its early returns, cases, guarded index and guarded division.
// RUN: --host --only hoist
// FIRES: hoist-value
// CHECK-NOT: sqrt
// CHECK-NOT: switch
// CHECK-NOT: weights[which
#version 300 es
precision highp float;
precision highp int;
uniform int mode, which, divisor;
uniform bool enabled;
uniform float gain, weights[2];
uniform vec3 tint;
in vec3 shade;
out vec4 color;

vec3 grade()
{
    if (!enabled)
        return tint;
    float scale = gain;
    if (which >= 0 && which < 2)
        scale += weights[which];
    if (divisor != 0)
        scale += float(7 / divisor);
    switch (mode) {
    case 0:
    case 1:
        if (gain > 0.5)
            return tint.zxy * scale;
        scale *= 3.0;
        break;
    case 2:
        scale = sqrt(abs(scale));
    default:
        scale -= 1.0;
    }
    return tint * scale;
}

void main()
{
    color = vec4(shade * grade(), 1.0);
    if (length(tint) * gain > 0.7)
        color.a = shade.x;
}
