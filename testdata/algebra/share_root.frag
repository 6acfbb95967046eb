// RUN: --only share-root --target ampere
// FIRES: share-root
// CHECK-NOT: length(
#version 330
in vec3 p;
out vec4 color;

void main()
{
    color = vec4(normalize(p), length(p));
}
