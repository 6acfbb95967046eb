// RUN: --link --only varyings
// FIRES: flat-to-vertex 2
#version 330
uniform float opacity;
in vec4 position;
flat out vec3 direction;
out float fade;

void main()
{
    // CHECK: normalize(
    direction = position.xyz + 3.0;
    fade = opacity * 0.5;
    gl_Position = position;
}
