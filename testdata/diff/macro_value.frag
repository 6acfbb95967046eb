// RUN(option): diff --only constant-power -D SHININESS=3.0
// RUN(default): diff --only constant-power
// UNCHANGED
// REPORT: [constant-power]
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
#ifndef SHININESS
#define SHININESS 3.0
#endif

void main()
{
    color = vec4(pow(abs(uv.x), SHININESS));
}
