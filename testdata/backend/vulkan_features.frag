#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_control_flow_attributes : require
// RUN: --always-emit --only specialize
// NO-DRAW: the descriptor array has no size
layout(constant_id = 3) const int taps = 2;
layout(set = 0, binding = 0) uniform texture2D images[];
layout(set = 0, binding = 1) uniform sampler nearest;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int which;
layout(location = 0) out vec4 color;

void main()
{
    vec4 sum = vec4(0.0);
    // CHECK: [[dont_unroll]]
    // CHECK: for (int i = 0; i <
    // CHECK: images[nonuniformEXT(which)]
    [[dont_unroll]] for (int i = 0; i < taps * 2; i++)
        sum += texture(sampler2D(images[nonuniformEXT(which)], nearest), uv * float(i));
    color = sum;
}
