// RUN: --only lift-fetch
// FACT: texture * bound
// UNCHANGED
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) uniform sampler2D mask;
layout(set = 0, binding = 1) uniform sampler2D detail;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    float lit = textureLod(mask, uv, 0.0).r;
    [[branch]] if (lit > 0.5)
        lit = textureLod(detail, uv, 0.0).r;
    color = vec4(lit);
}
