#version 300 es
precision mediump float;
// At mediump, dot(p, tint) could overflow where the original does not.
// RUN: --only normalize-dot
// FIRES: normalize-dot 0
// UNCHANGED
in vec3 p;
uniform vec3 tint;
out vec4 color;

void main()
{
    color = vec4(dot(normalize(p), tint));
}
