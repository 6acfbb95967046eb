// RUN: --link --only constant-varying,dead-varying
// FIRES: constant-varying 2
#version 300 es
in vec4 position;
out vec4 colour;
flat out int mode;
out float seed;

void main()
{
    colour = vec4(position.xy, 0.25, 1.0);
    mode = -3;
    seed = 0.3;
    gl_Position = position;
}
