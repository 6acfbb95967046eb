// Drivers compile a mix whose weight is a step or a converted bool to a select, which ignores an infinity in the other
// operand. The host must do the same for each component, and must still blend by any other weight.
// RUN: --host --only hoist
// UNIFORM: sentinel inf
// UNIFORM: level 0.25
// UNIFORM: edges 0.125 0.5
// FIRES: hoist-value
// CHECK-NOT: mix(
// PIXEL: 0.25 0.5 0.75 0.625
#version 300 es
precision highp float;
uniform float sentinel, level;
uniform vec2 edges;
out vec4 color;

void main()
{
    color.xy = mix(vec2(sentinel, 2.0 * level), vec2(level, sentinel), step(edges, vec2(level)));
    color.zw = mix(vec2(sentinel, 0.5), vec2(3.0 * level, 1.0), vec2(float(level > edges.x), level));
}
