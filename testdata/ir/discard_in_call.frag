// RUN: --always-emit --exact
// CHECK: discard
#version 330
in vec3 p;
in float x;
in float y;
out vec4 color;

void drop()
{
    discard;
}

void main()
{
    color = vec4(p, 1.0);
    if (x > 0.5)
        drop();
    color.g = y;
}
