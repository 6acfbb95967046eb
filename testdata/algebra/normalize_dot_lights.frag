// RUN: --only algebra
// FIRES: normalize-dot
#version 330
in vec3 p;
in vec3 q;
uniform vec3 lights[16];
out vec4 color;

void main()
{
    float sum = 0.0;
    for (int i = 0; i < 16; i++)
        sum += max(dot(normalize(lights[i] - p), normalize(q + lights[i])), 0.0);
    color = vec4(sum / 16.0);
}
