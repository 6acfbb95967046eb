// With an infinite gain, the sum is NaN, the test fails and the result is 0. Without the skipped product it
// would be infinity over infinity.
// RUN: --api gl --only skip-zero
// UNCHANGED
#version 330
uniform float gain;
in vec4 tint;
out vec4 color;

void main()
{
    vec4 wave = sin(tint * 3.0) * cos(tint.yzwx * 5.0) + exp2(-tint * tint);
    float total = gain + max(tint.x - 0.5, 0.0) * (gain * length(wave));
    color = vec4(total > 0.0 ? gain / total : 0.0);
}
