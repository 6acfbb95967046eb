#version 300 es
precision highp float;
in vec2 uv0, uv1;
in mediump vec3 tint;
in mediump float fog;
// Each differs from the rest in interpolation, type or precision.
// CHECK: centroid in vec2 edge;
// CHECK: flat in vec2 corner;
// CHECK: flat in int layer;
// CHECK: in float last;
// CHECK: mediump vec4 sh_tint_fog;
// CHECK: vec4 sh_uv0_uv1;
centroid in vec2 edge;
flat in vec2 corner;
flat in int layer;
in float last;
out vec4 result;

void main()
{
    result = vec4(uv0 + edge, uv1 * corner) + vec4(tint * fog, last * float(layer));
}
