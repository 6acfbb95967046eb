// RUN: --link --only varyings
// FIRES: affine-to-vertex 0
// UNCHANGED
#version 330
in vec4 position;
out vec2 uv;

void main()
{
    uv = position.xy;
    gl_Position = position;
}
