// A light at a sentinel position has an infinite distance and no effect. A shared inversesqrt would give NaN.
// RUN: --only share-root --target ampere --always-emit
// UNIFORM: light 1e20 1e20 1e20
// FIRES: share-root 0
// PIXEL: 0 0 0 0
#version 330
in vec3 p;
uniform vec3 light;
out vec4 color;

void main()
{
    vec3 to_light = light - p;
    color = vec4(to_light * inversesqrt(dot(to_light, to_light)), 1.0 / (1.0 + length(to_light)));
}
