#version 330
// RUN: --always-emit --only specialize
uniform sampler2D texture_;
uniform float weight, _12, a__b;
layout(std140) uniform Anonymous { vec4 tint; bool enabled; };
in vec2 uv;
out vec4 color;

float shade(vec2 p)
{
    // Inlined, these would hide a built-in function and a uniform.
    // CHECK: float distance_1 =
    float distance = p.x * p.y;
    // CHECK: float weight_1 =
    float weight = distance * distance;
    return weight * weight + distance;
}

void main()
{
    float near = shade(uv);
    // CHECK: distance(uv,
    color = vec4(near, distance(uv, vec2(0.5)) * weight, _12 * a__b, 1.0) * (enabled ? tint : texture(texture_, uv));
}
