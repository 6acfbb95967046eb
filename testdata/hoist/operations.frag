// Uses every kind of operation, to compare the three evaluators. That test gives the `wide` integers all 32 bits.
// RUN: --host --api gl --only hoist
// FIRES: hoist-value
#version 330
uniform vec4 a, b;
uniform ivec4 wide;
uniform uvec4 wider;
uniform bvec2 flags;
in vec4 shade;
out vec4 color;

void main()
{
    vec4 t = clamp(a, -0.9, 0.9), positive = abs(b) + 0.5;
    color = shade * (sin(t) + cos(t) - tan(t) * asin(t) + acos(t) / positive + atan(t) + atan(t, positive));
    color = shade * color + (sinh(t) + cosh(t) + tanh(t) + asinh(t) + acosh(positive + 1.0) + atanh(t));
    color = shade * color + (pow(positive, t) + exp(t) + exp2(t) + log(positive) + log2(positive) - -sqrt(positive));
    color = shade * color + (floor(t * 3.0) + ceil(t * 3.0) + trunc(t * 3.0) + roundEven(t * 3.0) + mod(t, 0.37) + sign(t));
    color = shade * color + (mix(t, positive, lessThanEqual(t, b)) + smoothstep(-positive, positive, t) + step(b, t));

    ivec4 i = wide * wide.yzwx + wide.zwxy - (wide << 3 ^ ~wide >> 2) | -wide & abs(wide);
    i = min(i, wide) + max(i, 3) / ((wide.yzwx & 7) + 1) + (wide & 0xffff) % 11 + ivec4(t * 9.0);
    uvec4 u = wider * wider.yzwx + wider.zwxy - (wider << 3u ^ ~wider >> 2u) | wider & uvec4(i);
    u = min(u, wider) + max(u, 3u) / (wider | 1u) + u % (wider | 1u) + uvec4(positive * 9.0);
    color = shade * color + vec4(i & 1023) / 1024.0 + vec4(ivec4(u >> 22u)) / 1024.0;
    bool either = flags.x != flags.y || !flags.x && any(greaterThanEqual(u, wider)) || isnan(t.x) || isinf(t.y);
    color = shade * color + (either ? uintBitsToFloat(u & 0x7fffffu | 0x3f000000u) : vec4(floatBitsToInt(positive) >> 23) / 128.0);
}
