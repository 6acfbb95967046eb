// The fragment stage is unknown and may hash any varying, so the arithmetic of all varyings stays exact.
// RUN: --only algebra --always-emit
// FACT: uniform zoom,rate range 0 1
// FIRES: algebra 0
#version 330
uniform float zoom, rate;
in vec4 position;
in vec3 normal, light;
out vec4 clamped, bounded, exponential;
out float diffuse;

void main()
{
    clamped = clamp(position * zoom * rate, 0.0, 1.0);
    bounded = max(position.yzwx * zoom * rate, 0.25);
    exponential = exp2(position.zwxy * zoom * rate);
    diffuse = max(dot(normalize(normal), normalize(light)), 0.0);
    gl_Position = position;
}
