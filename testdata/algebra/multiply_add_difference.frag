// p and tint may be huge and nearly equal, so they must be subtracted first.
// RUN: --only multiply-add --host --api gl
// FIRES: multiply-add 0
// UNCHANGED
#version 330
in vec3 p;
uniform vec3 tint;
uniform vec3 shade;
out vec4 color;

void main()
{
    color = vec4((p - tint) + shade, 1.0);
}
