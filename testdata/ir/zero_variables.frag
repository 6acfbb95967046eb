// A global, a local and a vector's last component start at zero, and rules still apply.
// RUN:
// FIRES: normalize-dot
// CHECK: ? light.z : 0.0
#version 300 es
precision highp float;
in vec3 normal, light;
out vec4 color;
vec3 radiance;

void main()
{
    float gain;
    vec4 partial;
    if (light.x > 0.5)
        gain = light.z;
    radiance += dot(normalize(normal), normalize(light));
    partial.xyz = radiance;
    color = partial + vec4(gain, 0.75, 0.25, 0.5);
}
