// A weight of 0 or 1 acts as a select, which ignores an infinity in the other operand. The third mix interpolates.
// RUN: --only mix-choice
// FIRES: mix-choice 2
// CHECK-COUNT: 1 mix(
#version 330
uniform vec3 near, far;
in vec3 shade;
out vec4 color;

void main()
{
    vec3 first = mix(near, far, step(0.5, shade.x));
    vec3 second = mix(first, shade, float(shade.y > 0.4));
    color = vec4(mix(second, near, shade.z), 1.0);
}
