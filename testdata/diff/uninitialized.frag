// An edit must not print a value for an uninitialized variable.
// RUN: diff
// CHECK-NOT: vec4(0.0
// NO-DRAW: the image is undefined
#version 330
in vec4 a;
out vec4 color;

void main()
{
    vec4 unset;
    color = mix(unset, sin(a), 0.5);
}
