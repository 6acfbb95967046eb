// If sigma is 0, a driver that unrolls the loop keeps only the center tap. The host must not compute 0 / 0 for it.
// RUN: --host --only hoist
// UNIFORM: sigma 0
// FIRES: hoist-array 1
// PIXEL: 0.5 0.5 0.5 0.5
#version 300 es
precision highp float;
uniform float sigma;
in vec4 shade;
out vec4 color;

void main()
{
    color = vec4(0.0);
    for (int i = -2; i <= 2; i++)
        color += (0.5 + shade * float(i)) * exp(float(i * i) / (-2.0 * sigma * sigma));
}
