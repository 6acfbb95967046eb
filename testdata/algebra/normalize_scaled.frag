// RUN: --only normalize-scaled
// FIRES: normalize-scaled 1
// CHECK: normalize(N * p)
#version 330
in vec3 p;
uniform mat3 N;
out vec4 color;

void main()
{
    color = vec4(normalize(N * (p * 0.25)), 1.0);
}
