// If the loop runs zero times, factoring would multiply an infinite tint by 0.
// RUN: --only factor-loop
// FIRES: factor-loop 0
// UNCHANGED
#version 330
in vec3 p;
uniform vec3 tint;
uniform vec3 shade;
uniform int count;
uniform vec3 lights[16];
out vec4 color;

void main()
{
    vec3 sum = shade;
    for (int i = 0; i < min(count, 16); i++)
        sum += lights[i] * tint * max(dot(p, lights[i]), 0.0);
    color = vec4(sum, 1.0);
}
