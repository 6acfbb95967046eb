#version 330
// RUN(hlsl): --emit hlsl
// RUN(vulkan): --emit glsl --emit-version vulkan
// RUN(spirv): --emit spirv
// RUN(es): --emit glsl --emit-version 300es
// NOTE(hlsl,vulkan,spirv): 'view' is at offset 0
// CHECK(hlsl): cbuffer VertexUniforms : register(b0)
// CHECK(hlsl): row_major float4x4 view : packoffset(c0);
// CHECK(es): uniform mat4 view;
uniform mat4 view;
in vec4 position;
out vec2 uv;
out vec3 normal;

void main()
{
    uv = position.xy * 0.5 + 0.5;
    normal = (view * position).xyz;
    gl_Position = position;
}
