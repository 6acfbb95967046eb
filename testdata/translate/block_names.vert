// ES 100 has no blocks. The structs and varyings that replace them need names that link.
// RUN: --emit glsl --emit-version 100
// NOTE: the members of the block 'Camera' are now in 'u_Camera'
// CHECK: uniform Camera u_Camera;
// CHECK-COUNT: 1 uniform Object params;
// CHECK-COUNT: 1 varying vec2 v_Surface_uv;
#version 330
layout(std140) uniform Camera { vec4 offset; };
layout(std140) uniform Object { vec4 scale; } params;
in vec4 position;
out Surface { vec2 uv; } outputs;

void main()
{
    outputs.uv = position.xy * params.scale.xy + offset.xy;
    gl_Position = position;
}
