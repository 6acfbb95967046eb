#version 330
// RUN: --emit hlsl
// ERROR: HLSL has no equivalent of gl_PointCoord
out vec4 color;

void main()
{
    color = gl_PointCoord.xyxy;
}
