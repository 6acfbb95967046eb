// A driver unrolls this loop, and then shares the reciprocal itself.
// RUN: --only loop-reciprocal
// UNCHANGED
#version 330
uniform vec3 radius;
in vec3 place;
out vec4 color;

void main()
{
    vec3 sum = vec3(0.0);
    for (int i = 1; i <= 4; i++)
        sum += sin(place * float(i)) / radius;
    color = vec4(sum, 1.0);
}
