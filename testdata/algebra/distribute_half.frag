// At half precision, t * 2 - 1 is not expanded into sums that cancel.
// RUN: --only algebra --always-emit
// FIRES: distribute 0
#version 300 es
precision mediump float;
uniform sampler2D normals;
in highp vec2 uv;
out vec4 color;

void main()
{
    vec4 normal = texture(normals, uv) * 2.0 - 1.0;
    color = (normal * 0.7 + normal.yzwx * 0.3) * 12.0;
}
