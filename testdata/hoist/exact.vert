// Invariant values, precise values and hashes stay on the GPU with any options.
// RUN: --host --api gl --only hoist --reorder-position
// FIRES: hoist-value 0
// UNCHANGED
#version 430
uniform mat4 a, b;
uniform vec2 seed;
in vec4 position;
invariant out vec4 steady;
out vec4 kept, noise;

void main()
{
    steady = a * b * position;
    precise vec4 product = b * a * position;
    kept = product;
    noise = position * sqrt(fract(sin(dot(seed, vec2(12.9898, 78.233))) * 43758.5453));
    gl_Position = position;
}
