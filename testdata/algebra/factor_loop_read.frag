// The loop reads the partial sum, so tint cannot be factored out.
// RUN: --only factor-loop
// FIRES: factor-loop 0
// UNCHANGED
#version 330
uniform vec3 tint;
uniform vec3 shade;
uniform vec3 lights[16];
out vec4 color;

void main()
{
    vec3 sum = shade;
    for (int i = 0; i < 16; i++)
        sum += lights[i] * tint * sin(sum.x);
    color = vec4(sum, 1.0);
}
