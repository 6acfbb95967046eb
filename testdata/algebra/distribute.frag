// RUN: --only algebra
// FACT: varying p,x range 0 1
// FIRES: distribute
#version 330
in vec3 p;
in vec3 q;
in float x;
in float y;
out vec4 color;

void main()
{
    color = vec4((p * x + 0.25) * 0.5 + 0.3, 1.0);
}
