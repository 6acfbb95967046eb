// RUN: --only merge-roots
// FIRES: merge-roots 1
// CHECK-NOT: length(
#version 330
in vec3 p;
uniform float k;
out vec4 color;

void main()
{
    float d = length(p);
    color = vec4(1.0 / (1.0 + k * d * d));
}
