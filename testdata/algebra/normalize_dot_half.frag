#version 300 es
precision mediump float;
// RUN: --only normalize-dot
// FIRES: normalize-dot 1
in vec3 p;
in vec3 q;
out vec4 color;

void main()
{
    color = vec4(max(dot(normalize(p), normalize(q)), 0.0));
}
