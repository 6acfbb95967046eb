// RUN: --only merge-divisions
// FACT: varying x,y range 0.001 1000
// FIRES: merge-divisions 1
// CHECK-COUNT: 1 {{ / }}
#version 330
in vec3 p;
in float x;
in float y;
out vec4 color;

void main()
{
    color = vec4(p / x / y, 1.0);
}
