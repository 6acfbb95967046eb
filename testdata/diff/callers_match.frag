// RUN: diff --only matrix-chain
// FACT: uniform * range -4 4
// FACT: varying * range -9 9
// CHECK: + return shadows[index] * (view * p);
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform mat4 shadows[2], view;

vec4 project(vec4 p, int index)
{
    return shadows[index] * view * p;
}

void main()
{
    color = project(vec4(a, uv.x), 0) + project(vec4(b, uv.y), 1);
}
