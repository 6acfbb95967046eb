#version 330
precision highp float;
uniform mat4 inner, outer;
in vec4 world;
out vec4 color;

// CHECK: main()
// CHECK: outer *
void main()
{
    color = clamp(outer * (inner * world), 0.0, 1.0);
}
