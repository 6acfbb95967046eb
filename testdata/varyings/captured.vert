// RUN: --link --only varyings
// UNCHANGED
#version 440
in vec4 position;
layout(xfb_buffer = 0, xfb_offset = 0) out vec2 recorded;
invariant out vec2 steady;
out vec2 uv;

void main()
{
    recorded = sin(position.xy);
    steady = position.zw;
    uv = position.xy;
    gl_Position = position;
}
