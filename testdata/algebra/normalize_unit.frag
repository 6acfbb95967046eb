// RUN: --only normalize-unit
// FIRES: normalize-unit 1
// CHECK-COUNT: 2 normalize(
#version 330
in vec3 p;
in vec3 q;
out vec4 color;

void main()
{
    color = vec4(normalize(reflect(normalize(p), normalize(q))), 1.0);
}
