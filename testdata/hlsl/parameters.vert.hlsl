// RUN: --always-emit --only specialize
cbuffer View { column_major float4x4 project; float4 plane; float2 scale; };

float2 scaled(float2 v)
{
    return v * scale;
}

// Each output is the other input, which must not be overwritten first.
// CHECK: void main(float4 vertex : POSITION, inout float2 uv : TEXCOORD0, inout float2 other : TEXCOORD1,
// CHECK: out float clip_at : SV_ClipDistance0)
void main(float4 vertex : POSITION, inout float2 uv : TEXCOORD0, inout float2 other : TEXCOORD1,
          out float4 position : SV_Position, out float clip_at : SV_ClipDistance0)
{
    float2 old = uv;
    uv = scaled(other);
    other = old;
    // CHECK: precise float4 exact = mul(project, vertex);
    precise float4 exact = mul(project, vertex);
    position = exact;
    clip_at = exact.x * plane.x + 9;
}
