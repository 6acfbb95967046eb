// The pass takes the factor out of the loop, so the sum inside no longer equals the one in the source. The
// error at the output would be within the tolerance of the self-check.
// RUN: diff --only factor-loop
// UNCHANGED
// REPORT: [factor-loop]
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform vec4 lights[8];

void main()
{
    float fade = 0.0;
    for (int i = 0; i < 8; i++)
        fade += lights[i].w * uv.y * 0.25;
    color = vec4(a, fade * 0.0001);
}
