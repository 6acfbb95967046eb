// The weight is one component of a vector of step results or of converted bools.
// RUN: --only mix-choice
// FIRES: mix-choice 3
// CHECK-COUNT: 0 mix(
#version 330
uniform vec3 near, far;
in vec3 shade;
out vec4 color;

void main()
{
    vec3 steps = step(vec3(0.9, 0.6, 0.3), shade);
    vec3 first = mix(near, far, steps.y);
    vec3 second = mix(first, shade, step(0.5, shade.zyx).z);
    color = vec4(mix(second, near * shade, vec3(lessThan(shade, far)).z), 1.0);
}
