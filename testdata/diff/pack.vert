// RUN: diff --host --pack-attributes --api gl
// NO-DRAW: the vertex layout changes
// CHECK: +in vec4 {{[a-z0-9_]+}}; // uv0.x, uv0.y, uv1.x, uv1.y
// CHECK: +#define uv1 {{[a-z0-9_]+}}.zw
#version 330
in vec4 position;
in vec2 uv0;
in vec2 uv1;
out vec2 first, second;

void main()
{
    first = uv0;
    second = uv1;
    gl_Position = position;
}
