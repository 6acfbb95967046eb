// RUN: --link --only affine-to-vertex,flat-to-vertex
// UNCHANGED
#version 330
uniform vec4 bones[255];
in vec4 position;
in vec4 tint;
out vec4 world;

void main()
{
    world = tint;
    gl_Position = bones[int(abs(position.x)) & 127];
}
