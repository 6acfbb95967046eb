// RUN(glsl): --emit glsl
// RUN(es): --emit glsl --emit-version 300es
// RUN(spirv): --emit spirv
// CHECK(glsl,es): in vec4 vertex;
// CHECK(glsl,es): out vec2 v_TEXCOORD3;
cbuffer View : register(b0) { float4x4 project; float3 shift; };

void main(float4 vertex : POSITION, out float2 uv : TEXCOORD3, out float4 position : SV_Position)
{
    uv = clamp(mul(project, vertex).xy + shift.yz, 0.1, 0.9);
    position = vertex;
}
