// Only a fact can bound the derived array, because `weights` is not indexed in every iteration.
// RUN(unknown): --host --only hoist
// RUN(known): --host --only hoist
// FACT(known): uniform count range 0 6
// UNIFORM(unknown): count 5
// FIRES(unknown): hoist-array 0
// UNCHANGED(unknown)
// FIRES(known): hoist-array 2
// MANIFEST(known): "length": 6
#version 300 es
precision highp float;
uniform float sigma, weights[2];
uniform int count;
in vec4 shade;
out vec4 color;

void main()
{
    color = shade;
    for (int i = 0; i < count; i++)
        color = color * exp2(float(i) * sigma * 0.1) + shade * sqrt(i < 2 ? abs(weights[i]) : float(i));
}
