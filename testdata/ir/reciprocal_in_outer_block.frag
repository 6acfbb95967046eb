// The reciprocal that the loop needs already exists in an enclosing block.
// RUN: --always-emit
// CHECK: 1.0 / clip.w
// UNIFORM: steps 5
#version 330
in vec4 clip;
uniform int steps;
uniform sampler2D image;
out vec4 color;

void main()
{
    color = vec4(1.0 / clip.w);
    if (clip.x > 0.4) {
        for (int i = 0; i < steps; i++)
            color.y += textureLod(image, clip.xy * float(i), 0.0).x / clip.w;
    }
}
