// Beside SV_Position, POSITION is an ordinary varying.
// RUN: --emit glsl
// CHECK: out vec4 v_POSITION0;
void main(float4 corner : POSITION, out float4 world : POSITION, out float4 clip : SV_Position)
{
    world = corner * 2.0;
    clip = corner;
}
